#pragma once

#include "ordinate/pcoa.hpp"
#include "pairs/pair_source.hpp"

namespace ordinate::detail {

PcoaResult pcoa(const DistanceView& view, const PcoaOptions& options, Context& context);
PcoaResult pcoa(PairSource& pairs, const PcoaOptions& options, Context& context);

}  // namespace ordinate::detail
