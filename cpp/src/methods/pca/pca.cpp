#include "methods/pca/pca.hpp"

#include <utility>

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "kernels/random.hpp"
#include "kernels/sparse_rows.hpp"
#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/axes/rules.hpp"
#include "methods/pca/iterative_pca.hpp"
#include "methods/pca/singular_axes.hpp"
#include "system/message.hpp"
#include "tables/column_statistics.hpp"
#include "tables/precision.hpp"
#include "tables/standardised.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// With float32: how far an eigenvalue may be off, less what its own rounding takes.
constexpr double float_accuracy = 0.9e-5;
// A residual that is far below that, and near the rounding of the loadings.
constexpr double float_tol = 1e-6;
// With fewer columns, reading the table takes longer than multiplying it.
constexpr Index fewest_columns_for_floats = 48;

void check_float_range(double largest, double smallest) {
  const bool too_large = largest > std::numeric_limits<float>::max();
  if (!too_large && smallest >= std::numeric_limits<float>::min()) return;
  refuse("the eigenvalues are too ", too_large ? "large" : "small",
         " for float32: rescale the table, or use float64");
}

// Solves again in doubles if products in floats may have cost an eigenvalue its accuracy.
SingularAxes find_axes(CentredTable& table, CrossProducts formed, const AxesRequest& request,
                       Context& context) {
  CovarianceOperator op(table, std::move(formed), request.count);
  SingularAxes found = singular_axes(op, request, context);
  const Index count = (found.values.head(found.count) > 0).count();
  const Array errors = op.float_errors(found.vectors).head(count);
  if ((errors == 0).all() || (!found.refined && count == found.count &&
                              (errors <= float_accuracy * found.values.head(count)).all())) {
    return found;
  }
  table.allows_floats = false;
  return find_axes(table, {}, request, context);
}

void check_weighting(const PcaOptions& options, Index n, Index p) {
  check_ddof(options.ddof);
  if (options.missing == Missing::iterative) {
    refuse("predicting missing values needs the whole table in one place");
  }
  if (!options.weights.empty() && options.ddof != 0) refuse("row weights need ddof=0");
  if (!options.center && options.missing == Missing::mean) {
    refuse("missing values can be filled in only if the table is centred");
  }
  check_weights(options.weights, "weights", n);
  check_weights(options.column_weights, "column_weights", p);
  const auto zero = std::ranges::find(options.column_weights, 0);
  if (zero != options.column_weights.end()) {
    refuse("column_weights[", zero - options.column_weights.begin(),
           "] is 0: to give a column no weight, leave it out, and place it as a supplementary one");
  }
}

// Sets the result's description of the columns.
void describe_columns(PcaResult& result, const CentredTable& table, const Array& spread,
                      const PcaOptions& options) {
  const Index p = table.cols();
  if ((spread == 0).all()) {
    refuse("every column is ", options.center ? "constant" : "zero",
           ": there is no variance to analyse");
  }
  const Array deviations = spread / std::sqrt(static_cast<double>(table.rows() - options.ddof));
  const Array scale =
      (deviations > 0 && Eigen::ArrayX<bool>::Constant(p, options.scale)).select(deviations, 1.0);
  check_range(1, scale.minCoeff(), "table");
  Array inertias = (deviations / scale).square();
  if (!options.column_weights.empty()) inertias *= array(options.column_weights);
  result.total_inertia = inertias.sum();
  check_range(result.total_inertia, result.total_inertia, "table");
  result.mean = to_vector(table.centre.head(p));
  result.scale = to_vector(scale);
  result.column_inertias = to_vector(inertias);
  result.column_weights.assign(options.column_weights.begin(), options.column_weights.end());
  result.missing = options.missing;
  result.dtype = options.dtype;
  result.rows = table.rows();
  result.is_centered = options.center;
}

// A constant column is left out, since its rounding could outweigh the others.
void set_factors(CentredTable& table, const PcaResult& fit, double multiplier) {
  const PcaModel model = fit;
  for (Index j = 0; j < table.cols(); ++j) {
    table.factor[j] = fit.column_inertias[j] > 0 ? multiplier * column_factor(model, j) : 0;
  }
}

// Whether an axis, given its loadings and eigenvalue, is no more than the rounding of the table.
auto storage_noise_test(const CentredTable& table, const Precision& precision,
                        const Array& spread) {
  const Index p = table.cols();
  const double root_n = std::sqrt(static_cast<double>(table.rows()));
  Array offsets = root_n * (table.centre * table.factor).abs().head(p);
  Array stored = offsets + spread * table.factor.head(p);
  stored *= precision.epsilons();
  return
      [offsets = std::move(offsets), stored = std::move(stored)](const auto& axis, double value) {
        return std::sqrt(value) <= storage_noise(axis.array(), offsets, stored);
      };
}

