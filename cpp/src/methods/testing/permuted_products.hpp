#pragma once

#include "methods/testing/shuffles.hpp"
#include "pairs/pair_values.hpp"

namespace ordinate::detail {

/// The values of the pairs, which `(*this)(i, j)` centres and scales to a sum of squares of 1.
struct StandardPairs {
  PairValues values;
  double mean = 0;
  double factor = 0;

  double operator()(Index i, Index j) const {
    return (values(std::min(i, j), std::max(i, j)) - mean) * factor;
  }
};

/// Sums of a(order[i], order[j]) b(i, j) over the pairs.
class PermutedProducts {
 public:
  PermutedProducts(const StandardPairs& a, const StandardPairs& b) : a_(a), b_(b) {}

  [[nodiscard]] double exactly(const Shuffles::Order& order, Context& context) const;

  static constexpr double rough_error = (lanes_of<float> + 8) * float_epsilon / 2;
  /// For `count` orders, which fill(which, order) makes.
  Array roughly(Index count, FunctionRef<void(Index, Shuffles::Order&)> fill, Context& context);

 private:
  const StandardPairs& a_;
  const StandardPairs& b_;
  RowMajorOf<float> panels_;  // Of a: for a packet of columns, every row.
};

}  // namespace ordinate::detail
