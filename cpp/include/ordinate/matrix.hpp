#pragma once

#include <utility>

#include "ordinate/export.hpp"
#include "ordinate/views.hpp"

namespace ordinate {

/// A column-major matrix that owns its memory. Eigen maps it with
/// `Eigen::Map<const Eigen::MatrixXd>(m.data(), m.rows(), m.cols())`.
template <std::floating_point T>
class ORDINATE_API MatrixOf {
 public:
  MatrixOf() = default;
  /// The entries are left uninitialised.
  MatrixOf(Index rows, Index cols);
  MatrixOf(const MatrixOf& other);
  MatrixOf(MatrixOf&& other) noexcept { swap(other); }
  MatrixOf& operator=(MatrixOf other) noexcept {
    swap(other);
    return *this;
  }
  ~MatrixOf();

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] Span<const T> values() const {
    return {data_, static_cast<std::size_t>(rows_ * cols_)};
  }
  T operator()(Index row, Index col) const { return data_[row + col * rows_]; }
  T& operator()(Index row, Index col) { return data_[row + col * rows_]; }
  operator Span<const T>() const { return values(); }
  operator MatrixView() const { return MatrixView::col_major(data(), rows_, cols_); }

 private:
  void swap(MatrixOf& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(rows_, other.rows_);
    std::swap(cols_, other.cols_);
  }

  T* data_ = nullptr;
  Index rows_ = 0;
  Index cols_ = 0;
};

extern template class MatrixOf<double>;
extern template class MatrixOf<float>;
using Matrix = MatrixOf<double>;

}  // namespace ordinate
