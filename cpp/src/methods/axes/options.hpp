#pragma once

#include <optional>

#include "methods/axes/scree.hpp"
#include "solver/eigensolver.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

/// How many axes a problem can have. `size` and `unit` explain that, as in "for 5 objects".
struct AxisLimits {
  Index least = 1;
  Index most = 0;
  Index size = 0;
  const char* unit = "";

  static AxisLimits of_objects(Index n) {
    if (n < 2) refuse("at least 2 objects are needed, got ", n);
    return {.most = n - 1, .size = n, .unit = "objects"};
  }

  static AxisLimits of_table(Index n, Index p, bool is_centred = true) {
    if (n < 2 || p < 1) refuse("at least 2 rows and 1 column are needed, got ", n, " x ", p);
    return n <= p ? AxisLimits{.most = is_centred ? n - 1 : n, .size = n, .unit = "rows"}
                  : AxisLimits{.most = p, .size = p, .unit = "columns"};
  }

  void check(std::optional<Index> count, double tol) const {
    if (count && (*count < least || *count > most)) {
      throw OptionError("n_components", message("must be from ", least, " to ", most, " for ", size,
                                                " ", unit, ", got ", *count));
    }
    if (!(tol > 0 && tol < 1))
      throw OptionError("tol", message("must be between 0 and 1, got ", tol));
  }
};

struct Eigenproblem {
  Index rows = 0;
  Index default_vectors = 1;  ///< How many to allow for if no number of axes is given.
  double extra_bytes = 0;     ///< What else must fit beside the dense solver.
  bool is_pca = false;
};

/// Refuses options that cannot be met, before any input is read. Returns the spectrum to find.
Spectrum check_options(const auto& options, const AxisLimits& limits, const Eigenproblem& problem,
                       const Context& context) {
  constexpr Index largest_automatic_spectrum = 500;
  const std::optional<Index> count = options.n_components;
  limits.check(count, options.tol);
  if constexpr (requires { options.rule; })
    check_rule(options.rule, count.has_value(), problem.is_pca);
  if (!count || options.spectrum == Spectrum::all || options.solver == Solver::dense) {
    require_dense_memory(problem.rows, count.value_or(problem.default_vectors), problem.extra_bytes,
                         context);
  }
  if (options.spectrum != Spectrum::automatic) return options.spectrum;
  return !count || problem.rows <= largest_automatic_spectrum ? Spectrum::all : Spectrum::top;
}

}  // namespace ordinate::detail
