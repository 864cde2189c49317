#include "methods/pca/singular_axes.hpp"

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "solver/eigensolver.hpp"

namespace ordinate::detail {
namespace {

// The rest of the spectrum alone calls for more passes only if it would have fewer than seven.
constexpr double reach_of_spectrum = 1e-9;

RowMajor as_padded_columns(Matrix& vectors, Index count) {
  RowMajor columns = RowMajor::Zero(vectors.rows(), padded(count));
  transpose(columns, columns_as_rows(vectors).middle_rows(0, count));
  return columns;
}

void append(RowMajor& columns, Index present, const RowMajor& more, Index count) {
  RowMajor joined = RowMajor::Zero(more.rows(), padded(present + count));
  if (present > 0) joined.leftCols(present) = columns.leftCols(present);
  joined.middleCols(present, count) = more.leftCols(count);
  columns = std::move(joined);
}

// One solve after another, each of what the ones before could not settle.
class Refinement {
 public:
  Refinement(CovarianceOperator& op, const AxesRequest& request, Context& context)
      : op_(op),
        request_(request),
        context_(context),
        zero_(share_of_zero * request.trace),
        bound_(request.trace) {
    result_.count = request.count;
    result_.values.setZero(request.all_values ? request.rank : request.count);
  }

  SingularAxes run() && {
    while (accept(solve_rest())) continue;
    result_.values = (result_.values <= zero_).select(0.0, result_.values);
    return std::move(result_);
  }

 private:
  [[nodiscard]] Index unknown() const { return result_.values.size() - settled_; }
  [[nodiscard]] Index wanted() const { return std::max<Index>(0, result_.count - settled_); }
  [[nodiscard]] double noise() const { return 16 * epsilon * std::sqrt(request_.trace * bound_); }

  [[nodiscard]] Index within_reach(const Array& values, double top) const {
    return (values.head(unknown()) >= std::max(reach * top, zero_)).count();
  }
  [[nodiscard]] bool suffices(const Array& values, double top) const {
    const double lowest = (settled_ == 0 ? reach_of_spectrum : reach) * top;
    return within_reach(values, top) >= wanted() && values[unknown() - 1] >= lowest;
  }

  EigenSolution solve_rest() {
    EigenRequest step{.count = std::max<Index>(1, wanted()),
                      .solver = request_.solver,
                      .tol = request_.tol,
                      .noise = noise(),
                      .zero = noise()};
    if (request_.all_values) {
      step.choose_count = [this](const Array& values) {
        if (settled_ == 0 && request_.choose_count) {
          result_.count = request_.choose_count(values.head(unknown()).max(0.0));
        }
        return suffices(values, values[0]) ? wanted() : within_reach(values, values[0]);
      };
    }
    EigenSolution found = solve(op_, step, context_);
    SolverReport& report = result_.report;
    if (settled_ == 0) report.method = found.report.method;
    report.passes += found.report.passes;
    report.residual = std::max(report.residual, found.report.residual);
    return found;
  }

  // Keeps the pairs that are accurate. Returns whether another solve is needed.
  bool accept(EigenSolution found) {
    if (found.values[0] <= zero_) return false;
    // An iteration stops at the noise level, which was set from the bound.
    const double top = found.report.method == Solver::krylov ? bound_ : found.values[0];
    const bool last = suffices(found.values, top);
    const Index accepted = last ? unknown() : within_reach(found.values, top);
    const Index with_vectors = last ? wanted() : accepted;
    result_.values.segment(settled_, accepted) = found.values.head(accepted);
    append(result_.vectors, settled_, as_padded_columns(found.vectors, with_vectors), with_vectors);
    result_.refined |= !last;
    if (!last) {
      op_.deflate(result_.vectors, settled_, settled_ + accepted, result_.values, context_);
    } else if (result_.refined) {
      orthonormalise(result_.vectors, settled_ + with_vectors, context_, settled_);
    }
    settled_ += accepted;
    if (unknown() == 0) return false;
    bound_ = std::max(0.0, found.values[accepted]) + noise();
    return true;
  }

  CovarianceOperator& op_;
  const AxesRequest& request_;
  Context& context_;
  double zero_;
  double bound_;  // On the eigenvalues that are left.
  Index settled_ = 0;
  SingularAxes result_;
};

}  // namespace

SingularAxes singular_axes(CovarianceOperator& op, const AxesRequest& request, Context& context) {
  return Refinement(op, request, context).run();
}

SingularAxes exact_axes(CentredTable& table, RowMajor formed, Index rank, Index count, double trace,
                        Context& context) {
  const AxesRequest request{.rank = rank,
                            .count = std::min(count, rank),
                            .choose_count = {},
                            .all_values = count >= rank,
                            .trace = trace,
                            .solver = Solver::automatic,
                            .tol = 1e-12};
  CovarianceOperator op(table, {.values = std::move(formed)}, request.count);
  return singular_axes(op, request, context);
}

RowMajor loadings(const CentredTable& table, const SingularAxes& axes, Index real,
                  Context& context) {
  RowMajor vectors = axes.vectors.leftCols(padded(real));
  vectors.rightCols(vectors.cols() - real).setZero();
  if (table.is_tall()) return vectors;
  table.weigh_rows(vectors, 1);
  vectors.leftCols(real).array().rowwise() /= axes.values.head(real).sqrt().transpose();
  RowMajor result = workspace(table.cols(), vectors.cols());
  table.multiply_columns(vectors, result, context);
  // A small axis picks up the rounding errors of the large ones.
  if (axes.refined) orthonormalise(result, real, context);
  return result;
}

}  // namespace ordinate::detail
