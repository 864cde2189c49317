#pragma once

#include <functional>

#include "tables/covariance_operator.hpp"

namespace ordinate::detail {

/// An eigenvalue this far below the largest of its solve still has eleven digits.
inline constexpr double reach = 1e-5;
/// One up to this share of the trace is 0.
inline constexpr double share_of_zero = (64 * epsilon) * (64 * epsilon);

/// Storing a value rounds it in proportion to its size, not to its column's spread. So columns far
/// from 0 that depend on each other leave an axis, whose singular value is no more than this.
/// `offsets` has the norm that each column loses by centring, and `stored` that of its rounding.
double storage_noise(const auto& axis, const auto& offsets, const auto& stored) {
  return std::max(epsilon * (axis.abs() * offsets).sum(),
                  std::sqrt((axis * stored).square().sum()));
}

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

/// The same for a method that builds on them, and so needs nearly all their digits.
SingularAxes exact_axes(CentredTable& table, RowMajor formed, Index rank, Index count, double trace,
                        Context& context);

/// The loadings of the first `real` axes, as padded columns.
RowMajor loadings(const CentredTable& table, const SingularAxes& axes, Index real,
                  Context& context);

}  // namespace ordinate::detail
