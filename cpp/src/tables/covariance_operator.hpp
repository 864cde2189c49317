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

  /// How far products in floats can have moved the eigenvalue of each of these columns.
  [[nodiscard]] Array float_errors(const RowMajor& vectors) const;

  /// Takes the first `count` of these padded columns out of the table, from now on. Those from
  /// `settled` on are new eigenvectors, with these values. One power step clears them of the small
  /// axes, which would else keep some of their variance.
  void deflate(RowMajor& vectors, Index settled, Index count, const Array& values,
               Context& context);

 private:
  // Its error is that of the table and not of its square.
  void multiply_through_table(Output y, Input x, Context& context) const;
  [[nodiscard]] RowMajor narrow_rest(const RowMajor& vectors, Index count, Context& context) const;
  void form_within(const RowMajor& rest, Context& context);
  void form(Context& context);
  void adopt(CrossProducts products);
  void project_out(Output block, Context& context) const;

  CentredTable& table_;
  bool forms_;
  RowMajor formed_;
  RowMajor deflated_;
  Index deflated_count_ = 0;
  Array error_weights_;  // Empty unless the matrix was formed in floats.
};

}  // namespace ordinate::detail
