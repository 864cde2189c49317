// The orthogonal matrix nearest to M = X^T Y is U V^T, from M's singular vectors (Schoenemann
// 1966). Those are the two halves of the leading eigenvectors of [[0, M], [M^T, 0]].

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "methods/methods.hpp"
#include "methods/pca/column_statistics.hpp"
#include "methods/pca/standardised.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// Centres a map's columns, and brings them near unit size by one factor.
void normalise(Standardised& map, Context& context) {
  map.treat_as_tall();
  const Vector spread = centre_columns(map, {}, false, context).spread;
  map.factor.head(map.cols()) = 1 / power_of_two_above(spread.maxCoeff());
}

// X^T Y of the normalised maps, in padded rows.
Rows products_of(const Standardised& x, const Standardised& y, Context& context) {
  const Index parts = x.parts(static_cast<double>(y.cols()), context);
  std::vector<Rows> sums(parts, Rows::Zero(x.cols(), padded(y.cols())));
  Stage stage(context, "aligning", static_cast<double>(x.rows()));
  context.parallel_for(parts, [&](Index part) {
    Rows other;
    x.for_each_strip(part, parts, 0, stage, [&](const Output& strip, Index row, Index /*col*/) {
      if (other.size() == 0) other.setZero(strip.rows, padded(y.cols()));
      x.read(strip, row, 0);
      y.read(other.topLeftCorner(strip.rows, y.cols()), row, 0);
      multiply(sums[part], Update::add, strip.transposed(), other.topRows(strip.rows));
    });
  });
  stage.finish();
  return sum_in_order(std::move(sums));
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

  Rows joint = Rows::Zero(2 * k, 2 * k);
  joint.block(0, k, k, target.cols()) =
      products_of(source, target, context).leftCols(target.cols());
  const Rows pairs = small_eigen(joint, context).second;
  const auto half = [&](Index first) {
    Rows vectors = Rows::Zero(k, padded(k));
    transpose(vectors, pairs.block(0, first, k, k));
    orthonormalise(vectors, k, context);
    return vectors;
  };
  Rows right = Rows::Zero(k, padded(k));
  transpose(right, half(k).leftCols(k));
  Rows rotation(k, padded(k));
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
