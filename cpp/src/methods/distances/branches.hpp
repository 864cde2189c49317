#pragma once

#include <vector>

#include "kernels/sparse_rows.hpp"
#include "ordinate/distances.hpp"

namespace ordinate::detail {

/// UniFrac is a sum over branches, so it is a plain metric of a table with a column for each.
class Branches {
 public:
  /// Checks the tree. It keeps the branches above the columns, and joins those that are above the
  /// same ones.
  Branches(const Tree& tree, Index columns);

  /// Each branch's length, times the share of the row's counts that lies below it or, unless
  /// `is_weighted`, whether any does. No row is empty.
  [[nodiscard]] SparseRows of(const TableReader& counts, bool is_weighted, Context& context) const;

 private:
  // Each branch comes before its parent. The last is the root, whose parent is itself.
  std::vector<Index> parents_;
  std::vector<double> lengths_;
  std::vector<Index> of_columns_;
};

}  // namespace ordinate::detail
