#pragma once

#include <optional>
#include <vector>

#include "ordinate/pca.hpp"

// Hotelling's (1936) pairs of axes, one of each table, that are most correlated.
namespace ordinate {

struct CanonicalOptions {
  /// The number of pairs. Default: the lesser of the tables' ranks.
  std::optional<Index> n_components{};
  /// What is added to the diagonal of each table's correlation matrix.
  double x_ridge = 0;
  double y_ridge = 0;
  ColumnEpsilons x_epsilons{};
  ColumnEpsilons y_epsilons{};
  Execution execution{};
};

/// One table's axes.
struct CanonicalSide {
  Matrix coordinates;   ///< n x k, each with a variance of 1, over n - 1.
  Matrix coefficients;  ///< They take the centred table, in its own units, to the coordinates.
  std::vector<double> mean;
  Matrix correlations;        ///< Of its columns with its coordinates. NaN for a constant column.
  Matrix cross_correlations;  ///< The same with the other table's coordinates.
  Index rank = 0;
};

/// An entry for each pair, which tests that it and all later ones are uncorrelated, by Rao's (1951)
/// approximation. It supposes that one table is normal, given the other.
struct WilksTest {
  std::vector<double> statistic;
  std::vector<double> f;
  std::vector<double> df;
  std::vector<double> residual_df;
  std::vector<double> p_value;
};

/// Pairs beyond `real_axes` are 0 in every field but the test.
struct CanonicalResult {
  std::vector<double> correlations;  ///< Descending. A ridge shrinks them.
  Index real_axes = 0;
  CanonicalSide x;
  CanonicalSide y;
  std::optional<WilksTest> wilks;  ///< Without a ridge.
};

/// Without a ridge, it refuses tables whose ranks add up to the number of rows or more. In a
/// CellError, the columns of y are numbered on from those of x.
ORDINATE_API CanonicalResult canonical_correlation(const TableView& x, const TableView& y,
                                                   const CanonicalOptions& options = {});

}  // namespace ordinate
