#pragma once

#include "methods/two_tables/two_tables.hpp"

namespace ordinate::detail {

/// The leading axes of a table, Z = U S V^T, without those that are only rounding. Vectors are
/// padded rows.
struct TableBasis {
  /// It uses up the table's `products`. `rows` counts those that have a weight.
  TableBasis(ScaledTable& table, Index rows, Index count, Context& context);

  [[nodiscard]] Index size() const { return lengths.size(); }
  /// U^T Y, where this is the basis of x.
  [[nodiscard]] RowMajor products_with_y(TwoTables& tables, Context& context) const;

  Array lengths;        ///< S
  RowMajor directions;  ///< V
  RowMajor recipes;     ///< The combinations of columns that make U: V / S, but for rounding.

 private:
  void mend(const ScaledTable& table, Context& context);

  RowMajor block_;  // If Y^T X will not do: U before it was mended.
  RowMajor mending_;
};

}  // namespace ordinate::detail
