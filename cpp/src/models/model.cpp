// Models from fits, and what they do with new rows.

#include "ordinate/model.hpp"

#include <numeric>

#include "models/as_rows.hpp"
#include "ordinate/errors.hpp"
#include "ordinate/host.hpp"
#include "system/message.hpp"

namespace ordinate {
namespace {

using detail::as_rows;
using detail::refuse;

std::vector<double> copy_of(const Matrix& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

PcaModel as_pca(const Model& model, const char* job) {
  if (model.method == Method::pcoa) refuse(job, " is for the model of a PCA, not of a PCoA");
  return {.loadings = model.loadings,
          .mean = model.mean,
          .scale = model.scale,
          .column_weights = model.column_weights,
          .missing = model.missing,
          .projection = model.projection,
          .imputation = model.imputation};
}

PcoaModel as_pcoa(const Model& model) {
  return {.coordinates = model.coordinates,
          .eigenvalues = model.eigenvalues,
          .squared_norms = model.squared_norms,
          .correction = model.correction,
          .correction_constant = model.correction_constant,
          .similarity = model.similarity,
          .kernel_diagonal = model.kernel_diagonal,
          .largest_entry = model.largest_entry,
          .weights = model.weights};
}

// With a row for each new row.
Matrix distances_to(const Model& model, Metric metric, const TableView& rows,
                    const Execution& execution) {
  const Index n = model.table.rows;
  require_memory(sizeof(double) * static_cast<double>(n) * static_cast<double>(rows.rows()),
                 "the distance matrix", "pass fewer rows at a time");
  DistanceOptions options{.categorical = model.categorical,
                          .column_epsilons = model.column_epsilons,
                          .execution = execution,
                          .tree = {.parents = model.tree_parents,
                                   .lengths = model.tree_lengths,
                                   .nodes = model.tree_nodes},
                          .pseudocount = model.pseudocount};
  if (!model.extremes.empty()) {
    options.ranges_of = MatrixView::col_major(model.extremes.data(), 2, model.table.cols);
  }
  Matrix distances(rows.rows(), n);
  try {
    pairwise_distances(model.table.view(), rows, metric,
                       Span<double>(distances.data(), distances.values().size()), options);
  } catch (const CellError& error) {
    // It numbers the new rows on from the fitted ones.
    std::vector<Index> at = error.rows();
    if (at[0] < n) refuse("the model's own table is at fault: ", error.what());
    for (Index& row : at) row -= n;
    if (at.size() > 1) throw CellError(std::move(at), error.problem());
    throw CellError(at[0], error.column(), error.problem(), error.remedy());
  }
  return distances;
}

}  // namespace

Model model_of(const PcaResult& fit) {
  return {.method = Method::pca,
          .dtype = fit.dtype,
          .eigenvalues = fit.eigenvalues,
          .total_inertia = fit.total_inertia,
          .loadings = copy_of(fit.loadings),
          .mean = fit.mean,
          .scale = fit.scale,
          .column_weights = fit.column_weights,
          .missing = fit.missing,
          .projection = copy_of(fit.projection),
          .imputation = copy_of(fit.imputation)};
}

Model model_of(const RegressionResult& fit) {
  return {.method = Method::regression,
          .eigenvalues = fit.eigenvalues,
          .total_inertia = std::reduce(fit.x.column_inertias.begin(), fit.x.column_inertias.end()),
          .loadings = copy_of(fit.x.loadings),
          .mean = fit.x.mean,
          .scale = fit.x.scale,
          .projection = copy_of(fit.projection),
          .y_loadings = copy_of(fit.y.loadings),
          .y_mean = fit.y.mean,
          .y_scale = fit.y.scale};
}

Model model_of(const LinearPcoaResult& fit) {
  return {.method = Method::pcoa,
          .eigenvalues = fit.eigenvalues,
          .total_inertia = fit.total_inertia,
          .metric = fit.metric,
          .loadings = copy_of(fit.loadings),
          .mean = fit.mean};
}

Model model_of(const PcoaResult& fit) {
  return {.method = Method::pcoa,
          .eigenvalues = fit.eigenvalues,
          .total_inertia = fit.total_inertia,
          .coordinates = copy_of(fit.coordinates),
          .squared_norms = fit.squared_norms,
          .correction = fit.correction,
          .correction_constant = fit.correction_constant,
          .similarity = fit.similarity,
          .kernel_diagonal = fit.kernel_diagonal,
          .largest_entry = fit.largest_entry,
          .weights = fit.weights};
}

Model model_of(const PcoaResult& fit, const TableView& table, Metric metric,
               const DistanceOptions& options) {
  if (table.rows() != fit.coordinates.rows()) {
    refuse("the table must have the fit's ", fit.coordinates.rows(), " rows, got ", table.rows());
  }
  Model model = model_of(fit);
  model.metric = metric;
  model.table = StoredTable::copy_of(table);
  model.categorical.assign(options.categorical.begin(), options.categorical.end());
  model.column_epsilons.assign(options.column_epsilons.begin(), options.column_epsilons.end());
  model.pseudocount = options.pseudocount;
  if (facts_of(metric).takes_tree) {
    const auto& [parents, lengths, nodes] = options.tree;
    model.tree_parents.assign(parents.begin(), parents.end());
    model.tree_lengths.assign(lengths.begin(), lengths.end());
    model.tree_nodes.assign(nodes.begin(), nodes.end());
  }
  if (options.ranges_of)
    model.extremes = copy_of(column_extremes(*options.ranges_of, options.execution));
  return model;
}

void transform(const Model& model, const TableView& rows, Span<double> out,
               const Execution& execution) {
  if (model.method != Method::pcoa) {
    transform(as_pca(model, ""), rows, out, execution);
  } else if (!model.metric) {
    const auto* distances = std::get_if<MatrixView>(&rows.storage);
    if (distances == nullptr) refuse("new objects need all their distances, not a sparse matrix");
    transform(as_pcoa(model), *distances, out, execution);
  } else if (!model.loadings.empty()) {
    linear_transform(model.loadings, model.mean, *model.metric,
                     as_rows(rows, std::ssize(model.mean)), out, execution);
  } else {
    transform(as_pcoa(model),
              distances_to(model, *model.metric, as_rows(rows, model.table.cols), execution), out,
              execution);
  }
}

void predict(const Model& model, const TableView& rows, Span<double> out,
             const Execution& execution) {
  if (model.method != Method::regression) refuse("predict is for the model of a regression");
  const PcaModel y{.loadings = model.y_loadings, .mean = model.y_mean, .scale = model.y_scale};
  predict(RegressionModel{.x = as_pca(model, ""), .y = y}, rows, out, execution);
}

void transform(const Model& model, const TableView& rows, Span<float> out,
               const Execution& execution) {
  transform(as_pca(model, "an output of floats"), rows, out, execution);
}

Matrix inverse_transform(const Model& model, const MatrixView& coordinates,
                         const Execution& execution) {
  return inverse_transform(as_pca(model, "inverse_transform"), coordinates, execution);
}

void inverse_transform(const Model& model, const MatrixView& coordinates, Span<double> out,
                       const Execution& execution) {
  inverse_transform(as_pca(model, "inverse_transform"), coordinates, out, execution);
}

void inverse_transform(const Model& model, const MatrixView& coordinates, Span<float> out,
                       const Execution& execution) {
  inverse_transform(as_pca(model, "inverse_transform"), coordinates, out, execution);
}

}  // namespace ordinate
