#include <atomic>
#include <optional>

#include "kernels/products.hpp"
#include "methods/distances/pairs.hpp"

namespace ordinate::detail {
namespace {

constexpr Index height = has_32_registers ? 8 : 4;
constexpr Index packets = has_32_registers ? 3 : 2;

// Prepared rows in panels: for each feature, the values of `panel` rows lie side by side.
constexpr Index panel = 24;

struct Panels {
  Index rows;
  Index features;
  RowMajor values;
  Array sizes;

  Panels(const TableReader& table, FunctionRef<double(double*)> prepare, Context& context)
      : rows(table.rows()), features(table.cols()), sizes(Array::Zero(rows)) {
    const Index count = (rows + panel - 1) / panel;
    require_memory(
        sizeof(double) * static_cast<double>(count * panel) * static_cast<double>(features),
        "a dense copy of the table", "use fewer columns");
    values = workspace(count * features, panel);
    context.for_pieces(rows, panel, 40 * static_cast<double>(features), [&](Index first, Index n) {
      RowMajor block(pad_width, padded_stride(features));
      const Output all = values.middleRows(first / panel * features, features);
      for (Index top = 0; top < panel; top += pad_width) {
        const Index present = std::clamp<Index>(n - top, 0, pad_width);
        block.bottomRows(pad_width - present).setZero();
        if (present > 0) table.read(block.topLeftCorner(present, features), first + top, 0);
        for (Index i = 0; i < present; ++i) sizes[first + top + i] = prepare(&block(i, 0));
        transpose(all.block(0, top, features, pad_width), block.leftCols(features));
      }
    });
  }

  // The first feature of a row.
  [[nodiscard]] const double* at(Index row) const {
    return &values(row / panel * features, row % panel);
  }
};

// The pairs of a few rows of one table with a few of the other.
struct Block {
  static constexpr Index side = 3 * panel;

  const Panels& a;
  const Panels& b;
  Index row;
  Index rows;
  Index col;
  Index cols;

  // How many of its rows have a pair to measure among the `count` columns from j on.
  [[nodiscard]] Index rows_above(Index j, Index count) const {
    return &a == &b ? std::min(rows, col + j + count - row) : rows;
  }
};

using Sums = double[Block::side][Block::side];

// Adds term(a_i, b_j, feature) over some features, for as many pairs as the registers hold.
void add_terms(double* sums, const double* a, const double* b, Index first, Index last,
               const auto& term) {
  constexpr Index ahead = 32;
  Packet totals[height][packets] = {};
  for (Index k = first; k < last; ++k) {
    __builtin_prefetch(a + (k + ahead) * panel);
    __builtin_prefetch(b + (k + ahead) * panel + pad_width);
    Packet right[packets];
    ORDINATE_UNROLL
    for (Index p = 0; p < packets; ++p) right[p] = load(b + k * panel + p * lanes);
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
    for (Index p = 0; p < packets; ++p) {
      double* to = sums + i * Block::side + p * lanes;
      store(to, first == 0 ? totals[i][p] : load(to) + totals[i][p]);
    }
  }
}

void sum_terms(Sums& sums, const Block& block, const auto& term) {
  constexpr Index depth = 384;
  for (Index first = 0; first < block.a.features; first += depth) {
    const Index last = std::min(first + depth, block.a.features);
    for (Index j = 0; j < block.cols; j += packets * lanes) {
      for (Index i = 0; i < block.rows_above(j, packets * lanes); i += height) {
        add_terms(&sums[i][j], block.a.at(block.row + i), block.b.at(block.col + j), first, last,
                  term);
      }
    }
  }
}

void for_all_blocks(const TableReader& table, const TableReader* other,
                    FunctionRef<double(double*)> prepare,
                    FunctionRef<void(Sums&, const Block&)> distances, DistanceSink sink,
                    Context& context) {
  Stage stage(context, "distances", work_of_pairs(table.rows(), other));
  const Panels a(table, prepare, context);
  std::optional<Panels> second;
  const Panels& b = other != nullptr ? second.emplace(*other, prepare, context) : a;
  // Larger blocks read long rows less often, but leave fewer tasks to share.
  const Index piece = a.rows > 1000 || a.features > 4000 ? Block::side : panel;
  const double cost = static_cast<double>(b.rows) * static_cast<double>(a.features + 20);
  context.for_pieces(a.rows, piece, cost, [&](Index first, Index count) {
    const Index start = other != nullptr ? 0 : first;
    alignas(64) Sums sums;
    std::fill_n(&sums[0][0], count * Block::side, 0.0);
    for (Index col = start; col < b.rows; col += Block::side) {
      const Index end = std::min(col + Block::side, b.rows);
      distances(sums, {.a = a, .b = b, .row = first, .rows = count, .col = col, .cols = end - col});
      for (Index i = 0; i < count; ++i) {
        const Index from = other != nullptr ? col : std::max(col, first + i + 1);
        if (from < end) sink(first + i, from, &sums[i][from - col], end - from);
      }
      context.checkpoint();
    }
    stage.advance(static_cast<double>(count * (b.rows - start)));
  });
  stage.finish();
}

}  // namespace

void dense_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                 DistanceSink sink, Context& context) {
  const auto prepare = [&](double* row) { return measure.prepare(row, table.cols()); };
  const auto distances = [&](Sums& sums, const Block& block) {
    measure.with_term([&]<class Term>(Term /*term*/) {
      sum_terms(sums, block, [](Packet x, Packet y, Index /*k*/) { return Term::term(x, y); });
    });
    for (Index i = 0; i < block.rows; ++i) {
      measure.finish(sums[i], block.cols, block.a.sizes[block.row + i], &block.b.sizes[block.col]);
    }
  };
  for_all_blocks(table, other, prepare, distances, sink, context);
}

void gower_pairs(const TableReader& table, const TableReader* other, const GowerScales& scales,
                 DistanceSink sink, Context& context) {
  std::atomic<bool> has_gaps{false};
  const auto prepare = [&](double* values) {
    auto row = array(values, table.cols());
    row = (row / 2 - scales.half_lowest) / scales.half_range;
    if (row.isNaN().any()) has_gaps = true;
    return 0.0;
  };
  const double* cap = scales.cap.data();
  const auto distances = [&](Sums& sums, const Block& block) {
    sum_terms(sums, block, [cap](Packet x, Packet y, Index k) {
      return minimum(maximum(Packet{}, AbsoluteDifference::term(x, y)), broadcast(cap[k]));
    });
    alignas(64) Sums shared;
    std::fill_n(&shared[0][0], block.rows * Block::side, static_cast<double>(table.cols()));
    if (has_gaps) {
      sum_terms(shared, block, [](Packet x, Packet y, Index /*k*/) {
        return is_nan(x - y) ? Packet{} : broadcast(1);
      });
    }
    for (Index i = 0; i < block.rows; ++i)
      array(sums[i], block.cols) /= array(shared[i], block.cols);
  };
  for_all_blocks(table, other, prepare, distances, sink, context);
}

}  // namespace ordinate::detail
