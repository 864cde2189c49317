#pragma once

#include "ordinate/rules.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

HornResult parallel_analysis(const Scree& scree, const HornOptions& options, Context& context);

}  // namespace ordinate::detail
