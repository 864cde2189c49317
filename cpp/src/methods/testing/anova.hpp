#pragma once

#include "methods/testing/effects.hpp"
#include "ordinate/permutation_tests.hpp"

namespace ordinate::detail {

/// The sum of squares in the span of orthonormal, centred columns.
double explained_by(std::span<const Array> columns, Inertia& inertia, Context& context);

/// Refuses a model that leaves none.
Index residual_df(Index objects, Index model_df);

Anova anova(Inertia& inertia, const CodedDesign& design, By by, const Shuffles& shuffles,
            Context& context);

}  // namespace ordinate::detail
