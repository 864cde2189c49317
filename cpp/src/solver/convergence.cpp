#include "solver/convergence.hpp"

namespace ordinate::detail {
namespace {

// Eigenvalues this close, relative to their size or to the tolerance, converge as if they were
// copies.
constexpr double close = 1e-5;
constexpr double close_in_tolerances = 100;
// Those this close are the same to rounding, so it does not matter which are returned.
constexpr double same = 1e-11;

double ratio(double error, double allowed) { return error <= allowed ? 0 : error / allowed; }

// A cluster of Ritz values is within residual^2 / gap of its eigenvalues (Kato and Temple), if it
// has them all. One as large as a block may be a sample of many more, so only smaller ones count.
double error_of_lowest(const RitzPairs& pairs) {
  const Index last = pairs.values.size() - 1;
  double error = pairs.residuals[last];
  double squares = 0;
  for (Index i = last; i > std::max<Index>(0, last - block_width + 1); --i) {
    squares += pairs.residuals[i] * pairs.residuals[i];
    const double gap = pairs.values[i - 1] - pairs.residuals[i - 1] - pairs.values[i];
    if (gap > 0) error = std::min(error, squares / gap);
  }
  return error;
}

}  // namespace

Shortfall assess(const Lanczos& lanczos, const RitzPairs& pairs, const EigenRequest& request) {
  Shortfall shortfall;
  const auto note_roughness = [&](Index i, double allowed) {
    shortfall.spent_roughly = std::max(shortfall.spent_roughly, pairs.errors[i] / allowed);
    shortfall.latest_share = std::max(shortfall.latest_share, pairs.latest[i] / allowed);
  };
  for (Index i = 0; i < request.count; ++i) {
    const double size = std::abs(pairs.values[i]);
    const double residual = pairs.residuals[i] + pairs.errors[i];
    const double floor = size <= request.zero ? request.zero : request.noise;
    const double allowed = std::max(request.tol * size, floor);
    shortfall.leading = std::max(shortfall.leading, ratio(residual, allowed));
    note_roughness(i, allowed);
    if (request.tol * size > floor) {
      shortfall.residual = std::max(shortfall.residual, residual / size);
    } else {
      shortfall.needs_confirming = true;
    }
  }
  if (!request.lowest) return shortfall;
  const LowestGoal& goal = *request.lowest;
  const Index last = lanczos.size() - 1;
  // The proof that nothing is negative needs exact products.
  if (goal.only_if_negative && pairs.values[last] >= -request.zero)
    shortfall.latest_share = infinity;
  if (goal.only_if_negative && lanczos.rules_out(pairs, -request.zero)) return shortfall;
  const double estimate = pairs.values[last];
  const std::span leading(pairs.values.data(), request.count);
  const double allowed = goal.allowed_error(leading, estimate);
  shortfall.lowest =
      ratio(error_of_lowest(pairs) + pairs.errors[last], std::max(allowed, request.noise));
  note_roughness(last, std::max(allowed, request.noise));
  shortfall.needs_confirming |=
      std::abs(estimate) <= request.zero || pairs.residuals[last] > allowed;
  return shortfall;
}

bool may_hide_copies(const Array& values, const EigenRequest& request, Index width) {
  for (Index i = 0; i + width < request.count; ++i) {
    const double size = std::abs(values[i]);
    const double spread =
        std::max(std::max(close, close_in_tolerances * request.tol) * size, request.zero);
    const double exact = std::max(same * size, request.zero);
    if (values[i] - values[i + width - 1] <= spread &&
        values[i] - values[request.count - 1] > exact) {
      return true;
    }
  }
  return false;
}

}  // namespace ordinate::detail
