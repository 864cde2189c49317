#pragma once

#include "solver/problem.hpp"
#include "support/internals.hpp"

namespace ordinate::detail {

/// A dense matrix with these eigenvalues: their diagonal matrix, turned by a random reflection.
class KnownOperator : public SymmetricOperator {
 public:
  explicit KnownOperator(const Array& values) : matrix(identity(values.size())) {
    const RowMajor u = random_matrix(values.size(), 1);
    const RowMajor reflection = sum(matrix, -2 / u.squaredNorm(), product(u, u.transpose()));
    for (Index i = 0; i < values.size(); ++i) matrix(i, i) = values[i];
    matrix = in_basis(matrix, reflection);
  }

  [[nodiscard]] Index size() const override { return matrix.rows(); }
  void multiply(Output y, Input x, Context& /*context*/) override {
    ++products;
    const RowMajor result = product(matrix, x);
    for (Index i = 0; i < y.rows; ++i) std::copy_n(&result(i, 0), y.cols, &y(i, 0));
  }
  [[nodiscard]] double rough_error() const override { return roughness; }
  /// Each product is off by all of that, and always in the same direction.
  void multiply_roughly(Output y, Input x, Context& context) override {
    ++rough_products;
    multiply(y, x, context);
    for (Index j = 0; j < y.cols; ++j) y(j % 3, j) += roughness;
  }
  void fill(PackedSymmetric& to, Context& /*context*/) override { to.write_upper(0, 0, matrix); }

  /// |A x - value x|
  [[nodiscard]] double residual(Input column, double value) const {
    return sum(product(matrix, column), -value, column).norm();
  }

  RowMajor matrix;
  Index products = 0;
  Index rough_products = 0;
  double roughness = infinity;
};

/// Evenly spaced, which makes an iteration slow.
inline Array evenly(Index size, double first, double last) {
  return Array::LinSpaced(size, first, last);
}

}  // namespace ordinate::detail
