#include "methods/distances/pairs.hpp"

namespace ordinate::detail {

void pairs_with_few(const TableReader& many, const TableReader& few, const Measure& measure,
                    FunctionRef<void(Index, const double*)> sink, Context& context) {
  const Index length = padded(few.cols());
  RowMajor others(few.rows(), length);
  double sizes[most_few_rows];
  few.for_each_row(context, false, [&](Index j, double* values) {
    sizes[j] = measure.prepare(values, few.cols());
    std::copy_n(values, length, &others(j, 0));
  });
  Stage stage(context, "distances");
  measure.with_term([&]<class Term>(Term /*term*/) {
    many.for_each_row(context, true, [&](Index row, double* values) {
      const double size = measure.prepare(values, many.cols());
      double sums[most_few_rows];
      for (Index j = 0; j < others.rows(); ++j) {
        Packet sum{};
        for (Index k = 0; k < length; k += lanes)
          sum += Term::term(load(values + k), load(&others(j, k)));
        sums[j] = sum_of(sum);
      }
      measure.finish(sums, others.rows(), size, sizes);
      sink(row, sums);
    });
  });
  stage.finish();
}

}  // namespace ordinate::detail
