// Each axis's weights are X^T u, for a combination u of what is left of Y. So all but one pass can
// be made on X X^T.

#include "kernels/products.hpp"
#include "methods/pca/singular_axes.hpp"
#include "methods/two_tables/pls_steps.hpp"
#include "methods/two_tables/table_basis.hpp"
#include "solver/dense/dense_eigen.hpp"

namespace ordinate::detail {
namespace {

// Y^T, or fewer rows that have the same cross products.
RowMajor responses_as_rows(TwoTables& tables, Context& context) {
  const Standardised& y = tables.y.z;
  if (y.is_tall()) {
    RowMajor block = RowMajor::Zero(y.rows(), padded(y.cols()));
    y.read_weighted(block.leftCols(y.cols()), 0, 0);
    return padded_transpose(block, y.cols());
  }
  const TableBasis basis(tables.y, tables.rows, y.rows(), context);
  if (basis.size() == 0) return {};
  return padded_transpose(tables.y.times(basis.directions, context), basis.size());
}

// The next axis of a wide table, from what is left of y.
struct Step {
  RowMajor source;  // u, where the weights are X^T u.
  RowMajor scores;  // X X^T u.
  double gain;      // Their product over that of u with itself.
};

Step next_step(const ScaledTable& x, const RowMajor& left, bool exactly, Context& context) {
  const Index m = left.rows();
  const RowMajor block = padded_transpose(left, x.z.rows());
  const RowMajor image = x.square_times(block, exactly, context);
  const RowMajor mix =
      small_eigen(inner_products(block.leftCols(m), image, context).leftCols(m), context)
          .second.topLeftCorner(1, m);
  Step step{.source = times(mix, left, context),
            .scores = times(mix, padded_transpose(image, m), context),
            .gain = 0};
  step.gain = step.source.row(0).dot(step.scores.row(0)) / step.source.squaredNorm();
  const bool is_drowned = !exactly && x.products.size() > 0 && step.gain < reach * x.trace;
  return is_drowned ? next_step(x, left, true, context) : step;
}

}  // namespace

Components pls_by_rows(TwoTables& tables, Index count, Context& context) {
  const ScaledTable& x = tables.x;
  const Index n = x.z.rows();
  RowMajor left = responses_as_rows(tables, context);
  if (left.size() == 0) return {};
  // The constant vector, and then the unit coordinates of each axis.
  RowMajor scores = RowMajor::Zero(count + 1, padded(n));
  for (Index i = 0; i < n; ++i) scores(0, i) = x.z.root_weight(i);
  scores.row(0).normalize();
  RowMajor sources(count, padded(n));
  const double noise = std::pow(share_of_nothing, 2) * x.trace;

  Stage stage(context, "fitting", static_cast<double>(count));
  Index real = 0;
  for (double size = left.norm(); real < count && (real == 0 || size > share_of_nothing); ++real) {
    left /= size;
    Step step = next_step(x, left, false, context);
    if (step.gain <= noise) break;
    remove_span(step.scores, scores, real + 1);
    remove_span(step.scores, scores, real + 1);
    sources.row(real) = step.source;
    scores.row(real + 1) = step.scores.normalized();
    remove_span(left, scores, real + 2);
    remove_span(left, scores, real + 2);
    size = left.norm();
    stage.advance(1);
  }
  stage.finish();
  if (real == 0) return {};

  RowMajor both(2 * real, padded(n));
  both << scores.middleRows(1, real), sources.topRows(real);
  const RowMajor block = padded_transpose(both, n);
  const RowMajor products = x.products_with(block, 2 * real, context);
  Components found = Components::room_for(real, tables);
  found.y_loadings = tables.y.products_with(block, real, context);
  for (Index axis = 0; axis < real; ++axis) {
    found.weights.row(axis) = products.row(real + axis).normalized();
    set_projection(found, axis);
    const double length = products.row(axis).dot(found.projection.row(axis));
    found.squares[axis] = length * length;
    if (found.squares[axis] <= x.noise_along(&found.projection(axis, 0)))
      return std::move(found).first(axis);
    found.loadings.row(axis) = products.row(axis) / length;
    found.y_loadings.row(axis) /= length;
  }
  return found;
}

}  // namespace ordinate::detail
