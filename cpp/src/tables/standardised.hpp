#pragma once

#include "kernels/table_reader.hpp"
#include "solver/cost_model.hpp"
#include "tables/centred_table.hpp"

namespace ordinate::detail {

/// A table in this process's memory. Strips are centred as they are read, before anything is
/// multiplied.
struct Standardised final : CentredTable {
  Standardised(const TableView& view, Missing missing, Context& context);
  /// As a fitted model sees the table.
  Standardised(const TableView& view, const PcaModel& model, Context& context);

  [[nodiscard]] std::optional<Index> sparse_entries() const override;
  [[nodiscard]] double pass_overhead() const override {
    return cost::reading(reader.streamed_bytes());
  }
  [[nodiscard]] double forming_cost() const override;
  /// Whether its cross products come faster from the pairs of entries than from dense strips.
  [[nodiscard]] bool forms_sparsely() const;
  [[nodiscard]] RowMajor sample() const override;
  void check_cells(Context& context) const override;
  // In moments.cpp.
  Moments moments(CrossProducts* products, Context& context) const override;
  // In table_products.cpp.
  CrossProducts cross_products(const RowMajor& deflated, Context& context) const override;
  void multiply_twice(Input x, Output y, Context& context) const override;
  void multiply_rows(Input x, Output out, double* squared_norms, Context& context) const override;
  void multiply_rows(Input x, FloatOutput out, double* squared_norms,
                     Context& context) const override;
  void multiply_columns(Input x, Output out, Context& context) const override;
  /// Gives rows [first, first + count) of another table, in place or in the scratch.
  using OtherRows = FunctionRef<Input(Index first, Index count, RowMajor& scratch)>;
  /// Y^T Z in padded rows, where Y has the same rows and `count` columns.
  RowMajor products_with(Index count, OtherRows other, Context& context) const;

  [[nodiscard]] double root_weight(Index row) const {
    return root_weights.size() > 0 ? root_weights[row] : 1;
  }

  /// Fills `to` from (row, col) on. `col` is a multiple of a cache line, and so is the room in the
  /// rows of `to`, whose padding is finite and becomes 0.
  void read(const Output& to, Index row, Index col) const;
  /// The same for these whole rows of a table with no gaps.
  void read_rows(const Output& to, std::span<const Index> chosen) const;
  /// As `read`, with each row multiplied by the root of its weight.
  void read_weighted(const Output& to, Index row, Index col) const;

  [[nodiscard]] Prefetcher after(const Output& strip, Index row, Index col) const {
    return reader.after(strip, row, col, is_tall());
  }

  /// How many parts to cut a pass into, given the multiply-adds for one cell.
  [[nodiscard]] Index parts(double operations_each, const Context& context) const;
  /// The same for a pass that sums nothing: several for each thread, so that a slow core takes
  /// fewer.
  [[nodiscard]] Index free_parts(double operations_each, const Context& context) const;
  /// Calls visit(scratch, row, col) for each strip of one part. A strip spans the short side, and
  /// is deeper if it will be multiplied by more `vectors`.
  void for_each_strip(Index part, Index parts, Index vectors, Stage& stage,
                      FunctionRef<void(const Output&, Index, Index)> visit) const;

  TableReader reader;
  /// Another table, whose products with a dense one of equal weights share the pass of `moments`.
  struct Partner {
    Index count;
    OtherRows rows;
  };
  std::optional<Partner> partner;
};

/// Returns the number of axes, once the model's arrays agree with each other.
Index check_model(const PcaModel& model);

}  // namespace ordinate::detail
