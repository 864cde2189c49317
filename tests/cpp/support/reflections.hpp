#pragma once

#include "support/internals.hpp"

namespace ordinate::detail {

/// x = (I - u u^T) x, for a row u whose first entry meets row `first` of x.
inline void reflect(RowMajor& x, Input u, Index first) {
  const Output rows = Output(x).middle_rows(first, u.cols);
  const RowMajor along = product(u, rows);
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < rows.cols; ++j) rows(i, j) -= u(0, i) * along(0, j);
  }
}

/// Checks that Q^T A Q is `reduced`, where Q is the product of the reflectors in the rows of
/// `matrix`. Only random vectors are multiplied, which keeps large sizes quick.
inline void check_reduction(Input a, PackedSymmetric& matrix, Index offset, Input reduced) {
  const Index n = a.rows;
  const auto times_q = [&](Input vectors) {
    RowMajor x = copy_of(vectors);
    for (Index i = n - offset - 1; i >= 0; --i) {
      reflect(x, {&matrix(i, i + offset), 1, n - i - offset, 0}, i + offset);
    }
    return x;
  };
  const RowMajor x = random_matrix(n, 3);
  const RowMajor q_x = times_q(x);
  CHECK(std::abs(q_x.norm() - x.norm()) <= rounding(n) * x.norm());
  CHECK(difference(product(a, q_x), times_q(product(reduced, x))) <=
        rounding(n) * copy_of(a).norm());
}

}  // namespace ordinate::detail
