#include <optional>

#include "methods/distances/inspection.hpp"
#include "methods/distances/pairs.hpp"
#include "methods/distances/range_guard.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// Below this share of non-zero cells, visiting shared features alone beats the vectorised loop.
constexpr double sparse_density = 0.13;

void measure_pairs(const TableView& view, const TableView* other_view, Metric metric,
                   DistanceBuffer out, const DistanceOptions& options, Context& context) {
  const Index n = view.rows();
  const Index m = other_view != nullptr ? other_view->rows() : 0;
  if (other_view != nullptr && other_view->cols() != view.cols()) {
    refuse("the tables must have the same columns, got ", view.cols(), " and ", other_view->cols());
  }
  const Index count = other_view != nullptr ? n * m : count_pairs(n);
  std::visit(
      [count](auto values) {
        if (std::ssize(values) != count)
          refuse("out must hold ", count, " values, not ", values.size());
        prefer_huge_pages(values.data(), values.size_bytes());
      },
      out);

  const TableReader table(view, context);
  Inspection found = inspect(table, metric, 0, context);
  std::optional<TableReader> second;
  if (other_view != nullptr) {
    const Inspection more = inspect(second.emplace(*other_view, context), metric, n, context);
    found = {.largest = std::max(found.largest, more.largest),
             .non_zeros = found.non_zeros + more.non_zeros};
  }
  if (count == 0) return;
  const TableReader* other = second ? &*second : nullptr;

  const Measure measure(metric, found.largest);
  const RangeGuard guard(table, second ? *second : table, measure, found.largest,
                         std::holds_alternative<Span<float>>(out));
  const auto sink = [&](Index row, Index col, const double* values, Index length) {
    const Index at = other != nullptr ? row * m + col : condensed_index(n, row, col);
    std::visit(
        [&]<class T>(std::span<T> to) {
          if (!guard.is_needed()) {
            std::copy_n(values, length, &to[at]);
            return;
          }
          for (Index j = 0; j < length; ++j) {
            to[at + j] = static_cast<T>(guard.checked(row, col + j, values[j]));
          }
        },
        out);
  };
  const double cells = static_cast<double>(n + m) * static_cast<double>(view.cols());
  if (metric == Metric::gower) {
    gower_pairs(table, other, GowerScales(view, options, context), sink, context);
  } else if (other != nullptr && m <= most_few_rows && table.sparse() == nullptr) {
    pairs_with_few(
        table, *other, measure, [&](Index row, const double* values) { sink(row, 0, values, m); },
        context);
  } else if (other != nullptr && n <= most_few_rows && other->sparse() == nullptr) {
    const auto into_column = [&](Index col, const double* values) {
      for (Index row = 0; row < n; ++row) sink(row, col, values + row, 1);
    };
    pairs_with_few(*other, table, measure, into_column, context);
  } else if (found.non_zeros < sparse_density * cells) {
    sparse_pairs(table, other, measure, sink, context);
  } else {
    dense_pairs(table, other, measure, sink, context);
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
