#pragma once

#include "tables/precision.hpp"
#include "tables/standardised.hpp"

namespace ordinate::detail {

/// A table with no gaps, as a linear model takes it. Z is centred, and its columns have a norm of 1
/// if it is scaled, and else at most 1. Arrays are padded.
///
/// With row weights W, it stands for W^1/2 Z throughout.
struct ScaledTable {
  /// A CellError counts its columns from `first_column`.
  ScaledTable(const TableView& view, bool scale, ColumnEpsilons epsilons, Index first_column,
              Context& context);

  /// Checks and centres it. It also forms `products`, if that costs less than multiplying this
  /// many vectors through the table. Returns Y^T Z if `z` has a partner Y.
  RowMajor measure(double vectors, Context& context);
  /// Scales it instead by what `centre_columns` would find.
  void set_spread(const Array& roots_of_squares);

  /// The cross products of the short side, times a padded block. `exactly` passes over the table
  /// even if they are formed, since squaring drowns the small axes.
  [[nodiscard]] RowMajor square_times(Input block, bool exactly, Context& context) const;
  /// The table times these vectors, which are rows, as a padded block.
  [[nodiscard]] RowMajor times(Input vectors, Context& context) const;
  /// The first `count` columns of a block, transposed, times the table.
  [[nodiscard]] RowMajor products_with(Input block, Index count, Context& context) const;

  /// The sum of squares that the rounding of the columns alone could give this combination of them.
  [[nodiscard]] double noise_along(const double* vector) const {
    return (array(vector, rounding.size()) * rounding).square().sum();
  }
  /// What a column of the centred table, standardised if it is scaled, is multiplied by in Z.
  [[nodiscard]] double unit() const {
    return 1 / (std::sqrt(variance_unit) * std::sqrt(static_cast<double>(z.rows() - 1)));
  }
  /// What takes each column of Z back to the table's own units: 0 for a constant one.
  [[nodiscard]] Array own_units() const { return (z.factor > 0).select(1 / z.factor, 0.0); }
  /// What each column is divided by in the centred table.
  [[nodiscard]] Array deviations() const;

  Standardised z;
  bool is_scaled;
  Array norms;
  Array rounding;
  double trace = 0;          ///< 0 if every column is constant.
  double variance_unit = 1;  ///< What takes a sum of squares to a variance in that table.
  RowMajor products;         ///< Of the short side, or empty.

 private:
  ColumnEpsilons epsilons_;
  Precision precision_;
  Index first_column_;
};

}  // namespace ordinate::detail
