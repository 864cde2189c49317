#include "methods/testing/inertia.hpp"

#include "kernels/products.hpp"
#include "pairs/stored_pairs.hpp"

namespace ordinate::detail {

// G is -S / 2 on centred vectors, where S holds the squares. Their mean m is taken out first, which
// keeps the terms small: on centred vectors, m in every cell off the diagonal multiplies by -m.
InertiaOfDistances::InertiaOfDistances(PairSource& pairs, Similarity similarity, Context& context)
    : distances_(pairs, similarity, Correction::none, context) {
  total = distances_.inertia();
  unit = distances_.in_input_units(2);
  noise = distances_.noise();
  zero = distances_.zero();
  level = distances_.mean_square() / 2;
  // By Cauchy and Schwarz, the magnitudes of a unit vector's terms add up to no more than this.
  if (distances_.allows_floats()) rough_excess_error = rough_form_error * distances_.spread() / 2;
  takes_groups = true;
}

void InertiaOfDistances::multiply(Output y, Input x, Context& context) {
  RowMajor block = RowMajor::Zero(padded(size()), x.cols);
  copy(block, x);
  block *= -0.5;
  copy(y, distances_.pairs()
              .multiply(Power::squares, distances_.reading(), block, context)
              .topRows(size()));
}

Array InertiaOfDistances::excess(Form form, Input x, Context& context) {
  return -distances_.pairs().forms(form, 2 * level, distances_.reading(), x, context);
}

Array InertiaOfDistances::rough_excess(Form form, FloatInput x, Context& context) {
  return -distances_.pairs().stored()->rough_forms(form, 2 * level, distances_.reading(), x,
                                                   context);
}

Array InertiaOfDistances::rough_excess(const GroupSums& groups, Context& context) {
  return -distances_.pairs().stored()->rough_forms(groups, 2 * level, distances_.reading(),
                                                   context);
}

InertiaOfTable::InertiaOfTable(const TableView& view, bool scale, Context& context)
    : table_(view, scale, {}, 0, context) {
  if (view.cols() == 0) refuse("the table has no columns");
  table_.measure(0, context);
  if (table_.trace == 0) refuse("every column of the table is constant");
  total = table_.trace;
  unit = table_.variance_unit;
  zero = noise = 64 * epsilon * total;
}

void InertiaOfTable::multiply(Output y, Input x, Context& context) {
  RowMajor by_column = RowMajor::Zero(padded(table_.z.cols()), x.cols);
  transpose(by_column, products_with(x, context));
  table_.z.multiply_rows(by_column.topRows(table_.z.cols()), y, nullptr, context);
}

Array InertiaOfTable::excess(Form /*form*/, Input x, Context& context) {
  // The products of one step take no more room than x does.
  const Index step = padded(std::max<Index>(32, x.cols * size() / table_.z.cols()));
  Array sums(x.cols);
  for (Index first = 0; first < x.cols; first += step) {
    const Index count = std::min(step, x.cols - first);
    sums.segment(first, count) =
        products_with(x.block(0, first, size(), count), context).rowwise().squaredNorm();
  }
  return sums;
}

Array InertiaOfTable::squared_norms(Context& context) {
  Array norms(size());
  RowMajor unused(size(), 1);
  const RowMajor zeros = RowMajor::Zero(table_.z.cols(), block_width);
  table_.z.multiply_rows(zeros, Output(unused), norms.data(), context);
  return norms;
}

}  // namespace ordinate::detail
