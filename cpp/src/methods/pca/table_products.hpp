#pragma once

#include "methods/pca/standardised.hpp"

// Products of a standardised table Z with a block of vectors, padded to whole cache lines. W holds
// the row weights.
namespace ordinate::detail {

/// Writes the first columns of Z x to `out`, which is contiguous either way. If `squared_norms` is
/// not null, it takes each row's sum of squares.
void multiply_rows(const Standardised& table, Input x, Output out, double* squared_norms,
                   Context& context);

/// out = Z^T x, for a table that is not tall.
void multiply_columns(const Standardised& table, Input x, Output out, Context& context);

/// y = Z^T W Z x if the table is tall, else W^1/2 Z Z^T W^1/2 x.
void multiply_twice(const Standardised& table, Input x, Output y, Context& context);

/// Multiplies each row of a block by the root of its weight, this many times.
void weigh_rows(const Standardised& table, Output block, int times);

}  // namespace ordinate::detail
