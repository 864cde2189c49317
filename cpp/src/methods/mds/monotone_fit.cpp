#include "methods/mds/monotone_fit.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "pairs/cell_sort.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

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
      common_weight_(observed.weights.largest(context)),
      pools_(observed.distances.parts()) {
  const PairValues& weights = observed.weights;
  const auto inputs = observed.distances.cells();
  if (std::cmp_greater(inputs.size(), UINT32_MAX))
    refuse("ordinal MDS takes at most 92,000 objects");
  const RowMajor others = weights.sum_over_rows(1, context, [&](double* count, Index i) {
    *count += (weights.cells(i) == 0 || weights.cells(i) == common_weight_).all() ? 0 : 1;
  });
  if (others(0, 0) == 0) weights_ = nullptr;
  order_ = sorted_cells(observed.distances, weights, context);
  // A far outlier must not make ties of all the other distances.
  const Index count = order_.size();
  const double largest = inputs[order_[count - 1]];
  std::vector<char> joins(count);  // Whether each is tied with the next.
  context.for_pieces(count - 1, 16'384, 100, [&](Index first, Index length) {
    for (Index i = first; i < first + length; ++i) {
      const double next = inputs[order_[i + 1]];
      joins[i] = next - inputs[order_[i]] <= 1e-12 * std::min(largest, 1e3 * next) ? 1 : 0;
    }
  });
  for (auto at = joins.begin(); (at = std::find(at, joins.end(), 1)) != joins.end();) {
    const Index begin = at - joins.begin();
    at = std::find(at, joins.end(), 0);
    ties_.emplace_back(begin, at - joins.begin() + 1);
  }
}

double MonotoneFit::operator()(const PairValues& lengths, PairValues& fit, Context& context) {
  const double* values = lengths.cells().data();
  const Index count = order_.size();
  const Index parts = std::ssize(pools_);
  const Index threads = context.threads_for(100 * static_cast<double>(count));
  context.parallel_for(parts, threads, [&](Index part) {
    BucketSort sort(context);
    const auto from = [&](Index i) {
      return std::ranges::lower_bound(ties_, std::pair<Index, Index>(count * i / parts, 0));
    };
    for (const auto& [begin, end] : std::span(from(part), from(part + 1))) {
      sort(std::span(&order_[begin], end - begin), values);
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
