#include <atomic>
#include <optional>

#include "methods/distances/pairs.hpp"
#include "methods/distances/panels.hpp"

namespace ordinate::detail {
namespace {

using Sums = Block::Sums;

// What a metric does with the pairs of two tables, or of one.
struct Steps {
  Panels::Prepare prepare;  // The rows of `other` are numbered on from those of the table.
  FunctionRef<void(Sums&, const Block&)> add;
  FunctionRef<void(Sums&, const Block&)> finish;
};

struct Task {
  Index row;
  Index rows;
  Index col;
  Index end;
};

// Larger blocks read long rows less often, but leave fewer tasks to share.
std::vector<Task> tasks_for(Index rows, Index cols, bool is_triangle, Index span, Index threads) {
  const double blocks = static_cast<double>(rows * cols) / (Block::side * Block::side);
  const Index piece = blocks > 16 * static_cast<double>(threads) ? Block::side : Panels::panel;
  std::vector<Task> tasks;
  for (Index row = 0; row < rows; row += piece) {
    for (Index col = is_triangle ? row : 0; col < cols; col += span) {
      tasks.push_back({.row = row,
                       .rows = std::min(piece, rows - row),
                       .col = col,
                       .end = std::min(col + span, cols)});
    }
  }
  return tasks;
}

// The features are taken `run` at a time. If that is not all, the sums of every pair are kept.
void for_all_blocks(const TableReader& table, const TableReader* other, Index run,
                    const Steps& steps, DistanceSink sink, Context& context) {
  const Index features = table.cols();
  const double pairs = work_of_pairs(table.rows(), other);
  Stage stage(context, "distances", pairs * static_cast<double>(features));
  Panels a(table.rows(), run);
  std::optional<Panels> second;
  Panels& b = other != nullptr ? second.emplace(other->rows(), run) : a;
  const Index threads = context.threads_for(pairs * static_cast<double>(run + 20));
  const bool keeps_sums = run < features;
  const Index spans = 1 + 8 * threads * Block::side / a.rows;
  const Index span = keeps_sums ? Block::side : round_up(1 + b.rows / spans, Block::side);
  const std::vector<Task> tasks = tasks_for(a.rows, b.rows, other == nullptr, span, threads);
  const Index kept_rows = padded(tasks[0].rows);
  RowMajor kept = workspace(keeps_sums ? std::ssize(tasks) * kept_rows : 0, Block::side);

  for (Index first = 0; first < features; first += run) {
    const Index count = std::min(run, features - first);
    a.fill(table, first, count, steps.prepare, context);
    if (other != nullptr) {
      const auto prepare = [&](Index row, double* values, Index length) {
        return steps.prepare(a.rows + row, values, length);
      };
      b.fill(*other, first, count, prepare, context);
    }
    context.parallel_for(std::ssize(tasks), threads, [&](Index t) {
      const Task& task = tasks[t];
      alignas(64) Sums sums;
      const Index size = padded(task.rows) * Block::side;
      if (first > 0) {
        std::copy_n(&kept(t * kept_rows, 0), size, &sums[0][0]);
      } else {
        std::fill_n(&sums[0][0], size, 0.0);
      }
      for (Index col = task.col; col < task.end; col += Block::side) {
        const Index end = std::min(col + Block::side, task.end);
        const Block block{.a = a,
                          .b = b,
                          .row = task.row,
                          .rows = task.rows,
                          .col = col,
                          .cols = end - col,
                          .continues = first > 0};
        steps.add(sums, block);
        stage.advance(static_cast<double>(block.rows * block.cols * count));
        if (first + count < features) {
          std::copy_n(&sums[0][0], size, &kept(t * kept_rows, 0));
          continue;
        }
        steps.finish(sums, block);
        for (Index i = 0; i < task.rows; ++i) {
          const Index from = other != nullptr ? col : std::max(col, task.row + i + 1);
          if (from < end) sink(task.row + i, from, &sums[i][from - col], end - from);
        }
      }
    });
  }
  stage.finish();
}

// The copy of a wide table would be larger than the sums, and than the cache.
Index features_at_a_time(Index rows, Index features) {
  constexpr Index cached_cells = 1 << 19;
  const Index run = round_up(cached_cells / rows + 1, 384);
  return features > 2 * std::max(rows, run) ? run : features;
}

// By the number of features that both rows have.
void divide_by_shared(Sums& sums, const Block& block, bool has_gaps) {
  alignas(64) Sums shared;
  std::fill_n(&shared[0][0], block.rows * Block::side, static_cast<double>(block.a.features));
  if (has_gaps) {
    block.sum_terms(shared, [](Packet x, Packet y, Index /*k*/) {
      return is_nan(x - y) ? Packet{} : broadcast(1);
    });
  }
  for (Index i = 0; i < block.rows; ++i) array(sums[i], block.cols) /= array(shared[i], block.cols);
}

}  // namespace

void dense_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                 DistanceSink sink, Context& context) {
  const Index rows = table.rows() + (other != nullptr ? other->rows() : 0);
  const Index run = features_at_a_time(rows, table.cols());
  std::vector<RowScale> scales;
  if (run < table.cols() && measure.needs_whole_rows()) {
    scales.resize(rows);
    const auto find_scales = [&](const TableReader& from, Index first) {
      from.for_each_row(context, true, [&](Index row, double* values) {
        scales[first + row] = measure.scale_of(values, from.cols());
      });
    };
    find_scales(table, 0);
    if (other != nullptr) find_scales(*other, table.rows());
  }
  const auto prepare = [&](Index row, double* values, Index count) {
    return scales.empty() ? measure.prepare(values, count)
                          : measure.prepare_run(values, count, scales[row]);
  };
  const auto add = [&](Sums& sums, const Block& block) { sum_terms(sums, block, measure); };
  const auto finish = [&](Sums& sums, const Block& block) {
    for (Index i = 0; i < block.rows; ++i) {
      measure.finish(sums[i], block.cols, block.a.sizes[block.row + i], &block.b.sizes[block.col]);
    }
  };
  for_all_blocks(table, other, run, {.prepare = prepare, .add = add, .finish = finish}, sink,
                 context);
}

