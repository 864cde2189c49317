#include "kernels/triangle_product.hpp"

#include <array>

namespace ordinate::detail {
namespace {

constexpr Index height = has_32_registers ? 8 : 4;

// Where the next tile's rows lie. Requests for them are spread through this tile's arithmetic,
// which hides nearly all of the wait for memory.
struct Lookahead {
  const std::byte* const* rows;
  Index step_bytes;
};

// One packet of vectors against `height` rows of a tile. The sums for those rows stay in
// registers, and each entry is broadcast once for its two multiply-adds.
void multiply_rows(const double* entries, Index cols, const double* x_rows, double* y_rows,
                   const double* x_cols, double* y_cols, Index stride, Lookahead next) {
  Packet x[height];
  Packet y[height];
  ORDINATE_UNROLL
  for (Index i = 0; i < height; ++i) {
    x[i] = load(x_rows + i * stride);
    y[i] = Packet{};
  }
  for (Index first = 0; first < cols; first += line) {
    ORDINATE_UNROLL
    for (Index j = 0; j < line; ++j, x_cols += stride, y_cols += stride) {
      if (j < height) __builtin_prefetch(next.rows[j] + first * next.step_bytes);
      const Packet x_col = load(x_cols);
      Packet y_col = load(y_cols);
      ORDINATE_UNROLL
      for (Index i = 0; i < height; ++i) {
        const Packet entry = broadcast(entries[i * Tile::stride + first + j]);
        y[i] += entry * x_col;
        y_col += entry * x[i];
      }
      store(y_cols, y_col);
    }
  }
  ORDINATE_UNROLL
  for (Index i = 0; i < height; ++i) store(y_rows + i * stride, load(y_rows + i * stride) + y[i]);
}

}  // namespace

const Rows& TriangleProduct::operator()(TileReader read, const Rows& x, Context& context) {
  const Index width = x.cols();
  const Index parts = triangle_.parts(2 * static_cast<double>(width), context);
  partial_.resize(parts);
  Stage stage(context, "multiplying");
  context.parallel_for(parts, [&](Index part) {
    Rows& y = partial_[part];
    resize(y, x.rows(), width).setZero();
    triangle_.for_each_tile(part, parts, stage, [&](Tile& tile, const Rectangle& next) {
      read(tile);
      std::array<const std::byte*, Tile::max_rows> next_rows{};
      for (Index i = 0; i < Tile::max_rows; ++i) {
        next_rows[i] =
            triangle_.address(next.row + std::min(i, next.rows - 1), next.col + line - 1);
      }
      for (Index i = 0; i < tile.rows; i += height) {
        for (Index v = 0; v < width; v += lanes) {
          multiply_rows(tile[i], tile.cols, &x(tile.row + i, v), &y(tile.row + i, v),
                        &x(tile.col, v), &y(tile.col, v), width,
                        {.rows = &next_rows[i], .step_bytes = triangle_.step_bytes()});
        }
      }
    });
  });
  if (parts > 1) {
    context.for_pieces(
        x.rows(), 1024, static_cast<double>(4 * width * parts), [&](Index first, Index count) {
          for (Index part = 1; part < parts; ++part) {
            partial_[0].middleRows(first, count) += partial_[part].middleRows(first, count);
          }
        });
  }
  stage.finish();
  return partial_[0];
}

}  // namespace ordinate::detail
