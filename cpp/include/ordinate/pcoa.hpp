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
#include "ordinate/views.hpp"

// Principal coordinate analysis (Gower 1966): the eigenvectors of B = -1/2 J (D o D) J.
namespace ordinate {

/// How a similarity s becomes a distance.
enum class Similarity : std::uint8_t {
  none,            ///< The input holds distances.
  one_minus,       ///< 1 - s
  sqrt_one_minus,  ///< sqrt(1 - s)
  kernel,          ///< sqrt(s_ii + s_jj - 2 s_ij). It needs square input.
  percent,         ///< 1 - s / 100
};

/// What replaces each distance d between distinct objects.
enum class Correction : std::uint8_t {
  none,
  sqrt,      ///< sqrt(d). Negative eigenvalues can remain.
  lingoes,   ///< sqrt(d^2 + 2c). It costs as much as Spectrum::ends.
  cailliez,  ///< d + c. It costs a few more solves.
};

struct PcoaOptions {
  /// The number of axes. Default: every axis with a positive eigenvalue.
  std::optional<Index> n_components{};
  /// Picks the number instead, and keeps at least 1. It needs the whole spectrum.
  std::optional<AxisRule> rule{};
  Correction correction = Correction::none;
  Similarity similarity = Similarity::none;
  Spectrum spectrum = Spectrum::automatic;
  Solver solver = Solver::automatic;
  double tol = default_tol;
  Execution execution{};
  /// One for each object. They are taken as they are: ones give the plain result, and twos double
  /// its eigenvalues. A correction's constant does not depend on them.
  Span<const double> weights{};
  /// For `linear_pcoa` of Euclidean distances: whether to standardise the columns.
  bool scale = false;
};

/// What placing new objects needs. It views a PcoaResult, or arrays saved from one.
struct PcoaModel {
  Span<const double> coordinates;  ///< n x k, column-major.
  Span<const double> eigenvalues;
  Span<const double> squared_norms;
  Correction correction = Correction::none;
  double correction_constant = 0;
  Similarity similarity = Similarity::none;
  Span<const double> kernel_diagonal{};
  double largest_entry = 0;
  Span<const double> weights{};
};

/// Every field describes the corrected matrix. Axes beyond `real_axes` are 0 throughout.
struct PcoaResult {
  Matrix coordinates;                        ///< n x k.
  std::vector<double> eigenvalues;           ///< Descending.
  Index real_axes = 0;                       ///< How many of the k axes have a positive eigenvalue.
  double total_inertia = 0;                  ///< The trace of B.
  std::vector<double> proportion_explained;  ///< Eigenvalues over the trace.
  std::vector<double> cumulative_proportion;
  std::vector<double> squared_norms;  ///< The diagonal of B.

  // With Spectrum::ends or all, or a correction by a constant.
  std::optional<double> min_eigenvalue;                   ///< The most negative eigenvalue, or 0.
  std::optional<std::vector<double>> representativeness;  ///< Cailliez and Pages (1976).

  // With Spectrum::all.
  std::optional<std::vector<double>> spectrum;             ///< All n eigenvalues.
  std::optional<std::vector<double>> proportion_positive;  ///< Over the positive eigenvalues.
  std::optional<std::vector<double>> proportion_absolute;  ///< Over the eigenvalues' magnitudes.

  /// A negative eigenvalue is as large as the second axis, and at least 1% of the first.
  bool first_plane_spoiled = false;
  Correction correction = Correction::none;
  double correction_constant = 0;
  double added_inertia = 0;  ///< What the constant added to the total.
  Similarity similarity = Similarity::none;
  std::vector<double> kernel_diagonal;  ///< s_ii, with Similarity::kernel.
  double largest_entry = 0;             ///< Of the input; tolerances are relative to it.
  SolverReport solver;
  std::vector<double> weights;  ///< As given.

  operator PcoaModel() const&& = delete;  ///< The model would outlive its arrays.
  operator PcoaModel() const& {
    return {.coordinates = coordinates.values(),
            .eigenvalues = eigenvalues,
            .squared_norms = squared_norms,
            .correction = correction,
            .correction_constant = correction_constant,
            .similarity = similarity,
            .kernel_diagonal = kernel_diagonal,
            .largest_entry = largest_entry,
            .weights = weights};
  }
};

ORDINATE_API PcoaResult pcoa(const DistanceView& distances, const PcoaOptions& options = {});

/// Throws what `pcoa` would for these options and n objects, before their distances are measured.
/// `extra_bytes` is the memory that the distances will take.
ORDINATE_API void check(const PcoaOptions& options, Index n, double extra_bytes = 0);

/// Places m new objects (Gower 1968), given their m x n distances or similarities to the fitted
/// ones. `out` takes the m x k coordinates, row by row. Up to `few_rows` objects allocate nothing,
/// and one may be a column.
ORDINATE_API void transform(const PcoaModel& model, const MatrixView& rows, Span<double> out,
                            const Execution& execution = {});

/// A result serves for its model, even as a temporary, which lasts until the call returns.
template <std::derived_from<PcoaResult> Result>
void transform(const Result& result, const MatrixView& rows, Span<double> out,
               const Execution& execution = {}) {
  transform(static_cast<PcoaModel>(result), rows, out, execution);
}

inline Matrix cos2(const PcoaResult& result, const Execution& execution = {}) {
  return cos2(result.coordinates, result.squared_norms, result.eigenvalues, execution);
}

/// Writes the n x n matrix B to `out`, which may be the memory of a square input of doubles but
/// must not otherwise overlap the input.
ORDINATE_API void double_center(const DistanceView& distances, Span<double> out,
                                const Execution& execution = {});

/// The smallest c >= 0 for which sqrt(d^2 + 2c) is Euclidean.
ORDINATE_API double lingoes_constant(const DistanceView& distances,
                                     const Execution& execution = {});

/// The smallest c >= 0 for which d + c is Euclidean.
ORDINATE_API double cailliez_constant(const DistanceView& distances,
                                      const Execution& execution = {});

}  // namespace ordinate
