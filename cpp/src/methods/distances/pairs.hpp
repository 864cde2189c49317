#pragma once

#include "kernels/table_reader.hpp"
#include "methods/distances/metric.hpp"

// The two ways to go through all pairs of rows. With no `other`, each row meets the later ones.
namespace ordinate::detail {

/// Takes the distances from one row to `count` others, from `col` on. Threads call it at once.
using DistanceSink = FunctionRef<void(Index row, Index col, const double* values, Index count)>;

/// Every feature of every pair, vectorised.
void dense_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                 DistanceSink sink, Context& context);

void gower_pairs(const TableReader& table, const TableReader* other,
                 std::span<const Index> categorical, DistanceSink sink, Context& context);

/// Only the features that both rows have.
void sparse_pairs(const TableReader& table, const TableReader* other, const Measure& measure,
                  DistanceSink sink, Context& context);

/// The work of all pairs, for a Stage.
inline double count_pairs(Index rows, const TableReader* other) {
  const auto n = static_cast<double>(rows);
  return n * (other != nullptr ? static_cast<double>(other->rows()) : n / 2);
}

}  // namespace ordinate::detail
