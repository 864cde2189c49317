#pragma once

#include <optional>

#include "solver/problem.hpp"

namespace ordinate::detail {

/// Meets the request with the dense or the Krylov solver.
EigenSolution solve(SymmetricOperator& op, const EigenRequest& request, Context& context);

/// Throws MemoryError if the dense solver cannot fit. Call it before reading the input if only that
/// solver will do.
void require_dense_memory(Index size, Index vectors, double extra_bytes = 0);

/// Resolves Spectrum::automatic for a problem with this many rows.
Spectrum resolve(Spectrum spectrum, bool has_count, Index rows);

void check_tol(double tol);
/// `size` and `unit` explain the limit, as in "for 5 objects".
void check_n_components(std::optional<Index> count, Index least, Index most, Index size,
                        const char* unit);

}  // namespace ordinate::detail
