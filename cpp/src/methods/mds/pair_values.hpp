#pragma once

#include <vector>

#include "kernels/triangle.hpp"

namespace ordinate::detail {

/// A value for each pair i < j. Row i runs over whole cache lines, from the one that holds column
/// i + 1; its other cells are 0. Two of the same size have their cells in the same places.
class PairValues {
 public:
  explicit PairValues(Index size);
  PairValues(const Triangle& triangle, TileReader read, Context& context);

  [[nodiscard]] Index size() const { return std::ssize(starts_); }
  static Index first_col(Index row) { return round_down(row + 1, line); }
  [[nodiscard]] Index length(Index row) const { return padded(size()) - first_col(row); }

  double* row(Index i) { return values_.data() + starts_[i]; }
  [[nodiscard]] const double* row(Index i) const { return values_.data() + starts_[i]; }
  double& operator()(Index i, Index j) { return row(i)[j - first_col(i)]; }
  double operator()(Index i, Index j) const { return row(i)[j - first_col(i)]; }

  Eigen::Map<Vector> cells() { return array(values_.data(), values_.size()); }
  [[nodiscard]] Eigen::Map<const Vector> cells() const {
    return array(values_.data(), values_.size());
  }

  /// Calls visit(part, row) on every row. The parts do not depend on the thread count, so neither
  /// do the sums that are made from them.
  [[nodiscard]] Index parts() const { return std::clamp<Index>(size() / 128, 1, 16); }
  void for_each_row(Context& context, FunctionRef<void(Index, Index)> visit) const;

 private:
  std::vector<Index> starts_;
  Rows values_;
};

}  // namespace ordinate::detail
