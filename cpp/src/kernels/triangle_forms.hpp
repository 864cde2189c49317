#pragma once

#include <cstdint>

#include "kernels/triangle.hpp"

// Sums over the pairs i < j of a symmetric matrix S, one for each column x of a block.
namespace ordinate::detail {

enum class Form : std::uint8_t {
  products,  ///< Of S_ij x_i x_j.
  /// Of S_ij / floor(x_i), where x_i = x_j. So a group's label is its size, and a fraction that
  /// sets it apart. The time does not depend on the number of groups.
  groups,
};

/// In floats, a sum is off by at most this share of its terms' magnitudes: one rounding for each
/// column and row of a tile, and a few for the operands.
inline constexpr double rough_form_error = (Tile::stride + Tile::max_rows + 8) * float_epsilon / 2;

/// Fills `to`, in the tile's layout and with its padding. The tile's own values are free for
/// scratch.
template <class T>
using CellReader = FunctionRef<void(T* to, Tile& tile)>;

template <class T>
using TileAdder = FunctionRef<void(double* sums, const T* cells, const Rectangle& tile)>;

/// A pass in which each tile adds to `count` sums, and their padding.
template <class T>
Array sum_over_tiles(const Triangle& triangle, const Shares& shares, CellReader<T> read,
                     Index count, TileAdder<T> add, Context& context);

/// `x` has finite padding, to whole cache lines both ways.
template <class T>
Array triangle_forms(const Triangle& triangle, CellReader<T> read, Form form, Strided<const T> x,
                     Context& context);

}  // namespace ordinate::detail
