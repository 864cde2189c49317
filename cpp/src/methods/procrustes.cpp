// The orthogonal matrix nearest to M = X^T Y is U V^T, from M's singular vectors (Schoenemann
// 1966). Those are the two halves of the leading eigenvectors of [[0, M], [M^T, 0]].

#include "kernels/elements.hpp"
#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "methods/methods.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// The first `axes` columns, padded with zeros.
Rows read_map(const MatrixView& view, Index axes) {
  Rows map = Rows::Zero(view.rows, padded(axes));
  RowReader(view).read(map.leftCols(std::min(axes, view.cols)), 0, 0);
  if (!all_finite(map)) refuse("the coordinates must be finite");
  return map;
}

// Centres the rows and brings them near unit size. Returns their centroid.
Rows normalise(Rows& map) {
  Rows centroid = column_sums(map) / static_cast<double>(map.rows());
  map.rowwise() -= centroid.row(0);
  map /= power_of_two_above(map.cwiseAbs().maxCoeff());
  return centroid;
}

}  // namespace

Matrix procrustes(const MatrixView& coordinates, const MatrixView& from, const MatrixView& onto,
                  Context& context) {
  const Index k = coordinates.cols;
  if (k < 1 || from.cols != k || from.rows != onto.rows || from.rows < 2) {
    refuse("a rotation needs the same 2 or more objects in both maps");
  }
  Rows source = read_map(from, k);
  Rows target = read_map(onto, k);
  const Rows source_centroid = normalise(source);
  const Rows target_centroid = normalise(target);

  Rows joint = Rows::Zero(2 * k, 2 * k);
  joint.topRightCorner(k, k) = inner_products(source, target, context).topLeftCorner(k, k);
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

  Rows map = read_map(coordinates, k);
  map.rowwise() -= source_centroid.row(0);
  Rows moved = target_centroid.replicate(map.rows(), 1);
  multiply(moved, Update::add, map.leftCols(k), rotation, context);
  Matrix result(map.rows(), k);
  transpose(columns_as_rows(result), moved.leftCols(k));
  return result;
}

}  // namespace ordinate::detail
