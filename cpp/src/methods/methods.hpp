#pragma once

#include <span>

#include "ordinate/ordinate.hpp"
#include "system/context.hpp"

// The functions behind the public ones of the same names, compiled for one instruction set.
namespace ordinate::detail {

class CentredTable;
class PairSource;

extern const char* const compiled_isa;
extern const char* const eigen_version;

EigenResult symmetric_eigen(const MatrixView& matrix, const EigenOptions& options,
                            Context& context);

void check(const PcoaOptions& options, Index n, double extra_bytes, Context& context);
PcoaResult pcoa(const DistanceView& view, const PcoaOptions& options, Context& context);
PcoaResult pcoa(PairSource& pairs, const PcoaOptions& options, Context& context);
void transform(const PcoaModel& model, const MatrixView& objects, std::span<double> out,
               Context& context);
void double_center(const DistanceView& view, std::span<double> out, Context& context);
double lingoes_constant(const DistanceView& view, Context& context);
double lingoes_constant(PairSource& pairs, Context& context);
double cailliez_constant(const DistanceView& view, Context& context);
double cailliez_constant(PairSource& pairs, Context& context);

void pairwise_distances(const TableView& view, const TableView* other_view, Metric metric,
                        DistanceBuffer out, const DistanceOptions& options, Context& context);
Matrix column_extremes(const TableView& view, Context& context);
LinearPcoaResult linear_pcoa(const TableView& view, Metric metric, const PcoaOptions& options,
                             Context& context);
void linear_transform(std::span<const double> loadings, std::span<const double> mean, Metric metric,
                      const TableView& rows, std::span<double> out, Context& context);
void check(const MdsOptions& options, Index n, double extra_bytes, Context& context);
MdsResult mds(const DistanceView& view, const MdsOptions& options, Context& context);

PcaResult pca(const TableView& view, const PcaOptions& options, Context& context);
PcaResult pca(CentredTable& table, const PcaOptions& options, Context& context);
void transform(const PcaModel& model, const TableView& rows, std::span<double> out,
               Context& context);
Matrix inverse_transform(const PcaModel& model, const MatrixView& coordinates, Context& context);
std::vector<double> squared_norms(const PcaModel& model, const TableView& rows,
                                  std::span<const Index> groups, std::span<const double> weights,
                                  Context& context);
Variables variables(const PcaModel& model, std::span<const double> eigenvalues,
                    std::span<const double> column_inertias);

PcoaResult pcoa(const Remote& remote, const PcoaOptions& options, Context& context);
double lingoes_constant(const Remote& remote, Context& context);
double cailliez_constant(const Remote& remote, Context& context);
PcaResult pca(const Remote& remote, const PcaOptions& options, Context& context);
LinearPcoaResult linear_pcoa(const Remote& remote, Metric metric, const PcoaOptions& options,
                             Context& context);
Message answer(std::span<const double> request, std::span<const Piece> pieces, Context& context);

Index choose_components(const Scree& scree, AxisRule rule, Context& context);
HornResult parallel_analysis(const Scree& scree, const HornOptions& options, Context& context);

Variables project_variables(const MatrixView& coordinates, const TableView& view,
                            const VariableOptions& options, Context& context);
Categories project_categories(const MatrixView& coordinates, std::span<const Index> groups,
                              std::span<const double> weights);
Matrix procrustes(const MatrixView& coordinates, const MatrixView& from, const MatrixView& onto,
                  Context& context);
Matrix contributions(const MatrixView& coordinates, std::span<const double> weights,
                     Context& context);
Matrix cos2(const MatrixView& coordinates, std::span<const double> squared_norms,
            std::span<const double> eigenvalues, Context& context);

}  // namespace ordinate::detail
