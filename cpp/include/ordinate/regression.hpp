#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ordinate/pca.hpp"

// Predicting the m columns of y from k axes of the p columns of x. In a CellError, the columns of y
// are numbered on from those of x.
namespace ordinate {

struct Folds {
  Index count = 10;           ///< With fewer rows than this, each is a fold.
  Span<const Index> given{};  ///< In place of random ones: each row's fold, numbered from 0.
  std::uint64_t seed = 0;
  /// The most axes to try. Default: as many as it takes to pass the best number.
  std::optional<Index> max_components{};
};

struct RegressionOptions {
  /// The number of axes. Default: the one with the least error in cross-validation.
  std::optional<Index> n_components{};
  /// Whether to standardise the columns of both tables. Default: true, but false for
  /// `reduced_rank_regression`, whose fit does not depend on the units of x.
  std::optional<bool> scale{};
  Folds folds{};
  ColumnEpsilons x_epsilons{};
  ColumnEpsilons y_epsilons{};
  Execution execution{};
};

/// Errors for 0 axes, 1 axis and so on. Each fold is centred and scaled by the other rows.
struct CrossValidation {
  Matrix rmse;             ///< A column for each of y's, in its units.
  std::vector<double> q2;  ///< 1 less the squared errors' share of y's variance, as it is scaled.
  std::vector<Index> folds;
};

/// What predicting needs: the first places rows of x, and the second rebuilds those of y.
struct RegressionModel {
  PcaModel x;
  PcaModel y;
};

/// One table's part in a fit. Once it is centred and scaled, `coordinates` times the transposed
/// `loadings` is its least-squares fit.
struct ExplainedTable {
  Matrix loadings;
  std::vector<double> mean;
  std::vector<double> scale;
  std::vector<double> column_inertias;       ///< Variances, over n - 1.
  std::vector<double> proportion_explained;  ///< Each axis's share of their sum.
  std::vector<double> r2;                    ///< Of each column. NaN if it is constant.
};

/// Axes beyond `real_axes` are 0 in every field.
struct RegressionResult {
  Matrix coordinates;               ///< n x k, and uncorrelated.
  std::vector<double> eigenvalues;  ///< Their variances, over n - 1.
  Index real_axes = 0;
  Matrix weights;     ///< p x k unit vectors. Those of PLS apply to what earlier axes left of x.
  Matrix projection;  ///< p x k. It takes the centred and scaled x to the coordinates.
  ExplainedTable x;
  ExplainedTable y;
  std::vector<double> vip;  ///< Each predictor's importance. Their squares have a mean of 1.
  std::optional<CrossValidation> cross_validation;

  operator RegressionModel() const&& = delete;  ///< The model would outlive its arrays.
  operator RegressionModel() const& {
    return {
        .x = {.loadings = x.loadings, .mean = x.mean, .scale = x.scale, .projection = projection},
        .y = {.loadings = y.loadings, .mean = y.mean, .scale = y.scale}};
  }
};

/// Partial least squares: each axis has the largest covariance with what is left of y.
ORDINATE_API RegressionResult pls(const TableView& x, const TableView& y,
                                  const RegressionOptions& options = {});

/// Regression on the principal components of x.
ORDINATE_API RegressionResult pcr(const TableView& x, const TableView& y,
                                  const RegressionOptions& options = {});

/// Least squares, projected on the leading axes of its fitted values. Those are `rda`'s.
ORDINATE_API RegressionResult reduced_rank_regression(const TableView& x, const TableView& y,
                                                      const RegressionOptions& options = {});

/// A row of y, in its own units, for each row of x. `out` takes them row by row.
ORDINATE_API void predict(const RegressionModel& model, const TableView& rows, Span<double> out,
                          const Execution& execution = {});

/// y = intercept + x slopes, in the units of both.
struct Coefficients {
  Matrix slopes;  ///< p x m.
  std::vector<double> intercept;
};

ORDINATE_API Coefficients coefficients(const RegressionModel& model,
                                       const Execution& execution = {});

}  // namespace ordinate
