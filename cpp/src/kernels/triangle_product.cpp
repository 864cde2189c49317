#include "kernels/triangle_product.hpp"

#include <array>

#include "kernels/reduce.hpp"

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
  for (Index first = 0; first < cols; first += pad_width) {
    ORDINATE_UNROLL
    for (Index j = 0; j < pad_width; ++j, x_cols += stride, y_cols += stride) {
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

const RowMajor& TriangleProduct::operator()(TileReader read, const RowMajor& x, Context& context) {
  const Index width = x.cols();
  const Index parts = triangle_.parts(2 * static_cast<double>(width), context);
  partial_.resize(parts);
  Stage stage(context, "multiplying");
  const auto buffer = [&](Index part) { return partial_[part].data(); };
  reduce_in_place(parts, x.size(), context, buffer, [&](Index part) {
    RowMajor& y = partial_[part];
    resize(y, x.rows(), width).setZero();
    triangle_.for_each_tile(part, parts, stage, [&](Tile& tile, const Rectangle& next) {
      read(tile);
      std::array<const std::byte*, Tile::max_rows> next_rows{};
      for (Index i = 0; i < Tile::max_rows; ++i) {
        next_rows[i] =
            triangle_.address(next.row + std::min(i, next.rows - 1), next.col + pad_width - 1);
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
  stage.finish();
  return partial_[0];
}

}  // namespace ordinate::detail
