#pragma once

#include <span>

#include "ordinate/execution.hpp"
#include "ordinate/export.hpp"
#include "ordinate/matrix.hpp"
#include "ordinate/views.hpp"

namespace ordinate {

/// Each row's share of each axis, w_i F_ik^2 / sum_i w_i F_ik^2. No weights means equal ones. An
/// axis of zeros gives zeros.
ORDINATE_API Matrix contributions(const MatrixView& coordinates,
                                  std::span<const double> weights = {},
                                  const Execution& execution = {});

/// Each axis's share of each row, F_ik^2 over the row's squared distance to the centre: NaN where
/// that is not positive, and 0 on an axis whose eigenvalue is not.
ORDINATE_API Matrix cos2(const MatrixView& coordinates, std::span<const double> squared_norms,
                         std::span<const double> eigenvalues, const Execution& execution = {});

}  // namespace ordinate
