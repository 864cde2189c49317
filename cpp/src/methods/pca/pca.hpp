#pragma once

#include "tables/centred_table.hpp"

namespace ordinate::detail {

PcaResult pca(const TableView& view, const PcaOptions& options, Context& context);
PcaResult pca(CentredTable& table, const PcaOptions& options, Context& context);
void transform(const PcaModel& model, const TableView& rows, Span<double> out, Context& context);

}  // namespace ordinate::detail
