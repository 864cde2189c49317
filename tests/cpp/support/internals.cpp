#include "support/internals.hpp"

#include <algorithm>
#include <functional>

namespace ordinate::detail {

RowMajor filled(Index rows, Index cols, double value) {
  return RowMajor::Constant(rows, cols, value);
}

RowMajor identity(Index size) { return RowMajor::Identity(size, size); }

RowMajor random_matrix(Index rows, Index cols) { return RowMajor::Random(rows, cols); }

RowMajor random_integers(Index rows, Index cols) {
  return (9 * random_matrix(rows, cols)).array().round();
}

RowMajor random_symmetric(Index size) {
  const RowMajor a = random_matrix(size, size);
  return sum(a, 1, a.transpose());
}

Tridiagonal random_tridiagonal(Index size) {
  Tridiagonal matrix(size);
  matrix.diagonal.setRandom();
  matrix.off_diagonal.setRandom();
  matrix.off_diagonal[size - 1] = 0;
  return matrix;
}

RowMajor copy_of(Input a) { return enlarged(a, a.rows, a.cols); }

RowMajor enlarged(Input a, Index rows, Index cols) {
  RowMajor result = filled(rows, cols, 0);
  for (Index i = 0; i < a.rows; ++i) {
    for (Index j = 0; j < a.cols; ++j) result(i, j) = a(i, j);
  }
  return result;
}

RowMajor sum(Input a, double factor, Input b) { return copy_of(a) + factor * copy_of(b); }

RowMajor product(Input a, Input b) { return copy_of(a) * copy_of(b); }

RowMajor in_basis(Input a, Input q) { return product(q.transposed(), product(a, q)); }

RowMajor dense(const Tridiagonal& matrix) {
  const Index n = matrix.diagonal.size();
  RowMajor result = filled(n, n, 0);
  for (Index i = 0; i < n; ++i) {
    result(i, i) = matrix.diagonal[i];
    if (i + 1 < n) result(i, i + 1) = result(i + 1, i) = matrix.off_diagonal[i];
  }
  return result;
}

PackedSymmetric packed(Input symmetric) {
  PackedSymmetric matrix(symmetric.rows);
  matrix.write_upper(0, 0, symmetric);
  matrix.mirror_diagonal_blocks();
  return matrix;
}

double difference(Input a, Input b) {
  return a.rows == b.rows && a.cols == b.cols ? sum(a, -1, b).norm() : infinity;
}

void check_orthonormal(Input columns) {
  CHECK(difference(product(columns.transposed(), columns), identity(columns.cols)) <=
        rounding(columns.rows));
}

void check_spectrum(Input matrix, const Array& values) {
  const std::vector<double> expected = reference_eigenvalues(copy_of(matrix));
  std::vector<double> sorted = to_vector(values);
  std::ranges::sort(sorted, std::greater());
  CHECK(difference(array(sorted), array(expected)) <=
        rounding(matrix.rows) * array(expected).abs().maxCoeff());
}

void check_eigenpairs(Input matrix, const Array& values, Input rows) {
  const RowMajor stretched = copy_of(rows).array().colwise() * values;
  CHECK(difference(product(rows, matrix), stretched) <=
        rounding(matrix.rows) * values.abs().maxCoeff());
  check_orthonormal(rows.transposed());
}

}  // namespace ordinate::detail
