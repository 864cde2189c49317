#pragma once

#include <span>

#include "ordinate/views.hpp"

// Checks of what comes with a table's rows.
namespace ordinate::detail {

/// Unless there are no weights, refuses any but `count` of them that are finite, not negative and
/// not all zero.
void check_weights(std::span<const double> weights, const char* name, Index count);
/// 1 if there are none.
double mean_of(std::span<const double> weights);
void check_ddof(int ddof);

/// One more than the largest group number, given a number for each row.
Index count_groups(std::span<const Index> groups, Index rows);

}  // namespace ordinate::detail
