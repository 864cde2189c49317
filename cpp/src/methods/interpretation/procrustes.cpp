// The orthogonal matrix nearest to M = X^T Y is U V^T, from M's singular vectors (Schoenemann
// 1966). Those are the two halves of the leading eigenvectors of [[0, M], [M^T, 0]].

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "solver/dense/dense_eigen.hpp"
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

  RowMajor joint = RowMajor::Zero(2 * k, 2 * k);
  const auto source_rows = [&](Index first, Index count, RowMajor& scratch) -> Input {
    if (scratch.rows() < count) resize(scratch, count, padded(k)).setZero();
    source.read(scratch.topLeftCorner(count, k), first, 0);
    return scratch.topLeftCorner(count, k);
  };
  joint.block(0, k, k, target.cols()) =
      target.products_with(k, source_rows, context).leftCols(target.cols());
  const RowMajor pairs = small_eigen(joint, context).second;
  const auto half = [&](Index first) {
    RowMajor vectors = RowMajor::Zero(k, padded(k));
    transpose(vectors, pairs.block(0, first, k, k));
    orthonormalise(vectors, k, context);
    return vectors;
  };
  RowMajor right = RowMajor::Zero(k, padded(k));
  transpose(right, half(k).leftCols(k));
  RowMajor rotation(k, padded(k));
  multiply(rotation, Update::assign, half(0).leftCols(k), right, context);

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
