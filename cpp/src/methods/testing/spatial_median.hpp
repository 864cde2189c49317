#pragma once

#include "kernels/arrays.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// Each point's squared distance to the place whose distances to them all have the least sum. The
/// points are padded rows, of `axes` coordinates.
Array squares_to_median(const RowMajor& points, Index axes, Context& context);

}  // namespace ordinate::detail
