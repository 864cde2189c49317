#include "solver/budget.hpp"

namespace ordinate::detail {
namespace {

// The basis has a sixteenth of the operator's rows, within these limits: a smaller one restarts too
// often, and a larger one costs more to keep orthogonal than it saves.
constexpr Index rows_per_basis_vector = 16;
constexpr Index smallest_basis = 96;
constexpr Index largest_basis = 144;
// Many pairs or a wide block need more: this many vectors for each pair, and this many blocks.
constexpr Index vectors_per_pair = 3;
constexpr Index blocks_in_basis = 8;
// A restart keeps the pairs and a block, and must leave room for the lowest pairs and a new block.
constexpr Index blocks_for_restart = 3;
constexpr Index working_blocks = 6;  // Beside the basis.

constexpr Index most_pairs_for_narrow_block = 100;
constexpr Index widest_block = 8 * block_width;
constexpr double passes_after_doubling = 0.8;  // As a share of those before.
constexpr double memory_margin = 4;            // A wider block must leave the input its cache.
constexpr double expected_checks = 3;

// Convergence speeds up, so the next check assumes more digits a pass than the last passes gained.
constexpr double speed_up = 1.5;
constexpr double least_rate = 0.25;
constexpr double greatest_rate = 3;
constexpr double stalled_rate = 1e-3;
// It waits no longer than takes the time of this many checks, or than this many passes.
constexpr double wait_in_checks = 12;
constexpr double longest_wait = 16;

}  // namespace

Plan::Plan(const SymmetricOperator& op, Index count, Index vectors_in_block)
    : width(vectors_in_block),
      rows(op.size()),
      multiply_cost(op.multiply_cost()),
      overhead(op.pass_overhead() + cost::pass_setup) {
  const Index wanted =
      std::max(std::clamp(rows / rows_per_basis_vector, smallest_basis, largest_basis),
               vectors_per_pair * count + blocks_in_basis * width);
  capacity = std::min(padded(wanted), round_down(rows - width - 1, pad_width));
  fits = capacity >= padded(count) + blocks_for_restart * width;
}

// A wider block takes more arithmetic in all but fewer passes, which pays where a pass is dear.
Plan Plan::first(const SymmetricOperator& op, const EigenRequest& request) {
  const Index count = request.count;
  if (request.start.vectors.size() > 0) return {op, count, request.start.vectors.cols()};
  Plan plan(op, count, count <= most_pairs_for_narrow_block ? block_width : 2 * block_width);
  while (op.pass_overhead() > 0 && plan.width < widest_block) {
    const Plan wider(op, count, 2 * plan.width);
    const bool gains = passes_after_doubling * wider.pass_cost(wider.capacity / 2) <
                       plan.pass_cost(plan.capacity / 2);
    if (!gains || !wider.fits || !fits_in_memory(memory_margin * wider.bytes())) break;
    plan = wider;
  }
  return plan;
}

double Plan::bytes() const {
  return sizeof(double) * static_cast<double>(rows * (capacity + working_blocks * width));
}

double krylov_cost(const SymmetricOperator& op, const EigenRequest& request) {
  const Plan plan = Plan::first(op, request);
  if (!plan.fits) return infinity;
  const double vectors =
      cost::expected_products(request.count) +
      (request.lowest && request.lowest->is_slow ? cost::products_for_lowest : 0);
  const double passes = vectors / static_cast<double>(plan.width);
  const Index size = std::min(static_cast<Index>(vectors), plan.capacity);
  // Between restarts, the basis is two thirds full on average.
  return passes * plan.pass_cost(size * 2 / 3) + expected_checks * Plan::check_cost(size);
}

double Forecast::passes_left() const { return digits_ / std::max(rate_, stalled_rate); }

bool Forecast::allows(double spent, double budget, const Plan& plan) const {
  // In budgets: what it may spend in all, if what is left looks this small.
  constexpr double most_in_all = 3;
  constexpr double most_left = 2;
  const double left = passes_left() * plan.pass_cost(plan.capacity);
  return spent < budget || (spent < most_in_all * budget && left < most_left * budget);
}

void Forecast::record(Index pass, double shortfall, double passes_per_check) {
  const double digits = digits_of(shortfall);
  rate_ = (digits_ - digits) / static_cast<double>(pass - pass_);
  const double at_best = digits / std::clamp(speed_up * rate_, least_rate, greatest_rate);
  const double wait = std::min(at_best, wait_in_checks * passes_per_check);
  due_ = pass + static_cast<Index>(std::clamp(wait, 1.0, longest_wait));
  digits_ = digits;
  pass_ = pass;
}

}  // namespace ordinate::detail
