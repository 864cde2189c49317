// It is U V^T, from the singular vectors of M (Schoenemann 1966). Those are the two halves of the
// leading eigenvectors of [[0, M], [M^T, 0]].

#include "methods/interpretation/nearest_rotation.hpp"

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "solver/dense/dense_eigen.hpp"

namespace ordinate::detail {

RowMajor nearest_rotation(Input matrix, Context& context) {
  const Index k = matrix.rows;
  RowMajor joint = RowMajor::Zero(2 * k, 2 * k);
  copy(joint.rightCols(k), matrix);
  const RowMajor pairs = small_eigen(joint, context).second;
  const auto half = [&](Index first) {
    RowMajor vectors = padded_transpose(pairs.block(0, first, k, k), k);
    orthonormalise(vectors, k, context);
    return vectors;
  };
  return times(half(0).leftCols(k), padded_transpose(half(k), k), context);
}

}  // namespace ordinate::detail
