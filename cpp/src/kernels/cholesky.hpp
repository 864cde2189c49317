#pragma once

#include "kernels/products.hpp"

namespace ordinate::detail {

/// Turns [A B] into [L^T L^-1 B], where A = L L^T is positive definite. Rows are whole packets, and
/// what lies below the diagonal means nothing.
inline void cholesky_eliminate(const Output& rows) {
  for (Index i = 0; i < rows.rows; ++i) {
    const Index first = round_down(i, lanes);
    const Index length = rows.cols - first;
    double* pivot = &rows(i, first);
    const double factor = 1 / std::sqrt(rows(i, i));
    for (Index j = 0; j < length; j += lanes) store(pivot + j, factor * load(pivot + j));
    for (Index below = i + 1; below < rows.rows; ++below) {
      add_multiple(&rows(below, first), -rows(i, below), pivot, length);
    }
  }
}

}  // namespace ordinate::detail
