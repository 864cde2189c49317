#pragma once

#include <span>

#include "kernels/random.hpp"

namespace ordinate::detail {

/// Keeps `depth` of the counts, drawn without replacement. They are whole, and add up to `total`.
void rarefy(std::span<double> counts, double total, double depth, Random random);

}  // namespace ordinate::detail
