#pragma once

#include "pairs/distance_matrix.hpp"
#include "solver/problem.hpp"

namespace ordinate::detail {

/// B = -1/2 J (D o D) J without its constant vector, and without being formed.
///
/// It acts in the n - 1 coordinates of an orthonormal basis of the centred vectors: the first
/// columns of the reflection that swaps the constant vector with the last axis. With weights W it
/// is the root of W times B times the same, and their roots take the place of the constant vector.
class GowerOperator final : public SymmetricOperator {
 public:
  explicit GowerOperator(const DistanceMatrix& distances);

  [[nodiscard]] Index size() const override { return distances_.size() - 1; }
  void multiply(Output y, Input x, Context& context) override;
  [[nodiscard]] double rough_error() const override;
  void multiply_roughly(Output y, Input x, Context& context) override;
  void fill(PackedSymmetric& matrix, Context& context) override;
  [[nodiscard]] double pass_overhead() const override { return distances_.pairs().pass_overhead(); }

  /// X^T B_1 X for a block, where B_1 = -1/2 J D J.
  RowMajor unsquared_form(const RowMajor& x, Context& context);

  /// Turns n - 1 coordinates into the n entries of a centred vector, in place.
  void expand(double* vector) const;
  /// With weights: replaces each such column by B times the root of W times it. That places objects
  /// of no weight too.
  void project_objects(Matrix& vectors, Context& context);

  /// From centred vectors of n entries, and their products with the squared distances.
  [[nodiscard]] Start start_from(const RowMajor& block, const RowMajor& product,
                                 Context& context) const;

  /// A request with this matrix's rounding levels.
  [[nodiscard]] EigenRequest request(Solver solver) const;

 private:
  const RowMajor& expanded(Input x, Context& context);
  void contract(Output y, const RowMajor& z, double factor, Context& context) const;

  const DistanceMatrix& distances_;
  RowMajor expanded_;
  Array roots_;  // Of the weights.
  // Basis vector i, times the roots, is root_i (e_i - g). g is `inner_` times the weights, but for
  // its last entry, `last_`.
  double last_;
  double inner_;
};

}  // namespace ordinate::detail
