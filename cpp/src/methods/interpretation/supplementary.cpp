// Variables and categories that took no part in a fit, placed on its axes.

#include "methods/interpretation/supplementary.hpp"

#include "methods/distances/inspection.hpp"
#include "system/message.hpp"
#include "tables/column_statistics.hpp"
#include "tables/standardised.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// The coordinates, each axis divided by a unit that keeps its squares in range.
struct Axes {
  RowMajor values;
  Array units;  // 0 for an axis of zeros.
  Array weights;

  Axes(const MatrixView& coordinates, std::span<const double> row_weights)
      : values(workspace(coordinates.cols, coordinates.rows)),
        units(coordinates.cols),
        weights(Array::Ones(coordinates.rows)) {
    if (coordinates.rows == 0) refuse("the coordinates have no rows");
    check_weights(row_weights, "weights", coordinates.rows);
    if (!row_weights.empty()) weights = array(row_weights) / array(row_weights).maxCoeff();
    RowReader(coordinates.transposed()).read(values, 0, 0);
    for (Index k = 0; k < values.rows(); ++k) {
      const double largest = axis(k).abs().maxCoeff();
      units[k] = largest > 0 ? power_of_two_above(largest) : 0;
      if (largest > 0) values.row(k) *= 1 / units[k];
    }
  }

  [[nodiscard]] Eigen::Map<const Array> axis(Index k) const {
    return array(&values(k, 0), values.cols());
  }
};

// The weighted mean and variance of each axis, over the rows that a column does not leave out.
struct AxisMoments {
  Array weights;  // They sum to 1, unless all are 0.
  Array means;
  Array variances;  // NaN where nothing but rounding varies.

  AxisMoments(const Axes& axes, const Array& present, bool center = true)
      : weights(axes.weights * present), means(axes.units.size()), variances(axes.units.size()) {
    if (const double total = weights.sum(); total > 0) weights /= total;
    for (Index k = 0; k < means.size(); ++k) {
      means[k] = center ? (weights * axes.axis(k)).sum() : 0;
      const double variance = (weights * (axes.axis(k) - means[k]).square()).sum();
      variances[k] = variance > std::pow(16 * epsilon * means[k], 2) ? variance : not_a_number;
    }
  }
};

}  // namespace

Variables project_variables(const MatrixView& coordinates, const TableView& view,
                            const VariableOptions& options, Context& context) {
  const Index n = coordinates.rows;
  if (view.rows() != n) refuse("the table must have the fit's ", n, " rows, got ", view.rows());
  const Axes axes(coordinates, options.weights);
  const Index k = coordinates.cols;
  const Index p = view.cols();
  Variables result{.coordinates = Matrix(p, k), .correlations = Matrix(p, k), .cos2 = Matrix(p, k)};
  result.counts.assign(p, static_cast<double>((axes.weights > 0).count()));
  if (p == 0 || k == 0) return result;

  // A missing value counts as its column's mean, and so adds nothing to the products.
  Standardised table(view, Missing::mean, context);
  table.set_weights(options.weights);
  ColumnStatistics columns = centre_columns(table, options.column_epsilons, false, context);
  if (!options.center) uncentre_columns(table, columns, context);
  const AxisMoments complete(axes, Array::Ones(n), options.center);
  RowMajor weighted;
  if (!options.weights.empty()) {
    weighted = axes.values.array().rowwise() * table.root_weights.square().transpose();
  }
  const auto axis_rows = [&](Index first, Index count, RowMajor& /*scratch*/) -> Input {
    return (options.weights.empty() ? axes.values : weighted).middleCols(first, count).transpose();
  };
  const RowMajor products = table.products_with(k, axis_rows, context);

  const auto place = [&](Index col, const AxisMoments& moments, double present) {
    const double weight = static_cast<double>(n) - columns.missing[col];
    const double deviation = columns.spread[col] / std::sqrt(weight);
    const double unit = deviation > 0 ? weight * (deviation * table.factor[col]) : not_a_number;
    const double length =
        options.scale ? 1 : deviation * std::sqrt(present / (present - options.ddof));
    for (Index axis = 0; axis < k; ++axis) {
      const double covariance = products(axis, col) / unit;
      const double r = axes.units[axis] > 0 ? covariance / std::sqrt(moments.variances[axis]) : 0;
      result.correlations(col, axis) = r;
      result.cos2(col, axis) = r * r;
      result.coordinates(col, axis) = std::isnan(r) || r == 0 ? 0 : r * length;
    }
  };
  const double cost = (columns.missing > 0).any() ? static_cast<double>(n * (4 * k + 60)) : 0;
  context.for_pieces(p, 16, cost, [&](Index first, Index count) {
    RowMajor block;
    for (Index col = first; col < first + count; ++col) {
      if (columns.missing[col] == 0) {
        place(col, complete, static_cast<double>(n));
        continue;
      }
      if (block.size() == 0) table.reader.read(resize(block, n, count), 0, first);
      const Array present = (!block.col(col - first).array().isNaN()).cast<double>();
      result.counts[col] = (axes.weights > 0).select(present, 0.0).sum();
      place(col, AxisMoments(axes, present, options.center), present.sum());
    }
  });
  return result;
}

