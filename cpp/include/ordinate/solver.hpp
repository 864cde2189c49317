#pragma once

#include <cstdint>

#include "ordinate/views.hpp"

namespace ordinate {

/// Which eigenvalues to find besides those of the axes.
enum class Spectrum : std::uint8_t {
  automatic,  ///< `all` if no number of axes is given or there are at most 500 rows, else `top`.
  top,        ///< None.
  ends,       ///< The smallest too. It takes the Krylov solver two to four times as many passes.
  all,        ///< Every one. It needs the dense solver.
};

/// The choice changes the cost, never the answer.
enum class Solver : std::uint8_t {
  automatic,  ///< Whichever is expected to be faster.
  dense,      ///< O(n^3) time and O(n^2) memory.
  krylov,     ///< O(n^2) time and O(n) memory for a few axes. Hands over to `dense` if it must.
};

/// Each axis's residual, relative to its own eigenvalue, down to the rounding floor.
inline constexpr double default_tol = 1e-8;

struct SolverReport {
  Solver method = Solver::dense;  ///< The solver that gave the answer.
  Index passes = 0;               ///< Products with the matrix that Krylov iterations made.
  /// The largest relative residual at which the iteration stopped. The dense solver does not
  /// iterate to a tolerance and reports 0.
  double residual = 0;
};

}  // namespace ordinate
