#include "solver/dense/packed_symmetric.hpp"

#include <algorithm>

namespace ordinate::detail {

PackedSymmetric::PackedSymmetric(Index size) : size_(size), padded_size_(padded(size)) {
  Index length = 0;
  for (Index top = 0; top < padded_size_; top += panel_rows) {
    starts_.push_back(length);
    length += std::min(panel_rows, padded_size_ - top) * padded_stride(padded_size_ - top);
  }
  values_ = workspace(1, length);
  for (Index row = 0; row < padded_size_; ++row) {
    const Output rest = rows_from(row, row < size ? size : row, 1);
    std::fill_n(rest.data, rest.cols, 0.0);
  }
}

void PackedSymmetric::write_upper(Index row, Index col, Input block) {
  const Index rows = std::min(block.rows, size_ - row);
  const Index end = std::min(col + block.cols, size_);
  for (Index i = 0; i < rows; ++i) {
    const Index first = std::max(col, row + i);
    if (first >= end) return;
    double* to = &(*this)(row + i, first);
    for (Index j = first; j < end; ++j) *to++ = block(i, j - col);
  }
}

void PackedSymmetric::mirror_diagonal_blocks() {
  for (Index top = 0; top < padded_size_; top += panel_rows) {
    const Output block = rows_from(top, top, std::min(panel_rows, padded_size_ - top));
    for (Index i = 1; i < block.rows; ++i) {
      for (Index j = 0; j < i; ++j) block(i, j) = block(j, i);
    }
  }
}

}  // namespace ordinate::detail
