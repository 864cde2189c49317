#pragma once

#include <span>

#include "kernels/triangle.hpp"

namespace ordinate::detail {

/// Copies the pairs among `count` objects to a condensed matrix, in one pass. `places` has each
/// object's number there, or -1.
inline void copy_pairs(double* pairs, Index count, std::span<const Index> places,
                       const Triangle& triangle, TileReader read, Context& context) {
  triangle.for_all_tiles("copying", 20, context, [&](Tile& tile, const Rectangle& next) {
    const auto are_left_out = [&](Index first, Index length) {
      return std::ranges::max(places.subspan(first, length)) < 0;
    };
    if (are_left_out(tile.row, tile.rows) || are_left_out(tile.col, tile.cols)) return;
    read(tile);
    triangle.prefetch(next);
    for (Index i = 0; i < tile.rows; ++i) {
      const Index own = places[tile.row + i];
      const auto [first, length] = triangle.run(tile, i);
      for (Index j = first; own >= 0 && j < first + length; ++j) {
        const auto [row, col] = std::minmax(own, places[tile.col + j]);
        if (row >= 0) pairs[condensed_index(count, row, col)] = tile[i][j];
      }
    }
  });
}

}  // namespace ordinate::detail
