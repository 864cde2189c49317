#include "methods/pca/principal_axes.hpp"

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "methods/pca/singular_axes.hpp"
#include "tables/standardised.hpp"

namespace ordinate::detail {

PrincipalAxes principal_axes(Input matrix, Index cols, Index count, Context& context) {
  Standardised table(MatrixView(matrix.data, matrix.rows, cols, matrix.row_stride, 1),
                     Missing::error, context);
  double largest = 0;
  for (Index i = 0; i < matrix.rows; ++i) {
    largest = std::max(largest, array(&matrix(i, 0), cols).abs().maxCoeff());
  }
  if (largest == 0) return {};
  const double unit = power_of_two_above(largest);
  table.factor /= unit;
  double trace = 0;
  for (Index i = 0; i < matrix.rows; ++i)
    trace += (array(&matrix(i, 0), cols) / unit).square().sum();

  const SingularAxes found = exact_axes(table, {}, table.short_side(), count, trace, context);
  const Index real = (found.values.head(found.count) > 0).count();
  const RowMajor right = loadings(table, found, real, context);
  RowMajor left = found.vectors;
  if (table.is_tall()) {
    resize(left, matrix.rows, right.cols());
    table.multiply_rows(right, Output(left), nullptr, context);
    orthonormalise(left, real, context);
  }
  return {.lengths = unit * found.values.head(real).sqrt(),
          .left = padded_transpose(left, real),
          .right = padded_transpose(right, real)};
}

}  // namespace ordinate::detail
