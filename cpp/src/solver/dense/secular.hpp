#pragma once

#include "kernels/arrays.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// The eigenproblem of diag(poles) + z z^T, for ascending distinct poles and no zero in z.
///
/// Eigenvector j has the entries z_i / (pole_i - root_j). Each root is held as an offset from its
/// nearest pole, which makes those differences accurate, and z is recomputed from the roots, which
/// makes the vectors orthogonal (Gu and Eisenstat 1994).
struct Secular {
  /// Pads `poles`: with a zero in z, a pole this far away adds nothing.
  static constexpr double distant_pole = 1e30;

  Index size = 0;
  Array poles;
  Array z;
  Array origins;
  Array offsets;

  /// Given `size`, and the padded `poles` and `z`, finds the roots and replaces `z`.
  void solve(Context& context);

  /// Entries [first, first + lanes) of eigenvector `root`, not normalised.
  [[nodiscard]] Packet entries(Index first, Index root) const {
    return load(&z[first]) / ((load(&poles[first]) - origins[root]) - offsets[root]);
  }
};

}  // namespace ordinate::detail
