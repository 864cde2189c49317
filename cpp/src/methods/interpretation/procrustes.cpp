// The best rotation of X onto Y is the orthogonal matrix nearest to X^T Y.

#include "kernels/products.hpp"
#include "methods/interpretation/nearest_rotation.hpp"
#include "system/message.hpp"
#include "tables/column_statistics.hpp"
#include "tables/standardised.hpp"

namespace ordinate::detail {
namespace {

// Centres a map's columns, and brings them near unit size by one factor.
void normalise(Standardised& map, Context& context) {
  map.treat_as_tall();
  const Array spread = centre_columns(map, {}, false, context).spread;
  map.factor.head(map.cols()) = 1 / power_of_two_above(spread.maxCoeff());
}

}  // namespace

Matrix procrustes(const MatrixView& coordinates, const MatrixView& from, const MatrixView& onto,
                  Context& context) {
  const Index k = coordinates.cols;
  if (k < 1 || onto.cols < 1 || from.cols != k || from.rows != onto.rows || from.rows < 2) {
    refuse("a rotation needs the same 2 or more objects in both maps");
  }
  MatrixView shared_axes = onto;
  shared_axes.cols = std::min(k, onto.cols);
  Standardised source(from, Missing::error, context);
  Standardised target(shared_axes, Missing::error, context);
  normalise(source, context);
  normalise(target, context);

  const auto source_rows = [&](Index first, Index count, RowMajor& scratch) -> Input {
    if (scratch.rows() < count) resize(scratch, count, padded(k)).setZero();
    source.read(scratch.topLeftCorner(count, k), first, 0);
    return scratch.topLeftCorner(count, k);
  };
  const RowMajor rotation = nearest_rotation(
      target.products_with(k, source_rows, context).leftCols(target.cols()), context);

  Standardised map(coordinates, Missing::error, context);
  map.centre = source.centre;
  Matrix result(map.rows(), k);
  if (map.rows() == 0) return result;
  map.multiply_rows(rotation, columns_as_rows(result).transposed(), nullptr, context);
  for (Index axis = 0; axis < target.cols(); ++axis) column(result, axis) += target.centre[axis];
  if (!all_finite(column(result, 0))) map.name_first_fault(context);
  return result;
}

}  // namespace ordinate::detail
