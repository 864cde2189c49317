#pragma once

#include "kernels/share_sums.hpp"

namespace ordinate::detail {

/// Adds a tile's products with x, by its rows and by its columns. The tile that comes `next` is
/// fetched meanwhile.
void add_tile_product(const Triangle& triangle, const Tile& tile, const Rectangle& next,
                      const RowMajor& x, const ShareSums::Targets& y);

/// Multiplies a block of vectors by the symmetric matrix, with a zero diagonal, whose triangle a
/// reader supplies. Each tile is read once and serves for both its rows and its columns.
class TriangleProduct {
 public:
  explicit TriangleProduct(const Triangle& triangle) : triangle_(triangle) {}

  /// `x` is padded with zeros to whole cache lines both ways. The result has its shape and lasts
  /// until the next call.
  const RowMajor& operator()(TileReader read, const RowMajor& x, Context& context);

  /// Fills `to`, in the tile's layout and with its padding. The tile's own values are free for
  /// scratch.
  using RoughReader = FunctionRef<void(float* to, Tile& tile)>;
  /// The same in floats, which takes half the arithmetic. No more than 64 terms are summed before
  /// they go into a double.
  const RowMajor& roughly(RoughReader read, const RowMajor& x, Context& context);

 private:
  const RowMajor& pass(const RowMajor& x, Context& context,
                       FunctionRef<void(const Shares&, Index, Stage&, ShareSums::Targets)> task);

  const Triangle& triangle_;
  ShareSums sums_;
  RowMajorOf<float> paired_;
  RowMajorOf<float> doubled_;
};

}  // namespace ordinate::detail
