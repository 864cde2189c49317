#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/elements.hpp"
#include "ordinate/table.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// The slices of a sparse table: the rows of a CSR matrix or the columns of a CSC one, checked and
/// read as doubles.
class SparseSlices {
 public:
  /// Refuses indices that are out of range or out of order.
  SparseSlices(const SparseView& view, Context& context);

  [[nodiscard]] bool are_rows() const { return view_.by_rows; }
  [[nodiscard]] Index count() const { return view_.by_rows ? view_.rows : view_.cols; }
  [[nodiscard]] Index length() const { return view_.by_rows ? view_.cols : view_.rows; }
  [[nodiscard]] Index entries() const { return start(count()); }
  /// Of entries in the same slice, each with itself too.
  [[nodiscard]] double pairs() const { return pairs_; }
  /// Whether each column has an entry in every row.
  [[nodiscard]] const Eigen::ArrayX<bool>& full_columns() const { return full_columns_; }
  [[nodiscard]] Index start(Index i) const {
    return view_.has_64_bit_indices ? static_cast<const std::int64_t*>(view_.starts)[i]
                                    : static_cast<const std::int32_t*>(view_.starts)[i];
  }

  /// The entries of slices [first, end) whose indices are in [low, high).
  struct Cell {
    Index first;
    Index end;
    Index low;
    Index high;
    Index group = 0;
  };

  /// Calls visit(slice, indices, values, count) on each slice of the cell, with or without entries.
  void for_each(const Cell& cell, Context* context, const auto& visit) const {
    with_indices([&](const auto* indices) {
      const auto* starts = static_cast<decltype(indices)>(view_.starts);
      const bool is_whole = cell.low == 0 && cell.high >= length();
      Window window;
      for (Index i = cell.first; i < cell.end; ++i) {
        Index first = starts[i];
        Index last = starts[i + 1];
        if (!is_whole) {
          first = std::lower_bound(indices + first, indices + last, cell.low) - indices;
          last = std::lower_bound(indices + first, indices + last, cell.high) - indices;
        }
        if (last > window.end) advance(window, first, last, is_whole ? starts[cell.end] : last);
        visit(i, indices + first, window.values + (last > first ? first - window.first : 0),
              last - first);
        if (i % 1024 == 1023 && context != nullptr) context->checkpoint();
      }
    });
  }

  /// A pass is cut into groups of slices with equal entries, and each group by ranges of the index.
  struct Grid {
    Index groups = 1;
    Index ranges = 1;
    Index threads = 1;
  };
  /// For a pass in which each slice has its own result, given the multiply-adds for one entry.
  [[nodiscard]] Grid by_slices(double operations_each, const Context& context) const;
  /// For a pass that sums by index. Each group needs its own sums, so there are few if those are
  /// large.
  [[nodiscard]] Grid by_indices(double operations_each, Index bytes_per_index,
                                const Context& context) const;
  void for_cells(const Grid& grid, Context& context, FunctionRef<void(const Cell&)> task) const;
  /// A whole pass of `for_each`, by slices.
  void for_all(double operations_each, Context& context, const auto& visit) const {
    for_cells(by_slices(operations_each, context), context,
              [&](const Cell& cell) { for_each(cell, &context, visit); });
  }

  /// Fills a dense rectangle from (row, col) on.
  void read(const Output& to, Index row, Index col) const;

 private:
  // Entries [first, end) as doubles.
  struct Window {
    static constexpr Index run = 1024;
    alignas(64) double short_copy[run];
    std::vector<double> long_copy;
    const double* values = short_copy;
    Index first = 0;
    Index end = 0;
  };
  void advance(Window& window, Index first, Index last, Index limit) const;

  void with_indices(const auto& visit) const {
    if (view_.has_64_bit_indices) {
      visit(static_cast<const std::int64_t*>(view_.indices));
    } else {
      visit(static_cast<const std::int32_t*>(view_.indices));
    }
  }
  void check_starts(Context& context);
  void check_indices(Index first, Index end) const;
  void find_full_columns();
  [[nodiscard]] Index group_start(Index group, Index groups) const;

  SparseView view_;
  RowReader values_;
  double pairs_ = 0;
  Eigen::ArrayX<bool> full_columns_;
};

}  // namespace ordinate::detail
