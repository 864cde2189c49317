// What a fitted PCA does with rows and variables.

#include "kernels/few_rows.hpp"
#include "kernels/products.hpp"
#include "methods/pca/gaps.hpp"
#include "methods/pca/pca.hpp"
#include "system/message.hpp"
#include "tables/standardised.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

Input axes_of(const PcaModel& model) {
  const Index p = std::ssize(model.mean);
  return {model.loadings.data(), check_model(model), p, p};
}

// What rows are multiplied by.
Input projection_of(const PcaModel& model) {
  Input axes = axes_of(model);
  if (!model.projection.empty()) axes.data = model.projection.data();
  return axes;
}

// Calls again(model, rows) on the rows with their gaps filled in, for a first try that met NaN.
template <class Result>
Result with_gaps_filled(PcaModel model, const TableView& rows, Context& context,
                        FunctionRef<Result(const PcaModel&, const TableView&)> again) {
  Gaps gaps(rows, context);
  gaps.fill(gaps.predicted(model, context).values, context);
  model.missing = Missing::error;
  model.imputation = {};
  return again(model, gaps.table);
}

// The same sums as for a table, without allocating.
void place_few_rows(const PcaModel& model, const Input& axes, const MatrixView& rows,
                    const Output& out) {
  const RowReader reader(rows);
  const auto read = [&](double* z, Index row, Index col, Index count) {
    auto run = array(z, count);
    reader.read(z, row, col, count);
    run -= array(&model.mean[col], count);
    if (!model.scale.empty()) run /= array(&model.scale[col], count);
    if (!model.column_weights.empty()) run *= array(&model.column_weights[col], count).sqrt();
    if (model.missing == Missing::mean) run = run.isNaN().select(0.0, run);
  };
  multiply_few_rows(out, read, axes);
}

void place_few_rows(const PcaModel& model, const Input& axes, const MatrixView& rows,
                    const FloatOutput& out) {
  double exact[few_rows * 64];
  const Index step = std::ssize(exact) / rows.rows;
  for (Index first = 0; first < axes.rows; first += step) {
    const Index count = std::min(step, axes.rows - first);
    const Output some(exact, rows.rows, count, count);
    place_few_rows(model, axes.middle_rows(first, count), rows, some);
    copy(out.block(0, first, rows.rows, count), some);
  }
}

template <class T>
bool are_finite(std::span<T> values) {
  return all_finite(Eigen::Map<Eigen::ArrayX<T>>(values.data(), std::ssize(values)));
}

template <class T>
void place(const PcaModel& model, const TableView& rows, Span<T> out, Context& context) {
  const Input axes = projection_of(model);
  const auto* dense = std::get_if<MatrixView>(&rows.storage);
  if (dense != nullptr && dense->cols == 1 && dense->rows == axes.cols && axes.cols > 1 &&
      std::ssize(out) == axes.rows) {
    place(model, dense->transposed(), out, context);
    return;
  }
  if (std::ssize(out) != rows.rows() * axes.rows) {
    refuse("out must hold ", rows.rows(), " x ", axes.rows, " values, not ", out.size());
  }
  const Strided<T> placed(out.data(), rows.rows(), axes.rows, axes.rows);
  if (dense != nullptr && dense->rows > 0 && dense->rows <= few_rows && dense->cols == axes.cols) {
    place_few_rows(model, axes, *dense, placed);
    if (are_finite(out)) return;
  }
  const Standardised table(rows, model, context);
  if (table.rows() == 0) return;
  table.multiply_rows(padded_transpose(axes, axes.cols), placed, nullptr, context);
  std::atomic<bool> finite{true};
  context.for_pieces(std::ssize(out), 65'536, 4, [&](Index first, Index count) {
    if (!are_finite(out.subspan(first, count))) finite = false;
  });
  if (finite) return;
  if (model.missing == Missing::iterative) {
    with_gaps_filled<void>(model, rows, context,
                           [&](const PcaModel& plain, const TableView& filled) {
                             place(plain, filled, out, context);
                           });
    return;
  }
  if (std::same_as<T, double>) table.name_first_fault(context);
  table.check_cells(context);
  refuse("the coordinates are too large for float32: use float64");
}

}  // namespace

void transform(const PcaModel& model, const TableView& rows, Span<double> out, Context& context) {
  place(model, rows, out, context);
}

void transform(const PcaModel& model, const TableView& rows, Span<float> out, Context& context) {
  place(model, rows, out, context);
}

