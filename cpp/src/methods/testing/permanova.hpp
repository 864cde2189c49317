#pragma once

#include "ordinate/permutation_tests.hpp"
#include "pairs/pair_source.hpp"

namespace ordinate::detail {

Anova permanova(PairSource& pairs, const Design& design, By by, const TestOptions& options,
                Context& context);

}  // namespace ordinate::detail
