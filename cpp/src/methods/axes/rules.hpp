#pragma once

#include "ordinate/rules.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

Index choose_components(const Scree& scree, AxisRule rule, Context& context);

}  // namespace ordinate::detail
