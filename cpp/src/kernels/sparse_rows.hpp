#pragma once

#include <cstdint>

#include "kernels/table_reader.hpp"

namespace ordinate::detail {

/// A copy of a table's entries, row by row. Those of a dense table are its non-zero values.
struct SparseRows {
  Index cols = 0;
  Eigen::ArrayX<std::int64_t> starts = Eigen::ArrayX<std::int64_t>::Zero(1);
  Eigen::ArrayX<std::int64_t> indices;
  Array values;

  SparseRows() = default;
  SparseRows(const TableReader& table, Context& context);
  /// With a row for each index of the slices.
  static SparseRows turned(const SparseSlices& slices, Context& context);

  [[nodiscard]] Index rows() const { return starts.size() - 1; }
  [[nodiscard]] double entries_per_row() const {
    return static_cast<double>(values.size()) / static_cast<double>(std::max<Index>(1, rows()));
  }
  [[nodiscard]] SparseView view() const {
    return SparseView::csr(values.data(), indices.data(), starts.data(), rows(), cols);
  }

  /// Sizes the entries, given each row's length in `starts`, from its second entry on.
  void make_room();
};

}  // namespace ordinate::detail
