#pragma once

#include <vector>

#include "solver/dense/merge.hpp"
#include "solver/dense/reduction.hpp"

namespace ordinate::detail {

/// All eigenvalues of a tridiagonal matrix, and any of its eigenvectors.
///
/// The eigenvector matrix stays factored as a tree of merges, in O(n log n) memory. So the values
/// cost O(n^2), k vectors cost O(n^2 k), and they are orthogonal however the values cluster.
class DivideAndConquer {
 public:
  DivideAndConquer() = default;
  DivideAndConquer(Tridiagonal matrix, Context& context);

  /// Descending.
  [[nodiscard]] const Array& values() const { return values_; }

  /// Multiplies out the vectors of each of this many blocks, a power of two, in n^2 / blocks
  /// memory. That saves a fifth of the work if most vectors are then wanted.
  void flatten(Index blocks, Context& context);
  /// Writes eigenvectors [first, first + count) to the columns of x, which is zero and padded.
  void vectors(Index first, Index count, Output x, Context& context) const;

 private:
  // Where block `index` starts when the matrix is cut into `blocks`.
  [[nodiscard]] Index boundary(Index index, Index blocks) const {
    return values_.size() * index / blocks;
  }

  // Rewrites the rows of x that lie under one node of the tree, from that node's basis.
  void descend(Index node, Output x, Context& context) const;

  Array values_;
  std::vector<Index> slots_;      // Of each value.
  std::vector<RowMajor> leaves_;  // Their vectors as rows, or as columns once flattened.
  bool is_flat_ = false;
  std::vector<Merge> merges_;  // As a binary heap: level by level, from the root at 1.
};

}  // namespace ordinate::detail
