#pragma once

#include "kernels/table_reader.hpp"
#include "methods/distances/measure.hpp"

namespace ordinate::detail {

/// Looks after distances near the ends of the range of a double or a float.
class RangeGuard {
 public:
  /// `largest` is the largest magnitude in both tables, which may be the same.
  RangeGuard(const TableReader& table, const TableReader& other, const Measure& measure,
             double largest, bool writes_floats);

  /// False for any table of ordinary values.
  [[nodiscard]] bool is_needed() const { return is_needed_; }
  /// The distance, measured again if its squares have underflowed. Throws if it cannot be stored.
  [[nodiscard]] double checked(Index row, Index col, double distance) const;

 private:
  const TableReader& table_;
  const TableReader& other_;
  bool writes_floats_;
  bool is_needed_;
  double least_reliable_;
  double least_stored_;
};

}  // namespace ordinate::detail
