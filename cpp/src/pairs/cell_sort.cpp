#include "pairs/cell_sort.hpp"

#include <bit>

#include "kernels/random.hpp"

namespace ordinate::detail {
namespace {

// Values that cut the observed ones into about equal runs.
std::vector<double> dividers(const PairValues& values, const PairValues& weights, Index runs) {
  constexpr Index sampled_for_each = 16;
  Random random;
  std::vector<double> sample;
  for (Index i = 0; i < sampled_for_each * (runs - 1); ++i) {
    const auto cell = static_cast<Index>(random() % values.cells().size());
    if (weights.cells()[cell] > 0) sample.push_back(values.cells()[cell]);
  }
  std::ranges::sort(sample);
  std::vector<double> result(runs - 1, infinity);
  for (Index i = 1; i < runs && !sample.empty(); ++i) {
    result[i - 1] = sample[std::ssize(sample) * i / runs];
  }
  return result;
}

}  // namespace

// Sample sort: each part deals its cells out to the runs, which are then sorted apart.
Eigen::ArrayX<std::uint32_t> sorted_cells(const PairValues& values, const PairValues& weights,
                                          Context& context) {
  const Index cells = values.cells().size();
  const Index parts = values.parts();
  const auto runs = static_cast<Index>(std::bit_floor(static_cast<std::size_t>(4 * parts - 3)));
  const Index threads = context.threads_for(200 * static_cast<double>(cells));
  const std::vector<double> cuts = dividers(values, weights, runs);
  const auto deal = [&](Index part, const auto& visit) {
    const auto [begin, end] = share(cells, part, parts);
    for (Index cell = begin; cell < end; ++cell) {
      if (weights.cells()[cell] == 0) continue;
      Index run = 0;
      for (Index step = runs / 2; step > 0; step /= 2) {
        run += values.cells()[cell] >= cuts[run + step - 1] ? step : 0;
      }
      visit(run, static_cast<std::uint32_t>(cell));
    }
    context.checkpoint();
  };
  RowMajorOf<Index> places = RowMajorOf<Index>::Zero(parts, padded(runs));
  context.parallel_for(parts, threads, [&](Index part) {
    deal(part, [&](Index run, std::uint32_t /*cell*/) { ++places(part, run); });
  });
  Index total = 0;
  for (Index run = 0; run < runs; ++run) {
    for (Index part = 0; part < parts; ++part) {
      const Index count = std::exchange(places(part, run), total);
      total += count;
    }
  }
  Eigen::ArrayX<std::uint32_t> order(total);
  context.parallel_for(parts, threads, [&](Index part) {
    deal(part, [&](Index run, std::uint32_t cell) { order[places(part, run)++] = cell; });
  });
  context.parallel_for(runs, threads, [&](Index run) {
    const Index begin = run > 0 ? places(parts - 1, run - 1) : 0;
    const Index end = places(parts - 1, run);
    if (end > begin)
      BucketSort{context}({&order[begin], order.data() + end}, values.cells().data());
    context.checkpoint();
  });
  return order;
}

}  // namespace ordinate::detail
