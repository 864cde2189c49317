#pragma once

#include <vector>

#include "methods/mds/observations.hpp"

namespace ordinate::detail {

/// Numbers from 0 the groups that chains of links join, where linked(i, j) has i < j.
std::vector<Index> linked_groups(Index n, const auto& linked, Context& context) {
  constexpr Index unreached = -1;
  std::vector<Index> groups(n, unreached);
  for (Index seed = 0, count = 0; seed < n; ++seed) {
    if (groups[seed] != unreached) continue;
    groups[seed] = count;
    for (std::vector<Index> open{seed}; !open.empty(); context.checkpoint()) {
      const Index i = open.back();
      open.pop_back();
      for (Index j = seed + 1; j < n; ++j) {
        if (groups[j] != unreached || !linked(std::min(i, j), std::max(i, j))) continue;
        groups[j] = count;
        open.push_back(j);
      }
    }
    ++count;
  }
  return groups;
}

/// Where all distances between some groups exceed those within them, an ordinal map reaches a
/// stress of 0 by shrinking each group to a point. Returns each object's group if this map, whose
/// rows are its axes, has done so. The input is read again only if it may have.
std::vector<Index> collapsed_groups(const Input& map, FunctionRef<Observations()> read,
                                    Context& context);

}  // namespace ordinate::detail
