#include "methods/mds/monotone_fit.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// Sorts cells by their values. Distances spread evenly enough for buckets to do it in linear time.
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

// Merges each stretch of pools whose means do not rise, and returns how many are left. It about
// halves them, and has no branch to mispredict.
Index merge_descents(auto* pools, Index count) {
  Index last = 0;
  auto before = pools[0];
  auto merged = before;
  for (Index i = 1; i < count; ++i) {
    const auto pool = pools[i];
    const auto joins = static_cast<Index>(before.sum * pool.weight >= pool.sum * before.weight);
    const auto kept = static_cast<double>(joins);
    merged = {kept * merged.sum + pool.sum, kept * merged.weight + pool.weight, pool.end};
    last += 1 - joins;
    pools[last] = merged;
    before = pool;
  }
  return last + 1;
}

// Pushes a pool, after merging it with those before it whose means are not lower.
void push(auto& pools, auto pool) {
  while (!pools.empty() && pools.back().sum * pool.weight >= pool.sum * pools.back().weight) {
    pool.sum += pools.back().sum;
    pool.weight += pools.back().weight;
    pools.pop_back();
  }
  pools.push_back(pool);
}

}  // namespace

MonotoneFit::MonotoneFit(const Observations& observed, Context& context)
    : weights_(observed.weights.cells().data()),
      common_weight_(observed.weights.cells().maxCoeff()),
      pools_(observed.distances.parts()) {
  const auto weights = observed.weights.cells();
  const auto inputs = observed.distances.cells();
  if (std::cmp_greater(weights.size(), UINT32_MAX))
    refuse("ordinal MDS takes at most 92,000 objects");
  if ((weights == 0 || weights == common_weight_).all()) weights_ = nullptr;
  order_.reserve(weights.size());
  for (Index cell = 0; cell < weights.size(); ++cell) {
    if (cell % 65'536 == 0) context.checkpoint();
    if (weights[cell] > 0) order_.push_back(static_cast<std::uint32_t>(cell));
  }
  BucketSort{context}(order_, inputs.data());
  context.checkpoint();
  // A far outlier must not make ties of all the other distances.
  const double largest = inputs[order_.back()];
  const auto tied = [&](Index i) {
    const double value = inputs[order_[i]];
    return value - inputs[order_[i - 1]] <= 1e-12 * std::min(largest, 1e3 * value);
  };
  for (Index begin = 0, end = 1; begin < std::ssize(order_); begin = end++) {
    if (begin % 65'536 == 0) context.checkpoint();
    while (end < std::ssize(order_) && tied(end)) ++end;
    if (end - begin > 1) ties_.emplace_back(begin, end);
  }
}

double MonotoneFit::operator()(const PairValues& lengths, PairValues& fit, Context& context) {
  const double* values = lengths.cells().data();
  const Index count = std::ssize(order_);
  const Index parts = std::ssize(pools_);
  const Index threads = context.threads_for(100 * static_cast<double>(count));
  context.parallel_for(parts, threads, [&](Index part) {
    BucketSort sort(context);
    const auto from = [&](Index i) {
      return std::ranges::lower_bound(ties_, std::pair<Index, Index>(count * i / parts, 0));
    };
    for (const auto& [begin, end] : std::span(from(part), from(part + 1))) {
      sort(std::span(order_).subspan(begin, end - begin), values);
    }
    context.checkpoint();
  });

  // The order of pooling does not matter, so the parts are pooled apart and then together.
  context.parallel_for(parts, threads, [&](Index part) {
    std::vector<Pool> pools = std::move(pools_[part]);
    pools.clear();
    constexpr Index run = 1024;
    Pool gathered[run];
    const Index end = count * (part + 1) / parts;
    for (Index first = count * part / parts; first < end; first += run) {
      Index length = std::min(run, end - first);
      for (Index i = 0; i < length; ++i) {
        const std::uint32_t cell = order_[first + i];
        const double weight = weights_ != nullptr ? weights_[cell] : common_weight_;
        gathered[i] = {.sum = weight * values[cell], .weight = weight, .end = first + i + 1};
      }
      for (int round = 0; round < 5; ++round) length = merge_descents(gathered, length);
      for (Index i = 0; i < length; ++i) push(pools, gathered[i]);
    }
    pools_[part] = std::move(pools);
    context.checkpoint();
  });
  std::vector<Pool>& all = pools_[0];
  for (Index part = 1; part < parts; ++part) {
    for (const Pool& pool : pools_[part]) push(all, pool);
  }

  double* out = fit.cells().data();
  context.parallel_for(parts, threads, [&](Index part) {
    Index i = count * part / parts;
    const Index end = count * (part + 1) / parts;
    for (auto pool = std::ranges::upper_bound(all, i, {}, &Pool::end); i < end; ++pool) {
      const double mean = pool->sum / pool->weight;
      for (const Index last = std::min(end, pool->end); i < last; ++i) out[order_[i]] = mean;
    }
  });
  double squares = 0;
  for (const Pool& pool : all) squares += pool.sum * pool.sum / pool.weight;
  return squares;
}

}  // namespace ordinate::detail
