#pragma once

#include "solver/problem.hpp"

namespace ordinate::detail {

/// Meets the request with the dense or the Krylov solver.
EigenSolution solve(SymmetricOperator& op, const EigenRequest& request, Context& context);

/// Throws MemoryError if the dense solver cannot fit. Call it before reading the input if only that
/// solver will do.
void require_dense_memory(Index size, Index vectors, double extra_bytes, const Context& context);

}  // namespace ordinate::detail
