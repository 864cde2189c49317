// Variables and categories that took no part in a fit, placed on its axes.

#include "kernels/table_reader.hpp"
#include "methods/methods.hpp"
#include "methods/validation.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// The coordinates, each axis divided by a unit that keeps its squares in range.
struct Axes {
  Rows values;
  Vector units;  // 0 for an axis of zeros.
  Vector weights;

  Axes(const MatrixView& coordinates, std::span<const double> row_weights)
      : values(coordinates.cols, coordinates.rows),
        units(coordinates.cols),
        weights(Vector::Ones(coordinates.rows)) {
    if (coordinates.rows == 0) refuse("the coordinates have no rows");
    check_weights(row_weights, "weights", coordinates.rows);
    if (!row_weights.empty()) weights = array(row_weights) / array(row_weights).maxCoeff();
    RowReader(coordinates.transposed()).read(values, 0, 0);
    for (Index k = 0; k < values.rows(); ++k) {
      const double largest = axis(k).abs().maxCoeff();
      units[k] = largest > 0 ? power_of_two_above(largest) : 0;
      if (largest > 0) values.row(k) /= units[k];
    }
  }

  [[nodiscard]] Eigen::Map<const Vector> axis(Index k) const {
    return array(&values(k, 0), values.cols());
  }
};

// The weighted mean and variance of each axis, over the rows that a column does not leave out.
struct AxisMoments {
  Vector weights;  // They sum to 1, unless all are 0.
  Vector means;
  Vector variances;  // NaN where nothing but rounding varies.

  AxisMoments(const Axes& axes, const Vector& present)
      : weights(axes.weights * present), means(axes.units.size()), variances(axes.units.size()) {
    if (const double total = weights.sum(); total > 0) weights /= total;
    for (Index k = 0; k < means.size(); ++k) {
      means[k] = (weights * axes.axis(k)).sum();
      const double variance = (weights * (axes.axis(k) - means[k]).square()).sum();
      variances[k] = variance > std::pow(16 * epsilon * means[k], 2) ? variance : not_a_number;
    }
  }
};

// Replaces a column by its weighted deviations, in units of its standard deviation, which it
// returns. A constant column becomes NaN.
double standardise(Eigen::Map<Vector> values, const Vector& weights) {
  double lowest = infinity;
  double highest = -infinity;
  for (Index i = 0; i < values.size(); ++i) {
    if (weights[i] == 0) continue;
    lowest = std::min(lowest, values[i]);
    highest = std::max(highest, values[i]);
  }
  if (!(highest > lowest)) {
    values = not_a_number;
    return 0;
  }
  const double unit = power_of_two_above(highest - lowest);
  values = (weights > 0).select((values - lowest) / unit, 0.0);
  values -= (weights * values).sum();
  const double deviation = std::sqrt((weights * values.square()).sum());
  values *= weights / deviation;
  return deviation * unit;
}

}  // namespace

Variables project_variables(const MatrixView& coordinates, const TableView& view,
                            const VariableOptions& options, Context& context) {
  const Index n = coordinates.rows;
  if (view.rows() != n) refuse("the table must have the fit's ", n, " rows, got ", view.rows());
  const TableReader table(view, context);
  const Axes axes(coordinates, options.weights);
  const AxisMoments complete(axes, Vector::Ones(n));
  const Index k = coordinates.cols;
  Variables result{.coordinates = Matrix(table.cols(), k),
                   .correlations = Matrix(table.cols(), k),
                   .cos2 = Matrix(table.cols(), k)};

  const auto place = [&](Vector& values, Index col) {
    for (Index i = 0; i < n; ++i) {
      if (std::isinf(values[i])) throw CellError(i, col, "is infinite");
    }
    const Index present = n - values.isNaN().count();
    std::optional<AxisMoments> partial;
    if (present < n) partial.emplace(axes, (!values.isNaN()).cast<double>());
    const AxisMoments& moments = partial ? *partial : complete;
    double length = standardise(array(values.data(), n), moments.weights);
    length *= std::sqrt(static_cast<double>(present) / static_cast<double>(present - options.ddof));
    for (Index axis = 0; axis < k; ++axis) {
      const double covariance = (values * axes.axis(axis)).sum();
      const double r = axes.units[axis] > 0 ? covariance / std::sqrt(moments.variances[axis]) : 0;
      result.correlations(col, axis) = r;
      result.cos2(col, axis) = r * r;
      result.coordinates(col, axis) = std::isnan(r) ? 0 : r * (options.scale ? 1 : length);
    }
  };
  Stage stage(context, "correlating", static_cast<double>(table.cols()));
  context.for_pieces(table.cols(), 16, static_cast<double>(n * (4 * k + 60)),
                     [&](Index first, Index count) {
                       Rows block(n, count);
                       table.read(block, 0, first);
                       Vector values(n);
                       for (Index j = 0; j < count; ++j) place(values = block.col(j), first + j);
                       stage.advance(static_cast<double>(count));
                     });
  stage.finish();
  return result;
}

Categories project_categories(const MatrixView& coordinates, std::span<const Index> groups,
                              std::span<const double> weights) {
  const Index n = coordinates.rows;
  const Index k = coordinates.cols;
  const Index count = count_groups(groups, n);
  const Axes axes(coordinates, weights);
  Vector present(n);
  for (Index i = 0; i < n; ++i) present[i] = groups[i] >= 0 ? 1 : 0;
  const AxisMoments moments(axes, present);
  const auto sum_by_group = [&](const Vector& values) {
    Vector sums = Vector::Zero(count);
    for (Index i = 0; i < n; ++i) {
      if (groups[i] >= 0) sums[groups[i]] += values[i];
    }
    return sums;
  };
  const Vector sizes = sum_by_group(present);
  const Vector masses = sum_by_group(moments.weights);
  const double rows = present.sum();
  // The spread of a mean of that many rows, drawn without replacement, for an axis of variance 1.
  const Vector chance = (sizes < rows && masses > 0)
                            .select((rows - sizes) / (sizes * (rows - 1)), not_a_number)
                            .sqrt();

  Categories result{.coordinates = Matrix(count, k),
                    .v_test = Matrix(count, k),
                    .eta2 = std::vector<double>(k),
                    .weights = to_vector(masses)};
  for (Index axis = 0; axis < k; ++axis) {
    const Vector centroids =
        (masses > 0).select(sum_by_group(moments.weights * axes.axis(axis)) / masses, 0.0);
    const Vector distances = (centroids - moments.means[axis]) / std::sqrt(moments.variances[axis]);
    column(result.coordinates, axis) = centroids * axes.units[axis];
    column(result.v_test, axis) = distances / chance;
    if (axes.units[axis] == 0) column(result.v_test, axis).setZero();
    result.eta2[axis] =
        std::isnan(moments.variances[axis]) ? 0 : (masses * distances.square()).sum();
  }
  return result;
}

}  // namespace ordinate::detail
