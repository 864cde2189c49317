#pragma once

#include <cstdint>

#include "kernels/arrays.hpp"
#include "kernels/prefetcher.hpp"
#include "system/context.hpp"

// Products in which one side is a thin block. They read their operands in place: Eigen's general
// product repacks both on every call, which costs as much as the arithmetic at these shapes.
namespace ordinate::detail {

enum class Update : std::uint8_t { assign, add, subtract };

/// c = a b, c += a b or c -= a b. `a` may have any strides. The rows of `b` and `c` are contiguous
/// and a whole number of packets long.
void multiply(Output c, Update update, Input a, Input b);

/// The same, with the rows of `c` shared among threads.
void multiply(Output c, Update update, Input a, Input b, Context& context);

/// The same, while a share of other memory is fetched.
void multiply(Output c, Update update, Input a, Input b, Prefetcher& next, double share);

/// In floats, of which no more than 128 are summed before they go into a double.
void multiply(Output c, Update update, FloatInput a, FloatInput b, Prefetcher& next, double share);

/// a^T b for two tall blocks. The rows of `b` are as for `multiply`.
RowMajor inner_products(Input a, Input b, Context& context);

/// One row of sums. The block is as `b` for `multiply`.
RowMajor column_sums(Input block, Context& context);

/// Runs task(first, count) over the rows of a tall block, for a step that only moves it.
inline void for_rows_of(const Input& block, Context& context,
                        FunctionRef<void(Index, Index)> task) {
  const Index parts = context.threads_for(16 * static_cast<double>(block.rows * block.cols));
  context.parallel_for(parts, [&](Index part) {
    const auto [begin, end] = share(block.rows, part, parts);
    if (begin < end) task(begin, end - begin);
  });
}

/// to = from, for matrices with contiguous rows.
inline void copy(Output to, Input from) {
  for (Index i = 0; i < from.rows; ++i) array(&to(i, 0), from.cols) = array(&from(i, 0), from.cols);
}

inline void copy(FloatOutput to, Input from) {
  for (Index i = 0; i < from.rows; ++i) {
    Index j = 0;
    for (; j + lanes <= from.cols; j += lanes) store_rounded(&to(i, j), load(&from(i, j)));
    for (; j < from.cols; ++j) to(i, j) = static_cast<float>(from(i, j));
  }
}
/// to = from^T, likewise.
void transpose(Output to, Input from);
void transpose(FloatOutput to, Input from);

/// The same, shared among threads.
void transpose(Output to, Input from, Context& context);

/// a b, where the rows of `b` are as for `multiply`.
inline RowMajor times(Input a, Input b, Context& context) {
  RowMajor product = workspace(a.rows, b.cols);
  multiply(product, Update::assign, a, b, context);
  return product;
}

/// The transpose of the first `cols` columns, in padded rows.
inline RowMajor padded_transpose(Input from, Index cols) {
  RowMajor to = RowMajor::Zero(cols, padded(from.rows));
  transpose(to, from.block(0, 0, from.rows, cols));
  return to;
}

/// Copies as many of the block's columns as `out` has. One of the two has contiguous rows.
template <class T>
void deliver(const Strided<T>& out, const Input& block) {
  const Input wanted = block.block(0, 0, out.rows, out.cols);
  if (wanted.col_stride != 1) {
    transpose(out, wanted.transposed());
  } else if (out.col_stride == 1) {
    copy(out, wanted);
  } else {
    transpose(out.transposed(), wanted);
  }
}

/// The dot product of two arrays whose length is a whole number of packets.
inline double dot(const double* a, const double* b, Index length) {
  Packet sums[4] = {};
  Index i = 0;
  for (; i + 4 * lanes <= length; i += 4 * lanes) {
    ORDINATE_UNROLL
    for (Index k = 0; k < 4; ++k) sums[k] += load(a + i + k * lanes) * load(b + i + k * lanes);
  }
  for (; i < length; i += lanes) sums[0] += load(a + i) * load(b + i);
  return sum_of((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

/// y += factor x, likewise.
inline void add_multiple(double* y, double factor, const double* x, Index length) {
  for (Index i = 0; i < length; i += lanes) store(y + i, load(y + i) + factor * load(x + i));
}

/// A result with a column for each of these rows, cut to `length`, and then zeros up to `cols`.
inline Matrix as_columns(Input rows, Index length, Index cols) {
  Matrix matrix(length, cols);
  copy(columns_as_rows(matrix), rows.block(0, 0, rows.rows, length));
  std::fill(matrix.data() + length * rows.rows, matrix.data() + length * cols, 0.0);
  return matrix;
}

}  // namespace ordinate::detail
