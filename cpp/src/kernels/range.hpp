#pragma once

#include "kernels/arrays.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

/// A power of 16 that brings `largest` near 1, or 1 if even its fourth power is safe as it is.
inline double scale_into_range(double largest) {
  if (largest == 0 || (largest > 0x1p-60 && largest < 0x1p60)) return 1;
  return std::ldexp(1, -std::clamp(std::ilogb(largest), -1020, 1020) / 4 * 4);
}

/// Refuses a result whose `largest` or `smallest` non-zero eigenvalue is beyond a double.
inline void check_range(double largest, double smallest, const char* input) {
  if (std::isfinite(largest) && smallest >= std::numeric_limits<double>::min()) return;
  refuse("the eigenvalues are too ", std::isfinite(largest) ? "small" : "large",
         " for a double: rescale the ", input);
}

}  // namespace ordinate::detail