Matrix weighted_averages(const MatrixView& coordinates, const TableView& counts, Context& context) {
  const Index n = coordinates.rows;
  const Index k = coordinates.cols;
  if (counts.rows() != n) refuse("the table must have the fit's ", n, " rows, got ", counts.rows());
  const Axes axes(coordinates, {});
  Standardised table(counts, Missing::error, context);
  table.factor /= power_of_two_above(inspect_counts(table.reader, context).largest);
  RowMajor with_ones = RowMajor::Ones(k + 1, n);
  with_ones.topRows(k) = axes.values;
  const auto axis_rows = [&](Index first, Index count, RowMajor& /*scratch*/) -> Input {
    return with_ones.middleCols(first, count).transpose();
  };
  const RowMajor sums = table.products_with(k + 1, axis_rows, context);
  Matrix averages(counts.cols(), k);
  for (Index axis = 0; axis < k; ++axis) {
    column(averages, axis) =
        array(&sums(axis, 0), counts.cols()) / array(&sums(k, 0), counts.cols()) * axes.units[axis];
  }
  return averages;
}

Categories project_categories(const MatrixView& coordinates, Span<const Index> groups,
                              Span<const double> weights, Context& /*context*/) {
  const Index n = coordinates.rows;
  const Index k = coordinates.cols;
  const Index count = count_groups(groups, n);
  const Axes axes(coordinates, weights);
  Array present(n);
  for (Index i = 0; i < n; ++i) present[i] = groups[i] >= 0 ? 1 : 0;
  const AxisMoments moments(axes, present);
  const auto sum_by_group = [&](const auto& values) {
    Array sums = Array::Zero(count);
    for (Index i = 0; i < n; ++i) {
      if (groups[i] >= 0) sums[groups[i]] += values[i];
    }
    return sums;
  };
  const Array sizes = sum_by_group(present);
  const Array masses = sum_by_group(moments.weights);
  const double rows = present.sum();
  // The spread of a mean of that many rows, drawn without replacement, for an axis of variance 1.
  const Array chance = (sizes < rows && masses > 0)
                           .select((rows - sizes) / (sizes * (rows - 1)), not_a_number)
                           .sqrt();

  Categories result{.coordinates = Matrix(count, k),
                    .v_test = Matrix(count, k),
                    .eta2 = std::vector<double>(k),
                    .weights = to_vector(masses),
                    .deviations = to_vector(moments.variances.sqrt() * axes.units)};
  for (Index axis = 0; axis < k; ++axis) {
    const Array centroids =
        (masses > 0).select(sum_by_group(moments.weights * axes.axis(axis)) / masses, 0.0);
    const Array distances = (centroids - moments.means[axis]) / std::sqrt(moments.variances[axis]);
    column(result.coordinates, axis) = centroids * axes.units[axis];
    column(result.v_test, axis) = distances / chance;
    if (axes.units[axis] == 0) column(result.v_test, axis).setZero();
    result.eta2[axis] =
        std::isnan(moments.variances[axis]) ? 0 : (masses * distances.square()).sum();
  }
  return result;
}

}  // namespace ordinate::detail
