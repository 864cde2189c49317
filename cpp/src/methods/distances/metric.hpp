#pragma once

#include <cmath>

#include "kernels/arrays.hpp"
#include "ordinate/distances.hpp"

// Each metric is defined here, for dense and sparse tables alike, in three steps: prepare each
// row, sum a term over the features of a pair, and finish the sum.
namespace ordinate::detail {

constexpr bool takes_counts(Metric metric) {
  return metric == Metric::braycurtis || metric == Metric::jaccard || metric == Metric::hellinger;
}

constexpr bool needs_non_zero_rows(Metric metric) {
  return takes_counts(metric) || metric == Metric::cosine;
}

// Both terms take differences first, so nearly identical rows lose nothing far from the origin.
// `overlap` is term(a, 0) + term(0, b) - term(a, b), which is 0 unless both rows have the feature.
struct SquaredDifference {
  static auto term(auto a, auto b) { return (a - b) * (a - b); }
  static double overlap(double a, double b) { return 2 * a * b; }
};

struct AbsoluteDifference {
  static double term(double a, double b) { return std::abs(a - b); }
  static Packet term(Packet a, Packet b) { return magnitude(a - b); }
  static double overlap(double a, double b) { return std::abs(a) + std::abs(b) - term(a, b); }
};

/// For any metric but Gower's, which is AbsoluteDifference with gaps.
struct Measure {
  Metric metric;
  /// A power of two that the values are divided by.
  double unit = 1;

  /// Takes the largest value as high as sums of terms allow, which leaves the most room below it.
  static Measure for_values_up_to(double largest, Metric metric) {
    const double top = metric == Metric::euclidean ? 0x1p480 : 0x1p960;
    return {.metric = metric, .unit = std::max(power_of_two_above(largest) / top, 0x1p-1020)};
  }

  void with_term(const auto& use) const {
    if (metric == Metric::cityblock || metric == Metric::braycurtis) {
      use(AbsoluteDifference());
    } else {
      use(SquaredDifference());
    }
  }

  /// Changes a row, or just its non-zero values, in place. Returns the sum of its terms with 0.
  double prepare(double* values, Index count) const;

  /// Turns sums into distances, given what `prepare` returned for their two rows.
  void finish(double* sums, Index count, double own, const double* others) const;
};

}  // namespace ordinate::detail
