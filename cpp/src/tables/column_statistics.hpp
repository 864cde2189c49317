#pragma once

#include "tables/centred_table.hpp"

namespace ordinate::detail {

struct ColumnStatistics {
  /// The root of each column's weighted sum of squared deviations; exactly 0 if it is constant.
  Array spread;
  /// The weight of each column's missing values. If that is all of them, its spread is 0.
  Array missing;
  /// The first such column.
  std::optional<Index> empty_column;
  /// If asked for: the correlations, with 0 for a constant column, in padded rows.
  CrossProducts correlations;
  /// If the table has a partner: its products with the centred columns, each made a unit vector.
  RowMajor with_partner{};
};

/// Checks the values and sets the table's centre to the weighted means, usually in one pass. The
/// correlations of a tall, dense table can share that pass. The factors are left near 1 / range.
ColumnStatistics centre_columns(CentredTable& table, ColumnEpsilons epsilons,
                                bool with_correlations, Context& context);

/// Moves the centre back to the origin: spreads become norms, and correlations cosines.
void uncentre_columns(CentredTable& table, ColumnStatistics& statistics, Context& context);

}  // namespace ordinate::detail
