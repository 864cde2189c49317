#pragma once

#include "kernels/arrays.hpp"
#include "kernels/prefetcher.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// Fills `to` with the rows of a tall matrix from `first` on. Its rows have room for the padding,
/// which must stay finite. Calls with the same `part` never overlap in time. It returns where the
/// next strip lies.
using StripReader = FunctionRef<Prefetcher(Index part, const Output& to, Index first)>;

/// How many values `part` takes in `cross_products`.
Index cross_product_parts(Index rows, Index cols, const Context& context);

/// M^T M for a matrix that is read a strip at a time. The result's rows are padded.
RowMajor cross_products(Index rows, Index cols, StripReader read, Context& context);

}  // namespace ordinate::detail
