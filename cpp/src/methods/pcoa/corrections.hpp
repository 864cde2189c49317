#pragma once

#include "pairs/distance_matrix.hpp"
#include "solver/problem.hpp"

namespace ordinate::detail {

/// The most negative eigenvalue to the accuracy of Lingoes's constant, or proof that there is none.
LowestGoal most_negative_eigenvalue(double zero);

/// Finds Cailliez's constant, in the matrix's own scale, and leaves the matrix corrected by it.
double apply_cailliez(DistanceMatrix& distances, Solver solver, Index& passes, Context& context);

/// Lingoes's constant, in the matrix's own scale.
double find_lingoes(const DistanceMatrix& distances, Solver solver, Index& passes,
                    Context& context);

double lingoes_constant(PairSource& pairs, Context& context);
double cailliez_constant(PairSource& pairs, Context& context);

}  // namespace ordinate::detail
