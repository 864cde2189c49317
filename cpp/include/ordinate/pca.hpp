#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ordinate/execution.hpp"
#include "ordinate/export.hpp"
#include "ordinate/interpretation.hpp"
#include "ordinate/matrix.hpp"
#include "ordinate/rules.hpp"
#include "ordinate/solver.hpp"
#include "ordinate/table.hpp"

// Principal component analysis of n rows and p columns.
namespace ordinate {

/// What a NaN in the table means.
enum class Missing : std::uint8_t {
  error,
  mean,  ///< It stands for the weighted mean of its column.
  /// It stands for what the other values of its row predict, by the regularised iterative PCA of
  /// Josse and Husson (2012) on `n_components` axes: by default 2.
  iterative,
};

struct PcaOptions {
  /// The number of axes. Default: every axis with a positive eigenvalue.
  std::optional<Index> n_components{};
  /// Picks the number instead, and keeps at least 1. It needs the whole spectrum.
  std::optional<AxisRule> rule{};
  /// With neither of those: min(n, p) axes, the ones with no variance included.
  bool keep_empty_axes = false;
  /// Whether to divide each column by its standard deviation.
  bool scale = true;
  /// Variances divide by n - ddof: 0, or 1 if there are no row weights.
  int ddof = 0;
  Span<const double> weights{};         ///< One for each row. Default: equal.
  Span<const double> column_weights{};  ///< Positive, one for each column. Default: 1.
  ColumnEpsilons column_epsilons{};
  Missing missing = Missing::error;
  Spectrum spectrum = Spectrum::automatic;
  Solver solver = Solver::automatic;
  double tol = default_tol;
  Execution execution{};
  /// With float32, the result has `float_coordinates`, and products are in floats wherever that
  /// leaves each eigenvalue within 1e-5 of itself. Spectrum::automatic is then `top` if there is an
  /// `n_components`.
  ElementType dtype = ElementType::float64;
  /// If false, the axes pass through the origin, and mean squares take the place of variances.
  bool center = true;
  /// If false, the pass that places the rows is left out, and the result has nothing for each row.
  bool keep_rows = true;
};

/// What placing new rows needs. It views a PcaResult, or arrays saved from one.
struct PcaModel {
  Span<const double> loadings;  ///< p x k, column-major.
  Span<const double> mean;
  Span<const double> scale{};  ///< Default: 1.
  Span<const double> column_weights{};
  Missing missing = Missing::error;
  /// p x k: what rows are multiplied by, if the loadings are not orthogonal.
  Span<const double> projection{};
  Span<const double> imputation{};  ///< With Missing::iterative: p x k shrunken loadings.
};

/// Axes beyond `real_axes` have unit loadings, orthogonal to the others, and are 0 in other fields.
struct PcaResult {
  Matrix coordinates;               ///< n x k.
  Matrix loadings;                  ///< p x k, with orthonormal columns.
  std::vector<double> eigenvalues;  ///< Descending.
  Index real_axes = 0;              ///< How many of the k axes have a positive eigenvalue.
  double total_inertia = 0;         ///< The total variance.
  std::vector<double> proportion_explained;
  std::vector<double> cumulative_proportion;
  std::optional<std::vector<double>> spectrum;  ///< All min(n - 1, p), with Spectrum::all.

  std::vector<double> mean;
  std::vector<double> scale;  ///< What each column was divided by: 1 if unscaled or constant.
  std::vector<double> column_inertias;  ///< What each adds to the total: 0 if it is constant.
  std::vector<double> column_weights;   ///< As given.
  Matrix squared_norms;                 ///< n x 1: each row's squared distance to the centre.
  Missing missing = Missing::error;
  SolverReport solver;
  MatrixOf<float> float_coordinates;  ///< With dtype float32, in place of `coordinates`.
  ElementType dtype = ElementType::float64;
  Index rows = 0;
  bool is_centered = true;
  Matrix projection;  ///< Once it is `rotated`: see PcaModel.

  // With Missing::iterative.
  Matrix imputed;  ///< n x p: the table, with its gaps filled in.
  Matrix imputation;
  Index n_iter = 0;
  bool converged = true;

