#pragma once

#include "kernels/products.hpp"
#include "solver/problem.hpp"

namespace ordinate::detail {

/// P A P, where P takes a vector off some orthonormal ones. Those become eigenvectors for 0.
class ProjectedOperator final : public SymmetricOperator {
 public:
  /// The vectors are the rows of `basis`.
  ProjectedOperator(SymmetricOperator& op, Input basis)
      : op_(op), basis_(basis.block(0, 0, basis.rows, op.size()).transposed()) {}

  [[nodiscard]] Index size() const override { return op_.size(); }
  void multiply(Output y, Input x, Context& context) override {
    copy(resize(projected_, size(), x.cols), x);
    project(projected_, context);
    op_.multiply(y, projected_, context);
    project(y, context);
  }
  [[nodiscard]] double multiply_cost() const override { return op_.multiply_cost(); }
  [[nodiscard]] double fill_cost() const override {
    return static_cast<double>(size()) * multiply_cost();
  }
  [[nodiscard]] double pass_overhead() const override { return op_.pass_overhead(); }

 private:
  void project(Output block, Context& context) const {
    detail::multiply(block, Update::subtract, basis_, inner_products(basis_, block, context),
                     context);
  }

  SymmetricOperator& op_;
  Input basis_;
  RowMajor projected_;
};

}  // namespace ordinate::detail
