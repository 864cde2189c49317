#pragma once

#include "pairs/distance_matrix.hpp"
#include "solver/problem.hpp"

namespace ordinate::detail {

/// B = -1/2 J (D o D) J without its constant vector, and without being formed.
///
/// It acts in the n - 1 coordinates of an orthonormal basis of the centred vectors: the first
/// columns of the reflection that swaps the constant vector with the last axis.
class GowerOperator final : public SymmetricOperator {
 public:
  explicit GowerOperator(const DistanceMatrix& distances);

  [[nodiscard]] Index size() const override { return distances_.size() - 1; }
  void multiply(Output y, Input x, Context& context) override;
  void fill(PackedSymmetric& matrix, Context& context) override;
  [[nodiscard]] double pass_overhead() const override { return distances_.pairs().pass_overhead(); }

  /// x^T B_1 x, where B_1 = -1/2 J D J.
  double unsquared_form(const Matrix& x, Context& context);
  /// Turns n - 1 coordinates into the n entries of a centred vector, in place.
  void expand(double* vector) const;

  /// A request with this matrix's rounding levels.
  [[nodiscard]] EigenRequest request(Solver solver) const;

 private:
  void fill_from_products(PackedSymmetric& matrix, Context& context);
  void multiply_centred(Output y, Input x, Power power, Context& context);

  const DistanceMatrix& distances_;
  RowMajor expanded_;
  // Basis vector i is e_i - g, where g is `inner_` but for its last entry, `last_`.
  double last_;
  double inner_;
};

}  // namespace ordinate::detail
