#pragma once

#include <doctest/doctest.h>

#include <vector>

#include "kernels/arrays.hpp"
#include "solver/dense/reduction.hpp"
#include "support/reference.hpp"
#include "system/context.hpp"

// Inputs and plain arithmetic for the tests of kernels and solvers. It is not inline, so that each
// test file instantiates little of Eigen.
namespace ordinate::detail {

struct Threads {
  explicit Threads(int count = 1) : execution{.n_threads = count} {}

  Execution execution;
  Context context{execution};
};

RowMajor filled(Index rows, Index cols, double value);
RowMajor identity(Index size);
/// Uniform on (-1, 1).
RowMajor random_matrix(Index rows, Index cols);
/// From -9 to 9, so that sums of products are exact in any order.
RowMajor random_integers(Index rows, Index cols);
RowMajor random_symmetric(Index size);
Tridiagonal random_tridiagonal(Index size);

RowMajor copy_of(Input a);
/// With zeros below and to the right.
RowMajor enlarged(Input a, Index rows, Index cols);
/// a + factor b
RowMajor sum(Input a, double factor, Input b);
RowMajor product(Input a, Input b);
/// Q^T A Q
RowMajor in_basis(Input a, Input q);
RowMajor dense(const Tridiagonal& matrix);
/// Ready for a reduction.
PackedSymmetric packed(Input symmetric);

/// The Frobenius norm of a - b, or infinity if their shapes differ.
double difference(Input a, Input b);
/// The rounding error allowed in a decomposition of this size and norm 1.
inline double rounding(Index size) { return 10 * static_cast<double>(size) * epsilon; }

/// Checks that the columns are orthonormal to rounding.
void check_orthonormal(Input columns);
/// Checks that the values, in any order, are all the eigenvalues that Eigen finds.
void check_spectrum(Input matrix, const Array& values);
/// Checks that the rows are orthonormal eigenvectors for these values, to rounding. The largest of
/// the values stands for the norm of the matrix.
void check_eigenpairs(Input matrix, const Array& values, Input rows);

}  // namespace ordinate::detail
