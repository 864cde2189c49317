#include "solver/krylov.hpp"

#include <algorithm>
#include <cmath>

#include "solver/dense/dense_eigen.hpp"
#include "solver/lanczos.hpp"

namespace ordinate::detail {
namespace {

// The size of the block and of the basis, and what working with them costs.
struct Plan {
  Index width;
  Index capacity;
  bool fits;
  double rows;
  double multiply_cost;
  double overhead;

  Plan(const SymmetricOperator& op, Index count, Index block_width)
      : width(block_width),
        capacity(std::max(std::clamp<Index>(op.size() / 16, 96, 192), 3 * count + 8 * width)),
        rows(static_cast<double>(op.size())),
        multiply_cost(op.multiply_cost()),
        overhead(op.pass_overhead() + 10'000) {
    capacity = std::min(padded(capacity), round_down(op.size() - width - 1, line));
    fits = capacity >= padded(count) + 3 * width;
  }

  // The basis, and the blocks that are worked on beside it.
  [[nodiscard]] double bytes() const {
    return sizeof(double) * rows * static_cast<double>(capacity + 6 * width);
  }

  [[nodiscard]] double pass_cost(Index size) const {
    const double orthogonalising = rows * (0.04 * static_cast<double>(size) + 3);
    return static_cast<double>(width) * (multiply_cost + orthogonalising) + overhead;
  }
  static double check_cost(Index size) { return DenseEigen::cost(size, size); }
};

// How far the Ritz pairs are from the request, as ratios of error to allowed error.
struct Shortfall {
  double leading = 0;
  double lowest = 0;
  double residual = 0;
  bool needs_confirming = false;

  [[nodiscard]] double worst() const { return std::max(leading, lowest); }
};

double ratio(double error, double allowed) { return error <= allowed ? 0 : error / allowed; }

// A cluster of Ritz values is within residual^2 / gap of its eigenvalues (Kato and Temple), if it
// has them all. One as large as a block may be a sample of many more, so only smaller ones count.
double error_of_lowest(const RitzPairs& pairs) {
  const Index last = pairs.values.size() - 1;
  double error = pairs.residuals[last];
  double squares = 0;
  for (Index i = last; i > std::max<Index>(0, last - line + 1); --i) {
    squares += pairs.residuals[i] * pairs.residuals[i];
    const double gap = pairs.values[i - 1] - pairs.residuals[i - 1] - pairs.values[i];
    if (gap > 0) error = std::min(error, squares / gap);
  }
  return error;
}

Shortfall assess(const Lanczos& lanczos, const RitzPairs& pairs, const EigenRequest& request) {
  Shortfall shortfall;
  for (Index i = 0; i < request.count; ++i) {
    const double size = std::abs(pairs.values[i]);
    const double residual = pairs.residuals[i];
    const double floor = size <= request.zero ? request.zero : request.noise;
    shortfall.leading =
        std::max(shortfall.leading, ratio(residual, std::max(request.tol * size, floor)));
    if (request.tol * size > floor) {
      shortfall.residual = std::max(shortfall.residual, residual / size);
    } else {
      shortfall.needs_confirming = true;
    }
  }
  if (!request.lowest) return shortfall;
  const LowestGoal& goal = *request.lowest;
  if (goal.only_if_negative && lanczos.rules_out(pairs, -request.zero)) return shortfall;
  const double estimate = pairs.values[lanczos.size() - 1];
  const std::span leading(pairs.values.data(), request.count);
  const double allowed = goal.allowed_error(leading, estimate);
  shortfall.lowest = ratio(error_of_lowest(pairs), std::max(allowed, request.noise));
  shortfall.needs_confirming |=
      std::abs(estimate) <= request.zero || pairs.residuals[lanczos.size() - 1] > allowed;
  return shortfall;
}

// A block finds no more copies of an eigenvalue than it has vectors. If it has found that many,
// further copies might displace the axes that follow.
bool may_hide_copies(const Vector& values, const EigenRequest& request, Index width) {
  for (Index i = 0; i + width < request.count; ++i) {
    const double size = std::abs(values[i]);
    const double spread = std::max(std::max(1e-5, 100 * request.tol) * size, request.zero);
    const double exact = std::max(1e-11 * size, request.zero);
    if (values[i] - values[i + width - 1] <= spread &&
        values[i] - values[request.count - 1] > exact) {
      return true;
    }
  }
  return false;
}

// Finding the Ritz pairs can cost more than a pass, so it is put off while convergence is far away.
class CheckSchedule {
 public:
  [[nodiscard]] bool is_due(Index pass) const { return pass >= due_; }

  /// At the rate between the last two checks.
  [[nodiscard]] double passes_left() const { return digits_ / std::max(rate_, 1e-3); }

  void record(Index pass, double shortfall, double passes_per_check) {
    const double digits = std::log10(std::clamp(shortfall, 1.0, 1e16));
    rate_ = (digits_ - digits) / static_cast<double>(pass - pass_);
    const double at_best = digits / std::clamp(1.5 * rate_, 0.25, 3.0);
    due_ =
        pass + static_cast<Index>(std::clamp(std::min(at_best, 6 * passes_per_check), 1.0, 16.0));
    digits_ = digits;
    pass_ = pass;
  }

