#pragma once

#include "ordinate/pcoa.hpp"
#include "pairs/pair_source.hpp"

namespace ordinate::detail {

/// A negative eigenvalue of this magnitude spoils the first plane. The slack settles exact ties.
inline double spoiling_level(std::span<const double> leading) {
  return (1 - 1e-9) * std::max(leading.size() > 1 ? leading[1] : 0, 0.01 * leading[0]);
}

PcoaResult pcoa(const DistanceView& view, const PcoaOptions& options, Context& context);
PcoaResult pcoa(PairSource& pairs, const PcoaOptions& options, Context& context);

}  // namespace ordinate::detail
