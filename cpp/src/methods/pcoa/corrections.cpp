#include "methods/pcoa/corrections.hpp"

#include <cmath>

#include "kernels/products.hpp"
#include "pairs/gower_operator.hpp"
#include "pairs/stored_pairs.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "solver/eigensolver.hpp"

namespace ordinate::detail {
namespace {

// A tenth of what is promised.
constexpr double constant_accuracy = 1e-10;
constexpr int max_cailliez_steps = 100;

struct Step {
  double length = 0;
  double slope = 0;  // Of the lowest eigenvalue, where it reaches 0.
};

// The least t that makes diag(values) + 2 t form + t^2 / 2 positive semi-definite: Cailliez's
// problem within a few vectors, solved as the whole one is.
Step step_within(const Array& values, const RowMajor& form, Context& context) {
  const Index size = values.size();
  const RowMajor linear = form.topLeftCorner(size, size);
  Step step;
  for (int count = 0; count < 8; ++count) {
    const double t = step.length;
    RowMajor shifted = 2 * t * linear;
    shifted.diagonal().array() += values + t * t / 2;
    const auto [low, vectors] = small_eigen(shifted, context);
    const auto x = vectors.row(size - 1);
    const double value = std::min(low[size - 1], 0.0);
    const double slope = 2 * x.lazyProduct(linear).dot(x) + t;
    step.slope = std::sqrt(slope * slope - 2 * value);
    step.length += slope > 0 ? -2 * value / (slope + step.slope) : step.slope - slope;
    if (step.length - t <= 1e-6 * step.length) break;
  }
  return step;
}

}  // namespace

LowestGoal most_negative_eigenvalue(double zero) {
  return {.allowed_error =
              [zero](std::span<const double> /*leading*/, double estimate) {
                return estimate < -zero ? -constant_accuracy * estimate : 0;
              },
          .only_if_negative = true,
          .is_slow = true};
}

// On centred vectors B(c + t) = B(c) + 2 t B_1(c) + t^2 / 2, and the constants that make it
// positive semi-definite form an interval. So for any x the larger root of x^T B(c + t) x = 0 is a
// lower bound, and with x the lowest eigenvector of B(c) these bounds converge quadratically.
double apply_cailliez(DistanceMatrix& distances, Solver solver, Index& passes, Context& context) {
  GowerOperator op(distances);
  Stage stage(context, "Cailliez constant", -std::log(constant_accuracy));
  double constant = 0;
  double relative_step = 1;
  double settled = distances.zero();  // An eigenvalue this small no longer moves the constant.
  Start start;
  for (int count = 0; count < max_cailliez_steps; ++count) {
    // An eigenvalue need be no more accurate than the next step will leave the constant.
    const double share = 0.2 * relative_step * relative_step;
    EigenRequest request = op.request(solver);
    request.lowest = {.allowed_error =
                          [&](std::span<const double> /*leading*/, double estimate) {
                            if (count == 0) return estimate < -settled ? -share * estimate : 0;
                            return std::max(-share * estimate, settled);
                          },
                      .only_if_negative = count == 0,
                      .is_slow = true,
                      .with_vectors = true};
    request.start = std::move(start);
    EigenSolution solution = solve(op, request, context);
    passes += solution.report.passes;
    if (count == 0 && solution.lowest >= -settled) break;

    RowMajor low = RowMajor::Zero(op.size(), block_width);
    transpose(low, columns_as_rows(solution.low_vectors));
    const Step step = step_within(solution.low_values, op.unsquared_form(low, context), context);
    constant += step.length;
    distances.set_constant(constant, context);
    if (-solution.lowest <= settled) break;
    if (count + 1 == max_cailliez_steps)
      throw ConvergenceError("Cailliez's constant did not converge");
    relative_step = step.length / constant;
    settled = std::max(distances.noise(), constant_accuracy * constant * step.slope);
    // Only vectors that are negative now can be so later. Once they fit in the block, the next
    // solve need not search afresh.
    const bool holds_all = solution.low_values.size() == block_width && solution.low_values[0] > 0;
    start = holds_all ? Start{.vectors = std::move(low)} : Start();
    stage.reach(-std::log(relative_step));
  }
  stage.finish();
  return constant;
}

double cailliez_constant(PairSource& pairs, Context& context) {
  DistanceMatrix distances(pairs, Similarity::none, Correction::cailliez, context);
  Index passes = 0;
  return apply_cailliez(distances, Solver::automatic, passes, context) *
         distances.in_input_units(1);
}

double find_lingoes(const DistanceMatrix& distances, Solver solver, Index& passes,
                    Context& context) {
  GowerOperator op(distances);
  EigenRequest request = op.request(solver);
  request.lowest = most_negative_eigenvalue(request.zero);
  const EigenSolution solution = solve(op, request, context);
  passes += solution.report.passes;
  return solution.lowest < -request.zero ? -solution.lowest : 0;
}

double lingoes_constant(PairSource& pairs, Context& context) {
  const DistanceMatrix distances(pairs, Similarity::none, Correction::none, context);
  Index passes = 0;
  return find_lingoes(distances, Solver::automatic, passes, context) * distances.in_input_units(2);
}

double cailliez_constant(const DistanceView& view, Context& context) {
  StoredPairs pairs(view);
  return cailliez_constant(pairs, context);
}

double lingoes_constant(const DistanceView& view, Context& context) {
  StoredPairs pairs(view);
  return lingoes_constant(pairs, context);
}

}  // namespace ordinate::detail
