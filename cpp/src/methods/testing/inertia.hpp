#pragma once

#include "kernels/group_sums.hpp"
#include "pairs/distance_matrix.hpp"
#include "solver/problem.hpp"
#include "tables/scaled_table.hpp"

namespace ordinate::detail {

/// What a linear model explains: G, the inner products of the centred objects, in a scale of its
/// own. `multiply` takes centred vectors, and its product may be off by a constant one.
class Inertia : public SymmetricOperator {
 public:
  /// For each column x, x^T G x less `level` times x^T x. For groups, that summed over an
  /// orthonormal basis of their means.
  virtual Array excess(Form form, Input x, Context& context) = 0;
  virtual Array rough_excess(Form /*form*/, FloatInput /*x*/, Context& /*context*/) { return {}; }
  virtual Array rough_excess(const GroupSums& /*groups*/, Context& /*context*/) { return {}; }
  /// The diagonal of G.
  virtual Array squared_norms(Context& context) = 0;

  double total = 0;  ///< The trace of G.
  double unit = 1;   ///< What takes a sum of squares to the input's scale.
  double noise = 0;  ///< As in an EigenRequest.
  double zero = 0;
  double level = 0;
  /// A bound on the error of `rough_excess` for one column. Infinity if there is none.
  double rough_excess_error = infinity;
  bool takes_groups = false;
};

class InertiaOfDistances final : public Inertia {
 public:
  InertiaOfDistances(PairSource& pairs, Similarity similarity, Context& context);

  [[nodiscard]] Index size() const override { return distances_.size(); }
  void multiply(Output y, Input x, Context& context) override;
  [[nodiscard]] double pass_overhead() const override { return distances_.pairs().pass_overhead(); }
  Array excess(Form form, Input x, Context& context) override;
  Array rough_excess(Form form, FloatInput x, Context& context) override;
  Array rough_excess(const GroupSums& groups, Context& context) override;
  Array squared_norms(Context& /*context*/) override { return distances_.squared_norms(); }

 private:
  DistanceMatrix distances_;
};

/// Its unit leads to variances.
class InertiaOfTable final : public Inertia {
 public:
  InertiaOfTable(const TableView& view, bool scale, Context& context);

  [[nodiscard]] Index size() const override { return table_.z.rows(); }
  void multiply(Output y, Input x, Context& context) override;
  [[nodiscard]] double multiply_cost() const override {
    return cost::table_product(table_.z.cells());
  }
  Array excess(Form form, Input x, Context& context) override;
  Array squared_norms(Context& context) override;

  /// x^T Z, in padded rows.
  [[nodiscard]] RowMajor products_with(Input x, Context& context) const {
    return table_.products_with(x, x.cols, context);
  }

 private:
  ScaledTable table_;
};

}  // namespace ordinate::detail
