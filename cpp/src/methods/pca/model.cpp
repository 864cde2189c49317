// What a fitted PCA does with rows and variables.

#include "kernels/products.hpp"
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

// The same sums as for a table, in runs on the stack.
void place_one_row(const PcaModel& model, const MatrixView& row, std::span<double> out) {
  const Input axes = axes_of(model);
  const RowReader reader(row);
  alignas(64) double z[1024];
  std::ranges::fill(out, 0);
  for (Index col = 0; col < axes.cols; col += std::ssize(z)) {
    const Index count = std::min(std::ssize(z), axes.cols - col);
    auto run = array(z, count);
    reader.read(z, 0, col, count);
    run = (run - array(&model.mean[col], count)) / array(&model.scale[col], count);
    if (!model.column_weights.empty()) run *= array(&model.column_weights[col], count).sqrt();
    if (model.missing == Missing::mean) run = run.isNaN().select(0.0, run);
    for (Index k = 0; k < axes.rows; ++k) out[k] += (array(&axes(k, col), count) * run).sum();
  }
}

void place_one_row(const PcaModel& model, const MatrixView& row, std::span<float> out) {
  double exact[256];
  const auto p = model.mean.size();
  for (std::size_t first = 0; first < out.size(); first += std::size(exact)) {
    const std::size_t count = std::min(std::size(exact), out.size() - first);
    PcaModel some = model;
    some.loadings = model.loadings.subspan(first * p, count * p);
    place_one_row(some, row, std::span(exact, count));
    std::copy_n(exact, count, &out[first]);
  }
}

template <class T>
bool are_finite(std::span<T> values) {
  return all_finite(Eigen::Map<Eigen::ArrayX<T>>(values.data(), std::ssize(values)));
}

template <class T>
void place(const PcaModel& model, const TableView& rows, std::span<T> out, Context& context) {
  const Input axes = axes_of(model);
  const auto* dense = std::get_if<MatrixView>(&rows.storage);
  if (dense != nullptr && dense->cols == 1 && dense->rows == axes.cols && axes.cols > 1 &&
      std::ssize(out) == axes.rows) {
    place(model, dense->transposed(), out, context);
    return;
  }
  if (std::ssize(out) != rows.rows() * axes.rows) {
    refuse("out must hold ", rows.rows(), " x ", axes.rows, " values, not ", out.size());
  }
  if (dense != nullptr && dense->rows == 1 && dense->cols == axes.cols) {
    place_one_row(model, *dense, out);
    if (are_finite(out)) return;
  }
  const Standardised table(rows, model, context);
  if (table.rows() == 0) return;
  RowMajor columns = RowMajor::Zero(axes.cols, padded(axes.rows));
  transpose(columns, axes);
  table.multiply_rows(columns, Strided<T>(out.data(), table.rows(), axes.rows, axes.rows), nullptr,
                      context);
  std::atomic<bool> finite{true};
  context.for_pieces(std::ssize(out), 65'536, 4, [&](Index first, Index count) {
    if (!are_finite(out.subspan(first, count))) finite = false;
  });
  if (finite) return;
  if (std::same_as<T, double>) table.name_first_fault(context);
  table.check_cells(context);
  refuse("the coordinates are too large for float32: use float64");
}

}  // namespace

void transform(const PcaModel& model, const TableView& rows, std::span<double> out,
               Context& context) {
  place(model, rows, out, context);
}

void transform(const PcaModel& model, const TableView& rows, std::span<float> out,
               Context& context) {
  place(model, rows, out, context);
}

Matrix inverse_transform(const PcaModel& model, const MatrixView& coordinates, Context& context) {
  const Input axes = axes_of(model);
  const Index k = coordinates.cols;
  const Index p = axes.cols;
  if (k < 1 || k > axes.rows)
    refuse("the coordinates must have 1 to ", axes.rows, " columns, got ", k);
  require_memory(sizeof(double) * static_cast<double>(coordinates.rows) * static_cast<double>(p),
                 "the table", "pass fewer rows at a time");
  Array units(p);
  for (Index j = 0; j < p; ++j) units[j] = 1 / column_factor(model, j);
  const RowReader by_axis(coordinates.transposed());
  Matrix table(coordinates.rows, p);
  constexpr Index run = 192;
  Stage stage(context, "rebuilding", static_cast<double>(table.rows()));
  context.for_pieces(table.rows(), run, static_cast<double>(p * (k + 10)),
                     [&](Index first, Index count) {
                       RowMajor block = RowMajor::Zero(k, padded(count));
                       by_axis.read(block.leftCols(count), 0, first);
                       if (!all_finite(block)) refuse("the coordinates must be finite");
                       RowMajor product(std::min(run, p), block.cols());
                       for (Index left = 0; left < p; left += run) {
                         const Index width = std::min(run, p - left);
                         multiply(product.topRows(width), Update::assign,
                                  axes.block(0, left, k, width).transposed(), block);
                         for (Index j = left; j < left + width; ++j) {
                           array(&table(first, j), count) =
                               model.mean[j] + units[j] * array(&product(j - left, 0), count);
                         }
                       }
                       stage.advance(static_cast<double>(count));
                     });
  stage.finish();
  return table;
}

std::vector<double> squared_norms(const PcaModel& model, const TableView& rows,
                                  std::span<const Index> groups, std::span<const double> weights,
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
  if (!norms.isFinite().all()) table.name_first_fault(context);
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

Variables variables(const PcaModel& model, std::span<const double> eigenvalues,
                    std::span<const double> column_inertias, Context& /*context*/) {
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
