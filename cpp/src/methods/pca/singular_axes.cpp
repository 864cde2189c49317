#include "methods/pca/singular_axes.hpp"

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "solver/eigensolver.hpp"

namespace ordinate::detail {
namespace {

// An eigenvalue this far below the largest of its solve still has eleven digits.
constexpr double reach = 1e-5;
// The rest of the spectrum alone calls for more passes only if it would have fewer than seven.
constexpr double reach_of_spectrum = 1e-9;

Rows as_padded_columns(Matrix& vectors, Index count) {
  Rows columns = Rows::Zero(vectors.rows(), padded(count));
  transpose(columns, columns_as_rows(vectors).middle_rows(0, count));
  return columns;
}

void append(Rows& columns, Index present, const Rows& more, Index count) {
  Rows joined = Rows::Zero(more.rows(), padded(present + count));
  if (present > 0) joined.leftCols(present) = columns.leftCols(present);
  joined.middleCols(present, count) = more.leftCols(count);
  columns = std::move(joined);
}

}  // namespace

SingularAxes singular_axes(CovarianceOperator& op, const AxesRequest& request, Context& context) {
  const double zero = std::pow(16 * epsilon, 2) * request.trace;
  SingularAxes result;
  result.count = request.count;
  result.values.setZero(request.all_values ? request.rank : request.count);
  Index settled = 0;
  double bound = request.trace;  // On the eigenvalues that are left.
  for (;;) {
    const Index unknown = result.values.size() - settled;
    const auto wanted = [&] { return std::max<Index>(0, result.count - settled); };
    const auto within_reach = [&](const Vector& values, double top) {
      return (values.head(unknown) >= std::max(reach * top, zero)).count();
    };
    const auto suffices = [&](const Vector& values, double top) {
      const double lowest = (settled == 0 ? reach_of_spectrum : reach) * top;
      return values[0] <= zero ||
             (within_reach(values, top) >= wanted() && values[unknown - 1] >= lowest);
    };

    const double noise = 16 * epsilon * std::sqrt(request.trace * bound);
    EigenRequest step{.count = std::max<Index>(1, wanted()),
                      .solver = request.solver,
                      .tol = request.tol,
                      .noise = noise,
                      .zero = noise};
    if (request.all_values) {
      step.choose_count = [&](const Vector& values) {
        if (settled == 0 && request.choose_count) {
          result.count = request.choose_count(values.head(unknown).max(0.0));
        }
        if (values[0] <= zero) return Index{0};
        return suffices(values, values[0]) ? wanted() : within_reach(values, values[0]);
      };
    }
    EigenSolution found = solve(op, step, context);
    result.report.method = settled == 0 ? found.report.method : result.report.method;
    result.report.passes += found.report.passes;
    result.report.residual = std::max(result.report.residual, found.report.residual);
    if (found.values[0] <= zero) break;

    // An iteration stops at the noise level, which was set from the bound.
    const double top = found.report.method == Solver::krylov ? bound : found.values[0];
    const bool last = suffices(found.values, top);
    const Index accepted = last ? unknown : within_reach(found.values, top);
    const Index with_vectors = last ? wanted() : accepted;
    result.values.segment(settled, accepted) = found.values.head(accepted);
    Rows vectors = as_padded_columns(found.vectors, with_vectors);
    // One power step clears the vectors of the small axes, which would else keep some of their
    // variance.
    if (!last && accepted > 0) op.multiply_through_table(vectors, vectors, context);
    append(result.vectors, settled, vectors, with_vectors);
    result.refined |= !last;
    if (result.refined) orthonormalise(result.vectors, settled + with_vectors, context);
    if (last) break;
    settled += accepted;
    if (settled == result.values.size()) break;
    bound = std::max(0.0, found.values[accepted]) + noise;
    op.deflate(result.vectors);
  }
  result.values = (result.values <= zero).select(0.0, result.values);
  return result;
}

}  // namespace ordinate::detail
