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

struct CrossProducts {
  RowMajor values{};  ///< In padded rows.
  /// 0 unless they were multiplied in floats. Then the typical error of entry (i, j), as a share of
  /// the root of (i, i) times (j, j). It is NaN or large if floats cannot hold them.
  double error = 0;
};

/// Copies the cells above the diagonal to those below.
void mirror_upper(Output matrix, Context& context);

/// M^T M for a matrix that is read a strip at a time.
CrossProducts cross_products(Index rows, Index cols, StripReader read, bool in_floats,
                             Context& context);

}  // namespace ordinate::detail
