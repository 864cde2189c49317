#pragma once

#include "tables/standardised.hpp"

namespace ordinate::detail {

/// Products of a sparse Z, in time proportional to its entries.
///
/// Z is S - 1 m^T, times the factors, where S is as sparse as the table. A column with no zeros can
/// have a mean far beyond its spread, so it is centred within S and its m is 0.
class SparseProducts {
 public:
  SparseProducts(const Standardised& table, Context& context);

  /// Takes a block of a product, from (row, col) on. Threads call it at once.
  using Sink = FunctionRef<void(Index row, Index col, const Input& block)>;
  /// Z x
  void rows(Input x, Sink sink) const;
  /// Z^T x
  void columns(Input x, Sink sink) const;
  /// As `multiply_twice`.
  void twice(Input x, Output y) const;
  /// The matrix that it applies. The slices must run along the table's long side.
  [[nodiscard]] RowMajor cross_products() const;
  void squared_norms(double* out) const;

 private:
  using Cell = SparseSlices::Cell;

  // The rows or the columns, in scale (S - shift shift^T) scale. Null stands for ones.
  struct Side {
    Index size;
    bool has_slices;
    const double* shifts;
    const double* scales;

    [[nodiscard]] double shift(Index i) const { return shifts != nullptr ? shifts[i] : 1; }
    [[nodiscard]] double scale(Index i) const { return scales != nullptr ? scales[i] : 1; }
  };
  [[nodiscard]] Side row_side(bool weighted) const;
  [[nodiscard]] Side column_side() const;
  [[nodiscard]] std::pair<Side, Side> long_and_short_sides() const;

  // A narrow block times a side's scales, and its sums by that side's shifts.
  struct Scaled {
    RowMajor block;
    RowMajor sums;
  };
  [[nodiscard]] Scaled scaled(const Side& side, Input x) const;
  using StripSink = FunctionRef<void(Index row, const Input& strip)>;
  static void finish(const Side& side, const RowMajor& sums, Index row, Output strip,
                     StripSink sink);
  void scatter(const SparseSlices::Grid& grid, const Side& to,
               FunctionRef<RowMajor(const Cell&, double* y)> add, StripSink sink) const;
  void product(const Side& from, Input x, const Side& to, StripSink sink) const;
  void repair(RowMajor& products, const std::vector<Index>& lines) const;
  void for_entries(const Cell& cell, const auto& visit) const;

  const Standardised& table_;
  const SparseSlices& slices_;
  Context& context_;
  Array outside_;  // m, if it is not the centre.
  const double* shifts_;
  bool entries_change_;
};

}  // namespace ordinate::detail
