#pragma once

#include <optional>

#include "methods/mds/monotone_fit.hpp"

namespace ordinate::detail {

/// The square of Kruskal's stress-1, as a function of a map: its axes one after another, each
/// padded with zeros.
class Stress {
 public:
  Stress(Observations observed, Scaling kind, Index axes, Context& context);

  /// For an ordinal stress: from now on, the metric stress's square has this share of the value.
  void set_metric_weight(double weight, PairValues distances);

  double operator()(const Array& map, Array& gradient);
  /// Each object's part of the value, with no metric weight.
  Array of_objects(const Array& map);

  /// Centres the map, and scales it to the weighted sum of squares of the input.
  void normalise(Array& map);
  /// For such a map, the steps that make gradient descent Guttman's update if no pair is missing.
  [[nodiscard]] Array steps() const;

 private:
  struct Sums {
    double squares = 0;     // Of the map's distances.
    double with_input = 0;  // Their products with the input.
  };
  Sums measure(const Array& map);

  PairValues targets_;  // The input, or the last monotone fit.
  PairValues weights_;
  PairValues input_;  // Only with a metric weight.
  double metric_weight_ = 0;
  PairValues lengths_;
  std::optional<MonotoneFit> monotone_;
  Index axes_;
  Index stride_;
  double input_squares_;
  Context& context_;
};

}  // namespace ordinate::detail
