#pragma once

#include "kernels/arrays.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// The k x k orthogonal matrix, in padded rows, that is nearest to this one with zeros to its
/// right.
RowMajor nearest_rotation(Input matrix, Context& context);

}  // namespace ordinate::detail
