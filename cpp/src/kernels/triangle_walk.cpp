// The order in which a pass visits the tiles, and how it reads a mapped file ahead of them.

#include <array>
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
  void along_rows(const Rectangle& share, bool reads_ahead) {
    const Index end = std::min(share.row + share.rows, triangle_.rows_);
    touched_ = share.row;
    touch_until_ = reads_ahead ? end : share.row;
    for (Index top = share.row; top < end; top += strip_rows) {
      const Index bottom = std::min(top + strip_rows, end);
      visit_strip(top, bottom, std::max(share.col, left_of(top)),
                  std::min(share.col + share.cols, right_of(bottom)));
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

  void finish() {
    const Rectangle last = waiting_.back();
    for (std::size_t i = 0; i < waiting_.size(); ++i) visit_before(last);
  }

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
    static_cast<Rectangle&>(tile_) = waiting_.front();
    if (tile_.rows > 0) visit_(tile_, next);
    waiting_ = {waiting_.back(), next};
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
  std::array<Rectangle, 2> waiting_{};
  static_assert(Triangle::tiles_ahead == 2);
  const Triangle& triangle_;
  Stage& stage_;
  FunctionRef<void(Tile&, const Rectangle&)> visit_;
  Index touched_ = 0;
  Index touch_until_ = 0;
};

// Bands of whole rows with equal areas, one for each thread, which then reads a file in order.
Shares Triangle::bands(Index threads) const {
  const auto start = [&](Index part) {
    if (part == threads) return rows_;
    const auto n = static_cast<double>(size_);
    const double area = cells() * static_cast<double>(part) / static_cast<double>(threads);
    double height = transposed_ ? std::sqrt(2 * area) : n - std::sqrt(n * n - 2 * area);
    if (first_col_ > 0) height = area / static_cast<double>(size_ - first_col_);
    return round_down(static_cast<Index>(height), Tile::max_rows);
  };
  Shares all{{}, threads, threads};
  for (Index i = 0; i < threads; ++i) {
    all.push_back(
        {{.row = start(i), .col = 0, .rows = start(i + 1) - start(i), .cols = padded(size_)},
         i,
         i});
  }
  return all;
}

// A grid of g x g squares needs only g slots, so memory grows as the root of the threads. There are
// several for each thread, so that a slow core takes fewer.
Shares Triangle::squares(Index threads) const {
  constexpr double squares_per_thread = 4;
  const auto wanted = static_cast<Index>(
      std::ceil(std::sqrt(2 * squares_per_thread * static_cast<double>(threads))));
  const Index side =
      std::min(wanted, std::max<Index>(2, round_down(size_ / (3 * Tile::stride), 2)));
  const Index step = side > 2 ? Tile::stride : Tile::max_rows;
  const auto start = [&](Index i) {
    return i == side ? padded(size_) : round_down(size_ * i / side + step / 2, step);
  };
  Shares all{{}, side, threads};
  for (Index apart = side - 1; apart >= 0; --apart) {
    for (Index low = 0; low + apart < side; ++low) {
      const Index i = transposed_ ? low + apart : low;
      const Index j = transposed_ ? low : low + apart;
      all.push_back({{.row = start(i),
                      .col = start(j),
                      .rows = start(i + 1) - start(i),
                      .cols = start(j + 1) - start(j)},
                     j,
                     i});
    }
  }
  return all;
}

Shares Triangle::shares(double operations_each, const Context& context) const {
  const Index threads = std::min(context.threads_for(operations_each * cells()), 1 + rows_ / 64);
  return threads > 1 && is_in_memory() && rows_ == size_ ? squares(threads) : bands(threads);
}

void Triangle::for_each_tile(const Shares& shares, Index which, Stage& stage,
                             FunctionRef<void(Tile&, const Rectangle&)> visit,
                             Mirrors mirrors) const {
  const Share& share = shares[which];
  Walk walk(*this, stage, visit);
  if (mirrors == Mirrors::skipped || !mirror_ || is_in_memory()) {
    walk.along_rows(share, !is_in_memory());
  } else if (residence_ == Residence::cached_file) {
    walk.load(size_ * which / shares.slots, size_ * (which + 1) / shares.slots);
    walk.along_rows(share, false);
  } else {
    walk.in_squares(share.row, share.row + share.rows);
  }
  walk.finish();
}

}  // namespace ordinate::detail
