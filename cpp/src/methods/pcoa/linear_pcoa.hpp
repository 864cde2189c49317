#pragma once

#include "ordinate/distances.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// Checks the table, and calls `use` with the points whose Euclidean distances are the metric's.
void with_points(const TableView& view, Metric metric, Context& context,
                 FunctionRef<void(const TableView&)> use);

/// The PCoA of n points in p dimensions, given a way to make their PCA.
LinearPcoaResult pcoa_of_points(Index n, Index p, Metric metric,
                                FunctionRef<PcaResult(const PcaOptions&)> analyse,
                                const PcoaOptions& options, Context& context);

}  // namespace ordinate::detail
