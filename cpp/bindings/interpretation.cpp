#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields place_variables(const TableView& table, const MatrixView& coordinates, Doubles weights,
                       bool scale, int ddof, bool center, Doubles epsilons,
                       const Execution& execution) {
  const VariableOptions options{.weights = weights,
                                .scale = scale,
                                .ddof = ddof,
                                .column_epsilons = epsilons,
                                .execution = execution,
                                .center = center};
  Variables variables = released([&] { return project_variables(coordinates, table, options); });
  const std::vector<double> counts = std::move(variables.counts);
  Fields fields = variable_fields(std::move(variables));
  fields["_counts"] = counts;
  return fields;
}

Fields place_categories(const MatrixView& coordinates, Indices groups, Doubles weights) {
  Categories result = released([&] { return project_categories(coordinates, groups, weights); });
  return py::dict("coordinates"_a = std::move(result.coordinates),
                  "v_test"_a = std::move(result.v_test), "eta2"_a = result.eta2,
                  "weights"_a = result.weights);
}

const Binder binder([](py::module_& module) {
  module.def("contributions", contributions, "coordinates"_a, "weights"_a, "execution"_a,
             WithoutGil());
  Matrix (*const qualities)(const MatrixView&, Doubles, Doubles, const Execution&) = cos2;
  module.def("cos2", qualities, "coordinates"_a, "squared_norms"_a, "eigenvalues"_a, "execution"_a,
             WithoutGil());
  module.def("procrustes", procrustes, "coordinates"_a, "source"_a, "target"_a, "execution"_a,
             WithoutGil());
  module.def("weighted_averages", weighted_averages, "coordinates"_a, "counts"_a, "execution"_a,
             WithoutGil());
  module.def("project_variables", place_variables, "table"_a, "coordinates"_a, "weights"_a,
             "scale"_a, "ddof"_a, "center"_a, "epsilons"_a, "execution"_a);
  module.def("project_categories", place_categories, "coordinates"_a, "groups"_a, "weights"_a);
});

}  // namespace
}  // namespace ordinate::bindings
