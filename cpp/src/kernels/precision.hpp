#pragma once

#include "kernels/elements.hpp"
#include "ordinate/table.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

/// How finely each column of a table was stored.
class Precision {
 public:
  Precision(ElementType type, ColumnEpsilons epsilons, Index cols)
      : common_(epsilon_of(type)), epsilons_(epsilons) {
    if (epsilons.empty() || std::ssize(epsilons) == cols) return;
    refuse("column_epsilons must have ", cols, " entries, got ", epsilons.size());
  }

  /// Whether a column with these extremes is constant but for rounding.
  [[nodiscard]] bool is_constant(Index col, double lowest, double highest) const {
    const double tolerance = 8 * (epsilons_.empty() ? common_ : epsilons_[col]);
    const double size = std::max(-lowest, highest);
    const double range = highest - lowest;
    return range <= tolerance * size && range <= tolerance * power_of_two_above(size) / 2;
  }

 private:
  double common_;
  ColumnEpsilons epsilons_;
};

}  // namespace ordinate::detail
