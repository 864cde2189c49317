#pragma once

#include "kernels/products.hpp"

namespace ordinate::detail {

/// A copy of a block of vectors for many products, as narrow panels that lie one above another.
/// The processor can fetch those ahead, but not short runs from rows that are pages apart.
class PackedBlock {
 public:
  /// Its rows are as those of `b` for `multiply`.
  explicit PackedBlock(const Input& x)
      : rows_(x.rows),
        cols_(x.cols),
        panels_(workspace(round_up(cols_, width) / width * rows_, width)) {
    for (Index left = 0; left < cols_; left += width) {
      copy(Output(panels_.middleRows(left / width * rows_, rows_)),
           x.block(0, left, rows_, std::min(width, cols_ - left)));
    }
  }

  /// product = strip x
  void multiply(const Output& product, const Input& strip, Prefetcher& next) const {
    for (Index k = 0; k < rows_; k += depth) {
      for (Index left = 0; left < cols_; left += width) {
        const auto part = panels_.block(left / width * rows_ + k, 0, std::min(depth, rows_ - k),
                                        std::min(width, cols_ - left));
        detail::multiply(product.block(0, left, product.rows, part.cols()),
                         k == 0 ? Update::assign : Update::add,
                         strip.block(0, k, strip.rows, part.rows()), part, next,
                         static_cast<double>(part.size()) / static_cast<double>(rows_ * cols_));
      }
    }
  }

 private:
  static constexpr Index width = (has_32_registers ? 4 : 3) * pad_width;
  static constexpr Index depth = 128;  // So that this much of the strip stays in the cache.

  Index rows_;
  Index cols_;
  RowMajor panels_;
};

}  // namespace ordinate::detail
