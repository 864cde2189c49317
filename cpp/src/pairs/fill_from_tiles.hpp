#pragma once

#include "kernels/triangle.hpp"
#include "solver/dense/packed_symmetric.hpp"

namespace ordinate::detail {

/// Copies a triangle into the dense solver's matrix, leaving out rows and columns beyond its size.
/// The reader may leave anything in the cells that are outside the triangle; the diagonal is then
/// still to be written.
inline void fill_from_tiles(PackedSymmetric& matrix, const Triangle& triangle, TileReader read,
                            Context& context) {
  triangle.for_all_tiles("reading", 20, context, [&](Tile& tile, const Rectangle& next) {
    read(tile);
    triangle.prefetch(next);
    const Input cells(tile.values, tile.rows, tile.cols, Tile::stride);
    if (triangle.is_transposed()) {
      matrix.write_upper(tile.col, tile.row, cells.transposed());
    } else {
      matrix.write_upper(tile.row, tile.col, cells);
    }
  });
}

}  // namespace ordinate::detail
