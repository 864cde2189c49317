// A regression predicts by placing rows on its axes, and rebuilding y from there.

#include <algorithm>

#include "models/as_rows.hpp"
#include "ordinate/regression.hpp"
#include "system/message.hpp"

namespace ordinate {
namespace {

Index count_axes(const RegressionModel& model) {
  const std::size_t axes = model.x.loadings.size() / std::max<std::size_t>(1, model.x.mean.size());
  if (axes == 0 || model.x.projection.size() != axes * model.x.mean.size() ||
      model.y.loadings.size() != axes * model.y.mean.size() ||
      !(model.x.scale.empty() || model.x.scale.size() == model.x.mean.size())) {
    detail::refuse("the model's arrays do not agree in size");
  }
  return static_cast<Index>(axes);
}

}  // namespace

void predict(const RegressionModel& model, const TableView& rows, Span<double> out,
             const Execution& execution) {
  const Index k = count_axes(model);
  const TableView table = detail::as_rows(rows, std::ssize(model.x.mean));
  Matrix scores(k, table.rows());
  transform(model.x, table, Span<double>(scores.data(), scores.values().size()), execution);
  inverse_transform(model.y, MatrixView(scores).transposed(), out, execution);
}

Coefficients coefficients(const RegressionModel& model, const Execution& execution) {
  const Index k = count_axes(model);
  const Index p = std::ssize(model.x.mean);
  Matrix steps(p, k);  // Along the axes, for one unit of each column.
  for (Index axis = 0; axis < k; ++axis) {
    for (Index j = 0; j < p; ++j) {
      steps(j, axis) =
          model.x.projection[axis * p + j] / (model.x.scale.empty() ? 1 : model.x.scale[j]);
    }
  }
  std::vector<double> intercept(model.y.mean.size());
  PcaModel about_zero = model.y;
  about_zero.mean = intercept;
  Matrix slopes = inverse_transform(about_zero, steps, execution);
  predict(model, std::vector<double>(p), intercept, execution);
  return {.slopes = std::move(slopes), .intercept = std::move(intercept)};
}

}  // namespace ordinate
