// A pair's sum is the two rows' sizes less their overlap, and an index by feature finds the
// overlaps without visiting anything else. Heavy features are left to the dense loop, and
// common ones to one that is half dense.

#include <algorithm>
#include <optional>

#include "methods/distances/common_features.hpp"
#include "methods/distances/pairs.hpp"

namespace ordinate::detail {
namespace {

// A sum below this share of the sizes has lost digits in the subtraction, and is made directly.
constexpr double cancelled = 0.01;

template <class Term>
double direct_sum(const SparseRows& a, Index i, const SparseRows& b, Index j) {
  double sum = 0;
  Index k = a.starts[i];
  Index l = b.starts[j];
  while (k < a.starts[i + 1] || l < b.starts[j + 1]) {
    const Index in_a = k < a.starts[i + 1] ? a.indices[k] : a.cols;
    const Index in_b = l < b.starts[j + 1] ? b.indices[l] : a.cols;
    const double x = in_a <= in_b ? a.values[k++] : 0;
    const double y = in_b <= in_a ? b.values[l++] : 0;
    sum += Term::term(x, y);
  }
  return sum;
}

// Subtracts row i's overlaps with the rows from `first` on.
template <class Term>
void subtract_overlaps(double* __restrict sums, const SparseRows& a, Index i,
                       const SparseRows& by_feature, const CommonFeatures& common, Index first) {
  const std::int64_t* rows = by_feature.indices.data();
  const double* values = by_feature.values.data();
  for (Index k = a.starts[i]; k < a.starts[i + 1]; ++k) {
    const double value = a.values[k];
    if (value == 0 || common.has(a.indices[k])) continue;
    const Index end = by_feature.starts[a.indices[k] + 1];
    Index at = std::lower_bound(rows + by_feature.starts[a.indices[k]], rows + end, first) - rows;
#pragma GCC unroll 4
    for (; at < end; ++at) sums[rows[at]] -= Term::overlap(value, values[at]);
  }
}

// A prepared table, whose heavy features can be moved out.
struct SplitRows {
  SparseRows light;
  Array sizes;
  Array light_sizes;
  Array for_finish;
  std::optional<Panels> heavy;

  SplitRows(const TableReader& table, const Measure& measure, Context& context)
      : light(table, context),
        sizes(measure.prepare(light, context)),
        light_sizes(sizes),
        for_finish(measure.for_finish(light, sizes)) {}

