#pragma once

#include "methods/pca/standardised.hpp"

namespace ordinate::detail {

/// Products of a sparse Z with one cache line of vectors, in time proportional to its entries.
///
/// Z is S - 1 m^T, times the factors, where S is as sparse as the table. A column with no zeros can
/// have a mean far beyond its spread, so it is centred within S and its m is 0.
class SparseProducts {
 public:
  SparseProducts(const Standardised& table, Context& context);

  /// Z x
  [[nodiscard]] Rows rows(Input x) const;
  /// Z^T x
  [[nodiscard]] Rows columns(Input x) const;
  /// As `multiply_twice`.
  [[nodiscard]] Rows twice(Input x) const;
  void squared_norms(double* out) const;

 private:
  void for_entries(Index line_number, const auto& visit) const;
  [[nodiscard]] Rows gather(const Rows& x) const;
  [[nodiscard]] Rows scatter(const Rows& x) const;

  const Standardised& table_;
  const SparseLines& lines_;
  Context& context_;
  Index parts_;
  Vector within_;   // The part of each centre that is taken from the entries.
  Vector outside_;  // m
  bool entries_change_;
};

}  // namespace ordinate::detail
