#pragma once

#include <vector>

#include "ordinate/execution.hpp"
#include "ordinate/export.hpp"
#include "ordinate/matrix.hpp"
#include "ordinate/table.hpp"

namespace ordinate {

/// Each row's share of each axis, w_i F_ik^2 / sum_i w_i F_ik^2. No weights means equal ones. An
/// axis of zeros gives zeros.
ORDINATE_API Matrix contributions(const MatrixView& coordinates, Span<const double> weights = {},
                                  const Execution& execution = {});

/// Each axis's share of each row, F_ik^2 over the row's squared distance to the centre: NaN where
/// that is not positive, and 0 on an axis whose eigenvalue is not.
ORDINATE_API Matrix cos2(const MatrixView& coordinates, Span<const double> squared_norms,
                         Span<const double> eigenvalues, const Execution& execution = {});

/// One row for each variable, and one column for each axis.
struct Variables {
  Matrix coordinates;
  Matrix correlations;  ///< NaN for a constant variable.
  Matrix cos2;
  /// From `project_variables`: for each, the rows that have both a value and a weight.
  std::vector<double> counts{};
};

/// These should be the options of the fit.
struct VariableOptions {
  Span<const double> weights{};
  /// A variable's coordinate is its correlation, times its standard deviation if this is false.
  bool scale = true;
  int ddof = 0;
  ColumnEpsilons column_epsilons{};
  Execution execution{};
  bool center = true;  ///< If false, the correlations are cosines.
};

/// Places the table's columns on the axes of its rows. A NaN leaves its row out for that column.
ORDINATE_API Variables project_variables(const MatrixView& coordinates, const TableView& table,
                                         const VariableOptions& options = {});

/// Scores for species: each column's mean of the coordinates, weighted by its counts. NaN for a
/// column of zeros.
ORDINATE_API Matrix weighted_averages(const MatrixView& coordinates, const TableView& counts,
                                      const Execution& execution = {});

/// The categories of one variable.
struct Categories {
  Matrix coordinates;  ///< Their weighted centroids, one row each.
  Matrix v_test;
  std::vector<double> eta2;     ///< Each axis's share of variance that lies between categories.
  std::vector<double> weights;  ///< Each category's share. One with none has no centroid, and is 0.
  std::vector<double> deviations;  ///< Of each axis, in the rows that have a category. NaN for 0.
};

/// `groups` numbers each row's category from 0, or is negative to leave the row out.
ORDINATE_API Categories project_categories(const MatrixView& coordinates, Span<const Index> groups,
                                           Span<const double> weights = {});

/// Moves `coordinates` by the rotation or reflection, and shift, that best takes the rows of `from`
/// onto those of `onto`. Axes that `onto` has more are ignored, and those it lacks are 0.
ORDINATE_API Matrix procrustes(const MatrixView& coordinates, const MatrixView& from,
                               const MatrixView& onto, const Execution& execution = {});

}  // namespace ordinate
