#pragma once

#include "kernels/arrays.hpp"

// Small eigenproblems side by side, one in each lane of a packet. No lane's result depends on
// another's.
namespace ordinate::detail {

/// A matrix in each lane.
class LaneMatrix {
 public:
  LaneMatrix(Index rows, Index cols) : cols_(cols), cells_(RowMajor::Zero(rows * cols, lanes)) {}

  Packet* operator[](Index row) { return reinterpret_cast<Packet*>(cells_.data()) + row * cols_; }
  /// With a row for each cell, and a column for each lane.
  RowMajor& cells() { return cells_; }

 private:
  Index cols_;
  RowMajor cells_;
};

class LaneEigen {
 public:
  explicit LaneEigen(Index size)
      : matrix(size, size), values(1, size), vectors(size, size), size_(size), work_(2, size) {}

  /// From the upper triangle of `matrix`, which it destroys. Eigenvalues come in no order, and are
  /// NaN in a lane that failed.
  void solve();
  /// Given the whole of a nearly diagonal, positive semi-definite `matrix` in the basis of
  /// `vectors`, corrects the pairs of the lanes in which `wanted` is 1. However small an eigenvalue
  /// above `zero` is, it is then as accurate as the matrix's entries.
  void refine(Packet wanted, Packet zero);

  LaneMatrix matrix;
  LaneMatrix values;
  LaneMatrix vectors;  ///< As rows.

 private:
  void tridiagonalise();
  void form_vectors();
  void sweep(Index first, Packet last);

  Index size_;
  LaneMatrix work_;
};

}  // namespace ordinate::detail
