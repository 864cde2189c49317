#pragma once

namespace ordinate::detail {

/// The p-value of Fisher's test: the chance that a model with `df` degrees of freedom leaves no
/// more than this share of the variance of normal noise. NaN if either has none.
double chance_of_leaving(double share, double df, double residual_df);

}  // namespace ordinate::detail
