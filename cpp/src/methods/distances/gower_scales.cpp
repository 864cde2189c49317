#include "methods/distances/gower_scales.hpp"

#include "kernels/table_reader.hpp"
#include "tables/precision.hpp"

namespace ordinate::detail {

Matrix column_extremes(const TableView& view, Context& context) {
  const Index p = view.cols();
  Array lowest = Array::Constant(p, infinity);
  Array highest = -lowest;
  TableReader(view, context).for_each_row(context, false, [&](Index /*row*/, double* values) {
    for (Index j = 0; j < p; ++j) {
      lowest[j] = std::min(lowest[j], values[j]);
      highest[j] = std::max(highest[j], values[j]);
    }
  });
  Matrix extremes(2, p);
  for (Index j = 0; j < p; ++j) {
    extremes(0, j) = lowest[j] <= highest[j] ? lowest[j] : not_a_number;
    extremes(1, j) = lowest[j] <= highest[j] ? highest[j] : not_a_number;
  }
  return extremes;
}

GowerScales::GowerScales(const TableView& table, const DistanceOptions& options, Context& context)
    : half_lowest(Array::Zero(table.cols())),
      half_range(Array::Constant(table.cols(), infinity)),
      cap(half_range) {
  const Index p = table.cols();
  const Precision precision(table.type(), options.column_epsilons, p);
  const Matrix extremes = column_extremes(options.ranges_of.value_or(table), context);
  if (extremes.cols() != p) refuse("ranges_of must have ", p, " columns, got ", extremes.cols());
  for (Index j = 0; j < p; ++j) {
    const double lowest = extremes(0, j);
    const double highest = extremes(1, j);
    if (!(highest / 2 > lowest / 2) || precision.is_constant(j, lowest, highest)) continue;
    half_lowest[j] = lowest / 2;
    half_range[j] = highest / 2 - lowest / 2;
  }
  for (const Index j : options.categorical) {
    if (j < 0 || j >= p) refuse("categorical column ", j, " is not in the table");
    half_lowest[j] = 0;
    half_range[j] = 0.5;
    cap[j] = 1;
  }
}

}  // namespace ordinate::detail
