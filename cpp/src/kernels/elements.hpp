#pragma once

#include <cstddef>

#include "kernels/arrays.hpp"
#include "kernels/prefetcher.hpp"

// The one place that knows the input's element types.
namespace ordinate::detail {

/// Where a rectangle of elements lies. Steps are in elements, and `first` needs no alignment.
struct Source {
  const std::byte* first;
  Index col_step = 1;
  Index row_step = 0;
  Index row_step_change = 0;  ///< From each row to the next: -1 in a condensed matrix.
};

/// Reads rectangles of one element type as doubles, into contiguous rows.
struct ElementReader {
  void (*read)(const Output& to, const Source& from);
  /// (element + shift)^2 in the same step, for the passes that take most of the time.
  void (*read_squares)(const Output& to, const Source& from, double shift);
  /// That less `offset`, rounded to floats.
  void (*read_rough_squares)(const Strided<float>& to, const Source& from, double shift,
                             double offset);
  Index bytes;

  static ElementReader of(ElementType type);
};

/// The relative spacing of the type's values, or 0 for integers, which are exact.
constexpr double epsilon_of(ElementType type) {
  if (type == ElementType::float32) return float_epsilon;
  return type == ElementType::float64 ? epsilon : 0;
}

/// Asymmetry or a diagonal up to this share of the largest entry is rounding. It is near the root
/// of epsilon, which is what the root of a rounded square is off by.
constexpr double input_tolerance(ElementType type) {
  return type == ElementType::float32 ? 1e-3 : 1e-7;
}

/// Reads parts of the rows of a MatrixView as doubles.
class RowReader {
 public:
  explicit RowReader(const MatrixView& view)
      : view_(view), elements_(ElementReader::of(view.type)) {}

  [[nodiscard]] const std::byte* address(Index row, Index col) const {
    return static_cast<const std::byte*>(view_.data) +
           (row * view_.row_stride + col * view_.col_stride) * elements_.bytes;
  }
  /// Fills `to` from (row, col) on.
  void read(const Output& to, Index row, Index col) const {
    elements_.read(
        to,
        {.first = address(row, col), .col_step = view_.col_stride, .row_step = view_.row_stride});
  }
  void read(double* to, Index row, Index col, Index count) const {
    read({to, 1, count, 0}, row, col);
  }
  /// The same cells where they lie, if they are rows of doubles.
  [[nodiscard]] Input view_or_read(const Output& to, Index row, Index col) const {
    const auto* first = reinterpret_cast<const double*>(address(row, col));
    if (view_.type == ElementType::float64 && view_.col_stride == 1 &&
        reinterpret_cast<std::uintptr_t>(view_.data) % alignof(double) == 0) {
      return {first, to.rows, to.cols, view_.row_stride};
    }
    read(to, row, col);
    return to;
  }

  [[nodiscard]] Prefetcher prefetcher(Index row, Index col, Index rows, Index cols) const {
    if (view_.col_stride != 1 || rows <= 0 || cols <= 0) return {};
    return {address(row, col), rows, cols * elements_.bytes, view_.row_stride * elements_.bytes};
  }
  double operator()(Index row, Index col) const {
    double value = 0;
    read(&value, row, col, 1);
    return value;
  }

 private:
  MatrixView view_;
  ElementReader elements_;
};

}  // namespace ordinate::detail
