#pragma once

#include "kernels/elements.hpp"
#include "ordinate/table.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

/// How finely each column of a table was stored.
class Precision {
 public:
  Precision(ElementType type, ColumnEpsilons epsilons, Index cols)
      : common_(epsilon_of(type)), epsilons_(epsilons), cols_(cols) {
    if (epsilons.empty() || std::ssize(epsilons) == cols) return;
    refuse("column_epsilons must have ", cols, " entries, got ", epsilons.size());
  }

  [[nodiscard]] double epsilon_at(Index col) const {
    return epsilons_.empty() ? common_ : epsilons_[col];
  }

  [[nodiscard]] Array epsilons() const {
    return epsilons_.empty() ? Array(Array::Constant(cols_, common_)) : Array(array(epsilons_));
  }

  /// Whether a column with these extremes is constant but for rounding.
  [[nodiscard]] bool is_constant(Index col, double lowest, double highest) const {
    const double own = epsilon_at(col);
    const double size = std::max(-lowest, highest);
    const double range = highest - lowest;
    if (!(range <= units_in_a_total * own * size)) return false;
    const bool is_total = range < 1e-4 && std::floor(lowest) + 1 < highest;
    const double few = own > epsilon_of(ElementType::float32) ? 4 : 8;
    return range <= (is_total ? units_in_a_total : few) * own * power_of_two_above(size) / 2;
  }

 private:
  // A sum of thousands of proportions strays this many units in the last place, and is known by
  // straying to both sides of a whole number.
  static constexpr double units_in_a_total = 128;

  double common_;
  ColumnEpsilons epsilons_;
  Index cols_;
};

}  // namespace ordinate::detail
