#include "kernels/cross_products.hpp"

#include <algorithm>

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

constexpr Index band = has_32_registers ? 32 : 24;
// Up to this size each thread has its own sums. Beyond it they share one matrix, band by band.
constexpr Index largest_private_size = 512;

// Adds a strip's products to one band of columns, on and above the diagonal.
void add_band(RowMajor& sums, const Input& strip, Index left, Prefetcher& next) {
  const Index right = std::min(left + band, padded(strip.cols));
  const auto add = [&](Index top, Index bottom, Index from) {
    const double share = static_cast<double>(2 * (bottom - top) * (right - from)) /
                         static_cast<double>(strip.cols * strip.cols);
    multiply(sums.block(top, from, bottom - top, right - from), Update::add,
             strip.block(0, top, strip.rows, bottom - top).transposed(),
             strip.block(0, from, strip.rows, right - from), next, share);
  };
  if (left > 0) add(0, left, left);
  for (Index top = left; top < right; top += pad_width)
    add(top, std::min(top + pad_width, strip.cols), top);
}

RowMajor zeros(Index rows, Index cols) {
  RowMajor matrix = workspace(rows, padded_stride(cols));
  matrix.setZero();
  return matrix;
}

RowMajor with_private_sums(Index rows, Index cols, Index parts, StripReader read, Stage& stage,
                           Context& context) {
  const Index height = std::min<Index>(rows, cols <= 64 ? 64 : 128);
  return reduce(parts, context, [&](Index part) {
    RowMajor sums = zeros(cols, cols);
    RowMajor scratch = zeros(height, cols);
    const auto [begin, end] = share(rows, part, parts);
    for (Index first = begin; first < end; first += height) {
      const Output strip = scratch.topLeftCorner(std::min(height, end - first), cols);
      Prefetcher next = read(part, strip, first);
      for (Index left = 0; left < cols; left += band) add_band(sums, strip, left, next);
      if ((first - begin) / height % 16 == 15) stage.advance(16.0 * static_cast<double>(height));
    }
    return sums;
  });
}

RowMajor with_shared_sums(Index rows, Index cols, Index parts, StripReader read, Stage& stage,
                          Context& context) {
  const Index height = std::max<Index>(256, 16 * parts);
  const Index bands = (cols + band - 1) / band;
  RowMajor sums = zeros(cols, cols);
  RowMajor scratch = zeros(height, cols);
  for (Index first = 0; first < rows; first += height) {
    const Output strip = scratch.topLeftCorner(std::min(height, rows - first), cols);
    context.parallel_for(parts, [&](Index part) {
      const auto [begin, end] = share(strip.rows, part, parts);
      if (begin < end) read(part, strip.middle_rows(begin, end - begin), first + begin);
    });
    context.parallel_for(bands, parts, [&](Index i) {
      Prefetcher nothing;
      add_band(sums, strip, (bands - 1 - i) * band, nothing);
      context.checkpoint();
    });
    stage.advance(static_cast<double>(strip.rows));
  }
  return sums;
}

}  // namespace

Index cross_product_parts(Index rows, Index cols, const Context& context) {
  const double cells = static_cast<double>(rows) * static_cast<double>(cols);
  return context.threads_for(cells * (static_cast<double>(cols) / 2 + 10));
}

RowMajor cross_products(Index rows, Index cols, StripReader read, Context& context) {
  const Index parts = cross_product_parts(rows, cols, context);
  Stage stage(context, "covariances", static_cast<double>(rows));
  RowMajor sums = cols <= largest_private_size
                      ? with_private_sums(rows, cols, parts, read, stage, context)
                      : with_shared_sums(rows, cols, parts, read, stage, context);
  for (Index top = 0; top < cols; top += pad_width) {
    const Index height = std::min(pad_width, cols - top);
    transpose(sums.block(top, 0, height, top), sums.block(0, top, top, height));
  }
  stage.finish();
  return sums;
}

}  // namespace ordinate::detail
