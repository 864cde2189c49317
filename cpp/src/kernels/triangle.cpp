#include "kernels/triangle.hpp"

#include <cmath>
#include <cstdlib>
#include <utility>

#include "kernels/products.hpp"

namespace ordinate::detail {

Triangle::Triangle(const DistanceView& view)
    : storage_(view.storage()),
      elements_(ElementReader::of(storage_.type)),
      size_(view.size()),
      condensed_(view.is_condensed()),
      transposed_(!condensed_ && std::abs(storage_.row_stride) < std::abs(storage_.col_stride)) {
  if (transposed_) storage_ = storage_.transposed();
}

double Triangle::at(Index row, Index col) const {
  if (condensed_ && row == col) return 0;
  if (transposed_ || (condensed_ && row > col)) std::swap(row, col);
  double value = 0;
  elements_.read({&value, 1, 1, 0}, source(row, col));
  return value;
}

Vector Triangle::diagonal() const {
  Vector values = Vector::Zero(size_);
  if (!condensed_) {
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
  elements_.read({facing, tile.cols, tile.rows, Tile::max_rows}, source(tile.col, tile.row));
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
  const Index bytes = cells.cols * elements_.bytes;
  for (Index i = 0; i < cells.rows; ++i) {
    const std::byte* row = address(cells.row + i, cells.col);
    for (Index offset = bytes - 1; offset >= 0; offset -= 64)
      __builtin_prefetch(row + offset, 0, 2);
  }
}

Index Triangle::parts(double operations_each, const Context& context) const {
  const auto n = static_cast<double>(size_);
  return std::min(context.threads_for(operations_each * n * n / 2), 1 + size_ / strip_rows);
}

Index Triangle::share_start(Index part, Index parts) const {
  if (part == parts) return size_;
  const double share = static_cast<double>(part) / static_cast<double>(parts);
  const double height = transposed_ ? std::sqrt(share) : 1 - std::sqrt(1 - share);
  return round_down(static_cast<Index>(height * static_cast<double>(size_)), Tile::max_rows);
}

void Triangle::for_each_tile(Index part, Index parts, Stage& stage,
                             FunctionRef<void(Tile&, const Rectangle&)> visit) const {
  Tile tile;
  const auto visit_before = [&](const Rectangle& next) {
    if (tile.rows > 0) visit(tile, next);
    static_cast<Rectangle&>(tile) = next;
  };
  const Index end = share_start(part + 1, parts);
  const double cells = static_cast<double>(size_) * static_cast<double>(size_) / 2;
  for (Index top = share_start(part, parts); top < end; top += strip_rows) {
    const Index bottom = std::min(top + strip_rows, end);
    const Index left = transposed_ ? 0 : top;
    const Index right = transposed_ ? bottom : size_;
    for (Index col = left; col < right; col += Tile::stride) {
      for (Index row = top; row < bottom; row += Tile::max_rows) {
        const Index rows = std::min(Tile::max_rows, bottom - row);
        const Index first = transposed_ ? col : std::max(col, row);
        const Index last = std::min(col + Tile::stride, transposed_ ? row + rows : right);
        if (first < last)
          visit_before({.row = row, .col = first, .rows = rows, .cols = last - first});
      }
    }
    stage.advance(static_cast<double>((bottom - top) * (right - left)) / cells);
  }
  visit_before(Rectangle(tile));
}

}  // namespace ordinate::detail
