#pragma once

#include "tables/standardised.hpp"

namespace ordinate::detail {

/// Products of a sparse Z with one narrow block of vectors, in time proportional to its entries.
///
/// Z is S - 1 m^T, times the factors, where S is as sparse as the table. A column with no zeros can
/// have a mean far beyond its spread, so it is centred within S and its m is 0.
class SparseProducts {
 public:
  SparseProducts(const Standardised& table, Context& context);

  /// Z x
  [[nodiscard]] RowMajor rows(Input x) const;
  /// Z^T x
  [[nodiscard]] RowMajor columns(Input x) const;
  /// As `multiply_twice`.
  [[nodiscard]] RowMajor twice(Input x) const;
  void squared_norms(double* out) const;

 private:
  void for_entries(Index slice, const auto& visit) const;
  [[nodiscard]] RowMajor gather(const RowMajor& x) const;
  [[nodiscard]] RowMajor scatter(const RowMajor& x) const;

  const Standardised& table_;
  const SparseSlices& slices_;
  Context& context_;
  Index parts_;
  Array within_;   // The part of each centre that is taken from the entries.
  Array outside_;  // m
  bool entries_change_;
};

}  // namespace ordinate::detail
