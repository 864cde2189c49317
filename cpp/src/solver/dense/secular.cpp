#include "solver/dense/secular.hpp"

#include <algorithm>
#include <cmath>

#include "ordinate/errors.hpp"

namespace ordinate::detail {
namespace {

constexpr int max_iterations = 200;
// In multiply-adds, for sharing work among threads.
constexpr double division_cost = 12;

// The terms of f(x) = 1 + sum weight_i / (pole_i - x) from the poles on each side of x.
struct Terms {
  double left;
  double right;
  double left_slope;
  double right_slope;

  [[nodiscard]] double value() const { return 1 + left + right; }
  [[nodiscard]] bool is_root() const {
    return std::abs(value()) <= 2 * epsilon * (1 + std::abs(left) + std::abs(right));
  }
};

Terms evaluate(const Array& poles, const Array& weights, double origin, double offset) {
  Packet left{};
  Packet right{};
  Packet left_slope{};
  Packet right_slope{};
  for (Index i = 0; i < poles.size(); i += lanes) {
    const Packet inverse = 1.0 / ((load(&poles[i]) - origin) - offset);
    const Packet term = load(&weights[i]) * inverse;
    const Packet negative = minimum(term, Packet{});
    const Packet positive = maximum(term, Packet{});
    left += negative;
    right += positive;
    left_slope += negative * inverse;
    right_slope += positive * inverse;
  }
  return {.left = sum_of(left),
          .right = sum_of(right),
          .left_slope = sum_of(left_slope),
          .right_slope = sum_of(right_slope)};
}

// A model of f with two poles, one of them at 0.
struct TwoPoles {
  double lower;
  double upper;
  bool root_is_beyond;

  // The root of the model that has these weights and takes `value` at x.
  [[nodiscard]] double root(double lower_weight, double upper_weight, double x,
                            double value) const {
    const double c = value - lower_weight / (lower - x) - upper_weight / (upper - x);
    const double a = c * (lower + upper) + lower_weight + upper_weight;
    const double b = lower_weight * upper + upper_weight * lower;
    const double radical = (root_is_beyond ? 1 : -1) * std::sqrt(std::abs(a * a - 4 * b * c));
    return a * radical > 0 ? (a + radical) / (2 * c) : 2 * b / (a - radical);
  }
};

struct Root {
  double origin;
  double offset;
};

// The "middle way" of Li (1994), kept inside a bracket by bisection.
Root find_root(const Array& poles, const Array& weights, Index size, Index index) {
  if (size == 1) return {.origin = poles[0], .offset = weights[0]};
  const bool last = index == size - 1;
  const Index below = last ? index - 1 : index;
  const double width = last ? weights.sum() * 1.001 : poles[index + 1] - poles[index];

  // Beyond the last pole, that pole alone plays the right-hand side. It is summed apart, since its
  // slope can drown the others'.
  Array others;
  if (last) {
    others = weights;
    others[index] = 0;
  }
  double origin = poles[index];
  const auto terms_at = [&](double offset) {
    Terms terms = evaluate(poles, last ? others : weights, origin, offset);
    if (last) {
      terms.right = -weights[index] / offset;
      terms.right_slope = -terms.right / offset;
    }
    return terms;
  };

  double x = width / 2;
  const Terms middle = terms_at(x);
  if (middle.is_root()) return {.origin = origin, .offset = x};
  const double at_middle = middle.value();
  if (at_middle < 0 && !last) {
    origin = poles[index + 1];
    x = -x;
  }
  double low = at_middle < 0 ? x : 0;
  const double far_end = last ? width : 0;
  double high = at_middle < 0 ? far_end : x;
  const TwoPoles model{
      .lower = poles[below] - origin, .upper = poles[below + 1] - origin, .root_is_beyond = last};
  double next = model.root(weights[below], weights[below + 1], x, at_middle);

  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    x = next > low && next < high ? next : (low + high) / 2;
    const Terms f = terms_at(x);
    if (f.is_root()) return {.origin = origin, .offset = x};
    (f.value() < 0 ? low : high) = x;

    const double to_lower = model.lower - x;
    const double to_upper = model.upper - x;
    next = model.root(f.left_slope * to_lower * to_lower, f.right_slope * to_upper * to_upper, x,
                      f.value());
    // No pole is nearer than the origin, so the next relative error is this step's square.
    if (std::abs(next - x) <= 5e-9 * std::abs(x)) return {.origin = origin, .offset = next};
    if (high - low <= 4 * epsilon * std::abs(x)) return {.origin = origin, .offset = x};
  }
  throw ConvergenceError("the secular equation did not converge");
}

}  // namespace

void Secular::solve(Context& context) {
  const Array weights = z.square();
  const double pass = division_cost * static_cast<double>(size);
  origins.resize(size);
  offsets.resize(size);
  context.for_pieces(size, 32, 4 * pass + 4000, [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j) {
      const Root root = find_root(poles, weights, size, j);
      origins[j] = root.origin;
      offsets[j] = root.offset;
    }
  });

  // Loewner's formula: z_i^2 = prod_j (root_j - pole_i) / prod_{j != i} (pole_j - pole_i).
  context.for_pieces(poles.size(), 64, pass, [&](Index first, Index count) {
    for (Index i = first; i < first + count; i += lanes) {
      const Packet pole = load(&poles[i]);
      Packet product = broadcast(1);
      for (Index j = 0; j < size; ++j) {
        const Packet gap = poles[j] - pole;
        product *= ((origins[j] - pole) + offsets[j]) / (gap == 0 ? broadcast(1) : gap);
      }
      for (Index k = 0; k < std::min(lanes, size - i); ++k) {
        z[i + k] = std::copysign(std::sqrt(product[k]), z[i + k]);
      }
    }
  });
}

}  // namespace ordinate::detail
