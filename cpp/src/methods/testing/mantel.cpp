#include <ranges>

#include "methods/testing/permuted_products.hpp"
#include "ordinate/permutation_tests.hpp"
#include "pairs/cell_sort.hpp"
#include "pairs/distance_matrix.hpp"
#include "pairs/stored_pairs.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

constexpr Index most_objects = 92'000;  // Cells are numbered in 32 bits.

// Ties have their mean rank. All are lowered so that zeros, and so the padding, stay 0.
void to_ranks(PairValues& values, Context& context) {
  const Eigen::ArrayX<std::uint32_t> cells = sorted_cells(values, values, context);
  const Index count = cells.size();
  const auto zeros = static_cast<double>(count_pairs(values.size()) - count);
  double* all = values.cells().data();
  for (Index first = 0, end = 0; first < count; first = end) {
    while (end < count && all[cells[end]] == all[cells[first]])
      __builtin_prefetch(all + cells[std::min(count - 1, ++end + 32)]);
    const double rank = (zeros + static_cast<double>(first + end)) / 2;
    for (Index i = first; i < end; ++i) all[cells[i]] = rank;
  }
}

StandardPairs standardised(const DistanceView& view, Similarity similarity, Correlation method,
                           const char* name, Context& context) {
  StoredPairs pairs(view);
  const DistanceMatrix distances(pairs, similarity, Correction::none, context);
  const auto read = [&](Tile& tile) { pairs.read(tile, Power::distances, distances.reading()); };
  PairValues values(pairs.triangle(), read, context);
  if (method == Correlation::spearman) to_ranks(values, context);
  const Index n = view.size();
  const auto count = static_cast<double>(count_pairs(n));
  const auto sum_of_rows = [&](const auto& term) {
    return values.sum_over_rows(1, context, [&](double* sum, Index i) {
      if (i + 1 < n)
        *sum += term(values.cells(i).segment(i + 1 - PairValues::first_col(i), n - i - 1)).sum();
    })(0, 0);
  };
  const double mean = sum_of_rows([](const auto& row) { return row; }) / count;
  const double length =
      std::sqrt(sum_of_rows([mean](const auto& row) { return (row - mean).square(); }));
  if (length <= 16 * epsilon * mean * std::sqrt(count)) {
    refuse("the ", name, " matrix has the same distance for every pair, and so no correlation");
  }
  return {.values = std::move(values), .mean = mean, .factor = 1 / length};
}

void check_order(std::span<const Index> order, Index n) {
  std::vector<Index> sorted(order.begin(), order.end());
  std::ranges::sort(sorted);
  if (!order.empty() && !std::ranges::equal(sorted, std::views::iota(Index{0}, n))) {
    throw OptionError("order", message("must have each number from 0 to ", n - 1, " once"));
  }
}

}  // namespace

Mantel mantel(const DistanceView& a, const DistanceView& b, const MantelOptions& options,
              Context& context) {
  constexpr Index batch = 1024;
  const Index n = a.size();
  if (b.size() != n) refuse("the matrices must have the same objects, got ", n, " and ", b.size());
  if (n < 3 || n > most_objects)
    refuse("Mantel's test takes from 3 to ", most_objects, " objects, got ", n);
  check_order(options.order, n);
  const Shuffles shuffles(options.permutations, n, context);
  require_memory(24 * static_cast<double>(count_pairs(n)), "Mantel's test", "use fewer objects");
  const StandardPairs first =
      standardised(a, options.similarity_of_a, options.method, "first", context);
  StandardPairs second;
  try {
    second = standardised(b, options.similarity_of_b, options.method, "second", context);
  } catch (const CellError& error) {
    throw CellError(n + error.row(), n + error.column(),
                    message("of the second matrix ", error.problem()), error.remedy());
  }

  const auto fill = [&](Index which, Shuffles::Order& order) {
    shuffles.fill(which, order);
    if (options.order.empty()) return;
    const Shuffles::Order own = order;
    for (Index i = 0; i < n; ++i) order[options.order[i]] = own[i];
  };
  PermutedProducts products(first, second);
  const auto exactly = [&](Index which) {
    Shuffles::Order order;
    fill(which, order);
    return std::clamp(products.exactly(order, context), -1.0, 1.0);
  };
  const double statistic = exactly(Shuffles::identity);
  const double level = statistic - tie;
  Index reached = 0;
  for (Index done = 0; done < shuffles.count(); done += batch) {
    const Index count = std::min(batch, shuffles.count() - done);
    const Array rough = products.roughly(
        count, [&](Index i, Shuffles::Order& order) { fill(done + i, order); }, context);
    for (Index i = 0; i < count; ++i) {
      const bool is_close = std::abs(rough[i] - level) <= PermutedProducts::rough_error;
      reached += (is_close ? exactly(done + i) : rough[i]) >= level ? 1 : 0;
    }
  }
  return {.statistic = statistic,
          .p_value = shuffles.p_value(reached),
          .n_permutations = shuffles.count()};
}

}  // namespace ordinate::detail
