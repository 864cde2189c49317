#pragma once

#include <optional>
#include <vector>

#include "ordinate/execution.hpp"
#include "ordinate/export.hpp"
#include "ordinate/matrix.hpp"
#include "ordinate/solver.hpp"
#include "ordinate/views.hpp"

namespace ordinate {

struct EigenOptions {
  /// How many of the largest eigenvalues to return with their vectors. Default: all.
  std::optional<Index> n_components{};
  Spectrum spectrum = Spectrum::automatic;
  Solver solver = Solver::automatic;
  double tol = default_tol;
  Execution execution{};
};

struct EigenResult {
  std::vector<double> eigenvalues;              ///< Descending and signed.
  Matrix eigenvectors;                          ///< One unit column for each eigenvalue.
  std::optional<std::vector<double>> spectrum;  ///< With Spectrum::all.
  std::optional<double> min_eigenvalue;         ///< The smallest; with Spectrum::ends or all.
  SolverReport solver;
};

/// The eigenvalues and eigenvectors of a real symmetric matrix.
ORDINATE_API EigenResult symmetric_eigen(const MatrixView& matrix,
                                         const EigenOptions& options = {});

}  // namespace ordinate
