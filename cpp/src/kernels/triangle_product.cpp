#include "kernels/triangle_product.hpp"

#include <array>
#include <bit>
#include <cstring>

// Two neighbouring floats of a tile take the place of one double. They meet the two objects' values
// for each vector, side by side, so that 8 vectors fill the same packets in either type.
namespace ordinate::detail {
namespace {

constexpr Index height = has_32_registers ? 8 : 4;

constexpr Index columns_between_flushes = 32;  // Of tiles.

template <class T>
constexpr Index cells_in_a_double = lanes_of<T> / lanes;

// As a Source, in bytes. It may lead past the input.
struct Lookahead {
  std::uintptr_t first;
  Index col_step;
  Index row_step;
  Index row_step_change;
};

// The vectors' values and sums for a tile's first row and first column.
template <class T>
struct Operands {
  const T* x_rows;
  T* y_rows;
  const T* x_cols;
  T* y_cols;
  Index stride;
};

// One packet of vectors against `height` rows of a tile. The sums for those rows stay in
// registers, and each entry is broadcast once for its two multiply-adds. Requests for a later
// tile's rows are spread through the arithmetic, which hides nearly all of the wait for memory.
template <class T>
void multiply_rows(const T* entries, Index cols, Operands<T> at, const Lookahead& next) {
  constexpr Index cells = cells_in_a_double<T>;
  PacketOf<T> x[height];
  PacketOf<T> y[height];
  ORDINATE_UNROLL
  for (Index i = 0; i < height; ++i) {
    x[i] = load(at.x_rows + i * at.stride);
    y[i] = PacketOf<T>{};
  }
  for (Index first = 0; first < cols; first += cells * pad_width) {
    std::uintptr_t ahead = next.first + first * next.col_step;
    Index step = next.row_step;
    ORDINATE_UNROLL
    for (Index j = 0; j < pad_width; ++j, at.x_cols += at.stride, at.y_cols += at.stride) {
      for (Index k = 0; k < cells && j < height; ++k) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch(reinterpret_cast<const void*>(ahead + k * pad_width * next.col_step));
      }
      ahead += step;
      step += next.row_step_change;
      const PacketOf<T> x_col = load(at.x_cols);
      PacketOf<T> y_col = load(at.y_cols);
      ORDINATE_UNROLL
      for (Index i = 0; i < height; ++i) {
        double bits = 0;
        std::memcpy(&bits, entries + i * Tile::stride + first + j * cells, sizeof(bits));
        const auto entry = std::bit_cast<PacketOf<T>>(broadcast(bits));
        y[i] += entry * x_col;
        y_col += entry * x[i];
      }
      store(at.y_cols, y_col);
    }
  }
  ORDINATE_UNROLL
  for (Index i = 0; i < height; ++i) {
    store(at.y_rows + i * at.stride, load(at.y_rows + i * at.stride) + y[i]);
  }
}

template <class T>
void multiply_tile(const Triangle& triangle, const T* entries, const Rectangle& tile,
                   const Rectangle& next, const Operands<T>& at) {
  const Source from = triangle.source(next.row, next.col);
  const Index bytes = triangle.element_bytes();
  Lookahead ahead{.first = reinterpret_cast<std::uintptr_t>(from.first) + (pad_width - 1) * bytes,
                  .col_step = from.col_step * bytes,
                  .row_step = from.row_step * bytes,
                  .row_step_change = from.row_step_change * bytes};
  for (Index i = 0; i < tile.rows; i += height) {
    for (Index v = 0; v < at.stride; v += lanes_of<T>) {
      const Index own = i * at.stride + v;
      multiply_rows<T>(entries + i * Tile::stride, tile.cols,
                       {at.x_rows + own, at.y_rows + own, at.x_cols + v, at.y_cols + v, at.stride},
                       ahead);
    }
    ahead.first += height * ahead.row_step + height * (height - 1) / 2 * ahead.row_step_change;
    ahead.row_step += height * ahead.row_step_change;
  }
}

// Takes a packet of pairs of floats out of memory, as the first of each pair and the second.
std::array<Packet, 2> take_pairs(float* pairs) {
  using Words = std::uint64_t __attribute__((vector_size(sizeof(Packet))));
  using HalfWords = std::uint32_t __attribute__((vector_size(sizeof(HalfPacket))));
  static_assert(std::endian::native == std::endian::little);
  const auto words = std::bit_cast<Words>(load(pairs));
  store(pairs, PacketOf<float>{});
  return {widened(std::bit_cast<HalfPacket>(__builtin_convertvector(words, HalfWords))),
          widened(std::bit_cast<HalfPacket>(__builtin_convertvector(words >> 32U, HalfWords)))};
}

// A row's pairs are two parts of one sum.
void flush_rows(double* sums, float* pairs, Index count) {
  for (Index v = 0; v < count; v += lanes) {
    const auto [first, second] = take_pairs(pairs + 2 * v);
    store(sums + v, load(sums + v) + (first + second));
  }
}

// The columns' pairs are the sums of two objects.
void flush_cols(double* sums, float* pairs, Index objects, Index width) {
  for (Index j = 0; j < objects; j += 2, sums += 2 * width, pairs += 2 * width) {
    for (Index v = 0; v < width; v += lanes) {
      const auto [first, second] = take_pairs(pairs + 2 * v);
      store(sums + v, load(sums + v) + first);
      store(sums + width + v, load(sums + width + v) + second);
    }
  }
}

}  // namespace

