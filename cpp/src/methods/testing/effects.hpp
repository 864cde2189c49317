#pragma once

#include "methods/testing/design.hpp"
#include "methods/testing/inertia.hpp"
#include "methods/testing/shuffles.hpp"

namespace ordinate::detail {

/// The sums of squares of some effects, with the objects permuted.
class Effects {
 public:
  /// Permuted columns are taken off `conditions`, unless that is null.
  Effects(Inertia& inertia, const Shuffles& shuffles, const Basis* conditions)
      : inertia_(inertia), shuffles_(shuffles), conditions_(conditions) {}

  /// Each adds an effect, and returns its number. The columns are orthonormal, centred and padded.
  Index add(std::span<const Array> columns);
  /// At most once. They must outlive it.
  Index add(const Grouping& groups);

  /// A row for each of these permutations, and a column for each effect.
  [[nodiscard]] RowMajor exactly(std::span<const Index> permutations, Context& context) const;
  /// The same in floats, where the inertia allows that.
  [[nodiscard]] RowMajor roughly(std::span<const Index> permutations, Context& context) const;
  /// Bounds on the errors of that.
  [[nodiscard]] const std::vector<double>& rough_errors() const { return rough_errors_; }

 private:
  struct Column {
    Array values;
    Index effect;
    Index df = 1;
  };

  template <class T>
  void add_sums(RowMajor& sums, Form form, const std::vector<Column>& columns,
                std::span<const Index> permutations, Context& context) const;
  void add_group_sums(RowMajor& sums, std::span<const Index> permutations, Context& context) const;

  Inertia& inertia_;
  const Shuffles& shuffles_;
  const Basis* conditions_;
  const Grouping* groups_ = nullptr;
  std::vector<Column> vectors_;
  std::vector<Column> labels_;
  std::vector<double> rough_errors_;
};

}  // namespace ordinate::detail
