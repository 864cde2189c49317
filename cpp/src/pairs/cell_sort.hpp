#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "pairs/pair_values.hpp"

namespace ordinate::detail {

/// Sorts cells by their values. Distances spread evenly enough for buckets to do it in linear time.
class BucketSort {
 public:
  explicit BucketSort(Context& context) : context_(context) {}

  void operator()(std::span<std::uint32_t> cells, const double* values) {
    const Index count = std::ssize(cells);
    grow(keyed_, count);
    double low = infinity;
    double high = 0;
    for (Index i = 0; i < count; ++i) {
      pace(i);
      keyed_[i] = {values[cells[i]], cells[i]};
      low = std::min(low, keyed_[i].first);
      high = std::max(high, keyed_[i].first);
    }
    const double scale = static_cast<double>(count - 1) / (high - low);
    if (!std::isfinite(scale)) return;
    if (count > largest_for_insertion) distribute(low, scale);
    for (Index i = 1; i < count; ++i) {
      pace(i);
      for (Index j = i; j > 0 && keyed_[j].first < keyed_[j - 1].first; --j)
        std::swap(keyed_[j], keyed_[j - 1]);
    }
    for (Index i = 0; i < count; ++i) cells[i] = keyed_[i].second;
  }

 private:
  using Keyed = std::pair<double, std::uint32_t>;
  static constexpr Index interval = 1 << 20;  // Items between checkpoints.
  static constexpr Index largest_for_insertion = 64;

  // Touching new memory can be the slowest step.
  void grow(std::vector<Keyed>& items, Index count) {
    items.reserve(count);
    while (std::ssize(items) + interval < count) {
      items.resize(items.size() + interval);
      context_.checkpoint();
    }
    items.resize(count);
  }

  void pace(Index i) {
    if (i % interval == interval - 1) context_.checkpoint();
  }

  // Leaves only short stretches out of order.
  void distribute(double low, double scale) {
    const Index count = std::ssize(keyed_);
    const auto bucket = [=](const Keyed& item) {
      return static_cast<Index>((item.first - low) * scale);
    };
    ends_.assign(count + 1, 0);
    for (Index i = 0; i < count; pace(i++)) ++ends_[bucket(keyed_[i]) + 1];
    const bool crowded = std::ranges::max(ends_) > largest_for_insertion;
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    grow(sorted_, count);
    for (Index i = 0; i < count; pace(i++)) sorted_[ends_[bucket(keyed_[i])]++] = keyed_[i];
    for (Index b = 0, begin = 0; crowded && b < count; begin = ends_[b++]) {
      if (ends_[b] - begin > largest_for_insertion)
        std::sort(&sorted_[begin], sorted_.data() + ends_[b]);
    }
    keyed_.swap(sorted_);
  }

  Context& context_;
  std::vector<Keyed> keyed_;
  std::vector<Keyed> sorted_;
  std::vector<std::uint32_t> ends_;
};

/// The cells that have a weight, in the order of their values.
Eigen::ArrayX<std::uint32_t> sorted_cells(const PairValues& values, const PairValues& weights,
                                          Context& context);

}  // namespace ordinate::detail
