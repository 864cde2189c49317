#include "kernels/triangle.hpp"

#include <cmath>
#include <cstdlib>
#include <utility>

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

// A file that does not fit in memory is compared with its mirror image in squares whose rows are
// this long, which a disk reads almost as fast as it reads in order.
constexpr Index mirrored_run_bytes = 16'384;

void prefetch_run(const std::byte* first, Index bytes) {
  for (Index offset = bytes - 1; offset >= 0; offset -= 64)
    __builtin_prefetch(first + offset, 0, 2);
}

}  // namespace

Triangle::Triangle(const DistanceView& view)
    : storage_(view.storage()),
      elements_(ElementReader::of(storage_.type)),
      size_(view.size()),
      rows_(size_),
      condensed_(view.is_condensed()),
      transposed_(!condensed_ && std::abs(storage_.row_stride) < std::abs(storage_.col_stride)) {
  if (transposed_) storage_ = storage_.transposed();
  if (!condensed_) mirror_.emplace(storage_);
  if (storage_.col_stride != 1) return;
  residence_ = residence_of(storage_.data, bytes());
  if (residence_ != Residence::memory && (condensed_ || storage_.row_stride == size_)) {
    prefer_huge_pages(storage_.data, static_cast<std::size_t>(bytes()));
  }
}

Triangle::Triangle(const MatrixView& pairs, Index rows, Index size)
    : storage_(pairs),
      elements_(ElementReader::of(pairs.type)),
      size_(size),
      rows_(rows),
      condensed_(true) {}

Triangle::Triangle(const MatrixView& block, const std::optional<MatrixView>& mirror)
    : storage_(block),
      elements_(ElementReader::of(block.type)),
      size_(padded(block.rows) + block.cols),
      rows_(block.rows),
      first_col_(padded(block.rows)),
      mirror_(mirror) {}

double Triangle::at(Index row, Index col) const {
  if (condensed_ && row == col) return 0;
  if (transposed_ || (condensed_ && row > col)) std::swap(row, col);
  double value = 0;
  elements_.read({&value, 1, 1, 0}, source(row, col));
  return value;
}

Vector Triangle::diagonal() const {
  Vector values = Vector::Zero(size_);
  if (!condensed_ && first_col_ == 0) {
    elements_.read({values.data(), 1, size_, 0},
                   {.first = address(0, 0), .col_step = storage_.row_stride + storage_.col_stride});
  }
  return values;
}

Source Triangle::source(Index row, Index col) const {
  const Index step = storage_.col_stride;
  return {.first = address(row, col),
          .col_step = step,
          .row_step = condensed_ ? (size_ - row - 2) * step : storage_.row_stride,
          .row_step_change = condensed_ ? -step : 0};
}

void Triangle::read(Tile& tile) const { read_with(tile, elements_.read); }

void Triangle::read_squares(Tile& tile, double shift) const {
  read_with(tile,
            [&](const Output& to, const Source& from) { elements_.read_squares(to, from, shift); });
}

void Triangle::read_with(Tile& tile,
                         FunctionRef<void(const Output&, const Source&)> read_rows) const {
  if (!condensed_ || is_clear_of_diagonal(tile)) {
    read_rows({tile.values, tile.rows, tile.cols, Tile::stride}, source(tile.row, tile.col));
  } else {
    for (Index i = 0; i < tile.rows; ++i) {
      const auto [first, count] = run(tile, i);
      read_rows({tile[i] + first, 1, count, 0}, source(tile.row + i, tile.col + first));
    }
  }
  zero_outside(tile);
}

void Triangle::read_mirror(Tile& tile) const {
  alignas(64) double facing[Tile::stride * Tile::max_rows];
  if (!mirror_) return read(tile);
  mirror_->read({facing, tile.cols, tile.rows, Tile::max_rows}, tile.col - first_col_, tile.row);
  transpose({tile.values, tile.rows, tile.cols, Tile::stride},
            {facing, tile.cols, tile.rows, Tile::max_rows});
  zero_outside(tile);
}

void Triangle::zero_outside(Tile& tile) const {
  const Index width = padded(tile.cols);
  if (is_clear_of_diagonal(tile) && width == tile.cols && tile.rows == Tile::max_rows) return;
  for (Index i = 0; i < padded(tile.rows); ++i) {
    const auto [first, count] = i < tile.rows ? run(tile, i) : Run{.first = 0, .count = 0};
    std::fill(tile[i], tile[i] + first, 0.0);
    std::fill(tile[i] + first + count, tile[i] + width, 0.0);
  }
}

void Triangle::prefetch(const Rectangle& cells) const {
  if (storage_.col_stride != 1) return;
  for (Index i = 0; i < cells.rows; ++i) {
    prefetch_run(address(cells.row + i, cells.col), cells.cols * elements_.bytes);
  }
}

