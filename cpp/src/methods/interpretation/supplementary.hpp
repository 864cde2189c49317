#pragma once

#include "ordinate/interpretation.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

Categories project_categories(const MatrixView& coordinates, Span<const Index> groups,
                              Span<const double> weights, Context& context);

}  // namespace ordinate::detail
