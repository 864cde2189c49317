#pragma once

#include "tables/standardised.hpp"

namespace ordinate::detail {

/// A copy of a table, whose missing cells can be filled in.
class Gaps {
 public:
  /// Refuses infinite cells.
  Gaps(const TableView& view, Context& context);

  struct Predicted {
    Array values;
    double condition = 1;  ///< What magnified their rounding. It is large if a row says too little.
  };
  /// For each gap: what the model's `imputation` predicts from the rest of its row.
  [[nodiscard]] Predicted predicted(const PcaModel& model, Context& context) const;
  /// Or its column's entry in these.
  [[nodiscard]] Array of_columns(const Array& values) const { return values(columns_); }
  void fill(const Array& values, Context& context);

  Matrix table;

 private:
  const TableView& view_;
  std::vector<Index> rows_;    // Those that have gaps.
  std::vector<Index> starts_;  // Of each one's columns.
  std::vector<Index> columns_;
};

}  // namespace ordinate::detail
