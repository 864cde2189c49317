#pragma once

#include "kernels/arrays.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// Makes each of the first `count` columns a unit vector orthogonal to those before it. A column
/// that depends on them gets an arbitrary direction. The rows are padded with zeros. The first
/// `done` are so already.
void orthonormalise(RowMajor& columns, Index count, Context& context, Index done = 0);

}  // namespace ordinate::detail
