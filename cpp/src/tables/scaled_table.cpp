#include "tables/scaled_table.hpp"

#include "kernels/products.hpp"
#include "kernels/range.hpp"
#include "tables/column_statistics.hpp"
#include "tables/covariance_operator.hpp"

namespace ordinate::detail {
namespace {

// As in R's `lm` and `cancor`: a column that the others give to within this share adds no rank.
constexpr double rank_tolerance = 1e-7;

}  // namespace

ScaledTable::ScaledTable(const TableView& view, bool scale, ColumnEpsilons epsilons,
                         Index first_column, Context& context)
    : z(view, Missing::error, context),
      is_scaled(scale),
      epsilons_(epsilons),
      precision_(view.type(), epsilons, view.cols()),
      first_column_(first_column) {}

RowMajor ScaledTable::measure(double vectors, Context& context) {
  const bool forms = vectors > 0 && CovarianceOperator::is_worth_forming(z, vectors);
  const bool fused = forms && z.is_tall() && !z.sparse_entries();
  ColumnStatistics statistics;
  try {
    statistics = centre_columns(z, epsilons_, fused, context);
  } catch (const CellError& error) {  // Its remedy is an option of PCA's.
    throw CellError(error.row(), first_column_ + error.column(), error.problem());
  }
  set_spread(statistics.spread);
  if (fused) {
    products = std::move(statistics.correlations.values);
    for (Index i = 0; i < z.cols() && !is_scaled; ++i) {
      array(&products(i, 0), z.cols()) *= norms[i] * norms.head(z.cols());
    }
  } else if (forms) {
    products = std::move(z.cross_products({}, context).values);
  }
  for (auto row : statistics.with_partner.rowwise()) row.array() *= norms.transpose();
  return std::move(statistics.with_partner);
}

void ScaledTable::set_spread(const Array& roots_of_squares) {
  const Index p = z.cols();
  const auto n = static_cast<double>(z.rows());
  const Array& spread = roots_of_squares;
  const double common = power_of_two_above(spread.maxCoeff());
  z.factor.head(p) =
      (spread > 0).select(is_scaled ? Array(1 / spread) : Array::Constant(p, 1 / common), 0.0);
  norms = rounding = Array::Zero(padded(p));
  norms.head(p) = spread * z.factor.head(p);
  const Array sizes = (std::sqrt(n) * (z.centre * z.factor).abs() + norms).head(p);
  rounding.head(p) = (rank_tolerance * norms.head(p)).max(precision_.epsilons() * sizes);
  trace = norms.square().sum();
  variance_unit = is_scaled ? 1 : common * common / (n - 1);
  if (trace == 0) return;
  check_range(variance_unit * trace, all_finite(z.factor) ? variance_unit * trace : 0, "table");
}

Array ScaledTable::deviations() const {
  const auto factor = z.factor.head(z.cols());
  if (!is_scaled) return Array::Ones(z.cols());
  return (factor > 0).select(unit() / factor, 1.0);
}

RowMajor ScaledTable::square_times(Input block, bool exactly, Context& context) const {
  if (!exactly && products.size() > 0) {
    return detail::times(products.topLeftCorner(block.rows, block.rows), block, context);
  }
  RowMajor image(block.rows, block.cols);
  z.multiply_twice(block, image, context);
  return image;
}

RowMajor ScaledTable::times(Input vectors, Context& context) const {
  RowMajor block = workspace(z.rows(), padded(vectors.rows));
  z.multiply_rows(padded_transpose(vectors, z.cols()), Output(block), nullptr, context);
  z.weigh_rows(block, 1);
  return block;
}

RowMajor ScaledTable::products_with(Input block, Index count, Context& context) const {
  const auto rows = [&](Index first, Index height, RowMajor& scratch) -> Input {
    const Input own = block.block(first, 0, height, count);
    if (z.root_weights.size() == 0) return own;
    if (scratch.rows() < height) resize(scratch, height, count);
    for (Index i = 0; i < height; ++i) {
      for (Index k = 0; k < count; ++k) scratch(i, k) = z.root_weights[first + i] * own(i, k);
    }
    return scratch.topRows(height);
  };
  return z.products_with(count, rows, context);
}

}  // namespace ordinate::detail