void add_tile_product(const Triangle& triangle, const Tile& tile, const Rectangle& next,
                      const RowMajor& x, const ShareSums::Targets& y) {
  multiply_tile<double>(triangle, tile.values, tile, next,
                        {.x_rows = &x(tile.row, 0),
                         .y_rows = &y.of_rows(tile.row, 0),
                         .x_cols = &x(tile.col, 0),
                         .y_cols = &y.of_cols(tile.col, 0),
                         .stride = x.cols()});
}

const RowMajor& TriangleProduct::pass(
    const RowMajor& x, Context& context,
    FunctionRef<void(const Shares&, Index, Stage&, ShareSums::Targets)> task) {
  const Shares shares = triangle_.shares(2 * static_cast<double>(x.cols()), context);
  sums_.begin(shares, x.rows(), x.cols());
  Stage stage(context, "multiplying");
  context.parallel_for(std::ssize(shares), shares.threads,
                       [&](Index i) { task(shares, i, stage, sums_.open(shares[i])); });
  stage.finish();
  return sums_.total(context);
}

const RowMajor& TriangleProduct::operator()(TileReader read, const RowMajor& x, Context& context) {
  return pass(x, context, [&](const Shares& shares, Index i, Stage& stage, ShareSums::Targets y) {
    triangle_.for_each_tile(shares, i, stage, [&](Tile& tile, const Rectangle& next) {
      read(tile);
      add_tile_product(triangle_, tile, next, x, y);
    });
  });
}

const RowMajor& TriangleProduct::roughly(RoughReader read, const RowMajor& x, Context& context) {
  const Index width = x.cols();
  resize(doubled_, x.rows(), 2 * width);
  resize(paired_, (x.rows() + pad_width) / 2, 2 * width).bottomRows(pad_width / 2).setZero();
  context.for_pieces(x.rows(), 512, 20 * static_cast<double>(width), [&](Index top, Index count) {
    for (Index i = top; i < top + count; i += 2) {
      for (Index v = 0; v < width; ++v) {
        for (Index k = 0; k < 2; ++k) {
          doubled_(i + k, 2 * v) = doubled_(i + k, 2 * v + 1) = paired_(i / 2, 2 * v + k) =
              static_cast<float>(x(i + k, v));
        }
      }
    }
  });
  return pass(x, context, [&](const Shares& shares, Index i, Stage& stage, ShareSums::Targets y) {
    alignas(64) float entries[Tile::max_rows * Tile::stride] = {};
    RowMajorOf<float> of_rows = RowMajorOf<float>::Zero(Triangle::strip_rows, 2 * width);
    RowMajorOf<float> of_cols = RowMajorOf<float>::Zero(Tile::stride / 2, 2 * width);
    Rectangle open{.row = shares[i].row};  // The strip and the columns whose sums those hold.
    Index since_flush = 0;
    const auto flush = [&](bool rows_too) {
      flush_cols(&y.of_cols(open.col, 0), of_cols.data(), open.cols, width);
      if (!rows_too) return;
      flush_rows(&y.of_rows(open.row, 0), of_rows.data(), open.rows * width);
      since_flush = open.rows = 0;
    };
    triangle_.for_each_tile(shares, i, stage, [&](Tile& tile, const Rectangle& next) {
      const Index within = (tile.row - shares[i].row) % Triangle::strip_rows;
      const bool is_new_strip = tile.row - within != open.row;
      if (is_new_strip || tile.col != open.col) {
        flush(is_new_strip || ++since_flush == columns_between_flushes);
        open.cols = 0;
      }
      open = {.row = tile.row - within,
              .col = tile.col,
              .rows = std::max(open.rows, within + tile.rows),
              .cols = std::max(open.cols, tile.cols)};
      read(entries, tile);
      multiply_tile<float>(triangle_, entries, tile, next,
                           {.x_rows = &doubled_(tile.row, 0),
                            .y_rows = &of_rows(within, 0),
                            .x_cols = &paired_(tile.col / 2, 0),
                            .y_cols = of_cols.data(),
                            .stride = 2 * width});
    });
    flush(true);
  });
}

}  // namespace ordinate::detail
