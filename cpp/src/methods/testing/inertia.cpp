#include "methods/testing/inertia.hpp"

#include "kernels/products.hpp"
#include "kernels/range.hpp"
#include "pairs/stored_pairs.hpp"
#include "tables/column_statistics.hpp"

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
    : table_(view, Missing::error, context) {
  if (view.cols() == 0) refuse("the table has no columns");
  Array spread;
  try {
    spread = centre_columns(table_, {}, false, context).spread.head(view.cols());
  } catch (const CellError& error) {  // Its remedy is an option of PCA's.
    throw CellError(error.row(), error.column(), error.problem());
  }
  if ((spread == 0).all()) refuse("every column of the table is constant");
  const double common = power_of_two_above(spread.maxCoeff());
  table_.factor.head(view.cols()) =
      (spread > 0)
          .select(scale ? Array(1 / spread) : Array::Constant(view.cols(), 1 / common), 0.0);
  total = (spread * table_.factor.head(view.cols())).square().sum();
  unit = scale ? 1 : common * common / static_cast<double>(size() - 1);
  check_range(unit * total, unit * total, "table");
  zero = noise = 64 * epsilon * total;
}

RowMajor InertiaOfTable::products_with(Input x, Context& context) const {
  return table_.products_with(
      x.cols,
      [&](Index first, Index count, RowMajor& /*scratch*/) { return x.middle_rows(first, count); },
      context);
}

void InertiaOfTable::multiply(Output y, Input x, Context& context) {
  RowMajor by_column = RowMajor::Zero(padded(table_.cols()), x.cols);
  transpose(by_column, products_with(x, context));
  table_.multiply_rows(by_column.topRows(table_.cols()), y, nullptr, context);
}

Array InertiaOfTable::excess(Form /*form*/, Input x, Context& context) {
  // The products of one step take no more room than x does.
  const Index step = padded(std::max<Index>(32, x.cols * size() / table_.cols()));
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
  const RowMajor zeros = RowMajor::Zero(table_.cols(), block_width);
  table_.multiply_rows(zeros, Output(unused), norms.data(), context);
  return norms;
}

}  // namespace ordinate::detail
