#pragma once

#include "methods/two_tables/components.hpp"
#include "ordinate/regression.hpp"

namespace ordinate::detail {

/// The errors for up to `most` axes, or as many as it takes to pass the best number. The whole
/// tables have been measured.
CrossValidation cross_validate(const Regression& method, const TableViews& views, TwoTables& whole,
                               const Folds& folds, Index most, Context& context);

/// The fewest axes whose error is the least but for rounding, and at least 1.
Index best_count(const CrossValidation& errors);

}  // namespace ordinate::detail
