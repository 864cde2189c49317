#include "kernels/table_reader.hpp"

#include <cstdlib>

#include "kernels/products.hpp"

namespace ordinate::detail {

TableReader::TableReader(const TableView& view, Context& context)
    : rows_(view.rows()), cols_(view.cols()) {
  if (const auto* dense = std::get_if<MatrixView>(&view.storage)) {
    column_major_ = rows_ > 1 && std::abs(dense->row_stride) < std::abs(dense->col_stride);
    const MatrixView stored = column_major_ ? dense->transposed() : *dense;
    stored_ = RowReader(stored);
    by_rows_ = RowReader(*dense);
    if (stored.col_stride != 1 || stored.row_stride != stored.cols) return;
    const double bytes = static_cast<double>(rows_) *
                         static_cast<double>(cols_ * ElementReader::of(stored.type).bytes);
    const Residence residence = residence_of(stored.data, bytes);
    is_in_memory_ = residence == Residence::memory;
    if (residence == Residence::streamed_file) streamed_bytes_ = bytes;
  } else {
    column_major_ = !sparse_.emplace(std::get<SparseView>(view.storage), context).are_rows();
  }
}

void TableReader::read(const Output& to, Index row, Index col) const {
  if (sparse_) {
    sparse_->read(to, row, col);
    return;
  }
  if (!column_major_) {
    stored_.read(to, row, col);
    return;
  }
  constexpr Index height = 128;
  constexpr Index width = 16;
  alignas(64) double values[width * height];
  for (Index j = 0; j < to.cols; j += width) {
    for (Index i = 0; i < to.rows; i += height) {
      const Output columns(values, std::min(width, to.cols - j), std::min(height, to.rows - i),
                           height);
      stored_.read(columns, col + j, row + i);
      transpose(to.block(i, j, columns.cols, columns.rows), columns);
    }
  }
}

void TableReader::read_rows(const Output& to, std::span<const Index> chosen) const {
  constexpr Index ahead = 8;
  for (Index i = 0; i < to.rows; ++i) {
    if (sparse_) {
      sparse_->read(to.middle_rows(i, 1), chosen[i], 0);
      continue;
    }
    if (i + ahead < std::ssize(chosen)) {
      by_rows_.prefetcher(chosen[i + ahead], 0, 1, std::min<Index>(cols_, 128)).fetch(1);
    }
    by_rows_.read(to.middle_rows(i, 1), chosen[i], 0);
  }
}

Prefetcher TableReader::after(const Output& strip, Index row, Index col, bool below) const {
  if (sparse_) return {};
  (below ? row : col) += below ? strip.rows : strip.cols;
  const Index rows = std::min(strip.rows, rows_ - row);
  const Index cols = std::min(strip.cols, cols_ - col);
  return column_major_ ? stored_.prefetcher(col, row, cols, rows)
                       : stored_.prefetcher(row, col, rows, cols);
}

Index TableReader::strip_height(Index least) const {
  return std::clamp<Index>(round_down(4096 / padded_stride(cols_), pad_width),
                           column_major_ ? 16 : least, 256);
}

void TableReader::for_each_row(Context& context, bool in_parallel,
                               FunctionRef<void(Index, double*)> visit) const {
  const double cost = in_parallel ? 20 * static_cast<double>(cols_ + 10) : 0;
  context.for_pieces(rows_, strip_height(1), cost, [&](Index top, Index count) {
    RowMajor strip(count, padded_stride(cols_));
    for (Index i = 0; i < count && cols_ > 0; ++i)
      std::fill_n(&strip(i, padded(cols_) - pad_width), pad_width, 0.0);
    read(strip.leftCols(cols_), top, 0);
    for (Index i = 0; i < count; ++i) visit(top + i, &strip(i, 0));
  });
}

void TableReader::for_each_strip(Context& context,
                                 FunctionRef<void(Index, const Input&)> visit) const {
  const Index height = strip_height(lanes);
  // A thread streams faster through neighbouring strips.
  const Index run = height * std::clamp<Index>(rows_ / (32 * height), 1, 32);
  context.for_pieces(
      rows_, run, 10 * static_cast<double>(cols_ + 4), [&](Index first, Index count) {
        RowMajor room(height, padded_stride(cols_));
        for (Index top = first; top < first + count; top += height) {
          const Output copy = room.topLeftCorner(std::min(height, first + count - top), cols_);
          if (sparse_ || column_major_) {
            read(copy, top, 0);
            visit(top, copy);
          } else {
            visit(top, stored_.view_or_read(copy, top, 0));
          }
        }
      });
}

void TableReader::for_each_non_finite(Context& context,
                                      FunctionRef<void(Index, Index, double)> check) const {
  for_each_row(context, false, [&](Index row, double* values) {
    if (all_finite(array(values, cols_))) return;
    for (Index j = 0; j < cols_; ++j) {
      if (!std::isfinite(values[j])) check(row, j, values[j]);
    }
  });
}

}  // namespace ordinate::detail
