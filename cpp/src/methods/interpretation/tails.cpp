#include "methods/interpretation/tails.hpp"

#include <unsupported/Eigen/SpecialFunctions>

#include "kernels/arrays.hpp"

namespace ordinate::detail {

double chance_of_leaving(double share, double df, double residual_df) {
  if (!(df > 0 && residual_df > 0) || std::isnan(share)) return not_a_number;
  return Eigen::numext::betainc(residual_df / 2, df / 2, std::clamp(share, 0.0, 1.0));
}

}  // namespace ordinate::detail
