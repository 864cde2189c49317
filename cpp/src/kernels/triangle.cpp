#include "kernels/triangle.hpp"

#include <cmath>
#include <cstdlib>
#include <utility>

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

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

Array Triangle::diagonal() const {
  Array values = Array::Zero(size_);
  if (!condensed_ && first_col_ == 0) {
    elements_.read({values.data(), 1, size_, 0},
                   {.first = address(0, 0), .col_step = storage_.row_stride + storage_.col_stride});
  }
  return values;
}

template <class T>
void Triangle::read_with(T* values, const Rectangle& tile, const auto& read_rows) const {
  const Strided<T> to(values, tile.rows, tile.cols, Tile::stride);
  if (!condensed_ || is_clear_of_diagonal(tile)) {
    read_rows(to, source(tile.row, tile.col));
  } else {
    for (Index i = 0; i < tile.rows; ++i) {
      const auto [first, count] = run(tile, i);
      read_rows(Strided<T>(values + i * Tile::stride + first, 1, count, 0),
                source(tile.row + i, tile.col + first));
    }
  }
  zero_outside(values, tile);
}

void Triangle::read(Tile& tile) const { read_with(tile.values, tile, elements_.read); }

void Triangle::read_squares(Tile& tile, double shift) const {
  read_with(tile.values, tile,
            [&](const Output& to, const Source& from) { elements_.read_squares(to, from, shift); });
}

void Triangle::read_rough_squares(float* to, const Rectangle& tile, double shift,
                                  double offset) const {
  read_with(to, tile, [&](const Strided<float>& rows, const Source& from) {
    elements_.read_rough_squares(rows, from, shift, offset);
  });
}

void Triangle::read_across(double* to, Index object, Index first, Index count) const {
  const Index above = condensed_ ? std::clamp<Index>(object - first, 0, count) : 0;
  if (above > 0) elements_.read({to, above, 1, 1}, source(first, object));
  const Index from = condensed_ ? std::max(first, object + 1) : first;
  if (from >= first + count) return;
  elements_.read({to + from - first, 1, first + count - from, 0}, source(object, from));
}

void Triangle::read_mirror(Tile& tile) const {
  alignas(64) double facing[Tile::stride * Tile::max_rows];
  if (!mirror_) {
    read(tile);
    return;
  }
  const Index row = tile.col - first_col_;
  const Input cells =
      mirror_->view_or_read({facing, tile.cols, tile.rows, Tile::max_rows}, row, tile.row);
  transpose(Output(tile.values, tile.rows, tile.cols, Tile::stride), cells);
  zero_outside(tile);
}

template <class T>
void Triangle::zero_outside(T* values, const Rectangle& tile) const {
  const Index width = padded_for<T>(tile.cols);
  if (is_clear_of_diagonal(tile) && width == tile.cols && tile.rows == Tile::max_rows) return;
  for (Index i = 0; i < padded(tile.rows); ++i, values += Tile::stride) {
    const auto [first, count] = i < tile.rows ? run(tile, i) : Run{.first = 0, .count = 0};
    std::fill(values, values + first, T{0});
    std::fill(values + first + count, values + width, T{0});
  }
}
template void Triangle::zero_outside(double*, const Rectangle&) const;
template void Triangle::zero_outside(float*, const Rectangle&) const;

void Triangle::prefetch(const Rectangle& cells) const {
  if (storage_.col_stride != 1) return;
  for (Index i = 0; i < cells.rows; ++i) {
    prefetch_run(address(cells.row + i, cells.col), cells.cols * elements_.bytes);
  }
}

Prefetcher Triangle::mirror_prefetcher(const Rectangle& cells) const {
  if (!mirror_) return {};
  return mirror_->prefetcher(cells.col - first_col_, cells.row, cells.cols, cells.rows);
}

double Triangle::cells() const {
  const auto rows = static_cast<double>(rows_);
  const auto cols = static_cast<double>(size_ - first_col_);
  return rows * (first_col_ > 0 ? cols : cols - rows / 2);
}

double Triangle::bytes() const {
  return static_cast<double>(storage_.rows) * static_cast<double>(storage_.cols * elements_.bytes);
}

}  // namespace ordinate::detail
