#pragma once

#include <optional>
#include <vector>

#include "ordinate/permutation_tests.hpp"

// Redundancy analysis: the axes of what a linear model explains, of a table or of distances.
namespace ordinate {

struct ConstrainedOptions {
  /// Default: every constrained axis with a positive eigenvalue. Further ones are those of the
  /// residuals.
  std::optional<Index> n_components{};
  Similarity similarity = Similarity::none;  ///< For distances.
  bool scale = false;                        ///< For a table: whether to standardise its columns.
  Execution execution{};
};

/// A point for each cell of some terms: each combination of groups that occurs.
struct TermScores {
  std::vector<Index> terms;
  std::vector<Index> objects;  ///< The first in each cell, which shows its groups.
  Matrix coordinates;
};

/// The inertia of distances is a sum of squares, as in a PCoA. That of a table is a variance, over
/// n - 1.
struct ConstrainedResult {
  Matrix coordinates;  ///< The objects, projected on the axes: vegan's WA scores.
  Matrix fitted;       ///< Where the model puts them: its LC scores.
  Matrix loadings;     ///< For a table, p x k, with unit columns.
  std::vector<double> eigenvalues;
  Index constrained_axes = 0;                ///< How many the model has. They come first.
  Index real_axes = 0;                       ///< Those after this many have no variance, and are 0.
  std::vector<double> proportion_explained;  ///< Of the total.
  std::vector<double> cumulative_proportion;
  std::vector<double> squared_norms;
  double total_inertia = 0;
  double conditioned_inertia = 0;
  double constrained_inertia = 0;  ///< With that of any negative eigenvalues.
  double residual_inertia = 0;
  Index df = 0;
  Index residual_df = 0;
  double r2 = 0;
  double adjusted_r2 = 0;
  TermScores arrows;     ///< Of terms that have a quantity: correlations with `fitted`.
  TermScores centroids;  ///< Of the other terms: means of `fitted`.
  SolverReport solver;
};

/// McArdle and Anderson's (2001) form, which keeps negative eigenvalues. `permanova` is its test.
ORDINATE_API ConstrainedResult dbrda(const DistanceView& distances, const Design& design,
                                     const ConstrainedOptions& options = {});

ORDINATE_API ConstrainedResult rda(const TableView& table, const Design& design,
                                   const ConstrainedOptions& options = {});

/// The test of an `rda`. Its sums of squares are over n - 1.
ORDINATE_API Anova rda_anova(const TableView& table, bool scale, const Design& design, By by,
                             const TestOptions& options = {});

}  // namespace ordinate