  // `places` numbers the heavy features, and is negative for the others.
  template <class Term>
  void split(const std::vector<Index>& places, Index count, Context& context) {
    Panels& panels = heavy.emplace(light.rows(), count);
    const double cost = static_cast<double>(count) + 20 * light.entries_per_row();
    context.for_pieces(light.rows(), Panels::panel, cost, [&](Index first, Index rows) {
      std::fill_n(&panels(first, 0), count * Panels::panel, 0.0);
      for (Index i = first; i < first + rows; ++i) {
        double size = 0;
        for (Index k = light.starts[i]; k < light.starts[i + 1]; ++k) {
          const Index place = places[light.indices[k]];
          if (place >= 0) panels(i, place) = std::exchange(light.values[k], 0);
          size += Term::term(light.values[k], 0.0);
        }
        light_sizes[i] = size;
      }
    });
  }
};

enum class Kind : std::uint8_t { rare, common, heavy };

// A feature is heavy if most rows have it, or if it is most of the size of more than a few, whose
// pairs would then cancel.
template <class Term>
std::vector<Kind> kinds_of(const SparseRows& by_feature, const Array& sizes, bool allows_common,
                           Context& context) {
  const Index n = by_feature.cols;
  const Index most_rare = 8 + n / (allows_common ? 24 : 5);
  const Index most_common = allows_common ? 8 + n / 2 : 0;
  std::vector<Kind> kinds(by_feature.rows(), Kind::rare);
  const double cost = 10 + 10 * by_feature.entries_per_row();
  context.for_pieces(by_feature.rows(), 256, cost, [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j) {
      const Index present = by_feature.starts[j + 1] - by_feature.starts[j];
      Index dominated = 0;
      for (Index k = by_feature.starts[j]; k < by_feature.starts[j + 1]; ++k) {
        dominated +=
            8 * Term::term(by_feature.values[k], 0.0) > sizes[by_feature.indices[k]] ? 1 : 0;
      }
      if (present > most_rare) kinds[j] = present > most_common ? Kind::heavy : Kind::common;
      if (dominated > 8 + n / 25) kinds[j] = Kind::heavy;
    }
  });
  return kinds;
}

// Each feature's place among those of a kind, or -1, and their number.
std::pair<std::vector<Index>, Index> places_of(Kind kind, const std::vector<Kind>& kinds) {
  std::vector<Index> places;
  places.reserve(kinds.size());
  Index count = 0;
  for (const Kind own : kinds) places.push_back(own == kind ? count++ : -1);
  return {std::move(places), count};
}

// The sums over the heavy features for a few rows, from the panel of column `first` on.
void sum_heavy(RowMajor& out, const Panels& a, Index top, const Panels& b, Index first,
               const Measure& measure) {
  alignas(64) Block::Sums sums;
  for (Index col = round_down(first, Panels::panel); col < b.rows; col += Block::side) {
    const Block block{.a = a,
                      .b = b,
                      .row = top,
                      .rows = out.rows(),
                      .col = col,
                      .cols = std::min(Block::side, b.rows - col)};
    sum_terms(sums, block, measure);
    for (Index i = 0; i < block.rows; ++i) std::copy_n(sums[i], block.cols, &out(i, col));
  }
}

// Completes one row's sums from `first` on, and makes again those that have cancelled.
template <class Term>
void add_sizes(Array& sums, const SplitRows& a, Index row, const SplitRows& b, Index first,
               const double* of_heavy) {
  const Index length = sums.size() - first;
  const double own = a.light_sizes[row];
  sums.tail(length) += own + b.light_sizes.tail(length);
  if (a.heavy) sums.tail(length) += array(of_heavy + first, length);
  for (Index j = first; j < sums.size(); ++j) {
    if (sums[j] >= cancelled * (own + b.light_sizes[j])) continue;
    sums[j] = direct_sum<Term>(a.light, row, b.light, j) + (a.heavy ? of_heavy[j] : 0);
  }
}

template <class Term>
void measure_all(SplitRows& a, SplitRows& b, const Measure& measure, DistanceSink sink,
                 Stage& stage, Context& context) {
  const bool is_triangle = &a == &b;
  const Index m = b.light.rows();
  const SparseRows by_feature = SparseRows::turned(SparseSlices(b.light.view(), context), context);
  constexpr bool of_squares = std::same_as<Term, SquaredDifference>;
  const bool allows_common =
      of_squares || (std::same_as<Term, AbsoluteDifference> && (a.light.values >= 0).all() &&
                     (b.light.values >= 0).all());
  const std::vector<Kind> kinds = kinds_of<Term>(by_feature, b.sizes, allows_common, context);
  if (const auto [places, count] = places_of(Kind::heavy, kinds); count > 0) {
    a.split<Term>(places, count, context);
    if (!is_triangle) b.split<Term>(places, count, context);
  }
  auto [places, n_common] = places_of(Kind::common, kinds);
  const CommonFeatures common(b.light, std::move(places), n_common, context);
  const bool has_common = n_common > 0;
  const Index step = has_common || a.heavy ? CommonFeatures::height : pad_width;
  context.for_pieces(
      a.light.rows(), step, 100 * static_cast<double>(m), [&](Index top, Index count) {
        const Index first_col = is_triangle ? top : 0;
        Array sums(m);
        RowMajor shared(count, has_common ? m : 0);
        if (has_common) common.overlaps(shared, a.light, top, first_col, of_squares);
        RowMajor of_heavy(count, a.heavy ? m : 0);
        if (a.heavy && b.heavy) sum_heavy(of_heavy, *a.heavy, top, *b.heavy, first_col, measure);
        for (Index i = top; i < top + count; ++i) {
          const Index first = is_triangle ? i + 1 : 0;
          const Index length = m - first;
          if (length == 0) continue;
          // Overlaps are summed from 0, so rows with none in common are exactly their sizes apart.
          sums.tail(length) = 0;
          subtract_overlaps<Term>(sums.data(), a.light, i, by_feature, common, first);
          if (has_common) sums.tail(length) -= shared.row(i - top).tail(length).array().transpose();
          add_sizes<Term>(sums, a, i, b, first, of_heavy.data() + (i - top) * of_heavy.cols());
          measure.finish(&sums[first], length, a.for_finish[i], &b.for_finish[first]);
          sink(i, first, &sums[first], length);
          stage.advance(static_cast<double>(length));
        }
      });
}

}  // namespace

void sparse_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                  DistanceSink sink, Context& context) {
  Stage stage(context, "distances", work_of_pairs(table.rows(), other));
  SplitRows a(table, measure, context);
  std::optional<SplitRows> second;
  SplitRows& b = other != nullptr ? second.emplace(*other, measure, context) : a;
  measure.with_term(
      [&]<class Term>(Term /*term*/) { measure_all<Term>(a, b, measure, sink, stage, context); });
  stage.finish();
}

}  // namespace ordinate::detail
