#include <optional>

#include "methods/distances/branches.hpp"
#include "methods/distances/inspection.hpp"
#include "methods/distances/pairs.hpp"
#include "methods/distances/range_guard.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// Below this share of non-zero cells, visiting shared features alone beats the vectorised loop.
constexpr double sparse_density = 0.13;

// One table, or two, whose values the metric can take.
struct Tables {
  TableReader first;
  std::optional<TableReader> second;
  Inspection found;

  Tables(const TableView& view, const TableView* other, Context& context) : first(view, context) {
    if (other != nullptr) second.emplace(*other, context);
  }

  void check(Metric metric, double pseudocount, Context& context) {
    const auto check_one = [&](const TableReader& table, Index first_row) {
      const Inspection own = inspect(table, metric, first_row, context);
      if (metric == Metric::aitchison && pseudocount == 0 &&
          own.non_zeros < static_cast<double>(table.rows() * table.cols())) {
        refuse_first_zero(table, first_row, context);
      }
      found += own;
    };
    check_one(first, 0);
    if (second) check_one(*second, first.rows());
  }
};

struct Writer {
  DistanceBuffer out;
  const RangeGuard& guard;
  Index rows;
  Index others;  // 0 if the result is condensed.

  // Along a row of the result, or down a column.
  void put(Index row, Index col, const double* values, Index length, bool down) const {
    const Index at = others > 0 ? row * others + col : condensed_index(rows, row, col);
    const Index step = down ? others : 1;
    std::visit(
        [&]<class T>(std::span<T> to) {
          if (step == 1 && !guard.is_needed()) {
            std::copy_n(values, length, &to[at]);
            return;
          }
          for (Index k = 0; k < length; ++k) {
            double value = values[k];
            if (guard.is_needed()) {
              value =
                  down ? guard.checked(row + k, col, value) : guard.checked(row, col + k, value);
            }
            to[at + k * step] = static_cast<T>(value);
          }
        },
        out);
  }
};

void measure_tables(const Tables& tables, const TableView& view, Metric metric, DistanceBuffer out,
                    const DistanceOptions& options, Context& context) {
  const auto& [table, second, found] = tables;
  const TableReader* other = second ? &*second : nullptr;
  const Index n = table.rows();
  const Index m = second ? second->rows() : 0;
  const auto width = static_cast<double>(table.cols());
  const bool has_few_others = second && m <= most_few_rows && table.sparse() == nullptr;
  const bool has_few_rows = second && n <= most_few_rows && second->sparse() == nullptr;
  const bool is_sparse = !has_few_others && !has_few_rows &&
                         found.non_zeros < sparse_density * static_cast<double>(n + m) * width &&
                         (!Measure::centres(metric) || found.fullest < 0.45 * width);

  const Measure measure(
      metric, found.largest,
      {.width = table.cols(), .pseudocount = options.pseudocount, .keeps_zeros = is_sparse});
  const RangeGuard guard(table, second ? *second : table, measure, found.largest,
                         std::holds_alternative<Span<float>>(out));
  const Writer writer{.out = out, .guard = guard, .rows = n, .others = m};
  const auto sink = [&](Index row, Index col, const double* values, Index length) {
    writer.put(row, col, values, length, false);
  };
  if (metric == Metric::gower) {
    gower_pairs(table, other, GowerScales(view, options, context), sink, context);
  } else if (std::isnan(found.non_zeros)) {  // Without gaps, nan_euclidean is Euclidean.
    euclidean_pairs_with_gaps(table, other, measure, sink, context);
  } else if (has_few_others) {
    const auto turned = [&](Index col, Index row, const double* values, Index length) {
      writer.put(row, col, values, length, true);
    };
    pairs_with_few(*other, table, measure, turned, context);
  } else if (has_few_rows) {
    pairs_with_few(table, *other, measure, sink, context);
  } else if (is_sparse) {
    sparse_pairs(table, other, measure, sink, context);
  } else {
    dense_pairs(table, other, measure, sink, context);
  }
}

void measure_branches(const Tables& counts, const Branches& branches, Metric metric,
                      DistanceBuffer out, Context& context) {
  const bool is_weighted = metric != Metric::unweighted_unifrac;
  const SparseRows first = branches.of(counts.first, is_weighted, context);
  const SparseRows second =
      counts.second ? branches.of(*counts.second, is_weighted, context) : SparseRows();
  const TableView other = second.view();
  Tables tables(first.view(), counts.second ? &other : nullptr, context);
  tables.check(Metric::cityblock, 0, context);
  measure_tables(tables, first.view(), metric, out, {}, context);
}

void measure_pairs(const TableView& view, const TableView* other, Metric metric, DistanceBuffer out,
                   const DistanceOptions& options, Context& context) {
  if (other != nullptr && other->cols() != view.cols()) {
    refuse("the tables must have the same columns, got ", view.cols(), " and ", other->cols());
  }
  const Index count = other != nullptr ? view.rows() * other->rows() : count_pairs(view.rows());
  std::visit(
      [count](auto values) {
        if (std::ssize(values) != count)
          refuse("out must hold ", count, " values, not ", values.size());
        prefer_huge_pages(values.data(), values.size_bytes());
      },
      out);
  check_pseudocount(options.pseudocount);
  std::optional<Branches> branches;
  if (facts_of(metric).takes_tree) branches.emplace(options.tree, view.cols());
  Tables tables(view, other, context);
  tables.check(metric, options.pseudocount, context);
  if (count == 0) return;
  if (branches) {
    measure_branches(tables, *branches, metric, out, context);
  } else {
    measure_tables(tables, view, metric, out, options, context);
  }
}

}  // namespace

void pairwise_distances(const TableView& table, Metric metric, DistanceBuffer out,
                        const DistanceOptions& options, Context& context) {
  measure_pairs(table, nullptr, metric, out, options, context);
}

void pairwise_distances(const TableView& table, const TableView& other, Metric metric,
                        DistanceBuffer out, const DistanceOptions& options, Context& context) {
  measure_pairs(table, &other, metric, out, options, context);
}

}  // namespace ordinate::detail
