#pragma once

#include "methods/two_tables/components.hpp"
#include "ordinate/regression.hpp"

namespace ordinate::detail {

/// Finds the errors for up to `most` axes, or as many as it takes to pass the best number, and
/// returns the fit of the whole tables on that many. They have been measured.
Components cross_validate(CrossValidation& errors, const Regression& method,
                          const TableViews& views, TwoTables& whole, const Folds& folds, Index most,
                          Context& context);

}  // namespace ordinate::detail
