#pragma once

#include <vector>

#include "kernels/triangle.hpp"

namespace ordinate::detail {

/// A value for each pair i < j. Row i runs over whole cache lines, from the one that holds column
/// i + 1; its other cells are 0. Two of the same size have their cells in the same places.
class PairValues {
 public:
  PairValues() = default;
  /// All 0.
  PairValues(Index size, Context& context);
  PairValues(const Triangle& triangle, TileReader read, Context& context);

  [[nodiscard]] Index size() const { return std::ssize(starts_); }
  static Index first_col(Index row) { return round_down(row + 1, pad_width); }
  [[nodiscard]] Index length(Index row) const { return padded(size()) - first_col(row); }

  double* row(Index i) { return values_.data() + starts_[i]; }
  [[nodiscard]] const double* row(Index i) const { return values_.data() + starts_[i]; }
  double& operator()(Index i, Index j) { return row(i)[j - first_col(i)]; }
  double operator()(Index i, Index j) const { return row(i)[j - first_col(i)]; }

  Eigen::Map<Array> cells(Index i) { return array(row(i), length(i)); }
  [[nodiscard]] Eigen::Map<const Array> cells(Index i) const { return array(row(i), length(i)); }
  Eigen::Map<Array> cells() { return array(values_.data(), values_.size()); }
  [[nodiscard]] Eigen::Map<const Array> cells() const {
    return array(values_.data(), values_.size());
  }

  /// It does not depend on the thread count, so neither do sums over the parts.
  [[nodiscard]] Index parts() const {
    return std::clamp<Index>(size() < 128 ? 1 : size() / 24, 1, 192);
  }
  /// Calls visit(row) on every row, from several threads.
  void for_rows(Context& context, FunctionRef<void(Index)> visit) const {
    sum_over_rows(0, context, [&](double* /*sums*/, Index i) { visit(i); });
  }
  [[nodiscard]] double largest(Context& context) const;
  /// Calls add(sums, row) on every row. Each part has `width` sums, whose totals are the first row
  /// of the result.
  RowMajor sum_over_rows(Index width, Context& context,
                         FunctionRef<void(double*, Index)> add) const;

 private:
  std::vector<Index> starts_;
  RowMajor values_;
};

}  // namespace ordinate::detail
