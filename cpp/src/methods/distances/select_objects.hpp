#pragma once

#include <vector>

#include "system/context.hpp"

namespace ordinate::detail {

std::vector<double> select_objects(const DistanceView& view, Span<const Index> objects,
                                   Context& context);

}  // namespace ordinate::detail
