#pragma once

#include <vector>

#include "kernels/arrays.hpp"

namespace ordinate::detail {

/// The dense solver's work matrix: an upper triangle in about n^2 / 2 doubles.
///
/// Rows are kept in panels. Each panel starts at its own diagonal block, which is stored whole, and
/// runs to a last column padded with zeros.
class PackedSymmetric {
 public:
  static constexpr Index panel_rows = 32;

  /// Only the padding is initialised. Write the upper triangle, then call `mirror_diagonal_blocks`.
  explicit PackedSymmetric(Index size);

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index padded_size() const { return padded_size_; }

  /// From (row, col) to the last column, for `rows` rows of one panel.
  Output rows_from(Index row, Index col, Index rows) {
    const Index top = round_down(row, panel_rows);
    const Index stride = padded_stride(padded_size_ - top);
    double* first = values_.data() + starts_[row / panel_rows] + (row - top) * stride + col - top;
    return {first, rows, padded_size_ - col, stride};
  }
  double& operator()(Index row, Index col) { return *rows_from(row, col, 1).data; }

  /// Copies those cells of `block`, placed at (row, col), that are on or above the diagonal.
  void write_upper(Index row, Index col, Input block);
  void mirror_diagonal_blocks();

 private:
  Index size_;
  Index padded_size_;
  std::vector<Index> starts_;
  RowMajor values_;
};

}  // namespace ordinate::detail
