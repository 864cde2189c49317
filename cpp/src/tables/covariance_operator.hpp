#pragma once

#include "solver/problem.hpp"
#include "tables/centred_table.hpp"

namespace ordinate::detail {

/// The cross products of the table's short side: the covariances of a tall table, or the Gram
/// matrix of a wide one. They are formed only where that is cheaper than passing over the table.
class CovarianceOperator final : public SymmetricOperator {
 public:
  /// `formed` may be empty.
  CovarianceOperator(CentredTable& table, CrossProducts formed, Index axes);

  /// Whether forming the matrix costs less than multiplying this many vectors through the table.
  static bool is_worth_forming(const CentredTable& table, double products);

  [[nodiscard]] Index size() const override { return table_.short_side(); }
  void multiply(Output y, Input x, Context& context) override;
  void fill(PackedSymmetric& matrix, Context& context) override;
  void expect_products(double count) override;
  [[nodiscard]] double multiply_cost() const override;
  [[nodiscard]] double fill_cost() const override;
  [[nodiscard]] double pass_overhead() const override;

  /// Multiplies through the table, so that the error is that of the table and not of its square.
  void multiply_through_table(Output y, Input x, Context& context) const;
  /// How far products in floats can have moved the eigenvalue of each of these columns.
  [[nodiscard]] Array float_errors(const RowMajor& vectors) const;

  /// From now on, the table is what is left once these padded orthonormal columns are taken out.
  void deflate(RowMajor directions);

 private:
  void form(Context& context);
  void adopt(CrossProducts products);
  void project_out(Output block, Context& context) const;

  CentredTable& table_;
  bool forms_;
  RowMajor formed_;
  RowMajor deflated_;
  Array error_weights_;  // Empty unless the matrix was formed in floats.
};

}  // namespace ordinate::detail
