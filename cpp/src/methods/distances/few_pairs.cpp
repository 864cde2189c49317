#include "methods/distances/pairs.hpp"

namespace ordinate::detail {
namespace {

// Each row, times `factor`, against one other: the sums of their terms, and with `FindsSizes`
// those of its own with 0. Both arrays are padded.
template <class Term, bool FindsSizes>
void sum_against(const Input& rows, double factor, const double* other, double* sums,
                 double* sizes) {
  const Index ahead = 2 * lanes * rows.row_stride;  // The processor cannot follow short rows.
  for (Index top = 0; top < rows.rows; top += lanes) {
    const double* group[lanes];
    for (Index i = 0; i < lanes; ++i) group[i] = &rows(std::min(top + i, rows.rows - 1), 0);
    Packet sum[lanes]{};
    Packet size[lanes]{};
    const auto add = [&](Packet theirs, const auto& packet_of) ORDINATE_INLINE {
      ORDINATE_UNROLL
      for (Index i = 0; i < lanes; ++i) {
        const Packet own = factor * packet_of(group[i]);
        sum[i] += Term::term(own, theirs);
        if (FindsSizes) size[i] += Term::term(own, Packet{});
      }
    };
    for (Index k = 0; k + lanes <= rows.cols; k += lanes) {
      add(load(other + k), [&](const double* row) {
        __builtin_prefetch(row + k + ahead);
        return load(row + k);
      });
    }
    add(load_rest(other, rows.cols), [&](const double* row) { return load_rest(row, rows.cols); });
    store(sums + top, sums_of(sum));
    if (FindsSizes) store(sizes + top, sums_of(size));
  }
}

}  // namespace

void pairs_with_few(const TableReader& few, const TableReader& many, const Measure& measure,
                    DistanceSink sink, Context& context) {
  const Index width = few.cols();
  RowMajor others(few.rows(), width);
  few.read(others, 0, 0);
  double own_sizes[most_few_rows];
  for (Index j = 0; j < few.rows(); ++j) own_sizes[j] = measure.prepare(&others(j, 0), width);
  Stage stage(context, "distances");
  many.for_each_strip(context, [&](Index top, const Input& given) {
    RowMajor changed(measure.transforms() ? given.rows : 0, width);
    // In passes, so that the work on one short row overlaps that on the next.
    std::vector<RowScale> scales(changed.rows());
    for (Index i = 0; i < changed.rows(); ++i) std::copy_n(&given(i, 0), width, &changed(i, 0));
    for (Index i = 0; i < changed.rows(); ++i) scales[i] = measure.scale_of(&changed(i, 0), width);
    for (Index i = 0; i < changed.rows(); ++i) measure.transform(&changed(i, 0), width, scales[i]);
    const Input rows = measure.transforms() ? Input(changed) : given;
    Array sums(padded(rows.rows));
    Array sizes(sums.size());
    for (Index j = 0; j < few.rows(); ++j) {
      measure.with_term([&]<class Term>(Term /*term*/) {
        const auto sum = j == 0 ? sum_against<Term, true> : sum_against<Term, false>;
        sum(rows, measure.factor(), &others(j, 0), sums.data(), sizes.data());
      });
      measure.finish(sums.data(), rows.rows, own_sizes[j], sizes.data());
      sink(j, top, sums.data(), rows.rows);
    }
  });
  stage.finish();
}

}  // namespace ordinate::detail