  operator PcaModel() const&& = delete;  ///< The model would outlive its arrays.
  operator PcaModel() const& {
    return {.loadings = loadings.values(),
            .mean = mean,
            .scale = scale,
            .column_weights = column_weights,
            .missing = missing,
            .projection = projection,
            .imputation = imputation};
  }
};

ORDINATE_API PcaResult pca(const TableView& table, const PcaOptions& options = {});

struct CovarianceOptions {
  std::optional<Index> n_components{};  ///< These two are as for a table.
  std::optional<AxisRule> rule{};
  bool scale = true;          ///< Whether to turn covariances into correlations.
  Index rows = 0;             ///< Of the table, if that is known. Two of the rules need it.
  Span<const double> mean{};  ///< Default: 0.
  Execution execution{};
};

/// The PCA of any table with this covariance or correlation matrix, as with `keep_rows = false`.
ORDINATE_API PcaResult pca_from_covariance(const MatrixView& matrix,
                                           const CovarianceOptions& options = {});

/// Places m new rows. `out` takes the m x k coordinates, row by row. Up to `few_rows` dense rows
/// allocate nothing, unless Missing::iterative has gaps to fill, and one may be a column.
ORDINATE_API void transform(const PcaModel& model, const TableView& rows, Span<double> out,
                            const Execution& execution = {});

/// The same in floats, though rows are still centred in doubles.
ORDINATE_API void transform(const PcaModel& model, const TableView& rows, Span<float> out,
                            const Execution& execution = {});

/// The m x p table whose rows have these coordinates on the first axes, and 0 on all others.
ORDINATE_API Matrix inverse_transform(const PcaModel& model, const MatrixView& coordinates,
                                      const Execution& execution = {});

/// The same, row by row in `out`. For floats, the products are in floats too.
ORDINATE_API void inverse_transform(const PcaModel& model, const MatrixView& coordinates,
                                    Span<double> out, const Execution& execution = {});
ORDINATE_API void inverse_transform(const PcaModel& model, const MatrixView& coordinates,
                                    Span<float> out, const Execution& execution = {});

/// The squared distance to the centre, across all variables, of each group's weighted centroid: the
/// denominator of cos2. `groups` numbers each row's group from 0, or is negative for none. With
/// none given, each row is its own group.
ORDINATE_API std::vector<double> squared_norms(const PcaModel& model, const TableView& rows,
                                               Span<const Index> groups = {},
                                               Span<const double> weights = {},
                                               const Execution& execution = {});

/// Each row's squared distance from the span of the axes. It keeps its digits where the difference
/// of two squared norms would not.
ORDINATE_API std::vector<double> squared_residuals(const PcaModel& model, const TableView& rows,
                                                   const Execution& execution = {});

/// The fit's own variables on its axes. `contributions(coordinates, column_weights)` gives theirs.
ORDINATE_API Variables variables(const PcaModel& model, Span<const double> eigenvalues,
                                 Span<const double> column_inertias);

// A result serves for its model, even as a temporary, which lasts until the call returns.

template <std::derived_from<PcaResult> Result>
void transform(const Result& result, const TableView& rows, Span<double> out,
               const Execution& execution = {}) {
  transform(static_cast<PcaModel>(result), rows, out, execution);
}

template <std::derived_from<PcaResult> Result>
void transform(const Result& result, const TableView& rows, Span<float> out,
               const Execution& execution = {}) {
  transform(static_cast<PcaModel>(result), rows, out, execution);
}
template <std::derived_from<PcaResult> Result>
Matrix inverse_transform(const Result& result, const MatrixView& coordinates,
                         const Execution& execution = {}) {
  return inverse_transform(static_cast<PcaModel>(result), coordinates, execution);
}

template <std::derived_from<PcaResult> Result>
std::vector<double> squared_norms(const Result& result, const TableView& rows,
                                  Span<const Index> groups = {}, Span<const double> weights = {},
                                  const Execution& execution = {}) {
  return squared_norms(static_cast<PcaModel>(result), rows, groups, weights, execution);
}

inline Matrix cos2(const PcaResult& result, const Execution& execution = {}) {
  const bool floats = result.dtype == ElementType::float32;
  return cos2(floats ? MatrixView(result.float_coordinates) : MatrixView(result.coordinates),
              result.squared_norms, result.eigenvalues, execution);
}

inline Variables variables(const PcaResult& result) {
  return variables(result, result.eigenvalues, result.column_inertias);
}

}  // namespace ordinate