// Sets the last axes to 0 while they are such noise, and returns how many of those wanted are left.
Index drop_storage_noise(CentredTable& table, const Precision& precision, const Array& spread,
                         AxesRequest request, SingularAxes& found, RowMajor& columns,
                         Context& context) {
  const auto is_noise = storage_noise_test(table, precision, spread);
  const Index wanted = (found.values.head(found.count) > 0).count();
  Index real = wanted;
  if (!is_noise(columns.col(real - 1), found.values[real - 1])) return real;
  if (real < found.values.size() && found.values[real] > 0) {
    // Whether it is among the last depends on the axes after it.
    request.count = request.rank;
    request.choose_count = {};
    found = find_axes(table, {}, request, context);
    real = (found.values > 0).count();
    columns = loadings(table, found, real, context);
  }
  while (real > 1 && is_noise(columns.col(real - 1), found.values[real - 1]))
    found.values[--real] = 0;
  return std::min(real, wanted);
}

// Writes the oriented loadings to the result, and returns them as padded columns.
RowMajor orient(PcaResult& result, RowMajor columns, Index axes, Context& context) {
  const Index p = columns.rows();
  result.loadings = Matrix(p, axes);
  transpose(columns_as_rows(result.loadings), columns.leftCols(result.real_axes), context);
  context.for_pieces(axes, 1, 20 * static_cast<double>(p), [&](Index k, Index /*one*/) {
    auto axis = column(result.loadings, k);
    if (k >= result.real_axes) {
      axis.setZero();
      return;
    }
    axis = (array(result.column_inertias) > 0).select(axis, 0.0);
    if (orientation(axis.data(), p) < 0) axis = 0 - axis;
  });
  if (columns.cols() != padded(axes)) resize(columns, p, padded(axes));
  columns.rightCols(columns.cols() - axes).setZero();
  transpose(columns, columns_as_rows(result.loadings), context);
  return columns;
}

void place_rows(PcaResult& result, CentredTable& table, const RowMajor& columns, Context& context) {
  set_factors(table, result, 1);
  result.squared_norms = Matrix(table.rows(), 1);
  const auto project = [&]<class T>(MatrixOf<T>& coordinates) {
    coordinates = MatrixOf<T>(table.rows(), result.loadings.cols());
    table.multiply_rows(columns, columns_as_rows(coordinates).transposed(),
                        result.squared_norms.data(), context);
  };
  result.dtype == ElementType::float32 ? project(result.float_coordinates)
                                       : project(result.coordinates);
}

// Gives the axes with no variance unit loadings, orthogonal to the rest: first within the columns
// that vary, and then a constant column each.
void complete_loadings(PcaResult& result, Context& context) {
  const Index p = result.loadings.rows();
  const Index axes = result.loadings.cols();
  if (result.real_axes == axes) return;
  std::vector<Index> varying;
  for (Index j = 0, k = (array(result.column_inertias) > 0).count(); j < p; ++j) {
    if (result.column_inertias[j] > 0) {
      varying.push_back(j);
    } else if (k < axes) {
      result.loadings(j, k++) = 1;
    }
  }
  const Index count = std::min(axes, std::ssize(varying));
  if (result.real_axes == count) return;
  RowMajor basis = RowMajor::Zero(std::ssize(varying), padded(count));
  Random random;
  for (Index k = 0; k < count; ++k) {
    for (Index i = 0; i < basis.rows(); ++i) {
      basis(i, k) = k < result.real_axes ? result.loadings(varying[i], k) : random.symmetric();
    }
  }
  orthonormalise(basis, count, context, result.real_axes);
  for (Index k = result.real_axes; k < count; ++k) {
    for (Index i = 0; i < basis.rows(); ++i) result.loadings(varying[i], k) = basis(i, k);
    auto axis = column(result.loadings, k);
    if (orientation(axis.data(), p) < 0) axis = 0 - axis;
  }
}

}  // namespace

PcaResult pca(const TableView& view, const PcaOptions& options, Context& context) {
  if (options.missing == Missing::iterative) {
    const auto analyse = [&](const TableView& table, const PcaOptions& own) {
      return pca(table, own, context);
    };
    return iterative_pca(view, options, analyse, context);
  }
  Standardised table(view, options.missing, context);
  // Slices that cut across the long side need vectors as long as it on every pass. With few entries
  // in each of its lines, a turned copy is smaller than those.
  constexpr Index few_entries = 32;
  const SparseSlices* slices = table.reader.sparse();
  if (slices == nullptr || slices->are_rows() == table.is_tall() ||
      slices->entries() > few_entries * table.long_side()) {
    return pca(table, options, context);
  }
  const SparseRows copy = SparseRows::turned(*slices, context);
  SparseView turned = copy.view();
  turned.by_rows = table.is_tall();
  turned.rows = table.rows();
  turned.cols = table.cols();
  table.reader = TableReader(turned, context);
  return pca(table, options, context);
}

