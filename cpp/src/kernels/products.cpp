#include "kernels/products.hpp"

#include <algorithm>

#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

constexpr int widest_strip = has_32_registers ? 4 : 3;
// With these a strip of b stays in the first-level cache and a block of a in the second.
constexpr Index depth_step = 128;
constexpr Index row_step = 192;

// How many rows of this many multiply-adds each fit between two checkpoints.
Index rows_between_checkpoints(Index operations_each) {
  return row_step * (1 + 5'000'000 / std::max<Index>(1, operations_each));
}

constexpr int rows_in_registers(int packets) {
  if (has_32_registers) return packets == 4 ? 6 : 8;
  return packets == 1 ? 8 : 12 / packets;
}

// Height x Packets sums stay in registers while the depth is traversed. They then go into doubles,
// whatever their type.
template <int Height, int Packets, class T>
inline void multiply_block(double* c, Index c_stride, Update update, const T* a, Index a_row_stride,
                           Index a_col_stride, const Strided<const T>& b) {
  constexpr Index width = Packets * lanes_of<T>;
  PacketOf<T> sums[Height][Packets];
  ORDINATE_UNROLL
  for (int i = 0; i < Height; ++i) {
    ORDINATE_UNROLL
    for (int p = 0; p < Packets; ++p) sums[i][p] = PacketOf<T>{};
    ORDINATE_UNROLL
    for (Index j = 0; j < width; j += pad_width) __builtin_prefetch(c + i * c_stride + j, 1);
  }
  const T* b_row = b.data;
  for (Index k = b.rows; k > 0; --k, a += a_col_stride, b_row += b.row_stride) {
    PacketOf<T> right[Packets];
    ORDINATE_UNROLL
    for (int p = 0; p < Packets; ++p) right[p] = load(b_row + p * lanes_of<T>);
    ORDINATE_UNROLL
    for (int i = 0; i < Height; ++i) {
      const auto left = Eigen::internal::pset1<PacketOf<T>>(a[i * a_row_stride]);
      ORDINATE_UNROLL
      for (int p = 0; p < Packets; ++p) sums[i][p] += left * right[p];
    }
  }
  const Packet sign = broadcast(update == Update::subtract ? -1 : 1);
  ORDINATE_UNROLL
  for (int i = 0; i < Height; ++i, c += c_stride) {
    double* to = c;
    ORDINATE_UNROLL
    for (int p = 0; p < Packets; ++p) {
      ORDINATE_UNROLL
      for (const Packet sum : as_doubles(sums[i][p])) {
        store(to, update == Update::assign ? sum : load(to) + sign * sum);
        to += lanes;
      }
    }
  }
}

template <int Packets, int Height = rows_in_registers(Packets), class T>
void multiply_strip(const Output& c, Update update, const Strided<const T>& a,
                    const Strided<const T>& b, Index row = 0) {
  // Two blocks of four rows run faster than one of six and one of two.
  const Index end = Height == 6 && c.rows % 6 == 2 && c.rows > 2 ? c.rows - 8 : c.rows;
  for (; row + Height <= end; row += Height) {
    multiply_block<Height, Packets>(&c(row, 0), c.row_stride, update, &a(row, 0), a.row_stride,
                                    a.col_stride, b);
  }
  if constexpr (Height > 1) {
    if (row < c.rows) multiply_strip<Packets, (Height > 4 ? 4 : 1)>(c, update, a, b, row);
  }
}

template <int Packets = widest_strip, class T>
void multiply_strips(const Output& c, Update update, const Strided<const T>& a,
                     const Strided<const T>& b, Index col = 0) {
  constexpr Index width = Packets * lanes_of<T>;
  // A last strip of one packet is slow, so the one before it gives way.
  const bool leaves_one = Packets > 2 && (c.cols - col) % width == lanes_of<T>;
  for (; col + width <= c.cols - (leaves_one ? width : 0); col += width) {
    multiply_strip<Packets>(c.block(0, col, c.rows, width), update, a,
                            b.block(0, col, b.rows, width));
  }
  if constexpr (Packets > 1) {
    if (col < c.cols) multiply_strips<Packets - 1>(c, update, a, b, col);
  }
}

template <class T>
void multiply_fetching(const Output& c, Update update, const Strided<const T>& a,
                       const Strided<const T>& b, Prefetcher& next, double share) {
  // Small steps, but long enough to be worth a call.
  const bool is_wide = c.cols > 2 * pad_width_of<T>;
  Index piece = c.cols * a.cols < 512 || is_wide ? 3 * pad_width : pad_width;
  // Floats leave half the time to fetch as much, and a long burst of requests stalls.
  constexpr Index full_width = widest_strip * lanes_of<T>;
  if (sizeof(T) < sizeof(double) && share > 0.5 && c.cols % full_width == 0) {
    piece = rows_in_registers(widest_strip);
  }
  const Index depth = is_wide || sizeof(T) < sizeof(double) ? depth_step : 2 * depth_step;
  const double share_each = share / static_cast<double>(c.rows * a.cols);
  for (Index k = 0; k < a.cols; k += depth) {
    for (Index row = 0; row < c.rows; row += piece) {
      const auto part = a.block(row, k, std::min(piece, c.rows - row), std::min(depth, a.cols - k));
      next.fetch(share_each * static_cast<double>(part.rows * part.cols));
      multiply_strips(c.middle_rows(row, part.rows),
                      k > 0 && update == Update::assign ? Update::add : update, part,
                      b.middle_rows(k, part.cols));
    }
  }
}

