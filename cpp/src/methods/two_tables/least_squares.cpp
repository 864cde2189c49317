// The two regressions that project y on an orthonormal basis of x.

#include "kernels/products.hpp"
#include "methods/pca/principal_axes.hpp"
#include "methods/two_tables/components.hpp"
#include "methods/two_tables/table_basis.hpp"

namespace ordinate::detail {
namespace {

RowMajor scaled_rows(const Array& factors, const RowMajor& rows) {
  return factors.matrix().asDiagonal() * rows;
}

Components principal_components(TwoTables& tables, Index count, Context& context) {
  const TableBasis basis(tables.x, tables.rows, count, context);
  if (basis.size() == 0) return {};
  return {
      .squares = basis.lengths.square(),
      .weights = basis.directions,
      .projection = scaled_rows(basis.lengths, basis.recipes),
      .loadings = basis.directions,
      .y_loadings = scaled_rows(basis.lengths.inverse(), basis.products_with_y(tables, context))};
}

// The coordinates are in the units of y, so that its loadings are unit vectors.
Components reduced_rank(TwoTables& tables, Index count, Context& context) {
  const TableBasis basis(tables.x, tables.rows, tables.rows, context);
  if (basis.size() == 0) return {};
  const PrincipalAxes axes =
      principal_axes(basis.products_with_y(tables, context), tables.y.z.cols(), count, context);
  Index real = 0;
  while (real < axes.lengths.size() &&
         std::pow(axes.lengths[real], 2) > tables.y.noise_along(&axes.right(real, 0))) {
    ++real;
  }
  if (real == 0) return {};
  const double stretch = tables.x.unit() / tables.y.unit();
  const Array lengths = stretch * axes.lengths.head(real);
  const Input turn = axes.left.topLeftCorner(real, basis.size());
  const RowMajor recipes = times(turn, basis.recipes, context);
  return {
      .squares = lengths.square(),
      .weights = recipes.rowwise().normalized(),
      .projection = scaled_rows(lengths, recipes),
      .loadings = scaled_rows(lengths.inverse(),
                              times(turn, scaled_rows(basis.lengths, basis.directions), context)),
      .y_loadings = axes.right.topRows(real) / stretch};
}

}  // namespace

constexpr Regression on_principal_components{
    .fit = principal_components,
    .vectors = [](Index count) { return 1.5 * cost::expected_products(count); },
    .first_trial = 100};

constexpr Regression of_reduced_rank{.fit = reduced_rank,
                                     .vectors = [](Index /*count*/) { return infinity; },
                                     .first_trial = 100,
                                     .has_axes_of_y = true};

}  // namespace ordinate::detail
