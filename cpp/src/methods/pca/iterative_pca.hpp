#pragma once

#include "ordinate/pca.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// `pca` with Missing::iterative, given what finds that of a table with no gaps.
PcaResult iterative_pca(const TableView& view, const PcaOptions& options,
                        FunctionRef<PcaResult(const TableView&, const PcaOptions&)> analyse,
                        Context& context);

}  // namespace ordinate::detail
