#include <pybind11/stl.h>

#include "convert.hpp"

namespace ordinate::bindings {
namespace {

py::array shares_of_axes(const py::array& coordinates, const py::object& weights) {
  const MatrixView view = matrix_view(coordinates);
  const auto w = doubles(weights);
  return to_python(released([&] { return contributions(view, w); }));
}

py::array shares_of_rows(const py::array& coordinates, const py::object& squared_norms,
                         const py::object& eigenvalues) {
  const MatrixView view = matrix_view(coordinates);
  const auto norms = doubles(squared_norms);
  const auto values = doubles(eigenvalues);
  return to_python(released([&] { return cos2(view, norms, values); }));
}

py::tuple place_variables(const py::object& table, const py::array& coordinates,
                          const py::object& weights, bool scale, int ddof,
                          const py::object& epsilons, const py::tuple& running) {
  const MatrixView axes = matrix_view(coordinates);
  const TableView view = table_view(table);
  const VariableOptions options{.weights = doubles(weights),
                                .scale = scale,
                                .ddof = ddof,
                                .column_epsilons = doubles(epsilons),
                                .execution = execution(running)};
  return to_python(released([&] { return project_variables(axes, view, options); }));
}

py::tuple place_categories(const py::array& coordinates, const py::object& groups,
                           const py::object& weights) {
  const MatrixView axes = matrix_view(coordinates);
  const auto numbers = elements<Index>(groups);
  const auto w = doubles(weights);
  Categories result = released([&] { return project_categories(axes, numbers, w); });
  return py::make_tuple(to_python(std::move(result.coordinates)),
                        to_python(std::move(result.v_test)), to_python(result.eta2),
                        to_python(result.weights));
}

py::array rotate(const py::array& coordinates, const py::array& from, const py::array& onto,
                 const py::tuple& running) {
  const std::array views{matrix_view(coordinates), matrix_view(from), matrix_view(onto)};
  const Execution how = execution(running);
  return to_python(released([&] { return procrustes(views[0], views[1], views[2], how); }));
}

// From (spectrum, column_inertias, rows, added_inertia).
Scree scree_of(const py::tuple& parts) {
  return {doubles(parts[0]), doubles(parts[1]), parts[2].cast<Index>(), parts[3].cast<double>()};
}

Index apply_rule(const py::tuple& parts, const py::tuple& rule, const py::tuple& running) {
  const Scree scree = scree_of(parts);
  const AxisRule chosen = axis_rule(rule).value_or(AxisRule{});
  const Execution how = execution(running);
  return released([&] { return choose_components(scree, chosen, how); });
}

py::tuple simulate(const py::tuple& parts, Index n_simulations, std::optional<double> quantile,
                   std::uint64_t seed, const py::tuple& running) {
  const Scree scree = scree_of(parts);
  const HornOptions options{.n_simulations = n_simulations,
                            .quantile = quantile,
                            .seed = seed,
                            .execution = execution(running)};
  const HornResult result = released([&] { return parallel_analysis(scree, options); });
  return py::make_tuple(to_python(result.thresholds), result.n_components);
}

}  // namespace

void bind_interpretation(py::module_& module) {
  module.def("contributions", shares_of_axes);
  module.def("cos2", shares_of_rows);
  module.def("project_variables", place_variables);
  module.def("project_categories", place_categories);
  module.def("procrustes", rotate);
  module.def("choose_components", apply_rule);
  module.def("parallel_analysis", simulate);
}

}  // namespace ordinate::bindings
