#pragma once

#include "kernels/triangle.hpp"
#include "pairs/pair_source.hpp"

namespace ordinate::detail {

struct StartKind {
  Index width = 0;  ///< 0 for no start.
  /// Whether it leans towards the axes of a sample of the objects. Else it is wholly random.
  bool is_sampled = false;
};

/// A block of centred, orthonormal vectors, padded as for TriangleProduct. The matrix need not be
/// valid.
RowMajor sampled_start(const Triangle& triangle, const Reading& reading, StartKind kind,
                       Context& context);

}  // namespace ordinate::detail
