#include "solver/krylov.hpp"

#include "solver/budget.hpp"
#include "solver/convergence.hpp"

namespace ordinate::detail {
namespace {

// An iteration counts as slow once it has made this share of the usual products.
constexpr double slow_after = 0.7;

// The shares of an allowed error that rough products are planned to take, and may take.
constexpr double planned_roughly = 0.4;
constexpr double most_spent_roughly = 0.9;

// The weights of the blocks to come fall as the errors do.
bool can_afford_roughness(const Shortfall& shortfall, const Forecast& forecast, double error) {
  const double factor = std::clamp(forecast.factor_per_pass(), 0.05, 0.95);
  const double to_come = error * shortfall.latest_share * factor / (1 - factor);
  return shortfall.spent_roughly + to_come < planned_roughly;
}

EigenSolution collect(const Lanczos& lanczos, const RitzPairs& pairs, const EigenRequest& request,
                      Index size) {
  const Index last = lanczos.size() - 1;
  EigenSolution solution;
  solution.values = pairs.values.head(request.count);
  solution.vectors = Matrix(size + request.spare_rows, request.count);
  lanczos.vectors(pairs, 0, columns_as_rows(solution.vectors));
  solution.lowest = pairs.values[last];
  if (request.lowest && request.lowest->with_vectors) {
    solution.low_values = pairs.values.tail(block_width);
    solution.low_vectors = Matrix(size, block_width);
    lanczos.vectors(pairs, last + 1 - block_width, columns_as_rows(solution.low_vectors));
  }
  solution.report.method = Solver::krylov;
  return solution;
}

// Both ends are kept. The large eigenvalues matter even when only the smallest is wanted: left out
// of the basis, they would have to be found again.
void restart(Lanczos& lanczos, const RitzPairs& pairs, const EigenRequest& request,
             const Shortfall& shortfall, const Plan& plan) {
  const Index needed = padded(request.count) + plan.width;
  const Index kept = std::clamp(padded((request.count + plan.capacity) / 2), needed + block_width,
                                plan.capacity - plan.width);
  // Once only the lowest is left to find, it gets a third of the spare room.
  const Index spare = shortfall.leading > 0 || shortfall.lowest == 0 ? 0 : (kept - needed) / 3;
  const Index bottom = std::max(block_width, spare);
  lanczos.restart(pairs, kept - bottom, bottom, -request.zero);
}

}  // namespace

std::optional<EigenSolution> solve_krylov(SymmetricOperator& op, const EigenRequest& request,
                                          double budget, Index& passes, Context& context) {
  Stage stage(context, "iterating", all_digits);
  double spent = 0;
  const Index narrowest = Plan::first(op, request).width;
  bool may_be_rough = true;
  for (Index width = narrowest;;) {
    const Plan plan(op, request.count, std::min(width, std::max(narrowest, padded(request.count))));
    if (!plan.fits) break;
    require_memory(plan.bytes(), "the Krylov solver", Remedy::fewer_axes);
    Lanczos lanczos(op, plan.width, plan.capacity, context, request.start);
    Forecast forecast;
    bool met_before = false;
    bool roughly = false;
    for (Index pass = 1; forecast.allows(spent, budget, plan); ++pass) {
      lanczos.extend(roughly);
      ++passes;
      spent += plan.pass_cost(lanczos.size());
      context.checkpoint();
      // Until a second product, the Ritz pairs say nothing of what the random block missed.
      if (pass == 1 || lanczos.size() <= request.count) continue;
      if (!forecast.is_check_due(pass) && !lanczos.is_full() && !lanczos.hit_invariant_subspace())
        continue;

      const RitzPairs pairs = lanczos.ritz_pairs();
      spent += Plan::check_cost(lanczos.size());
      const Shortfall shortfall = assess(lanczos, pairs, request);
      stage.reach(all_digits - digits_of(shortfall.worst()));
      const bool met = shortfall.worst() == 0;
      if (met && (met_before || !shortfall.needs_confirming)) {
        if (may_hide_copies(pairs.values, request, plan.width)) {
          width *= 2;
          break;
        }
        EigenSolution solution = collect(lanczos, pairs, request, op.size());
        solution.report.residual = shortfall.residual;
        stage.finish();
        return solution;
      }
      // No further pass can make up for that, so it starts again.
      if (!met && shortfall.spent_roughly > most_spent_roughly) {
        may_be_rough = false;
        break;
      }
      met_before = met;
      forecast.record(pass, shortfall.worst(),
                      Plan::check_cost(lanczos.size()) / plan.pass_cost(lanczos.size()));
      roughly = may_be_rough && can_afford_roughness(shortfall, forecast, op.rough_error());
      if (static_cast<double>(pass * plan.width) >
          slow_after * cost::expected_products(request.count)) {
        op.expect_products(forecast.passes_left() * static_cast<double>(plan.width));
      }
      if (lanczos.is_full()) restart(lanczos, pairs, request, shortfall, plan);
    }
    if (spent >= budget) break;
  }
  stage.finish();
  return std::nullopt;
}

}  // namespace ordinate::detail
