#pragma once

#include <vector>

#include "ordinate/mds.hpp"
#include "pairs/pair_values.hpp"

namespace ordinate::detail {

/// The validated input of an MDS. A missing pair has a distance and a weight of 0.
struct Observations {
  PairValues distances;  ///< Near 1 at most.
  PairValues weights;    ///< Likewise.
  int unit_exponent;     ///< The power of two that takes the distances back to the input's.

  static Observations read(const DistanceView& view, const MdsOptions& options, Context& context);

  /// The distances in condensed order: once if none is missing, else once with each way to fill
  /// them in. Paths suit gaps among the large distances, and the mean suits gaps at random.
  [[nodiscard]] std::vector<Matrix> completions(Context& context) const;
};

}  // namespace ordinate::detail