std::vector<double> squared_norms(const PcaModel& model, const TableView& rows,
                                  Span<const Index> groups, Span<const double> weights,
                                  Context& context) {
  check_model(model);
  const Standardised table(rows, model, context);
  const Index n = table.rows();
  const Index width = padded(table.cols());
  check_weights(weights, "weights", n);
  const Index count = groups.empty() ? 0 : count_groups(groups, n);
  RowMajor sums = RowMajor::Zero(count, width);
  Array masses = Array::Zero(count);
  Array norms(n);
  const double unit = weights.empty() ? 1 : array(weights).maxCoeff();
  RowMajor strip = RowMajor::Zero(16, width);
  for (Index top = 0; top < n; top += strip.rows()) {
    const Index height = std::min(strip.rows(), n - top);
    table.read(strip.topLeftCorner(height, table.cols()), top, 0);
    for (Index i = 0; i < height; ++i) {
      norms[top + i] = dot(&strip(i, 0), &strip(i, 0), width);
      if (const Index group = groups.empty() ? -1 : groups[top + i]; group >= 0) {
        const double weight = weights.empty() ? 1 : weights[top + i] / unit;
        add_multiple(&sums(group, 0), weight, &strip(i, 0), width);
        masses[group] += weight;
      }
    }
    context.checkpoint();
  }
  if (!all_finite(norms) && model.missing == Missing::iterative) {
    return with_gaps_filled<std::vector<double>>(
        model, rows, context, [&](const PcaModel& plain, const TableView& filled) {
          return squared_norms(plain, filled, groups, weights, context);
        });
  }
  if (!all_finite(norms)) table.name_first_fault(context);
  if (!groups.empty()) {
    // A centroid within the rounding of its rows, or of the mean, is at the centre.
    const double noise = std::pow(16 * epsilon, 2) * norms.mean() +
                         (4 * epsilon * table.centre * table.factor).square().sum();
    norms =
        Array((sums.array().colwise() / (masses > 0).select(masses, 1.0)).square().rowwise().sum());
    norms = (norms <= noise).select(0.0, norms);
  }
  return to_vector(norms);
}

std::vector<double> squared_residuals(const PcaModel& model, const TableView& rows,
                                      Context& context) {
  const Input axes = axes_of(model);
  Standardised table(rows, model, context);
  table.treat_as_tall();
  std::vector<double> residuals(table.rows());
  if (residuals.empty()) return residuals;
  const Index width = padded(axes.cols);
  RowMajor directions = RowMajor::Zero(axes.rows, width);
  copy(directions, axes);
  const RowMajor columns = padded_transpose(projection_of(model), axes.cols);
  const Index parts = table.parts(2 * static_cast<double>(axes.rows), context);
  Stage stage(context, "projecting", static_cast<double>(table.rows()));
  context.parallel_for(parts, [&](Index part) {
    RowMajor along;
    table.for_each_strip(part, parts, axes.rows, stage,
                         [&](const Output& strip, Index row, Index col) {
                           table.read(strip, row, col);
                           Prefetcher next = table.after(strip, row, col);
                           multiply(resize(along, strip.rows, columns.cols()), Update::assign,
                                    strip, columns, next, 0.5);
                           multiply(strip.block(0, 0, strip.rows, width), Update::subtract,
                                    along.leftCols(axes.rows), directions, next, 0.5);
                           for (Index i = 0; i < strip.rows; ++i)
                             residuals[row + i] = dot(&strip(i, 0), &strip(i, 0), width);
                         });
  });
  stage.finish();
  if (all_finite(array(residuals))) return residuals;
  if (model.missing != Missing::iterative) table.name_first_fault(context);
  return with_gaps_filled<std::vector<double>>(model, rows, context,
                                               [&](const PcaModel& plain, const TableView& filled) {
                                                 return squared_residuals(plain, filled, context);
                                               });
}

Variables variables(const PcaModel& model, Span<const double> eigenvalues,
                    Span<const double> column_inertias, Context& /*context*/) {
  const Input axes = axes_of(model);
  const Index p = axes.cols;
  if (std::ssize(eigenvalues) != axes.rows || std::ssize(column_inertias) != p) {
    refuse("the model's arrays do not agree in size");
  }
  const auto inertias = array(column_inertias);
  const Array deviations = (inertias > 0).select(inertias, not_a_number).sqrt();
  Array root_weights = Array::Ones(p);
  if (!model.column_weights.empty()) root_weights = array(model.column_weights).sqrt();
  Variables result{.coordinates = Matrix(p, axes.rows),
                   .correlations = Matrix(p, axes.rows),
                   .cos2 = Matrix(p, axes.rows)};
  for (Index k = 0; k < axes.rows; ++k) {
    const auto covariances = array(&axes(k, 0), p) * std::sqrt(eigenvalues[k]);
    column(result.coordinates, k) = covariances / root_weights;
    column(result.correlations, k) = covariances / deviations;
    if (eigenvalues[k] == 0) column(result.correlations, k).setZero();
    column(result.cos2, k) = column(result.correlations, k).square();
  }
  return result;
}

}  // namespace ordinate::detail
