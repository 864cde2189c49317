#include <atomic>
#include <optional>

#include "kernels/products.hpp"
#include "methods/distances/pairs.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

constexpr Index height = has_32_registers ? 8 : 4;
constexpr Index packets = has_32_registers ? 3 : 2;

// Prepared rows in panels: for each feature, the values of `panel` rows lie side by side.
constexpr Index panel = 24;

struct Panels {
  Index rows;
  Index features;
  Rows values;
  Vector sizes;

  Panels(const TableReader& table, FunctionRef<double(double*)> prepare, Context& context)
      : rows(table.rows()), features(table.cols()), sizes(Vector::Zero(rows)) {
    const Index count = (rows + panel - 1) / panel;
    require_memory(
        sizeof(double) * static_cast<double>(count * panel) * static_cast<double>(features),
        "a dense copy of the table", "use fewer columns");
    values = workspace(count * features, panel);
    context.for_pieces(rows, panel, 40 * static_cast<double>(features), [&](Index first, Index n) {
      Rows block = Rows::Zero(panel, padded_stride(features));
      table.read(block.topLeftCorner(n, features), first, 0);
      for (Index i = 0; i < n; ++i) sizes[first + i] = prepare(&block(i, 0));
      transpose(values.middleRows(first / panel * features, features), block.leftCols(features));
    });
  }

  // The first feature of a row.
  [[nodiscard]] const double* at(Index row) const {
    return &values(row / panel * features, row % panel);
  }
};

using Sums = double[height][panel];

// sums[i][j] adds term(a_i, b_j, feature) over the features.
void sum_terms(Sums& sums, const double* a, const double* b, Index features, const auto& term) {
  for (Index left = 0; left < panel; left += packets * lanes) {
    Packet totals[height][packets] = {};
    for (Index k = 0; k < features; ++k) {
      Packet right[packets];
      ORDINATE_UNROLL
      for (Index p = 0; p < packets; ++p) right[p] = load(b + k * panel + left + p * lanes);
      ORDINATE_UNROLL
      for (Index i = 0; i < height; ++i) {
        const Packet value = broadcast(a[k * panel + i]);
        ORDINATE_UNROLL
        for (Index p = 0; p < packets; ++p) totals[i][p] += term(value, right[p], k);
      }
    }
    ORDINATE_UNROLL
    for (Index i = 0; i < height; ++i) {
      ORDINATE_UNROLL
      for (Index p = 0; p < packets; ++p) store(&sums[i][left + p * lanes], totals[i][p]);
    }
  }
}

// distances(sums, a, b, row, col) fills in one block. A task keeps its rows in the second cache
// while the others go by.
void for_all_blocks(const TableReader& table, const TableReader* other,
                    FunctionRef<double(double*)> prepare,
                    FunctionRef<void(Sums&, const Panels&, const Panels&, Index, Index)> distances,
                    DistanceSink sink, Context& context) {
  Stage stage(context, "distances", count_pairs(table.rows(), other));
  const Panels a(table, prepare, context);
  std::optional<Panels> second;
  const Panels& b = other != nullptr ? second.emplace(*other, prepare, context) : a;
  const Index piece = panel * std::clamp<Index>(2000 / a.features, 1, 2);
  const double cost = static_cast<double>(b.rows) * static_cast<double>(a.features + 20);
  context.for_pieces(a.rows, piece, cost, [&](Index first, Index count) {
    const Index start = other != nullptr ? 0 : first;
    for (Index col = start; col < b.rows; col += panel) {
      const Index end = std::min(col + panel, b.rows);
      for (Index top = first; top < first + count; top += height) {
        if (other == nullptr && top >= end) break;
        alignas(64) Sums sums;
        distances(sums, a, b, top, col);
        for (Index row = top; row < std::min(top + height, a.rows); ++row) {
          const Index from = other != nullptr ? col : std::max(col, row + 1);
          if (from < end) sink(row, from, &sums[row - top][from - col], end - from);
        }
      }
      if (col / panel % 16 == 15) context.checkpoint();
    }
    stage.advance(static_cast<double>(count * (b.rows - start)));
  });
  stage.finish();
}

// Numbers are shifted to start at 0 and divided by their range. Codes stay as they are, and their
// differences are capped at 1.
struct GowerScales {
  Vector lowest;
  Vector range;
  Vector cap;

  GowerScales(const TableReader& table, std::span<const Index> categorical, Context& context)
      : lowest(Vector::Constant(table.cols(), infinity)), cap(lowest) {
    Vector highest = -lowest;
    table.for_each_row(context, false, [&](Index /*row*/, double* values) {
      for (Index j = 0; j < table.cols(); ++j) {
        lowest[j] = std::min(lowest[j], values[j]);
        highest[j] = std::max(highest[j], values[j]);
      }
    });
    range = (highest > lowest).select(highest - lowest, infinity);
    lowest = lowest.isFinite().select(lowest, 0.0);
    for (const Index j : categorical) {
      if (j < 0 || j >= table.cols()) refuse("categorical column ", j, " is not in the table");
      lowest[j] = 0;
      range[j] = cap[j] = 1;
    }
  }
};

}  // namespace

void dense_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                 DistanceSink sink, Context& context) {
  const auto prepare = [&](double* row) { return measure.prepare(row, table.cols()); };
  const auto distances = [&](Sums& sums, const Panels& a, const Panels& b, Index row, Index col) {
    measure.with_term([&]<class Term>(Term /*term*/) {
      sum_terms(sums, a.at(row), b.at(col), a.features,
                [](Packet x, Packet y, Index /*k*/) { return Term::term(x, y); });
    });
    for (Index i = 0; i < std::min(height, a.rows - row); ++i) {
      measure.finish(sums[i], std::min(panel, b.rows - col), a.sizes[row + i], &b.sizes[col]);
    }
  };
  for_all_blocks(table, other, prepare, distances, sink, context);
}

void gower_pairs(const TableReader& table, const TableReader* other,
                 std::span<const Index> categorical, DistanceSink sink, Context& context) {
  const GowerScales scales(table, categorical, context);
  std::atomic<bool> has_gaps{false};
  const auto prepare = [&](double* values) {
    auto row = array(values, table.cols());
    row = (row - scales.lowest) / scales.range;
    if (row.isNaN().any()) has_gaps = true;
    return 0.0;
  };
  const double* cap = scales.cap.data();
  const auto distances = [&](Sums& sums, const Panels& a, const Panels& b, Index row, Index col) {
    sum_terms(sums, a.at(row), b.at(col), a.features, [cap](Packet x, Packet y, Index k) {
      return minimum(maximum(Packet{}, AbsoluteDifference::term(x, y)), broadcast(cap[k]));
    });
    auto means = array(&sums[0][0], height * panel);
    if (!has_gaps) {
      means /= static_cast<double>(a.features);
      return;
    }
    alignas(64) Sums shared;
    sum_terms(shared, a.at(row), b.at(col), a.features, [](Packet x, Packet y, Index /*k*/) {
      return is_nan(x - y) ? Packet{} : broadcast(1);
    });
    means /= array(&shared[0][0], height * panel);
  };
  for_all_blocks(table, other, prepare, distances, sink, context);
}

}  // namespace ordinate::detail
