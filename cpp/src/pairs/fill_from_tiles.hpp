#pragma once

#include "kernels/triangle.hpp"
#include "solver/dense/packed_symmetric.hpp"

namespace ordinate::detail {

/// Copies a triangle into the dense solver's matrix, leaving out rows and columns beyond its size.
/// The reader may leave anything in the cells that are outside the triangle; the diagonal is then
/// still to be written.
inline void fill_from_tiles(PackedSymmetric& matrix, const Triangle& triangle, TileReader read,
                            Context& context) {
  const Index parts = triangle.parts(20, context);
  Stage stage(context, "reading");
  context.parallel_for(parts, [&](Index part) {
    triangle.for_each_tile(part, parts, stage, [&](Tile& tile, const Rectangle& next) {
      read(tile);
      triangle.prefetch(next);
      const Input cells(tile.values, tile.rows, tile.cols, Tile::stride);
      if (triangle.is_transposed()) {
        matrix.write_upper(tile.col, tile.row, cells.transposed());
      } else {
        matrix.write_upper(tile.row, tile.col, cells);
      }
    });
  });
  stage.finish();
}

}  // namespace ordinate::detail
