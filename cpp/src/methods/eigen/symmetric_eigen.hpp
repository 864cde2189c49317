#pragma once

#include "ordinate/symmetric_eigen.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

EigenResult symmetric_eigen(const MatrixView& matrix, const EigenOptions& options,
                            Context& context);

}  // namespace ordinate::detail
