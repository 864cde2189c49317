#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "kernels/simd.hpp"
#include "ordinate/matrix.hpp"
#include "system/paging.hpp"
#include "system/resources.hpp"

// The array types of the core.
namespace ordinate::detail {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double float_epsilon = std::numeric_limits<float>::epsilon();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// A unit to divide by without rounding; 1 for 0.
inline double power_of_two_above(double size) {
  return size > 0 ? std::ldexp(1, std::clamp(std::ilogb(size) + 1, -1020, 1020)) : 1;
}

using Array = Eigen::ArrayXd;
/// Working matrices are row-major, so that a block of vectors fills the lanes of a packet.
template <class T>
using RowMajorOf = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using RowMajor = RowMajorOf<double>;

/// An uninitialised matrix that may be large.
template <class T = double>
RowMajorOf<T> workspace(Index rows, Index cols) {
  RowMajorOf<T> matrix(rows, cols);
  prefer_huge_pages(matrix.data(), sizeof(T) * matrix.size());
  return matrix;
}

/// Use it on a matrix that may hold memory: Eigen 3.4's own `resize`, which `setZero(rows, cols)`
/// and the assignment of an expression call, frees that twice if the allocation fails.
template <class T>
RowMajorOf<T>& resize(RowMajorOf<T>& matrix, Index rows, Index cols) {
  if (matrix.rows() != rows || matrix.cols() != cols) matrix = RowMajorOf<T>(rows, cols);
  return matrix;
}

inline Eigen::Map<Array> array(double* values, Index length) { return {values, length}; }
inline Eigen::Map<const Array> array(const double* values, Index length) {
  return {values, length};
}
inline Eigen::Map<const Array> array(std::span<const double> values) {
  return {values.data(), std::ssize(values)};
}
inline Eigen::Map<Array> column(Matrix& matrix, Index col) {
  return {matrix.data() + col * matrix.rows(), matrix.rows()};
}

inline std::span<const double> to_span(const Array& values) {
  return {values.data(), values.data() + values.size()};
}

/// One vectorised sum, which is NaN if any value is not finite. Eigen's own test is scalar.
bool all_finite(const auto& values) { return (0 * values).sum() == 0; }

template <class Expression>
std::vector<double> to_vector(const Expression& values) {
  std::vector<double> result(values.size());
  array(result.data(), values.size()) = values;
  return result;
}

/// A borrowed matrix. Unlike Eigen::Ref, it takes any strides and never copies.
template <class T>
struct Strided {
  T* data;
  Index rows;
  Index cols;
  Index row_stride;
  Index col_stride = 1;

  Strided(T* values, Index n_rows, Index n_cols, Index row_step, Index col_step = 1)
      : data(values), rows(n_rows), cols(n_cols), row_stride(row_step), col_stride(col_step) {}

  template <class M>
    requires StridedMatrix<std::remove_cvref_t<M>> &&
             std::same_as<typename std::remove_cvref_t<M>::Scalar, std::remove_const_t<T>>
  Strided(M&& m) : Strided(m.data(), m.rows(), m.cols(), m.rowStride(), m.colStride()) {}

  operator Strided<const T>() const { return {data, rows, cols, row_stride, col_stride}; }

  T& operator()(Index row, Index col) const { return data[row * row_stride + col * col_stride]; }
  [[nodiscard]] Strided block(Index row, Index col, Index n_rows, Index n_cols) const {
    return {&(*this)(row, col), n_rows, n_cols, row_stride, col_stride};
  }
  [[nodiscard]] Strided middle_rows(Index first, Index count) const {
    return block(first, 0, count, cols);
  }
  [[nodiscard]] Strided transposed() const { return {data, cols, rows, col_stride, row_stride}; }
};

using Input = Strided<const double>;
using Output = Strided<double>;
using FloatInput = Strided<const float>;
using FloatOutput = Strided<float>;

/// A result matrix seen as rows of the working layout: one row for each of its columns.
template <class T>
Strided<T> columns_as_rows(MatrixOf<T>& matrix) {
  return {matrix.data(), matrix.cols(), matrix.rows(), matrix.rows()};
}

}  // namespace ordinate::detail
