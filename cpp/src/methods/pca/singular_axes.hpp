#pragma once

#include <functional>

#include "tables/covariance_operator.hpp"

namespace ordinate::detail {

struct AxesRequest {
  Index rank;   ///< No more eigenvalues than this can be positive.
  Index count;  ///< At most `rank`.
  /// Picks the count instead, from the first `rank` eigenvalues.
  std::function<Index(const Array&)> choose_count;
  bool all_values;
  double trace;
  Solver solver;
  double tol;
};

struct SingularAxes {
  Array values;  ///< `rank` of them if all were asked for, else `count`. Noise is exactly 0.
  Index count = 0;
  RowMajor
      vectors;  ///< Padded columns, for at least those of the `count` values that are positive.
  bool refined = false;
  SolverReport report;
};

/// The leading eigenpairs of the cross products, as accurate as an SVD of the table.
///
/// Squaring leaves each eigenvalue with an error of eps times the largest. So those far below it
/// are found again, in what is left of the table once the larger axes are taken out.
SingularAxes singular_axes(CovarianceOperator& op, const AxesRequest& request, Context& context);

}  // namespace ordinate::detail
