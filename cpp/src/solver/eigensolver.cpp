#include "solver/eigensolver.hpp"

#include <algorithm>
#include <utility>

#include "ordinate/errors.hpp"
#include "solver/budget.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "solver/krylov.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

Index dense_vectors(const EigenRequest& request) {
  return request.count + (request.lowest && request.lowest->with_vectors ? block_width : 0);
}

EigenSolution solve_dense(SymmetricOperator& op, const EigenRequest& request, Context& context) {
  const Index n = op.size();
  PackedSymmetric matrix(n);
  op.fill(matrix, context);
  const Index expected = dense_vectors(request);
  DenseEigen eigen(std::move(matrix), DenseEigen::best_stages(n, expected, context), expected > 0,
                   context);
  EigenSolution solution;
  solution.values = eigen.values();
  solution.lowest = solution.values[n - 1];
  const Index count = request.choose_count ? request.choose_count(solution.values) : request.count;
  eigen.expect_vectors(count, context);
  solution.vectors = Matrix(n + request.spare_rows, count);
  eigen.vectors(0, columns_as_rows(solution.vectors), context);
  if (request.lowest && request.lowest->with_vectors) {
    const Index low = std::min(n, block_width);
    solution.low_values = solution.values.tail(low);
    solution.low_vectors = Matrix(n, low);
    eigen.vectors(n - low, columns_as_rows(solution.low_vectors), context);
  }
  return solution;
}

}  // namespace

EigenSolution solve(SymmetricOperator& op, const EigenRequest& request, Context& context) {
  Index passes = 0;
  if (request.solver != Solver::dense && !request.all_values && !request.choose_count) {
    const double dense = op.fill_cost() + cost::dense(op.size(), dense_vectors(request));
    const double expected = krylov_cost(op, request);
    const bool dense_fits =
        fits_in_memory(DenseEigen::bytes(op.size(), dense_vectors(request), context));
    const bool insist = request.solver == Solver::krylov || !dense_fits;
    if (expected < (insist ? infinity : dense)) {
      // Giving up before it has cost as much as the dense solver less than doubles the best time.
      const double budget = insist ? std::max(dense, 50 * expected) : 0.8 * dense;
      if (auto solution = solve_krylov(op, request, budget, passes, context)) {
        solution->report.passes = passes;
        return *std::move(solution);
      }
      if (!dense_fits) {
        throw ConvergenceError(message("the Krylov solver did not converge in ", passes,
                                       " passes, and the dense one does not fit in memory"));
      }
    }
  }
  require_dense_memory(op.size(), dense_vectors(request), 0, context);
  EigenSolution solution = solve_dense(op, request, context);
  solution.report.passes = passes;
  return solution;
}

void require_dense_memory(Index size, Index vectors, double extra_bytes, const Context& context) {
  require_memory(DenseEigen::bytes(size, vectors, context) + extra_bytes, "the dense solver",
                 Remedy::fewer_axes);
}

}  // namespace ordinate::detail
