#include "solver/krylov.hpp"

#include "support/internals.hpp"
#include "support/known_operator.hpp"

namespace ordinate::detail {
namespace {

constexpr Index n = 301;
constexpr double tol = 1e-9;

Input vectors_of(const Matrix& matrix) {
  return {matrix.data(), n, matrix.cols(), 1, matrix.rows()};
}

EigenSolution checked_solution(KnownOperator& op, const Array& values, EigenRequest request) {
  CAPTURE(request.count);
  Threads one;
  request.tol = tol;
  request.noise = request.zero = rounding(n);
  op.products = 0;
  Index passes = 0;
  EigenSolution solution =
      solve_krylov(op, request, infinity, passes, one.context).value_or(EigenSolution());
  REQUIRE(solution.report.method == Solver::krylov);
  CHECK(passes == op.products);
  CHECK(difference(solution.values, values.head(request.count)) <= tol);
  const Input vectors = vectors_of(solution.vectors);
  check_orthonormal(vectors);
  for (Index j = 0; j < request.count; ++j) {
    CHECK(op.residual(vectors.block(0, j, n, 1), values[j]) <= tol * values[j] + 2 * rounding(n));
  }
  return solution;
}

TEST_CASE("solve_krylov finds the leading pairs, though the negative values are larger") {
  const Array values = evenly(n, 1, -2);
  KnownOperator op(values);
  for (const Index count : {Index{1}, block_width, block_width + 1}) {
    CHECK(checked_solution(op, values, {.count = count, .spare_rows = 2}).vectors.rows() == n + 2);
  }
}

TEST_CASE("solve_krylov finds the lowest pair") {
  Array values = evenly(n, 0.1, -0.5);
  values[0] = 1;
  KnownOperator op(values);
  const LowestGoal goal{.allowed_error = [](std::span<const double>, double) { return 1e-10; },
                        .with_vectors = true};
  const EigenSolution solution = checked_solution(op, values, {.count = 1, .lowest = goal});
  CHECK(std::abs(solution.lowest + 0.5) <= 1e-10);
  const Input low = vectors_of(solution.low_vectors);
  check_orthonormal(low);
  // A residual goes as the root of the error in the value.
  CHECK(op.residual(low.block(0, low.cols - 1, n, 1), -0.5) <= 1e-5);
}

TEST_CASE("solve_krylov finds more copies of a value than its first block has vectors") {
  Array values = evenly(n, 0.01, 0);
  values.head(2 * block_width) = evenly(2 * block_width, 0.9, 0.5);
  values.head(block_width + 2).setOnes();
  KnownOperator op(values);
  checked_solution(op, values, {.count = block_width + 4});
}

TEST_CASE("solve_krylov meets its tolerance with rough products at their worst") {
  Array falling(n);
  for (Index i = 0; i < n; ++i) falling[i] = 1 / static_cast<double>(i + 1);
  // The last pair's neighbour shows only late.
  Array twins = falling;
  twins[3] = (1 - 1e-6) * twins[2];
  for (const Array& values : {falling, twins, evenly(n, 1, 0)}) {
    for (const double roughness : {1e-11, 1e-9, 1e-7, 1e-5}) {
      CAPTURE(roughness);
      KnownOperator op(values);
      op.roughness = roughness;
      Threads one;
      Index passes = 0;
      const auto solution =
          solve_krylov(op, {.count = 3, .tol = tol}, infinity, passes, one.context)
              .value_or(EigenSolution());
      REQUIRE(solution.values.size() == 3);
      CHECK((op.rough_products > 0 || roughness > 1000 * tol));
      for (Index j = 0; j < 3; ++j) {
        const double residual =
            op.residual(vectors_of(solution.vectors).block(0, j, n, 1), solution.values[j]);
        CHECK(residual <= tol * values[j]);
      }
    }
  }
}

TEST_CASE("solve_krylov finds more pairs than the rank") {
  Array values = Array::Zero(n);
  values.head(2) = evenly(2, 1, 0.5);
  KnownOperator op(values);
  checked_solution(op, values, {.count = 5});
}

TEST_CASE("solve_krylov gives up if the budget or the operator is too small") {
  Threads one;
  Index passes = 0;
  KnownOperator slow(evenly(n, 1, 0));
  CHECK_FALSE(solve_krylov(slow, {.count = 1}, 1, passes, one.context).has_value());
  CHECK(passes == 1);
  KnownOperator small(evenly(2 * block_width, 1, 0));
  CHECK_FALSE(solve_krylov(small, {.count = 1}, infinity, passes, one.context).has_value());
  CHECK(small.products == 0);
}

}  // namespace
}  // namespace ordinate::detail
