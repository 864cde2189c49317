#pragma once

#include <memory>

#include "methods/two_tables/two_tables.hpp"
#include "ordinate/regression.hpp"

namespace ordinate::detail {

/// Each row's fold.
std::vector<Index> assign_folds(const Folds& folds, Index rows);

/// The measured tables without these rows, given the whole ones. `vectors` is as for `measure`.
std::unique_ptr<TwoTables> without_rows(const TableViews& views, TwoTables& whole,
                                        std::span<const Index> rows, double vectors,
                                        Context& context);

}  // namespace ordinate::detail
