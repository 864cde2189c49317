#include "methods/distances/inspection.hpp"

#include <vector>

#include "ordinate/errors.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

struct RowFacts {
  double largest = 0;    // In it, or in a row that was added with it.
  double non_zeros = 0;  // NaN if a value is not finite.
  bool is_suspect = false;
};

void add_rows(RowFacts* facts, const Input& rows, const MetricFacts& metric) {
  Packet high{};
  Packet low{};
  for (Index i = 0; i < rows.rows; ++i) {
    Packet filled{};
    const auto note = [&](Packet x) {
      high = maximum(high, x);
      low = minimum(low, x);
      filled += (x != 0 ? broadcast(1) : Packet{}) + 0.0 * x;
    };
    const double* values = &rows(i, 0);
    for (Index k = 0; k + lanes <= rows.cols; k += lanes) note(load(values + k));
    note(load_rest(values, rows.cols));
    facts[i].non_zeros += sum_of(filled);
  }
  const double lowest = min_of(low);
  const double size = std::max(max_of(high), -lowest);
  for (RowFacts& row : std::span(facts, rows.rows)) {
    if (!metric.takes_mixed) row.largest = std::max(row.largest, size);
    row.is_suspect |= metric.takes_gaps
                          ? size == infinity
                          : std::isnan(row.non_zeros) || (metric.takes_counts && lowest < 0);
  }
}

std::vector<RowFacts> facts_of_rows(const TableReader& table, const MetricFacts& metric,
                                    Context& context) {
  std::vector<RowFacts> facts(table.rows());
  if (const SparseSlices* slices = table.sparse()) {
    using Cell = SparseSlices::Cell;
    const auto add = [&](Index i, const auto* at, const double* values, Index count) {
      if (slices->are_rows()) {
        add_rows(&facts[i], {values, 1, count, 0}, metric);
      } else {
        for (Index k = 0; k < count; ++k) add_rows(&facts[at[k]], {values + k, 1, 1, 0}, metric);
      }
    };
    SparseSlices::Grid grid = slices->by_slices(slices->are_rows() ? 20 : 400, context);
    // Each row belongs to one task.
    if (!slices->are_rows()) grid = {.ranges = grid.threads, .threads = grid.threads};
    slices->for_cells(grid, context,
                      [&](const Cell& cell) { slices->for_each(cell, &context, add); });
    return facts;
  }
  table.for_each_strip(context,
                       [&](Index top, const Input& rows) { add_rows(&facts[top], rows, metric); });
  return facts;
}

void check_cells(const TableReader& table, const MetricFacts& metric, Index row, Index number) {
  RowMajor values(1, table.cols());
  table.read(values, row, 0);
  for (Index j = 0; j < table.cols(); ++j) {
    if (std::isinf(values(j))) throw CellError(number, j, "is infinite");
    if (std::isnan(values(j)) && !metric.takes_gaps) {
      throw CellError(number, j, "is missing (NaN)",
                      metric.name != nullptr ? Remedy::fill_blanks : Remedy::none);
    }
    if (values(j) < 0 && metric.takes_counts) {
      throw CellError(number, j,
                      message("is ", values(j), ": this needs counts, which cannot be negative"));
    }
  }
}

bool is_constant(const TableReader& table, Index row) {
  const auto starts_constant = [&](Index count) {
    RowMajor values(1, count);
    table.read(values, row, 0);
    return (values.array() == values(0)).all();
  };
  return starts_constant(std::min<Index>(8, table.cols())) && starts_constant(table.cols());
}

Inspection inspect(const TableReader& table, const MetricFacts& metric, Index first_row,
                   Context& context) {
  if (table.cols() == 0) refuse("the table has no columns");
  const std::vector<RowFacts> facts = facts_of_rows(table, metric, context);
  Inspection result;
  std::vector<Index> empty;
  for (Index i = 0; i < table.rows(); ++i) {
    if (facts[i].is_suspect && empty.empty()) check_cells(table, metric, i, first_row + i);
    if (facts[i].non_zeros == 0 && metric.needs_non_zero_rows) empty.push_back(first_row + i);
    if (metric.metric == Metric::correlation && empty.empty() &&
        facts[i].non_zeros == static_cast<double>(table.cols()) && is_constant(table, i)) {
      throw CellError(first_row + i, CellError::whole_row,
                      "is constant, and so has no correlation with another");
    }
    result += {.largest = facts[i].largest,
               .non_zeros = facts[i].non_zeros,
               .fullest = facts[i].non_zeros};
  }
  if (!empty.empty()) {
    throw CellError(
        std::move(empty),
        "is all zeros: this metric gives an empty sample no distances, so leave it out");
  }
  return result;
}

}  // namespace

Inspection inspect(const TableReader& table, Metric chosen, Index first_row, Context& context) {
  return inspect(table, facts_of(chosen), first_row, context);
}

Inspection inspect_counts(const TableReader& table, Context& context) {
  return inspect(
      table, {.metric = {}, .name = nullptr, .takes_counts = true, .needs_non_zero_rows = false}, 0,
      context);
}

void refuse_first_zero(const TableReader& table, Index first_row, Context& context) {
  table.for_each_row(context, false, [&](Index row, const double* values) {
    const Index col = std::find(values, values + table.cols(), 0.0) - values;
    if (col < table.cols()) throw CellError(first_row + row, col, zero_without_pseudocount);
  });
  refuse("a value ", zero_without_pseudocount);
}

}  // namespace ordinate::detail
