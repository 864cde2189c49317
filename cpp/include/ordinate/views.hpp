#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "ordinate/export.hpp"
#include "ordinate/span.hpp"

namespace ordinate {

using Index = std::ptrdiff_t;

/// `transform` places this many dense rows without allocating.
inline constexpr Index few_rows = 32;

/// The types that are read in place. Each is widened to a double as it is read.
enum class ElementType : std::uint8_t {
  float64,
  float32,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64
};

constexpr Index bytes_of(ElementType type) {
  using enum ElementType;
  if (type == int8 || type == uint8) return 1;
  if (type == int16 || type == uint16) return 2;
  return type == float32 || type == int32 || type == uint32 ? 4 : 8;
}

template <class T>
concept Element = std::same_as<T, double> || std::same_as<T, float> || std::integral<T>;

template <Element T>
constexpr ElementType element_type_of() {
  using enum ElementType;
  constexpr bool is_signed = std::is_signed_v<T>;
  if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? float64 : float32;
  if (sizeof(T) == 1) return is_signed ? int8 : uint8;
  if (sizeof(T) == 2) return is_signed ? int16 : uint16;
  if (sizeof(T) == 4) return is_signed ? int32 : uint32;
  return is_signed ? int64 : uint64;
}

/// An Eigen matrix, array, map or block: anything whose entries lie in memory at fixed steps.
template <class M>
concept StridedMatrix = requires(const M& matrix) {
  element_type_of<std::remove_cvref_t<decltype(*matrix.data())>>();
  { matrix.rowStride() } -> std::convertible_to<Index>;
  { matrix.colStride() } -> std::convertible_to<Index>;
};

/// A read-only matrix in the caller's memory, which must outlive the view.
struct MatrixView {
  const void* data = nullptr;
  ElementType type = ElementType::float64;
  Index rows = 0;
  Index cols = 0;
  Index row_stride = 0;  ///< Elements from one row to the next.
  Index col_stride = 0;  ///< Elements from one column to the next.

  MatrixView() = default;

  template <Element T>
  MatrixView(const T* values, Index n_rows, Index n_cols, Index row_step, Index col_step)
      : data(values),
        type(element_type_of<T>()),
        rows(n_rows),
        cols(n_cols),
        row_stride(row_step),
        col_stride(col_step) {}

  template <StridedMatrix M>
  MatrixView(const M& matrix)
      : MatrixView(matrix.data(), matrix.rows(), matrix.cols(), matrix.rowStride(),
                   matrix.colStride()) {}

  /// A vector, array or span is one row.
  template <class Container>
    requires(!StridedMatrix<Container>) && requires(const Container& c) {
      element_type_of<std::remove_cvref_t<decltype(*std::data(c))>>();
      std::size(c);
    }
  MatrixView(const Container& row) : MatrixView(std::data(row), 1, std::ssize(row), 0, 1) {}

  template <Element T>
  static MatrixView row_major(const T* values, Index n_rows, Index n_cols) {
    return {values, n_rows, n_cols, n_cols, 1};
  }

  template <Element T>
  static MatrixView col_major(const T* values, Index n_rows, Index n_cols) {
    return {values, n_rows, n_cols, 1, n_rows};
  }

  [[nodiscard]] MatrixView transposed() const {
    MatrixView view = *this;
    view.rows = cols;
    view.cols = rows;
    view.row_stride = col_stride;
    view.col_stride = row_stride;
    return view;
  }
};

/// The length of a condensed matrix of n objects.
constexpr Index count_pairs(Index n) { return n * (n - 1) / 2; }
/// Where it holds the pair row < col.
constexpr Index condensed_index(Index n, Index row, Index col) {
  return row * (2 * n - row - 1) / 2 + col - row - 1;
}

/// The distances, or similarities, between all pairs of n objects.
class ORDINATE_API DistanceView {
 public:
  /// An n x n matrix in either memory order. Its upper triangle is the one used.
  static DistanceView square(const MatrixView& matrix);

  template <Element T>
  static DistanceView square(const T* values, Index n) {
    return square(MatrixView::row_major(values, n, n));
  }

  /// One row or column of the n(n-1)/2 pairs (0,1), (0,2), ..., (1,2), ...: the order of SciPy's
  /// `pdist` and R's `dist`.
  static DistanceView condensed(const MatrixView& pairs);

  template <Element T>
  static DistanceView condensed(const T* values, Index length) {
    return condensed(MatrixView::row_major(values, 1, length));
  }

  /// The number of objects.
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool is_condensed() const { return condensed_; }
  /// The square matrix, or the pairs as one row.
  [[nodiscard]] const MatrixView& storage() const { return storage_; }

 private:
  DistanceView(const MatrixView& storage, Index size, bool condensed)
      : storage_(storage), size_(size), condensed_(condensed) {}

  MatrixView storage_;
  Index size_;
  bool condensed_;
};

}  // namespace ordinate