template <class T>
void transpose_into(const Strided<T> to, const Input from) {
  const Index whole_rows = round_down(from.rows, lanes);
  const Index whole_cols = round_down(from.cols, lanes);
  constexpr Index band = 32;
  for (Index top = 0; top < whole_rows; top += band) {
    for (Index j = 0; j < whole_cols; j += lanes) {
      for (Index i = top; i < std::min(top + band, whole_rows); i += lanes) {
        const auto square = load_transposed(&from(i, j), from.row_stride);
        for (Index k = 0; k < lanes; ++k) store_rounded(&to(j + k, i), square.packet[k]);
      }
    }
  }
  for (Index j = 0; j < from.cols; ++j) {
    for (Index i = j < whole_cols ? whole_rows : 0; i < from.rows; ++i) {
      to(j, i) = static_cast<T>(from(i, j));
    }
  }
}

}  // namespace

void multiply(Output c, Update update, Input a, Input b) {
  for (Index row = 0; row < c.rows; row += row_step) {
    const Index height = std::min(row_step, c.rows - row);
    for (Index k = 0; k == 0 || k < a.cols; k += depth_step) {
      const Index depth = std::min(depth_step, a.cols - k);
      multiply_strips(c.middle_rows(row, height),
                      k > 0 && update == Update::assign ? Update::add : update,
                      a.block(row, k, height, depth), b.middle_rows(k, depth));
    }
  }
}

void multiply(Output c, Update update, Input a, Input b, Context& context) {
  const Index parts = context.threads_for(static_cast<double>(c.rows * c.cols * a.cols));
  const Index even = padded(std::max<Index>(1, (c.rows + parts - 1) / parts));
  const Index piece = std::min(even, rows_between_checkpoints(c.cols * a.cols));
  context.for_pieces(
      c.rows, piece, static_cast<double>(c.cols * a.cols), [&](Index first, Index count) {
        multiply(c.middle_rows(first, count), update, a.middle_rows(first, count), b);
      });
}

void multiply(Output c, Update update, Input a, Input b, Prefetcher& next, double share) {
  multiply_fetching(c, update, a, b, next, share);
}

void multiply(Output c, Update update, FloatInput a, FloatInput b, Prefetcher& next, double share) {
  multiply_fetching(c, update, a, b, next, share);
}

RowMajor inner_products(Input a, Input b, Context& context) {
  const Index parts = context.threads_for(static_cast<double>(a.rows * a.cols * b.cols));
  return reduce(parts, context, [&](Index part) {
    const Index end = a.rows * (part + 1) / parts;
    const Index piece = rows_between_checkpoints(a.cols * b.cols);
    RowMajor sums = RowMajor::Zero(a.cols, b.cols);
    for (Index first = a.rows * part / parts; first < end; first += piece) {
      const Index count = std::min(piece, end - first);
      multiply(sums, Update::add, a.middle_rows(first, count).transposed(),
               b.middle_rows(first, count));
      if (count == piece) context.checkpoint();
    }
    return sums;
  });
}

RowMajor column_sums(Input block, Context& context) {
  const Index parts = context.threads_for(8 * static_cast<double>(block.rows * block.cols));
  return reduce(parts, context, [&](Index part) {
    static constexpr double one = 1;
    const Index first = block.rows * part / parts;
    const Index count = block.rows * (part + 1) / parts - first;
    RowMajor sums(1, block.cols);
    multiply(sums, Update::assign, {&one, 1, count, 0, 0}, block.middle_rows(first, count));
    return sums;
  });
}

void transpose(Output to, Input from) { transpose_into(to, from); }
void transpose(Output to, Input from, Context& context) {
  const bool is_tall = from.rows > from.cols;
  const auto cost = 10 * static_cast<double>(std::min(from.rows, from.cols));
  context.for_pieces(std::max(from.rows, from.cols), 512, cost, [&](Index first, Index count) {
    if (is_tall) {
      transpose(to.block(0, first, from.cols, count), from.middle_rows(first, count));
    } else {
      transpose(to.middle_rows(first, count), from.block(0, first, from.rows, count));
    }
  });
}

void transpose(FloatOutput to, Input from) { transpose_into(to, from); }

}  // namespace ordinate::detail
