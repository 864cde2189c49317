// The order in which a pass visits the tiles, and how it reads a mapped file ahead of them.

#include <cmath>

#include "kernels/triangle.hpp"

namespace ordinate::detail {
namespace {

// A file that does not fit in memory is compared with its mirror image in squares whose rows are
// this long, which a disk reads almost as fast as it reads in order.
constexpr Index mirrored_run_bytes = 16'384;

}  // namespace

class Triangle::Walk {
 public:
  Walk(const Triangle& triangle, Stage& stage, FunctionRef<void(Tile&, const Rectangle&)> visit)
      : triangle_(triangle), stage_(stage), visit_(visit) {}

  /// In strips, which is the order of the storage.
  void along_rows(Index top, Index end, bool reads_ahead) {
    touched_ = top;
    touch_until_ = reads_ahead ? end : top;
    for (; top < end; top += strip_rows) {
      const Index bottom = std::min(top + strip_rows, end);
      visit_strip(top, bottom, left_of(top), right_of(bottom));
    }
  }

  void in_squares(Index top, Index end) {
    const Index side = mirrored_run_bytes / triangle_.elements_.bytes;
    for (; top < end; top += side) {
      const Index bottom = std::min(top + side, end);
      for (Index left = left_of(top); left < right_of(bottom); left += side) {
        const Index right = std::min(left + side, right_of(bottom));
        request(top, bottom, left, right);
        request(left, right, top, bottom);
        for (Index row = top; row < bottom; row += strip_rows) {
          visit_strip(row, std::min(row + strip_rows, bottom), left, right);
        }
      }
    }
  }

  /// Reads rows of a square file, so that their cells are at hand as mirror images.
  void load(Index top, Index end) {
    for (; top < end; ++top) {
      touch(top, 0, triangle_.size_);
      stage_.advance(0);
    }
  }

  void finish() { visit_before(Rectangle(tile_)); }

 private:
  [[nodiscard]] Index left_of(Index top) const {
    return triangle_.transposed_ ? 0 : std::max(top, triangle_.first_col_);
  }
  [[nodiscard]] Index right_of(Index bottom) const {
    return triangle_.transposed_ ? bottom : triangle_.size_;
  }

  void touch(Index row, Index left, Index right) const {
    touch_pages(triangle_.address(row, left), (right - left) * triangle_.elements_.bytes);
  }
  void request(Index top, Index bottom, Index left, Index right) const {
    for (; top < bottom; ++top) {
      request_pages(triangle_.address(top, left), (right - left) * triangle_.elements_.bytes);
    }
  }

  void visit_before(const Rectangle& next) {
    if (tile_.rows > 0) visit_(tile_, next);
    static_cast<Rectangle&>(tile_) = next;
  }

  void visit_strip(Index top, Index bottom, Index left, Index right) {
    for (Index col = std::max(left, left_of(top)); col < right; col += Tile::stride) {
      // The next strip of a file is read row by row during this one's arithmetic.
      const Index due = bottom + strip_rows * (col - left) / (right - left);
      for (; touched_ < std::min(due, touch_until_); ++touched_) {
        touch(touched_, left_of(touched_ + 1), right_of(touched_));
      }
      for (Index row = top; row < bottom; row += Tile::max_rows) {
        const Index rows = std::min(Tile::max_rows, bottom - row);
        const Index first = std::max(col, left_of(row));
        const Index last = std::min({col + Tile::stride, right, right_of(row + rows)});
        if (first >= last) continue;
        visit_before({.row = row, .col = first, .rows = rows, .cols = last - first});
      }
    }
    stage_.advance(static_cast<double>((bottom - top) * (right - left)) / triangle_.cells());
  }

  Tile tile_;
  const Triangle& triangle_;
  Stage& stage_;
  FunctionRef<void(Tile&, const Rectangle&)> visit_;
  Index touched_ = 0;
  Index touch_until_ = 0;
};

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

void Triangle::for_each_tile(Index part, Index parts, Stage& stage,
                             FunctionRef<void(Tile&, const Rectangle&)> visit,
                             Mirrors mirrors) const {
  const Index top = share_start(part, parts);
  const Index end = share_start(part + 1, parts);
  Walk walk(*this, stage, visit);
  if (mirrors == Mirrors::skipped || !mirror_ || residence_ == Residence::memory) {
    walk.along_rows(top, end, residence_ != Residence::memory);
  } else if (residence_ == Residence::cached_file) {
    walk.load(size_ * part / parts, size_ * (part + 1) / parts);
    walk.along_rows(top, end, false);
  } else {
    walk.in_squares(top, end);
  }
  walk.finish();
}

}  // namespace ordinate::detail
