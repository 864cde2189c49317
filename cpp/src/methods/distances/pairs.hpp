#pragma once

#include "kernels/table_reader.hpp"
#include "methods/distances/gower_scales.hpp"
#include "methods/distances/measure.hpp"
#include "methods/distances/panels.hpp"

// The ways to go through all pairs of rows. With no `other`, each row meets the later ones.
namespace ordinate::detail {

/// Takes the distances from one row to `count` others, from `col` on. Threads call it at once.
using DistanceSink = FunctionRef<void(Index row, Index col, const double* values, Index count)>;

/// Every feature of every pair, vectorised.
void dense_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                 DistanceSink sink, Context& context);

/// Its sums for one block.
void sum_terms(Block::Sums& sums, const Block& block, const Measure& measure);
void gower_pairs(const TableReader& table, const TableReader* other, const GowerScales& scales,
                 DistanceSink sink, Context& context);
void euclidean_pairs_with_gaps(const TableReader& table, const TableReader* other,
                               const Measure& measure, DistanceSink sink, Context& context);

/// Each row of a short table with those of a long one, without a copy of the long one.
void pairs_with_few(const TableReader& few, const TableReader& many, const Measure& measure,
                    DistanceSink sink, Context& context);
inline constexpr Index most_few_rows = 8;

/// Only the features that both rows have, but for the few that nearly all pairs share.
void sparse_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                  DistanceSink sink, Context& context);

/// The work of all pairs, for a Stage.
inline double work_of_pairs(Index rows, const TableReader* other) {
  const auto n = static_cast<double>(rows);
  return n * (other != nullptr ? static_cast<double>(other->rows()) : n / 2);
}

}  // namespace ordinate::detail
