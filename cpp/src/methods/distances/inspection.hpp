#pragma once

#include "kernels/table_reader.hpp"
#include "ordinate/metric.hpp"

namespace ordinate::detail {

struct Inspection {
  double largest = 0;  ///< In magnitude.
  double non_zeros = 0;
  double fullest = 0;  ///< The most non-zero values in a row.

  void operator+=(const Inspection& other) {
    largest = std::max(largest, other.largest);
    non_zeros += other.non_zeros;
    fullest = std::max(fullest, other.fullest);
  }
};

/// Throws CellError for the first value or row that the metric cannot take, with `first_row` added
/// to its row.
Inspection inspect(const TableReader& table, Metric chosen, Index first_row, Context& context);

/// The same for counts that no metric is to measure.
Inspection inspect_counts(const TableReader& table, Context& context);

/// For log ratios without a pseudocount.
inline constexpr const char* zero_without_pseudocount =
    "is 0, which has no logarithm: give a pseudocount above 0";
[[noreturn]] void refuse_first_zero(const TableReader& table, Index first_row, Context& context);

}  // namespace ordinate::detail
