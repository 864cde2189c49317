// The correlations are the singular values of the products of two orthonormal bases (Bjoerck and
// Golub 1973). A ridge r shrinks each vector of a basis by s / sqrt(s^2 + r).

#include "ordinate/canonical_correlation.hpp"

#include "kernels/products.hpp"
#include "methods/axes/axes.hpp"
#include "methods/interpretation/tails.hpp"
#include "methods/pca/principal_axes.hpp"
#include "methods/two_tables/table_basis.hpp"

namespace ordinate::detail {
namespace {

Array shrinkage(const TableBasis& basis, double ridge) {
  return basis.lengths / (basis.lengths.square() + ridge).sqrt();
}

// With each one's column, given combinations of the basis as rows.
Matrix correlations_with(const ScaledTable& table, const TableBasis& basis, const RowMajor& mixes,
                         Index axes, Context& context) {
  const Index p = table.z.cols();
  RowMajor rows =
      times(RowMajor(mixes.leftCols(basis.size()) * basis.lengths.matrix().asDiagonal()),
            basis.directions, context);
  for (Index k = 0; k < rows.rows(); ++k) {
    auto row = array(&rows(k, 0), p);
    row = (table.norms.head(p) > 0).select(row.max(-1.0).min(1.0), not_a_number);
  }
  return as_columns(rows, p, axes);
}

// `own` and `other` are the unit coordinates of both tables, as combinations of this one's basis.
CanonicalSide side_of(const ScaledTable& table, const TableBasis& basis, const RowMajor& own,
                      const RowMajor& other, Index axes, Context& context) {
  const Index p = table.z.cols();
  const RowMajor recipes = times(own.leftCols(basis.size()), basis.recipes, context) / table.unit();
  CanonicalSide side{.coordinates = Matrix(table.z.rows(), axes),
                     .coefficients = as_columns(recipes, p, axes),
                     .mean = to_vector(table.z.centre.head(p)),
                     .correlations = correlations_with(table, basis, own, axes, context),
                     .cross_correlations = correlations_with(table, basis, other, axes, context),
                     .rank = basis.size()};
  table.z.multiply_rows(padded_transpose(columns_as_rows(side.coefficients), p),
                        columns_as_rows(side.coordinates).transposed(), nullptr, context);
  for (Index k = 0; k < axes; ++k) column(side.coefficients, k) *= table.z.factor.head(p);
  return side;
}

WilksTest wilks_test(const Array& correlations, Index axes, Index n, Index p, Index q) {
  WilksTest test;
  for (Index k = 0; k < std::min({axes, p, q}); ++k) {
    const auto a = static_cast<double>(p - k);
    const auto b = static_cast<double>(q - k);
    const auto rest = correlations.tail(std::max<Index>(0, correlations.size() - k));
    const double logarithm = ((-rest).log1p() + rest.log1p()).sum();
    const double power =
        a * a + b * b > 5 ? std::sqrt((a * a * b * b - 4) / (a * a + b * b - 5)) : 1;
    const double df = a * b;
    const double residual_df = static_cast<double>(2 * n - 3 - p - q) / 2 * power - df / 2 + 1;
    test.statistic.push_back(std::exp(logarithm));
    test.f.push_back(std::expm1(-logarithm / power) * residual_df / df);
    test.df.push_back(df);
    test.residual_df.push_back(residual_df);
    test.p_value.push_back(chance_of_leaving(std::exp(logarithm / power), df, residual_df));
  }
  return test;
}

void check_options(const CanonicalOptions& options, const TableViews& views) {
  for (const double ridge : {options.x_ridge, options.y_ridge}) {
    if (!(ridge >= 0 && ridge < infinity)) {
      throw OptionError("ridge", message("must be finite and at least 0, got ", ridge));
    }
  }
  const Index most = std::min({views.x.rows() - 1, views.x.cols(), views.y.cols()});
  if (const auto count = options.n_components; count && (*count < 1 || *count > most)) {
    throw OptionError("n_components",
                      message("must be from 1 to ", most, " for these tables, got ", *count));
  }
}

}  // namespace

CanonicalResult canonical_correlation(const TableView& x, const TableView& y,
                                      const CanonicalOptions& options, Context& context) {
  const TableViews views{.x = x,
                         .y = y,
                         .scales_x = true,
                         .scales_y = true,
                         .x_epsilons = options.x_epsilons,
                         .y_epsilons = options.y_epsilons};
  views.check();
  check_options(options, views);
  const Index n = x.rows();
  TwoTables tables(views, context);
  tables.measure(infinity, infinity, context);
  const TableBasis of_x(tables.x, n, n, context);
  const TableBasis of_y(tables.y, n, n, context);
  const Index p = of_x.size();
  const Index q = of_y.size();
  if (p == 0 || q == 0) refuse(p == 0 ? "x" : "y", " varies by no more than its rounding");
  const bool has_ridge = options.x_ridge > 0 || options.y_ridge > 0;
  if (!has_ridge && p + q >= n) {
    throw OptionError(
        "ridge",
        message("must be above 0, such as 0.1: with ", n, " rows, and tables of rank ", p, " and ",
                q, ", ", p + q - n + 1, " of the correlations would be 1 whatever the data"));
  }

  const RowMajor between = times(of_x.products_with_y(tables, context).leftCols(y.cols()),
                                 padded_transpose(of_y.recipes, y.cols()), context);
  const Array x_shrinkage = shrinkage(of_x, options.x_ridge);
  const Array y_shrinkage = shrinkage(of_y, options.y_ridge);
  const RowMajor shrunken =
      x_shrinkage.matrix().asDiagonal() * between.leftCols(q) * y_shrinkage.matrix().asDiagonal();
  const Index axes = options.n_components.value_or(std::min(p, q));
  const PrincipalAxes pairs = principal_axes(shrunken, q, has_ridge ? axes : n, context);
  const Array correlations = pairs.lengths.min(1.0);
  const double zero = 64 * epsilon * x_shrinkage[0] * y_shrinkage[0];
  const Index real = std::min(axes, (correlations > zero).count());
  if (real == 0) refuse("every column of x is uncorrelated with every column of y");
  require_memory(2 * sizeof(double) * static_cast<double>(n) * static_cast<double>(axes),
                 "the result", "ask for fewer axes");

  RowMajor in_x = pairs.left.topLeftCorner(real, p) * x_shrinkage.matrix().asDiagonal();
  RowMajor in_y = pairs.right.topLeftCorner(real, q) * y_shrinkage.matrix().asDiagonal();
  const RowMajor recipes = times(in_x, of_x.recipes, context);
  for (Index k = 0; k < real; ++k) {
    const double sign = orientation(&recipes(k, 0), x.cols());
    in_x.row(k) *= sign / in_x.row(k).norm();
    in_y.row(k) *= sign / in_y.row(k).norm();
  }
  CanonicalResult result{
      .correlations = to_vector(correlations.head(real)),
      .real_axes = real,
      .x = side_of(tables.x, of_x, in_x, times(in_y, padded_transpose(between, q), context), axes,
                   context),
      .y = side_of(tables.y, of_y, in_y, times(in_x, between, context), axes, context),
      .wilks = {}};
  result.correlations.resize(axes);
  if (!has_ridge) result.wilks = wilks_test(correlations, axes, n, p, q);
  return result;
}

}  // namespace ordinate::detail
