#pragma once

#include <optional>

#include "solver/problem.hpp"

namespace ordinate::detail {

/// How many products with a vector this many leading pairs usually take.
inline double expected_products(Index count) { return 70 + 3.5 * static_cast<double>(count); }

/// The expected time of `solve_krylov` in the nanoseconds of the cost model, or infinity if the
/// operator is too small for it.
double krylov_cost(const SymmetricOperator& op, const EigenRequest& request);

/// Iterates until the request is met. Returns nothing if that would cost much more than `budget`.
/// Either way its passes are added to `passes`.
std::optional<EigenSolution> solve_krylov(SymmetricOperator& op, const EigenRequest& request,
                                          double budget, Index& passes, Context& context);

}  // namespace ordinate::detail
