#pragma once

#include <vector>

#include "kernels/arrays.hpp"
#include "ordinate/table.hpp"

namespace ordinate::detail {

/// The entries of a matrix that are not 0, row by row.
template <class I>
struct Compressed {
  explicit Compressed(Input a) : count(a.rows), length(a.cols) {
    for (Index i = 0; i < a.rows; ++i) {
      for (Index j = 0; j < a.cols; ++j) {
        if (a(i, j) == 0) continue;
        values.push_back(a(i, j));
        indices.push_back(static_cast<I>(j));
      }
      starts.push_back(static_cast<I>(values.size()));
    }
  }

  [[nodiscard]] SparseView csr() const {
    return SparseView::csr(values.data(), indices.data(), starts.data(), count, length);
  }
  [[nodiscard]] SparseView csc_of_transpose() const {
    return SparseView::csc(values.data(), indices.data(), starts.data(), length, count);
  }

  Index count;
  Index length;
  std::vector<double> values;
  std::vector<I> indices;
  std::vector<I> starts{0};
};

}  // namespace ordinate::detail
