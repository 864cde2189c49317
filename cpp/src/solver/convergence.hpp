#pragma once

#include <algorithm>

#include "solver/lanczos.hpp"

// When a Krylov iteration has its answer. Nothing here knows what a pass costs.
namespace ordinate::detail {

/// How far the Ritz pairs are from the request, as ratios of error to allowed error, or 0 if
/// within.
struct Shortfall {
  double leading = 0;
  double lowest = 0;
  double residual = 0;  ///< The largest relative one.
  /// A residual at the noise level, or an apparent gap, can hide eigenvalues that one more pass
  /// brings out.
  bool needs_confirming = false;
  /// The largest share of an allowed error that rough products have used up.
  double spent_roughly = 0;
  /// What the last block would use, if it were rough with an error of 1.
  double latest_share = 0;

  [[nodiscard]] double worst() const { return std::max(leading, lowest); }
};

Shortfall assess(const Lanczos& lanczos, const RitzPairs& pairs, const EigenRequest& request);

/// A block finds no more copies of an eigenvalue than it has vectors. If it has found that many,
/// further copies might displace the axes that follow.
bool may_hide_copies(const Array& values, const EigenRequest& request, Index width);

}  // namespace ordinate::detail
