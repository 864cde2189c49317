#pragma once

#include <algorithm>
#include <cstdint>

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
  /// Whether each column has an entry in every row.
  [[nodiscard]] const Eigen::ArrayX<bool>& full_columns() const { return full_columns_; }

  /// Calls visit(indices, values, count) on runs of the slice's entries with indices in [low,
  /// high). The values are a copy that it may change.
  void for_runs(Index slice, Index low, Index high, const auto& visit) const {
    with_indices([&](const auto* indices) {
      Index first = start(slice);
      Index last = start(slice + 1);
      if (low > 0) first = std::lower_bound(indices + first, indices + last, low) - indices;
      if (high < length()) last = std::lower_bound(indices + first, indices + last, high) - indices;
      alignas(64) double values[512];
      for (; first < last; first += std::ssize(values)) {
        const Index run = std::min(std::ssize(values), last - first);
        values_.read(values, 0, first, run);
        for (Index k = first + ahead; k < first + run + ahead; k += pad_width) {
          __builtin_prefetch(values_.address(0, k));
          __builtin_prefetch(indices + k);
        }
        visit(indices + first, values, run);
      }
    });
  }

  /// Visits the slices of one of `parts` shares with equal numbers of entries.
  void for_slices(Index part, Index parts, Context& context, const auto& visit) const {
    const Index end = share_start(part + 1, parts);
    for (Index i = share_start(part, parts); i < end; ++i) {
      visit(i);
      if (i % 1024 == 1023) context.checkpoint();
    }
  }

  /// Fills a dense rectangle from (row, col) on.
  void read(const Output& to, Index row, Index col) const;

 private:
  static constexpr Index ahead = 384;  // Entries.

  void with_indices(const auto& visit) const {
    if (view_.has_64_bit_indices) {
      visit(static_cast<const std::int64_t*>(view_.indices));
    } else {
      visit(static_cast<const std::int32_t*>(view_.indices));
    }
  }
  [[nodiscard]] Index start(Index i) const {
    return view_.has_64_bit_indices ? static_cast<const std::int64_t*>(view_.starts)[i]
                                    : static_cast<const std::int32_t*>(view_.starts)[i];
  }
  void find_full_columns();
  [[nodiscard]] Index share_start(Index part, Index parts) const;

  SparseView view_;
  RowReader values_;
  Eigen::ArrayX<bool> full_columns_;
};

}  // namespace ordinate::detail
