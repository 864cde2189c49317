// The public functions. This file is built for the baseline, so each can check the processor before
// any instruction of the core runs.

#include <atomic>

#include "methods/methods.hpp"
#include "ordinate/ordinate.hpp"
#include "system/resources.hpp"

namespace ordinate {
namespace {

detail::Context enter(const Execution& execution) {
  // Not a guarded static: a child forked while another thread held the guard would wait for ever.
  static constinit std::atomic<bool> supported{false};
  if (!supported) supported = processor_supports(detail::compiled_isa);
  if (!supported) {
    throw UnsupportedProcessor(std::string("this processor lacks ") + detail::compiled_isa +
                               ", which ordinate was built for: rebuild with a lower ORDINATE_ISA");
  }
  return detail::Context(execution);
}

}  // namespace

bool processor_supports(std::string_view isa) {
#ifdef __x86_64__
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == "avx2") return avx2;
  if (isa == "avx512") {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  }
#endif
  return isa == "baseline";
}

BuildInfo build_info() {
  return {.version = ORDINATE_VERSION,
          .isa = detail::compiled_isa,
          .default_threads = detail::default_threads(),
          .compiler = ORDINATE_COMPILER,
          .eigen = detail::eigen_version};
}

EigenResult symmetric_eigen(const MatrixView& matrix, const EigenOptions& options) {
  auto context = enter(options.execution);
  return detail::symmetric_eigen(matrix, options, context);
}

void check(const PcoaOptions& options, Index n, double extra_bytes) {
  auto context = enter(options.execution);
  detail::check(options, n, extra_bytes, context);
}

PcoaResult pcoa(const DistanceView& distances, const PcoaOptions& options) {
  auto context = enter(options.execution);
  return detail::pcoa(distances, options, context);
}

void transform(const PcoaModel& model, const MatrixView& rows, std::span<double> out,
               const Execution& execution) {
  auto context = enter(execution);
  detail::transform(model, rows, out, context);
}

void double_center(const DistanceView& distances, std::span<double> out,
                   const Execution& execution) {
  auto context = enter(execution);
  detail::double_center(distances, out, context);
}

double lingoes_constant(const DistanceView& distances, const Execution& execution) {
  auto context = enter(execution);
  return detail::lingoes_constant(distances, context);
}

double cailliez_constant(const DistanceView& distances, const Execution& execution) {
  auto context = enter(execution);
  return detail::cailliez_constant(distances, context);
}

void pairwise_distances(const TableView& table, Metric metric, DistanceBuffer out,
                        const DistanceOptions& options) {
  auto context = enter(options.execution);
  detail::pairwise_distances(table, nullptr, metric, out, options, context);
}

void pairwise_distances(const TableView& table, const TableView& other, Metric metric,
                        DistanceBuffer out, const DistanceOptions& options) {
  auto context = enter(options.execution);
  detail::pairwise_distances(table, &other, metric, out, options, context);
}

LinearPcoaResult linear_pcoa(const TableView& table, Metric metric, const PcoaOptions& options) {
  auto context = enter(options.execution);
  return detail::linear_pcoa(table, metric, options, context);
}

void linear_transform(std::span<const double> loadings, std::span<const double> mean, Metric metric,
                      const TableView& rows, std::span<double> out, const Execution& execution) {
  auto context = enter(execution);
  detail::linear_transform(loadings, mean, metric, rows, out, context);
}

Matrix column_extremes(const TableView& table, const Execution& execution) {
  auto context = enter(execution);
  return detail::column_extremes(table, context);
}

void check(const MdsOptions& options, Index n, double extra_bytes) {
  auto context = enter(options.execution);
  detail::check(options, n, extra_bytes, context);
}

MdsResult mds(const DistanceView& distances, const MdsOptions& options) {
  auto context = enter(options.execution);
  return detail::mds(distances, options, context);
}

PcaResult pca(const TableView& table, const PcaOptions& options) {
  auto context = enter(options.execution);
  return detail::pca(table, options, context);
}

void transform(const PcaModel& model, const TableView& rows, std::span<double> out,
               const Execution& execution) {
  auto context = enter(execution);
  detail::transform(model, rows, out, context);
}

Matrix inverse_transform(const PcaModel& model, const MatrixView& coordinates,
                         const Execution& execution) {
  auto context = enter(execution);
  return detail::inverse_transform(model, coordinates, context);
}

std::vector<double> squared_norms(const PcaModel& model, const TableView& rows,
                                  std::span<const Index> groups, std::span<const double> weights,
                                  const Execution& execution) {
  auto context = enter(execution);
  return detail::squared_norms(model, rows, groups, weights, context);
}

Variables variables(const PcaModel& model, std::span<const double> eigenvalues,
                    std::span<const double> column_inertias) {
  enter({});
  return detail::variables(model, eigenvalues, column_inertias);
}

PcoaResult pcoa(const Remote& distances, const PcoaOptions& options) {
  auto context = enter(options.execution);
  return detail::pcoa(distances, options, context);
}

double lingoes_constant(const Remote& distances, const Execution& execution) {
  auto context = enter(execution);
  return detail::lingoes_constant(distances, context);
}

double cailliez_constant(const Remote& distances, const Execution& execution) {
  auto context = enter(execution);
  return detail::cailliez_constant(distances, context);
}

PcaResult pca(const Remote& table, const PcaOptions& options) {
  auto context = enter(options.execution);
  return detail::pca(table, options, context);
}

LinearPcoaResult linear_pcoa(const Remote& table, Metric metric, const PcoaOptions& options) {
  auto context = enter(options.execution);
  return detail::linear_pcoa(table, metric, options, context);
}

Message answer(std::span<const double> request, std::span<const Piece> pieces,
               const Execution& execution) {
  auto context = enter(execution);
  return detail::answer(request, pieces, context);
}

Index choose_components(const Scree& scree, AxisRule rule, const Execution& execution) {
  auto context = enter(execution);
  return detail::choose_components(scree, rule, context);
}

HornResult parallel_analysis(const Scree& scree, const HornOptions& options) {
  auto context = enter(options.execution);
  return detail::parallel_analysis(scree, options, context);
}

Variables project_variables(const MatrixView& coordinates, const TableView& table,
                            const VariableOptions& options) {
  auto context = enter(options.execution);
  return detail::project_variables(coordinates, table, options, context);
}

Categories project_categories(const MatrixView& coordinates, std::span<const Index> groups,
                              std::span<const double> weights) {
  enter({});
  return detail::project_categories(coordinates, groups, weights);
}

Matrix procrustes(const MatrixView& coordinates, const MatrixView& from, const MatrixView& onto,
                  const Execution& execution) {
  auto context = enter(execution);
  return detail::procrustes(coordinates, from, onto, context);
}

Matrix contributions(const MatrixView& coordinates, std::span<const double> weights,
                     const Execution& execution) {
  auto context = enter(execution);
  return detail::contributions(coordinates, weights, context);
}

Matrix cos2(const MatrixView& coordinates, std::span<const double> squared_norms,
            std::span<const double> eigenvalues, const Execution& execution) {
  auto context = enter(execution);
  return detail::cos2(coordinates, squared_norms, eigenvalues, context);
}

}  // namespace ordinate
