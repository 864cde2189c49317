#include "kernels/few_rows.hpp"

namespace ordinate::detail {
namespace {

constexpr Index run_length = 512;
constexpr Index group_rows = 8;
constexpr Index tile_axes = has_32_registers ? 4 : 2;

// Adds the dot products of a few rows of x with a few of a.
template <Index Rows, Index Axes>
void add_tile(const Output& out, const double* x, const Input& a) {
  // A small tile keeps several sums for each cell, so that none waits for the one before.
  constexpr Index ways = std::clamp<Index>(8 / (Rows * Axes), 1, 4);
  Packet sums[ways][Rows][Axes] = {};
  const auto add = [&](Index way, Index col, const auto& load_axis) ORDINATE_INLINE {
    ORDINATE_UNROLL
    for (Index k = 0; k < Axes; ++k) {
      const Packet axis = load_axis(a.data + k * a.row_stride + col);
      ORDINATE_UNROLL
      for (Index i = 0; i < Rows; ++i) sums[way][i][k] += axis * load(x + i * run_length + col);
    }
  };
  const auto whole = [](const double* at) { return load(at); };
  Index col = 0;
  for (; col + ways * lanes <= a.cols; col += ways * lanes) {
    ORDINATE_UNROLL
    for (Index way = 0; way < ways; ++way) add(way, col + way * lanes, whole);
  }
  for (; col + lanes <= a.cols; col += lanes) add(0, col, whole);
  if (col < a.cols) add(0, col, [&](const double* at) { return load_first(at, a.cols - col); });
  ORDINATE_UNROLL
  for (Index i = 0; i < Rows; ++i) {
    ORDINATE_UNROLL
    for (Index k = 0; k < Axes; ++k) {
      ORDINATE_UNROLL
      for (Index way = 1; way < ways; ++way) sums[0][i][k] += sums[way][i][k];
      out(i, k) += sum_of(sums[0][i][k]);
    }
  }
}

template <Index Axes>
void add_rows(const Output& out, const double* x, const Input& a) {
  Index i = 0;
  for (; i + 4 <= out.rows; i += 4) add_tile<4, Axes>(out.middle_rows(i, 4), x + i * run_length, a);
  for (; i < out.rows; ++i) add_tile<1, Axes>(out.middle_rows(i, 1), x + i * run_length, a);
}

}  // namespace

void multiply_few_rows(Output out, RunReader read, Input a) {
  alignas(64) double x[group_rows * run_length];
  for (Index i = 0; i < out.rows; ++i) std::fill_n(&out(i, 0), out.cols, 0.0);
  for (Index col = 0; col < a.cols; col += run_length) {
    const Index count = std::min(run_length, a.cols - col);
    for (Index top = 0; top < out.rows; top += group_rows) {
      const Index rows = std::min(group_rows, out.rows - top);
      for (Index i = 0; i < rows; ++i) {
        store(x + i * run_length + round_down(count - 1, lanes), Packet{});
        read(x + i * run_length, top + i, col, count);
      }
      Index k = 0;
      for (; k + tile_axes <= a.rows; k += tile_axes) {
        add_rows<tile_axes>(out.block(top, k, rows, tile_axes), x,
                            a.block(k, col, tile_axes, count));
      }
      for (; k < a.rows; ++k) add_rows<1>(out.block(top, k, rows, 1), x, a.block(k, col, 1, count));
    }
  }
}

}  // namespace ordinate::detail
