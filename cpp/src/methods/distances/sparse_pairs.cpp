// A pair's sum is the two rows' sizes less their overlap, and an index by feature finds the
// overlaps without visiting anything else.

#include <algorithm>

#include "methods/distances/pairs.hpp"
#include "methods/distances/sparse_rows.hpp"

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
                       const SparseRows& by_feature, Index first) {
  const std::int64_t* rows = by_feature.indices.data();
  const double* values = by_feature.values.data();
  for (Index k = a.starts[i]; k < a.starts[i + 1]; ++k) {
    const double value = a.values[k];
    const Index end = by_feature.starts[a.indices[k] + 1];
    Index at = std::lower_bound(rows + by_feature.starts[a.indices[k]], rows + end, first) - rows;
#pragma GCC unroll 4
    for (; at < end; ++at) sums[rows[at]] -= Term::overlap(value, values[at]);
  }
}

}  // namespace

void sparse_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                  DistanceSink sink, Context& context) {
  Stage stage(context, "distances", work_of_pairs(table.rows(), other));
  SparseRows a(table, context);
  SparseRows second = other != nullptr ? SparseRows(*other, context) : SparseRows();
  const SparseRows& b = other != nullptr ? second : a;
  const Array a_sizes = a.prepare(measure);
  const Array b_sizes = other != nullptr ? second.prepare(measure) : a_sizes;
  const SparseRows by_feature = b.transposed();

  context.for_pieces(a.rows(), 16, 100 * static_cast<double>(b.rows()),
                     [&](Index top, Index count) {
                       Array sums(b.rows());
                       for (Index i = top; i < top + count; ++i) {
                         const Index first = other != nullptr ? 0 : i + 1;
                         const Index length = b.rows() - first;
                         if (length == 0) continue;
                         // Overlaps are summed from 0, so rows with none in common are exactly
                         // their sizes apart.
                         sums.tail(length) = 0;
                         measure.with_term([&]<class Term>(Term /*term*/) {
                           subtract_overlaps<Term>(sums.data(), a, i, by_feature, first);
                           for (Index j = first; j < b.rows(); ++j) {
                             const double both = a_sizes[i] + b_sizes[j];
                             sums[j] += both;
                             if (sums[j] < cancelled * both) sums[j] = direct_sum<Term>(a, i, b, j);
                           }
                         });
                         measure.finish(&sums[first], length, a_sizes[i], &b_sizes[first]);
                         sink(i, first, &sums[first], length);
                         stage.advance(static_cast<double>(length));
                       }
                     });
  stage.finish();
}

}  // namespace ordinate::detail
