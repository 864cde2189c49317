#pragma once

#include <optional>

#include "kernels/elements.hpp"
#include "kernels/sparse_slices.hpp"

namespace ordinate::detail {

/// Reads rectangles of a table as rows of doubles, whatever its layout and type.
class TableReader {
 public:
  TableReader(const TableView& view, Context& context);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  /// Whether the entries of a column lie closer together than those of a row.
  [[nodiscard]] bool is_column_major() const { return column_major_; }
  [[nodiscard]] bool is_in_memory() const { return is_in_memory_; }
  /// What each pass reads from disk.
  [[nodiscard]] double streamed_bytes() const { return streamed_bytes_; }
  /// Null if the table is dense.
  [[nodiscard]] const SparseSlices* sparse() const { return sparse_ ? &*sparse_ : nullptr; }
  /// The rows of a dense table, or its columns if it is column-major.
  [[nodiscard]] const RowReader& stored() const { return stored_; }

  /// Fills `to`, whose rows are contiguous, from (row, col) on.
  void read(const Output& to, Index row, Index col) const;

  /// The same with the first of these whole rows.
  void read_rows(const Output& to, std::span<const Index> chosen) const;

  /// For the strip that follows the one just read into `strip`: below it, or to its right.
  [[nodiscard]] Prefetcher after(const Output& strip, Index row, Index col, bool below) const;

  /// Calls visit(row, values) with a copy of each row, padded with zeros: in order, or from several
  /// threads.
  void for_each_row(Context& context, bool in_parallel,
                    FunctionRef<void(Index, double*)> visit) const;

  /// Calls visit(top, rows) from several threads, with strips of contiguous rows. They are not
  /// copied if the table holds them as doubles.
  void for_each_strip(Context& context, FunctionRef<void(Index, const Input&)> visit) const;

  /// Calls check(row, col, value) in reading order on each value that is not finite.
  void for_each_non_finite(Context& context, FunctionRef<void(Index, Index, double)> check) const;

 private:
  [[nodiscard]] Index strip_height(Index least) const;

  Index rows_;
  Index cols_;
  bool column_major_ = false;
  bool is_in_memory_ = true;
  double streamed_bytes_ = 0;
  RowReader stored_{MatrixView()};
  RowReader by_rows_{MatrixView()};
  std::optional<SparseSlices> sparse_;
};

}  // namespace ordinate::detail
