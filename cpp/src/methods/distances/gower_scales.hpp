#pragma once

#include "kernels/arrays.hpp"
#include "ordinate/distances.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// Numbers are shifted to start at 0 and divided by their range, in halves so that neither step
/// overflows. Codes stay as they are, and their differences are capped at 1.
struct GowerScales {
  Array half_lowest;
  Array half_range;  ///< Infinite for a constant column.
  Array cap;

  GowerScales(const TableView& table, const DistanceOptions& options, Context& context);
};

}  // namespace ordinate::detail
