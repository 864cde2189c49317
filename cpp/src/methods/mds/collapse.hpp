#pragma once

#include <vector>

#include "methods/mds/observations.hpp"

namespace ordinate::detail {

/// Where all distances between some groups exceed those within them, an ordinal map reaches a
/// stress of 0 by shrinking each group to a point. Returns each object's group if this map, whose
/// rows are its axes, has done so. The input is read again only if it may have.
std::vector<Index> collapsed_groups(const Input& map, FunctionRef<Observations()> read,
                                    Context& context);

}  // namespace ordinate::detail
