#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields simulate(const Scree& scree, Index n_simulations, std::optional<double> quantile,
                std::uint64_t seed, const Execution& execution) {
  const HornOptions options{
      .n_simulations = n_simulations, .quantile = quantile, .seed = seed, .execution = execution};
  const HornResult result = released([&] { return parallel_analysis(scree, options); });
  return py::dict("thresholds"_a = result.thresholds, "n_components"_a = result.n_components);
}

std::vector<std::pair<Rule, Index>> compare(const Scree& scree, double threshold,
                                            const Execution& execution) {
  std::vector<std::pair<Rule, Index>> counts;
  for (const auto& [rule, count] : compare_rules(scree, threshold, execution)) {
    counts.emplace_back(rule, count);
  }
  return counts;
}

using Links = std::vector<std::tuple<Index, Index, Index, double, double>>;

Links as_tuples(const std::vector<AxisLink>& links) {
  Links tuples;
  for (const auto& [axis, variable, group, value, p_value] : links) {
    tuples.emplace_back(axis, variable, group, value, p_value);
  }
  return tuples;
}

std::tuple<Links, Links, Links> describe(const MatrixView& coordinates,
                                         const MatrixView& correlations, Doubles counts,
                                         std::vector<Indices> factors, Doubles weights,
                                         double alpha, const Execution& execution) {
  const AxisDescription found = describe_axes(coordinates, {.correlations = correlations,
                                                            .counts = counts,
                                                            .factors = std::move(factors),
                                                            .weights = weights,
                                                            .alpha = alpha,
                                                            .execution = execution});
  return {as_tuples(found.quantities), as_tuples(found.factors), as_tuples(found.categories)};
}

const Binder binder([](py::module_& module) {
  Index (*const choose)(const Scree&, AxisRule, const Execution&) = choose_components;
  py::class_<Scree>(module, "Scree")
      .def(py::init<Doubles, Doubles, Index, double>(), "spectrum"_a, "column_inertias"_a, "rows"_a,
           "added_inertia"_a, py::keep_alive<1, 2>(), py::keep_alive<1, 3>())
      .def("choose_components", choose, "rule"_a, "execution"_a, WithoutGil())
      .def("compare_rules", compare, "threshold"_a, "execution"_a, WithoutGil())
      .def("parallel_analysis", simulate, "n_simulations"_a, "quantile"_a, "seed"_a, "execution"_a);
  module.def("describe_axes", describe, "coordinates"_a, "correlations"_a, "counts"_a, "factors"_a,
             "weights"_a, "alpha"_a, "execution"_a, WithoutGil());
});

}  // namespace
}  // namespace ordinate::bindings
