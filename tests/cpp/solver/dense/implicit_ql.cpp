#include "solver/dense/implicit_ql.hpp"

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

void check_ql(Tridiagonal matrix) {
  const Index n = matrix.diagonal.size();
  CAPTURE(n);
  const RowMajor a = dense(matrix);
  const RowMajor vectors = implicit_ql(matrix.diagonal.data(), matrix.off_diagonal.data(), n);
  check_spectrum(a, matrix.diagonal);
  check_eigenpairs(a, matrix.diagonal, vectors.leftCols(n));
  CHECK(difference(vectors, enlarged(vectors.leftCols(n), n, padded(n))) == 0);
}

TEST_CASE("implicit_ql solves random matrices") {
  for (Index n = 1; n <= 25; ++n) check_ql(random_tridiagonal(n));
}

TEST_CASE("implicit_ql solves hard matrices") {
  Tridiagonal matrix = random_tridiagonal(21);
  SUBCASE("zero on the diagonal") { matrix.diagonal.setZero(); }
  SUBCASE("split") { matrix.off_diagonal[7] = matrix.off_diagonal[8] = 0; }
  SUBCASE("graded until squares underflow") {
    for (int i = 0; i < 21; ++i) {
      matrix.diagonal[i] *= std::pow(1e-12, i);
      matrix.off_diagonal[i] *= std::pow(1e-12, i);
    }
  }
  check_ql(matrix);
}

TEST_CASE("rotate_rows") {
  RowMajor rows = random_integers(2, 3 * lanes);
  const RowMajor expected = product(RowMajor{{3, -4}, {4, 3}}, rows);
  rotate_rows(&rows(0, 0), &rows(1, 0), 3, 4, rows.cols());
  CHECK(difference(rows, expected) == 0);
}

}  // namespace
}  // namespace ordinate::detail
