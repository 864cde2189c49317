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

const Binder binder([](py::module_& module) {
  Index (*const choose)(const Scree&, AxisRule, const Execution&) = choose_components;
  py::class_<Scree>(module, "Scree")
      .def(py::init<Doubles, Doubles, Index, double>(), "spectrum"_a, "column_inertias"_a, "rows"_a,
           "added_inertia"_a, py::keep_alive<1, 2>(), py::keep_alive<1, 3>())
      .def("choose_components", choose, "rule"_a, "execution"_a, WithoutGil())
      .def("parallel_analysis", simulate, "n_simulations"_a, "quantile"_a, "seed"_a, "execution"_a);
});

}  // namespace
}  // namespace ordinate::bindings
