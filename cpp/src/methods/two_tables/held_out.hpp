#pragma once

#include "methods/two_tables/components.hpp"

namespace ordinate::detail {

/// The sums of squared errors of a fit to the `rest` in these rows, in the `whole` table's Y. They
/// have a row for each number of axes up to `count`.
RowMajor held_out_errors(const TwoTables& rest, const TwoTables& whole, const Components& fit,
                         std::span<const Index> rows, Index count, Context& context);

}  // namespace ordinate::detail