void sum_terms(Sums& sums, const Block& block, const Measure& measure) {
  measure.with_term([&]<class Term>(Term /*term*/) {
    block.sum_terms(sums, [](Packet x, Packet y, Index /*k*/) { return Term::term(x, y); });
  });
}

void gower_pairs(const TableReader& table, const TableReader* other, const GowerScales& scales,
                 DistanceSink sink, Context& context) {
  std::atomic<bool> has_gaps{false};
  const auto prepare = [&](Index /*row*/, double* values, Index count) {
    auto row = array(values, count);
    row = (row / 2 - scales.half_lowest) / scales.half_range;
    if (!all_finite(row)) has_gaps = true;
    return 0.0;
  };
  const double* cap = scales.cap.data();
  const auto add = [&](Sums& sums, const Block& block) {
    block.sum_terms(sums, [cap](Packet x, Packet y, Index k) {
      return minimum(maximum(Packet{}, AbsoluteDifference::term(x, y)), broadcast(cap[k]));
    });
  };
  const auto finish = [&](Sums& sums, const Block& block) {
    divide_by_shared(sums, block, has_gaps);
  };
  for_all_blocks(table, other, table.cols(), {.prepare = prepare, .add = add, .finish = finish},
                 sink, context);
}

void euclidean_pairs_with_gaps(const TableReader& table, const TableReader* other,
                               const Measure& measure, DistanceSink sink, Context& context) {
  const auto prepare = [&](Index /*row*/, double* values, Index count) {
    measure.prepare(values, count);
    return 0.0;
  };
  const auto add = [](Sums& sums, const Block& block) {
    block.sum_terms(sums, [](Packet x, Packet y, Index /*k*/) {
      return maximum(Packet{}, SquaredDifference::term(x, y));
    });
  };
  const auto finish = [&](Sums& sums, const Block& block) {
    divide_by_shared(sums, block, true);
    for (Index i = 0; i < block.rows; ++i) {
      array(sums[i], block.cols) *= static_cast<double>(table.cols());
      measure.finish(sums[i], block.cols, 0, &block.b.sizes[block.col]);
    }
  };
  for_all_blocks(table, other, table.cols(), {.prepare = prepare, .add = add, .finish = finish},
                 sink, context);
}

}  // namespace ordinate::detail
