#pragma once

#include <algorithm>
#include <vector>

#include "system/context.hpp"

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

}  // namespace ordinate::detail
