#pragma once

#include <vector>

#include "kernels/elements.hpp"
#include "ordinate/design.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// A permuted statistic this far below the observed one ties with it, as in vegan.
inline constexpr double tie = 0x1p-26;

/// The permutations of a test. Any thread can make any of them.
class Shuffles {
 public:
  using Order = std::vector<std::uint32_t>;
  /// The number of the one that moves nothing.
  static constexpr Index identity = -1;

  /// Checks the strata, and any permutations that are given.
  Shuffles(const Permutations& permutations, Index objects, Context& context);
  /// Those of some of the objects.
  [[nodiscard]] Shuffles among(std::span<const Index> objects) const;

  [[nodiscard]] Index count() const { return count_; }
  void fill(Index which, Order& order) const;
  /// Calls visit(order) on each, from several threads.
  void for_each(double operations_each, Context& context,
                FunctionRef<void(const Order&)> visit) const;

  [[nodiscard]] double p_value(Index reached) const {
    return count_ > 0 ? static_cast<double>(reached + 1) / static_cast<double>(count_ + 1)
                      : not_a_number;
  }

 private:
  void check_given(Index which, std::span<const Index> strata) const;

  Index count_;
  Index size_;
  std::uint64_t seed_;
  std::optional<MatrixView> given_;
  std::vector<Order> strata_;
  std::vector<Index> places_;  // For `among`: that of each of the whole's objects, or -1.
};

}  // namespace ordinate::detail