PcaResult pca(CentredTable& table, const PcaOptions& options, Context& context) {
  const Index n = table.rows();
  const Index p = table.cols();
  const AxisLimits limits = AxisLimits::of_table(n, p, options.center);
  const Index most = limits.most;
  const Index guess =
      options.n_components.value_or(options.rule ? std::min<Index>(most, 10) : most);
  const bool floats = options.dtype == ElementType::float32;
  if (!floats && options.dtype != ElementType::float64) {
    throw OptionError("dtype", "must be float64 or float32");
  }
  Spectrum spectrum = check_options(
      options, limits, {.rows = std::min(n, p), .default_vectors = guess, .is_pca = true}, context);
  if (floats && options.n_components && options.spectrum == Spectrum::automatic) {
    spectrum = Spectrum::top;
  }
  check_weighting(options, n, p);
  const bool all_values = spectrum == Spectrum::all || !options.n_components;
  const bool dense = all_values || options.solver == Solver::dense;
  const Index kept_rows = options.keep_rows ? n : 0;
  require_memory(sizeof(double) *
                     static_cast<double>((floats ? kept_rows / 2 : kept_rows) + 2 * p) *
                     static_cast<double>(guess),
                 "the result", Remedy::fewer_axes);

  table.set_weights(options.weights);
  // The smallest eigenvalues of a whole spectrum nearly always need doubles.
  table.allows_floats = floats && !all_values && table.short_side() >= fewest_columns_for_floats;
  const bool fused =
      table.is_tall() && !table.sparse_entries() &&
      (dense || CovarianceOperator::is_worth_forming(table, cost::expected_products(guess)));
  ColumnStatistics statistics = centre_columns(table, options.column_epsilons, fused, context);
  if (const auto column = statistics.empty_column) {
    throw CellError(0, *column, "is missing, and so is all of its column: it has no mean");
  }
  if (!options.center) uncentre_columns(table, statistics, context);
  PcaResult result;
  describe_columns(result, table, statistics.spread, options);

  // The solvers see cross products whose trace is near 1.
  const double root_unit = power_of_two_above(std::sqrt(result.total_inertia));
  const double unit = root_unit * root_unit;
  set_factors(table, result, 1 / (root_unit * std::sqrt(static_cast<double>(n - options.ddof))));
  if (fused) {
    const Array roots = array(result.column_inertias).sqrt() / root_unit;
    context.for_pieces(p, 32, 5 * static_cast<double>(p), [&](Index top, Index count) {
      for (Index i = top; i < top + count; ++i) {
        array(&statistics.correlations.values(i, 0), p) *= roots[i] * roots;
      }
    });
  }
  const Index rank = std::min(most, (array(result.column_inertias) > 0).count());
  AxesRequest request{.rank = rank,
                      .count = std::min(guess, rank),
                      .choose_count = {},
                      .all_values = all_values,
                      .trace = result.total_inertia / unit,
                      .solver = options.solver,
                      .tol = floats && options.tol == default_tol ? float_tol : options.tol};
  if (options.rule) {
    request.choose_count = [&](const Array& values) {
      const std::vector<double> scree = to_vector(unit * values);
      return std::max<Index>(
          1, choose_components({scree, result.column_inertias, options.center ? n : n + 1},
                               *options.rule, context));
    };
  }
  SingularAxes found = find_axes(table, std::move(statistics.correlations), request, context);

  const Index with_vectors = (found.values.head(found.count) > 0).count();
  RowMajor columns = loadings(table, found, with_vectors, context);
  result.real_axes = found.refined
                         ? drop_storage_noise(table, {table.type, options.column_epsilons, p},
                                              statistics.spread, request, found, columns, context)
                         : with_vectors;
  const bool every_axis = options.keep_empty_axes && !options.rule;
  const Index axes = options.n_components.value_or(every_axis ? std::min(n, p) : result.real_axes);
  Array values = Array::Zero(most + 1);
  values.head(found.values.size()) = unit * found.values;
  check_range(values[0], values[result.real_axes - 1], "table");
  if (floats) check_float_range(result.total_inertia, values[result.real_axes - 1]);
  result.eigenvalues = to_vector(values.head(axes));
  if (spectrum == Spectrum::all) result.spectrum = to_vector(values.head(most));
  result.proportion_explained = shares(result.eigenvalues, result.total_inertia);
  result.cumulative_proportion = running_sum(result.proportion_explained);
  result.solver = found.report;

  columns = orient(result, std::move(columns), axes, context);
  if (options.keep_rows) place_rows(result, table, columns, context);
  complete_loadings(result, context);
  return result;
}

}  // namespace ordinate::detail
