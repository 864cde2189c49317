#pragma once

#include <span>
#include <utility>

#include "ordinate/export.hpp"
#include "ordinate/views.hpp"

namespace ordinate {

/// A column-major matrix of doubles that owns its memory. Eigen maps it with
/// `Eigen::Map<const Eigen::MatrixXd>(m.data(), m.rows(), m.cols())`.
class ORDINATE_API Matrix {
 public:
  Matrix() = default;
  /// The entries are left uninitialised.
  Matrix(Index rows, Index cols);
  Matrix(const Matrix& other);
  Matrix(Matrix&& other) noexcept { swap(other); }
  Matrix& operator=(Matrix other) noexcept {
    swap(other);
    return *this;
  }
  ~Matrix();

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] const double* data() const { return data_; }
  [[nodiscard]] double* data() { return data_; }
  [[nodiscard]] std::span<const double> values() const { return {data_, data_ + rows_ * cols_}; }
  double operator()(Index row, Index col) const { return data_[row + col * rows_]; }
  double& operator()(Index row, Index col) { return data_[row + col * rows_]; }
  operator MatrixView() const { return MatrixView::col_major(data(), rows_, cols_); }

 private:
  void swap(Matrix& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(rows_, other.rows_);
    std::swap(cols_, other.cols_);
  }

  double* data_ = nullptr;
  Index rows_ = 0;
  Index cols_ = 0;
};

}  // namespace ordinate