void Triangle::prefetch_mirror(const Rectangle& cells) const {
  if (!mirror_ || storage_.col_stride != 1) return;
  for (Index j = 0; j < cells.cols; ++j) {
    prefetch_run(mirror_->address(cells.col - first_col_ + j, cells.row),
                 cells.rows * elements_.bytes);
  }
}

double Triangle::cells() const {
  const auto rows = static_cast<double>(rows_);
  const auto cols = static_cast<double>(size_ - first_col_);
  return rows * (first_col_ > 0 ? cols : cols - rows / 2);
}

double Triangle::bytes() const {
  return static_cast<double>(storage_.rows) * static_cast<double>(storage_.cols * elements_.bytes);
}

Index Triangle::parts(double operations_each, const Context& context) const {
  return std::min(context.threads_for(operations_each * cells()), 1 + rows_ / strip_rows);
}

Index Triangle::share_start(Index part, Index parts) const {
  if (part == parts) return rows_;
  const auto n = static_cast<double>(size_);
  const double area = cells() * static_cast<double>(part) / static_cast<double>(parts);
  double height = transposed_ ? std::sqrt(2 * area) : n - std::sqrt(n * n - 2 * area);
  if (first_col_ > 0) height = area / static_cast<double>(size_ - first_col_);
  return round_down(static_cast<Index>(height), Tile::max_rows);
}

Rectangle Triangle::band(Index top, Index bottom) const {
  const Index left = transposed_ ? 0 : std::max(top, first_col_);
  return {
      .row = top, .col = left, .rows = bottom - top, .cols = (transposed_ ? bottom : size_) - left};
}

void Triangle::touch(const Rectangle& cells) const {
  for (Index i = cells.row; i < cells.row + cells.rows; ++i) {
    const Index first = condensed_ ? i + 1 : cells.col;
    touch_pages(address(i, first), (cells.col + cells.cols - first) * elements_.bytes);
  }
}

void Triangle::request_with_mirror(const Rectangle& cells) const {
  for (Index i = 0; i < cells.rows; ++i) {
    request_pages(address(cells.row + i, cells.col), cells.cols * elements_.bytes);
  }
  for (Index j = 0; j < cells.cols; ++j) {
    request_pages(address(cells.col + j, cells.row), cells.rows * elements_.bytes);
  }
}

void Triangle::for_each_tile(Index part, Index parts, Stage& stage,
                             FunctionRef<void(Tile&, const Rectangle&)> visit,
                             Mirrors mirrors) const {
  Tile tile;
  const auto visit_before = [&](const Rectangle& next) {
    if (tile.rows > 0) visit(tile, next);
    static_cast<Rectangle&>(tile) = next;
  };
  const bool crosses_file = mirrors == Mirrors::read && mirror_ && residence_ != Residence::memory;
  const bool in_squares = crosses_file && residence_ == Residence::streamed_file;
  const Index end = share_start(part + 1, parts);
  Index touched = residence_ == Residence::memory || crosses_file ? end : share_start(part, parts);
  const auto visit_strip = [&](Index top, Index bottom, Index left, Index right) {
    for (Index col = std::max(left, transposed_ ? 0 : top); col < right; col += Tile::stride) {
      // The next strip of a file is read row by row during this one's arithmetic.
      const Index due = std::min(end, bottom + strip_rows * (col - left) / (right - left));
      for (; touched < due; ++touched) touch(band(touched, touched + 1));
      for (Index row = top; row < bottom; row += Tile::max_rows) {
        const Index rows = std::min(Tile::max_rows, bottom - row);
        const Index first = transposed_ ? col : std::max(col, row);
        const Index last = std::min({col + Tile::stride, right, transposed_ ? row + rows : right});
        if (first >= last) continue;
        visit_before({.row = row, .col = first, .rows = rows, .cols = last - first});
      }
    }
    stage.advance(static_cast<double>((bottom - top) * (right - left)) / cells());
  };

  if (crosses_file && !in_squares) {
    for (Index i = size_ * part / parts; i < size_ * (part + 1) / parts; ++i) {
      touch({.row = i, .col = 0, .rows = 1, .cols = size_});
      stage.advance(0);
    }
  }
  const Index height = in_squares ? mirrored_run_bytes / elements_.bytes : strip_rows;
  const Index width = in_squares ? height : size_;
  for (Index top = share_start(part, parts); top < end; top += height) {
    const Index bottom = std::min(top + height, end);
    const Rectangle rows = band(top, bottom);
    for (Index left = rows.col; left < rows.col + rows.cols; left += width) {
      const Index right = std::min(left + width, rows.col + rows.cols);
      if (in_squares) {
        request_with_mirror({.row = top, .col = left, .rows = rows.rows, .cols = right - left});
      }
      for (Index row = top; row < bottom; row += strip_rows) {
        visit_strip(row, std::min(row + strip_rows, bottom), left, right);
      }
    }
  }
  visit_before(Rectangle(tile));
}

}  // namespace ordinate::detail
