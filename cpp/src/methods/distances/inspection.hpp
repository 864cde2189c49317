#pragma once

#include "kernels/table_reader.hpp"
#include "ordinate/metric.hpp"

namespace ordinate::detail {

struct Inspection {
  double largest = 0;  ///< In magnitude.
  double non_zeros = 0;
};

/// Throws CellError for the first value or row that the metric cannot take, with `first_row` added
/// to its row.
Inspection inspect(const TableReader& table, Metric chosen, Index first_row, Context& context);

}  // namespace ordinate::detail
