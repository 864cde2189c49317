#pragma once

#include "kernels/arrays.hpp"

namespace ordinate::detail {

/// Solves a small tridiagonal matrix of norm about 1 by QL with Wilkinson's shift.
///
/// `diagonal` becomes the eigenvalues, in no order, and `off_diagonal` is destroyed. Returns the
/// eigenvectors as padded rows.
RowMajor implicit_ql(double* diagonal, double* off_diagonal, Index size);

/// (a, b) = (c a - s b, s a + c b) for two rows of a whole number of packets.
inline void rotate_rows(double* a, double* b, double cosine, double sine, Index length) {
  for (Index j = 0; j < length; j += lanes) {
    const Packet first = load(a + j);
    const Packet second = load(b + j);
    store(a + j, cosine * first - sine * second);
    store(b + j, sine * first + cosine * second);
  }
}

}  // namespace ordinate::detail