 private:
  Index due_ = 0;
  Index pass_ = 0;
  double digits_ = 9;
  double rate_ = 0;
};

EigenSolution collect(const Lanczos& lanczos, const RitzPairs& pairs, const EigenRequest& request,
                      Index size) {
  const Index last = lanczos.size() - 1;
  EigenSolution solution;
  solution.values = pairs.values.head(request.count);
  solution.vectors = Matrix(size + request.spare_rows, request.count);
  lanczos.vectors(pairs, 0, columns_as_rows(solution.vectors));
  solution.lowest = pairs.values[last];
  if (request.lowest && request.lowest->with_vector) {
    solution.lowest_vector = Matrix(size, 1);
    lanczos.vectors(pairs, last, columns_as_rows(solution.lowest_vector));
  }
  solution.report.method = Solver::krylov;
  return solution;
}

// Both ends are kept. The large eigenvalues matter even when only the smallest is wanted: left out
// of the basis, they would have to be found again.
void restart(Lanczos& lanczos, const RitzPairs& pairs, const EigenRequest& request,
             const Shortfall& shortfall, const Plan& plan) {
  const Index needed = padded(request.count) + plan.width;
  const Index kept = std::clamp(padded((request.count + plan.capacity) / 2), needed + line,
                                plan.capacity - plan.width);
  const Index spare = shortfall.leading > 0 || shortfall.lowest == 0 ? 0 : (kept - needed) / 3;
  const Index bottom = std::max(line, spare);
  lanczos.restart(pairs, kept - bottom, bottom, -request.zero);
}

// A wider block takes more arithmetic in all but fewer passes, which pays where a pass is dear.
Index first_width(const SymmetricOperator& op, Index count) {
  constexpr double passes_after_doubling = 0.8;
  Plan plan(op, count, count <= 100 ? line : 2 * line);
  while (op.pass_overhead() > 0 && plan.width < 8 * line) {
    const Plan wider(op, count, 2 * plan.width);
    const bool gains = passes_after_doubling * wider.pass_cost(wider.capacity / 2) <
                       plan.pass_cost(plan.capacity / 2);
    if (!gains || !wider.fits || !fits_in_memory(4 * wider.bytes())) break;
    plan = wider;
  }
  return plan.width;
}

}  // namespace

double krylov_cost(const SymmetricOperator& op, const EigenRequest& request) {
  const Plan plan(op, request.count, first_width(op, request.count));
  if (!plan.fits) return infinity;
  const double slow_end = request.lowest && request.lowest->is_slow ? 120 : 0;
  const double vectors = expected_products(request.count) + slow_end;
  const double passes = vectors / static_cast<double>(plan.width);
  const Index size = std::min(static_cast<Index>(vectors), plan.capacity);
  return passes * plan.pass_cost(size * 2 / 3) + 3 * Plan::check_cost(size);
}

std::optional<EigenSolution> solve_krylov(SymmetricOperator& op, const EigenRequest& request,
                                          double budget, Index& passes, Context& context) {
  Stage stage(context, "iterating", 16);
  double spent = 0;
  const Index narrowest = first_width(op, request.count);
  for (Index width = narrowest;; width *= 2) {
    const Plan plan(op, request.count, std::min(width, std::max(narrowest, padded(request.count))));
    if (!plan.fits) break;
    require_memory(plan.bytes(), "the Krylov solver", "ask for fewer axes with n_components");
    Lanczos lanczos(op, plan.width, plan.capacity, context);
    CheckSchedule schedule;
    bool met_before = false;
    // An iteration that is close to its end may go well past the budget.
    const auto may_go_on = [&] {
      const double rest = schedule.passes_left() * plan.pass_cost(plan.capacity);
      return spent < budget || (spent < 3 * budget && rest < 2 * budget);
    };
    for (Index pass = 1; may_go_on(); ++pass) {
      lanczos.extend();
      ++passes;
      spent += plan.pass_cost(lanczos.size());
      context.checkpoint();
      // Until a second product, the Ritz pairs say nothing of what the random block missed.
      if (pass == 1 || lanczos.size() <= request.count) continue;
      if (!schedule.is_due(pass) && !lanczos.is_full() && !lanczos.hit_invariant_subspace())
        continue;

      const RitzPairs pairs = lanczos.ritz_pairs();
      spent += Plan::check_cost(lanczos.size());
      const Shortfall shortfall = assess(lanczos, pairs, request);
      stage.reach(16 - std::log10(std::max(1.0, shortfall.worst())));
      // A residual at the noise level, or an apparent gap, can hide eigenvalues that one more pass
      // brings out.
      const bool met = shortfall.worst() == 0;
      if (met && (met_before || !shortfall.needs_confirming)) {
        if (may_hide_copies(pairs.values, request, plan.width)) break;
        EigenSolution solution = collect(lanczos, pairs, request, op.size());
        solution.report.residual = shortfall.residual;
        stage.finish();
        return solution;
      }
      met_before = met;
      schedule.record(pass, shortfall.worst(),
                      Plan::check_cost(lanczos.size()) / plan.pass_cost(lanczos.size()));
      if (static_cast<double>(pass * plan.width) > 0.7 * expected_products(request.count)) {
        op.expect_products(schedule.passes_left() * static_cast<double>(plan.width));
      }
      if (lanczos.is_full()) restart(lanczos, pairs, request, shortfall, plan);
    }
    if (spent >= budget) break;
  }
  stage.finish();
  return std::nullopt;
}

}  // namespace ordinate::detail
