#pragma once

#include "tables/standardised.hpp"

namespace ordinate::detail {

/// image = Z^T W Z vector, for a dense table of any shape with no gaps, at about the speed of
/// memory. Both are padded. Unless it is null, `scores` takes Z vector.
void pass_with_vector(const Standardised& table, const double* vector, double* image,
                      double* scores, Context& context);

}  // namespace ordinate::detail
