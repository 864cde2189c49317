#pragma once

#include <optional>

#include "solver/problem.hpp"

namespace ordinate::detail {

/// Iterates until the request is met. Returns nothing if that would cost much more than `budget`.
/// Either way its passes are added to `passes`.
std::optional<EigenSolution> solve_krylov(SymmetricOperator& op, const EigenRequest& request,
                                          double budget, Index& passes, Context& context);

}  // namespace ordinate::detail
