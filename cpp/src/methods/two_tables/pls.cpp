// Neither table is deflated. A tall x takes the kernel algorithm of Dayal and MacGregor (1997), on
// Y^T X, and a wide one that of Raennar and others (1994), on Y and X X^T. Each needs one product
// with the cross products for each axis.
//
// What is left to explain shrinks fast. So it is kept at unit size, and clear of the earlier axes,
// which would else come back from its rounding errors.

#include "kernels/products.hpp"
#include "methods/pca/principal_axes.hpp"
#include "methods/pca/singular_axes.hpp"
#include "methods/two_tables/components.hpp"
#include "methods/two_tables/table_basis.hpp"
#include "solver/dense/dense_eigen.hpp"

namespace ordinate::detail {
namespace {

// A step that leaves this share has left only rounding.
constexpr double share_of_nothing = 1e-13;

// Takes the first `count` of these orthonormal rows out of each of the others.
void remove_span(Output rows, const RowMajor& basis, Index count) {
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index k = 0; k < count; ++k) {
      add_multiple(&rows(i, 0), -dot(&rows(i, 0), &basis(k, 0), rows.cols), &basis(k, 0),
                   rows.cols);
    }
  }
}

Components room_for(Index count, const TwoTables& tables) {
  const RowMajor rows = RowMajor::Zero(count, padded(tables.x.z.cols()));
  return {.squares = Array(count),
          .weights = rows,
          .projection = rows,
          .loadings = rows,
          .y_loadings = RowMajor::Zero(count, padded(tables.y.z.cols()))};
}

Components first_of(const Components& all, Index count) {
  return {.squares = all.squares.head(count),
          .weights = all.weights.topRows(count),
          .projection = all.projection.topRows(count),
          .loadings = all.loadings.topRows(count),
          .y_loadings = all.y_loadings.topRows(count)};
}

// What gives from x itself the coordinates that the weights give from the deflated x.
void set_projection(Components& found, Index axis) {
  auto own = found.projection.row(axis) = found.weights.row(axis);
  for (Index k = 0; k < axis; ++k) own -= own.dot(found.loadings.row(k)) * found.projection.row(k);
}

Components of_tall(TwoTables& tables, Index count, Context& context) {
  const ScaledTable& x = tables.x;
  const Index p = x.z.cols();
  const Index m = tables.y.z.cols();
  Components found = room_for(count, tables);
  RowMajor left = tables.find_products(context);
  const Array inverse_norms = (x.norms > 0).select(1 / x.norms, 0.0);
  const auto size_left = [&] { return (left * inverse_norms.matrix().asDiagonal()).norm(); };
  double size = size_left();
  if (size <= 8 * epsilon * std::sqrt(tables.y.trace)) return {};

  Stage stage(context, "fitting", static_cast<double>(count));
  double unit = 1;
  Index axis = 0;
  for (; axis < count && (axis == 0 || size > share_of_nothing); ++axis) {
    left /= size;
    unit *= size;
    found.weights.row(axis) =
        m == 1 ? left.normalized() : principal_axes(left, p, 1, context).right;
    set_projection(found, axis);
    const auto recipe = found.projection.row(axis);
    const double magnitude = (recipe.array().transpose() * x.norms).square().sum();
    const RowMajor block = padded_transpose(recipe, p);
    auto loadings = found.loadings.row(axis);
    double& squares = found.squares[axis];
    for (const bool exactly : {x.products.size() == 0, true}) {
      loadings.head(p) = x.square_times(block, exactly, context).col(0);
      squares = recipe.dot(loadings);
      if (exactly || squares >= reach * magnitude) break;
    }
    if (squares <= x.noise_along(recipe.data())) break;
    loadings /= squares;

    for (Index j = 0; j < m; ++j) {
      const double covariance = left.row(j).dot(recipe);
      left.row(j) -= covariance * loadings;
      const bool is_real =
          unit * std::abs(covariance) > 4 * epsilon * std::sqrt(magnitude) * tables.y.norms[j];
      found.y_loadings(axis, j) = is_real ? unit * covariance / squares : 0;
    }
    remove_span(left, found.weights, axis + 1);
    size = size_left();
    stage.advance(1);
  }
  stage.finish();
  return first_of(found, axis);
}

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

Components of_wide(TwoTables& tables, Index count, Context& context) {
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
  Components found = room_for(real, tables);
  found.y_loadings = tables.y.products_with(block, real, context);
  for (Index axis = 0; axis < real; ++axis) {
    found.weights.row(axis) = products.row(real + axis).normalized();
    set_projection(found, axis);
    const double length = products.row(axis).dot(found.projection.row(axis));
    found.squares[axis] = length * length;
    if (found.squares[axis] <= x.noise_along(&found.projection(axis, 0)))
      return first_of(found, axis);
    found.loadings.row(axis) = products.row(axis) / length;
    found.y_loadings.row(axis) /= length;
  }
  return found;
}

Components fit(TwoTables& tables, Index count, Context& context) {
  if (tables.x.trace == 0 || tables.y.trace == 0) return {};
  return (tables.x.z.is_tall() ? of_tall : of_wide)(tables, count, context);
}

}  // namespace

constexpr Regression partial_least_squares{
    .fit = fit,
    .vectors = [](Index count) { return static_cast<double>(block_width * count); },
    .first_trial = 20};

}  // namespace ordinate::detail
