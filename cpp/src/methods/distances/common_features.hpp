#pragma once

#include <vector>

#include "kernels/sparse_rows.hpp"

namespace ordinate::detail {

/// Features that too many rows have for an index to pay, and too few for the dense loop. A few rows
/// are made dense, and each entry of the others meets them all in a few packets.
class CommonFeatures {
 public:
  static constexpr Index height = 8 * lanes;

  /// `places` numbers them, and is negative for the other features.
  CommonFeatures(const SparseRows& others, std::vector<Index> places, Index count,
                 Context& context);

  [[nodiscard]] bool has(Index feature) const { return places_[feature] >= 0; }

  /// For rows from `top` on, at most `height`, the overlaps with the others from `first` on. They
  /// are those of squares, or else of magnitudes where no value is negative.
  void overlaps(RowMajor& out, const SparseRows& rows, Index top, Index first,
                bool of_squares) const;

 private:
  // The entries of some rows in some features.
  struct Cell {
    std::vector<std::uint32_t> ends;
    std::vector<std::uint16_t> offsets;  // In the dense rows.
    std::vector<double> values;
  };

  static void add_cell(double* sums, const Cell& cell, const double* dense, const auto& overlap);

  std::vector<Index> places_;
  Index runs_;
  std::vector<Cell> cells_;
};

}  // namespace ordinate::detail
