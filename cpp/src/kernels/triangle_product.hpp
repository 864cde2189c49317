#pragma once

#include <vector>

#include "kernels/triangle.hpp"

namespace ordinate::detail {

/// Multiplies a block of vectors by the symmetric matrix, with a zero diagonal, whose triangle a
/// reader supplies. Each tile is read once and serves for both its rows and its columns.
class TriangleProduct {
 public:
  explicit TriangleProduct(const Triangle& triangle) : triangle_(triangle) {}

  /// `x` is padded with zeros to whole cache lines both ways. The result has its shape and lasts
  /// until the next call.
  const RowMajor& operator()(TileReader read, const RowMajor& x, Context& context);

 private:
  const Triangle& triangle_;
  std::vector<RowMajor> partial_;
};

}  // namespace ordinate::detail
