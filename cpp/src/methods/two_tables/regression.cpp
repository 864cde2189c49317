// From the components of any of the regressions to its result.

#include "ordinate/regression.hpp"

#include "kernels/products.hpp"
#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/two_tables/cross_validation.hpp"

namespace ordinate::detail {
namespace {

void orient(Components& found, Index p) {
  for (Index k = 0; k < found.size(); ++k) {
    if (orientation(&found.weights(k, 0), p) > 0) continue;
    for (RowMajor* rows : {&found.weights, &found.projection, &found.loadings, &found.y_loadings}) {
      rows->row(k) = 0 - rows->row(k).array();
    }
    if (found.scores.rows() > 0) column(found.scores, k) *= -1;
  }
}

// `stretch` takes the loadings to those of the table as it is reported.
ExplainedTable explained(const ScaledTable& table, const RowMajor& loadings, const Array& squares,
                         double stretch, Index axes) {
  const Index cols = table.z.cols();
  const Array totals = table.norms.head(cols).square();
  Array fitted = Array::Zero(cols);
  std::vector<double> proportions(axes);
  for (Index k = 0; k < squares.size(); ++k) {
    const Array own = (std::sqrt(squares[k]) * array(&loadings(k, 0), cols)).square();
    fitted += own;
    proportions[k] = own.sum() / table.trace;
  }
  return {.loadings = as_columns(RowMajor(stretch * loadings), cols, axes),
          .mean = to_vector(table.z.centre.head(cols)),
          .scale = to_vector(table.deviations()),
          .column_inertias = to_vector(table.variance_unit * totals),
          .proportion_explained = std::move(proportions),
          .r2 = to_vector((totals > 0).select(fitted / totals, not_a_number))};
}

// Wold's variable importance in projection: the weights, by each axis's share of y.
std::vector<double> importances(const RowMajor& weights, const std::vector<double>& shares_of_y,
                                Index p) {
  Array sums = Array::Zero(p);
  for (Index k = 0; k < weights.rows(); ++k) {
    sums += shares_of_y[k] * array(&weights(k, 0), p).square();
  }
  return to_vector(sums.sum() > 0 ? Array((sums / sums.mean()).sqrt()) : sums);
}

RegressionResult regress(const Regression& method, const TableView& x, const TableView& y,
                         const RegressionOptions& options, Context& context) {
  const bool scale = options.scale.value_or(!method.has_axes_of_y);
  const TableViews views{.x = x,
                         .y = y,
                         .scales_x = scale || method.has_axes_of_y,
                         .scales_y = scale,
                         .x_epsilons = options.x_epsilons,
                         .y_epsilons = options.y_epsilons};
  views.check();
  const Index n = x.rows();
  const Index p = x.cols();
  AxisLimits limits = AxisLimits::of_table(n, p);
  if (method.has_axes_of_y && y.cols() < limits.most) {
    limits = {.most = y.cols(), .size = y.cols(), .unit = "columns of y"};
  }
  limits.check(options.n_components, default_tol);
  const std::optional<Index>& most_tried = options.folds.max_components;
  if (most_tried) require_positive("max_components", *most_tried);
  const Index expected =
      std::min(limits.most, options.n_components.value_or(most_tried.value_or(method.first_trial)));
  require_memory(sizeof(double) * static_cast<double>(n + 8 * p + 2 * y.cols()) *
                     static_cast<double>(expected),
                 "the result", "ask for fewer axes");

  RegressionResult result;
  TwoTables tables(views, context);
  // The folds' products add up to the whole table's.
  tables.measure(options.n_components ? method.vectors(expected) : 0, 0, context);
  Components found = options.n_components
                         ? method.fit(tables, *options.n_components, context)
                         : cross_validate(result.cross_validation.emplace(), method, views, tables,
                                          options.folds, limits.most, context);
  const Index axes = options.n_components.value_or(found.size());
  if (found.size() == 0)
    refuse("y is uncorrelated with every column of x: there is nothing to fit");
  orient(found, p);

  const double unit = tables.x.unit();
  result.real_axes = found.size();
  result.eigenvalues = to_vector(tables.x.variance_unit * found.squares);
  result.eigenvalues.resize(axes);
  result.weights = as_columns(found.weights, p, axes);
  result.projection = as_columns(found.projection, p, axes);
  result.x = explained(tables.x, found.loadings, found.squares, 1, axes);
  result.y = explained(tables.y, found.y_loadings, found.squares, unit / tables.y.unit(), axes);
  result.vip = importances(found.weights, result.y.proportion_explained, p);
  if (found.scores.rows() > 0) {
    result.coordinates = std::move(found.scores);
    array(result.coordinates.data(), n * axes) /= unit;
    return result;
  }
  result.coordinates = Matrix(n, axes);
  RowMajor columns = padded_transpose(columns_as_rows(result.projection), p);
  columns /= unit;
  tables.x.z.multiply_rows(columns, columns_as_rows(result.coordinates).transposed(), nullptr,
                           context);
  return result;
}

}  // namespace

RegressionResult pls(const TableView& x, const TableView& y, const RegressionOptions& options,
                     Context& context) {
  return regress(partial_least_squares, x, y, options, context);
}

RegressionResult pcr(const TableView& x, const TableView& y, const RegressionOptions& options,
                     Context& context) {
  return regress(on_principal_components, x, y, options, context);
}

RegressionResult reduced_rank_regression(const TableView& x, const TableView& y,
                                         const RegressionOptions& options, Context& context) {
  return regress(of_reduced_rank, x, y, options, context);
}

}  // namespace ordinate::detail
