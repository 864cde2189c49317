// The PCoA of Euclidean distances has the coordinates of the table's PCA, and n times its
// variances.

#include "methods/pcoa/linear_pcoa.hpp"

#include <utility>

#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/axes/rules.hpp"
#include "methods/distances/inspection.hpp"
#include "methods/distances/measure.hpp"
#include "methods/pca/pca.hpp"
#include "solver/eigensolver.hpp"
#include "system/message.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// PCoA's 16 eps |D o D|, from |D o D|^2 = 2 n sum B_ii^2 + 2 trace^2 + 4 |B|^2.
double rounding_floor(const PcaResult& fit, std::span<const double> weights) {
  const auto n = static_cast<double>(fit.coordinates.rows());
  const double trace = n * fit.total_inertia;
  const auto shares = array(fit.squared_norms.values()) / trace;
  const double norms = weights.empty()
                           ? shares.square().sum()
                           : (array(weights) / mean_of(weights) * shares).square().sum();
  return 16 * epsilon * trace *
         std::sqrt(2 * n * norms + 2 + 4 * array(fit.proportion_explained).square().sum());
}

// The first `real` columns, and zeros up to `axes`.
Matrix with_axes(Matrix matrix, Index real, Index axes) {
  if (matrix.cols() != axes) {
    Matrix resized(matrix.rows(), axes);
    std::copy_n(matrix.data(), matrix.rows() * real, resized.data());
    matrix = std::move(resized);
  }
  std::fill(matrix.data() + matrix.rows() * real, matrix.data() + matrix.rows() * axes, 0.0);
  return matrix;
}

}  // namespace

void with_points(const TableView& view, Metric metric, Context& context,
                 FunctionRef<void(const TableView&)> use) {
  if (!facts_of(metric).is_linear) {
    refuse(facts_of(metric).name, " distances do not come from a projection of the table");
  }
  const TableReader table(view, context);
  if (metric == Metric::euclidean) {
    try {
      use(view);
    } catch (const CellError&) {
      inspect(table, metric, 0, context);  // The same cell, in the words of this method.
      throw;
    }
    return;
  }
  const Measure measure(metric, inspect(table, metric, 0, context).largest);
  if (table.sparse() != nullptr) {
    SparseRows points(table, context);
    measure.prepare(points, context);
    use(points.view());
    return;
  }
  RowMajor points = workspace(table.rows(), table.cols());
  table.for_each_row(context, true, [&](Index row, double* values) {
    measure.prepare(values, table.cols());
    std::copy_n(values, table.cols(), &points(row, 0));
  });
  use(points);
}

LinearPcoaResult pcoa_of_points(Index n, Index p, Metric metric,
                                FunctionRef<PcaResult(const PcaOptions&)> analyse,
                                const PcoaOptions& options, Context& context) {
  if (options.correction != Correction::none || options.similarity != Similarity::none) {
    refuse("a correction or a similarity needs the matrix itself");
  }
  if (options.scale && metric != Metric::euclidean)
    throw OptionError("scale", "is for Euclidean distances");
  const Spectrum spectrum =
      check_options(options, AxisLimits::of_objects(n), {.rows = std::min(n, p)}, context);
  const std::vector<double> exact(p, 0);  // As the distances would take them.
  PcaOptions plain{.scale = options.scale,
                   .weights = options.weights,
                   .column_epsilons = options.scale ? ColumnEpsilons() : exact,
                   .spectrum = options.rule ? Spectrum::all : spectrum,
                   .solver = options.solver,
                   .tol = options.tol};
  check_weights(options.weights, "weights", n);
  const double mean_weight = mean_of(options.weights);
  const double mass = mean_weight * static_cast<double>(n);
  PcaResult fit;
  double zero = 0;
  const auto scaled = [&](const std::vector<double>& variances, Index length) {
    Array values = Array::Zero(length);
    const Index count = std::min(length, std::ssize(variances));
    values.head(count) = mass * array(variances).head(count);
    snap_to_zero(values, zero);
    return to_vector(values);
  };
  const auto fit_axes = [&](std::optional<Index> axes) {
    if (axes) plain.n_components = std::max<Index>(1, std::min(*axes, p));
    fit = analyse(plain);
    zero = mean_weight * rounding_floor(fit, options.weights);
  };
  fit_axes(options.rule ? 1 : options.n_components);
  if (options.rule && fit.spectrum) {
    const std::vector<double> all = scaled(*fit.spectrum, n);
    fit_axes(choose_components({all, {}, n}, *options.rule, context));
  }

  LinearPcoaResult result;
  result.real_axes = (mass * array(fit.eigenvalues) > zero).count();
  const Index axes = options.n_components.value_or(result.real_axes);
  result.eigenvalues = scaled(fit.eigenvalues, axes);
  result.total_inertia = mass * fit.total_inertia;
  check_range(result.total_inertia, 1, "table");
  result.coordinates = with_axes(std::move(fit.coordinates), result.real_axes, axes);
  result.loadings = with_axes(std::move(fit.loadings), result.real_axes, axes);
  for (Index k = 0; k < result.real_axes; ++k) {
    if (options.scale) column(result.loadings, k) /= array(fit.scale);
    if (orientation(&result.coordinates(0, k), n) > 0) continue;
    column(result.coordinates, k) *= -1;
    column(result.loadings, k) *= -1;
  }
  result.mean = std::move(fit.mean);
  Array norms = array(fit.squared_norms.values());
  snap_to_zero(norms, zero / mass);
  result.squared_norms = to_vector(norms);
  result.proportion_explained = shares(result.eigenvalues, result.total_inertia);
  result.cumulative_proportion = running_sum(result.proportion_explained);
  result.min_eigenvalue = 0;
  result.metric = metric;
  result.representativeness = result.proportion_explained;
  if (spectrum == Spectrum::all && fit.spectrum) {
    result.spectrum = scaled(*fit.spectrum, n);
    result.proportion_positive = result.proportion_absolute = result.proportion_explained;
  }
  result.solver = fit.solver;
  result.weights.assign(options.weights.begin(), options.weights.end());
  return result;
}

LinearPcoaResult linear_pcoa(const TableView& view, Metric metric, const PcoaOptions& options,
                             Context& context) {
  LinearPcoaResult result;
  with_points(view, metric, context, [&](const TableView& points) {
    const auto analyse = [&](const PcaOptions& plain) { return pca(points, plain, context); };
    result = pcoa_of_points(view.rows(), view.cols(), metric, analyse, options, context);
  });
  return result;
}

void linear_transform(Span<const double> loadings, Span<const double> mean, Metric metric,
                      const TableView& rows, Span<double> out, Context& context) {
  const PcaModel model{.loadings = loadings, .mean = mean};
  with_points(rows, metric, context,
              [&](const TableView& points) { transform(model, points, out, context); });
}

}  // namespace ordinate::detail
