#pragma once

#include "kernels/arrays.hpp"
#include "system/function_ref.hpp"

namespace ordinate::detail {

/// Fills `values` with `count` cells of one row, from this column on.
using RunReader = FunctionRef<void(double* values, Index row, Index col, Index count)>;

/// out = X A^T, for a matrix X that is read in runs. It works on the stack, and reads A in place.
void multiply_few_rows(Output out, RunReader read, Input a);

}  // namespace ordinate::detail
