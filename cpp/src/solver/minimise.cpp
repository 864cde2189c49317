#include "solver/minimise.hpp"

#include <deque>
#include <utility>
#include <vector>

namespace ordinate::detail {
namespace {

constexpr Index memory = 10;
constexpr Index patience = 5;
constexpr int max_halvings = 20;
constexpr double sufficient_decrease = 1e-4;
// The square of a relative error of 1e-12.
constexpr double negligible_value = 1e-24;

class Curvature {
 public:
  explicit Curvature(const Array& steps) : steps_(steps) {}

  [[nodiscard]] bool is_empty() const { return history_.empty(); }
  void forget() { history_.clear(); }

  void learn(Array move, Array change) {
    const double product = (move * change).sum();
    if (product <= 0) return;
    if (std::ssize(history_) == memory) history_.pop_front();
    history_.push_back({.move = std::move(move), .change = std::move(change), .product = product});
  }

  // The two-loop recursion.
  [[nodiscard]] Array descent(const Array& gradient) const {
    Array direction = -gradient;
    double factors[memory] = {};
    for (Index i = std::ssize(history_) - 1; i >= 0; --i) {
      factors[i] = (history_[i].move * direction).sum() / history_[i].product;
      direction -= factors[i] * history_[i].change;
    }
    direction *= steps_;
    if (!is_empty())
      direction *= history_.back().product / (steps_ * history_.back().change.square()).sum();
    for (Index i = 0; i < std::ssize(history_); ++i) {
      const Step& step = history_[i];
      direction += (factors[i] - (step.change * direction).sum() / step.product) * step.move;
    }
    return direction;
  }

 private:
  struct Step {
    Array move;
    Array change;  // In the gradient.
    double product;
  };

  const Array& steps_;
  std::deque<Step> history_;
};

}  // namespace

Minimum minimise(Objective objective, Array& x, const Array& steps, Index max_iterations,
                 double tol, Context& context) {
  Array gradient(x.size());
  Array next_gradient(x.size());
  Minimum result{.value = objective(x, gradient)};
  std::vector<double> values{result.value};
  Curvature curvature(steps);
  Stage stage(context, "minimising", -std::log(tol));
  while (!(result.converged |= result.value <= negligible_value) &&
         result.iterations < max_iterations) {
    Array move = curvature.descent(gradient);
    double value = infinity;
    bool lower = false;
    for (int halvings = 0; halvings < max_halvings && !lower; ++halvings) {
      if (halvings > 0) move /= 2;
      value = objective(x + move, next_gradient);
      lower = value < result.value + std::min(0.0, sufficient_decrease * (gradient * move).sum());
      context.checkpoint();
    }
    if (!lower) {
      result.converged = curvature.is_empty();
      curvature.forget();
      continue;
    }
    x += move;
    curvature.learn(std::move(move), next_gradient - gradient);
    gradient.swap(next_gradient);
    values.push_back(result.value = value);
    if (++result.iterations < patience) continue;
    const double gain = 1 - value / values[result.iterations - patience];
    result.converged = gain < tol;
    stage.reach(-std::log(gain));
  }
  stage.finish();
  return result;
}

}  // namespace ordinate::detail
