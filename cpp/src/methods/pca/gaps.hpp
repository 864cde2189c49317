#pragma once

#include "tables/standardised.hpp"

namespace ordinate::detail {

/// A copy of a table, whose missing cells a model fills in.
class Gaps {
 public:
  /// Refuses infinite cells.
  Gaps(const TableView& view, Context& context);

  /// Gives each gap the value that the model's `imputation` predicts from the rest of its row.
  /// Returns the largest change, in units of its column's entry in `deviations`, if there are any.
  double fill(const PcaModel& model, std::span<const double> deviations, Context& context);
  /// Or its column's entry in these.
  void fill(std::span<const double> means);

  Matrix table;

 private:
  const TableView& view_;
  std::vector<Index> rows_;    // Those that have gaps.
  std::vector<Index> starts_;  // Of each one's columns.
  std::vector<Index> columns_;
};

}  // namespace ordinate::detail
