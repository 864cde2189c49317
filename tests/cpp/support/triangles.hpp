#pragma once

#include <vector>

#include "kernels/triangle.hpp"
#include "support/internals.hpp"

namespace ordinate::detail {

inline RowMajor strictly_upper(Input a) {
  RowMajor upper = copy_of(a);
  for (Index i = 0; i < a.rows; ++i) std::fill_n(&upper(i, 0), i + 1, 0.0);
  return upper;
}

inline std::vector<double> condensed(Input a) {
  std::vector<double> pairs;
  for (Index i = 0; i < a.rows; ++i) {
    for (Index j = i + 1; j < a.cols; ++j) pairs.push_back(a(i, j));
  }
  pairs.shrink_to_fit();  // So that the sanitizers see a read past the end.
  return pairs;
}

inline Shares shares_for(const Triangle& triangle, Index threads) {
  return triangle.shares(1e9, Threads(static_cast<int>(threads)).context);
}

/// The square matrix by rows, by columns and condensed.
inline void for_each_triangle(const RowMajor& a, FunctionRef<void(const Triangle&)> visit) {
  const RowMajor columns = copy_of(a.transpose());
  const std::vector<double> pairs = condensed(a);
  for (const auto& view : {DistanceView::square(a), DistanceView::square(columns.transpose()),
                           DistanceView::condensed(pairs)}) {
    const Triangle triangle(view);
    INFO("size ", a.rows(), ", transposed ", triangle.is_transposed(), ", condensed ",
         triangle.is_condensed());
    visit(triangle);
  }
}

}  // namespace ordinate::detail
