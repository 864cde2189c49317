#pragma once

#include "kernels/arrays.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// The part of a singular value decomposition that is not 0. The vectors are padded rows.
struct PrincipalAxes {
  Array lengths;
  RowMajor left;
  RowMajor right;
};

/// At most `count` axes of the first `cols` columns of a matrix at hand. Those of a table's
/// products with an orthonormal basis are the axes of its least-squares fit.
PrincipalAxes principal_axes(Input matrix, Index cols, Index count, Context& context);

}  // namespace ordinate::detail
