#include <pybind11/stl.h>

#include "convert.hpp"

namespace ordinate::bindings {
namespace {

Correction correction_named(py::handle name) {
  return choose<Correction>("correction", name, "", "sqrt", "lingoes", "cailliez");
}

// From the fields of PcoaModel, in their order.
PcoaModel model_of(const py::tuple& parts) {
  return {.coordinates = doubles(parts[0]),
          .eigenvalues = doubles(parts[1]),
          .squared_norms = doubles(parts[2]),
          .correction = correction_named(parts[3]),
          .correction_constant = parts[4].cast<double>(),
          .similarity = similarity_named(parts[5]),
          .kernel_diagonal = doubles(parts[6]),
          .largest_entry = parts[7].cast<double>()};
}

// Returns the fields of the Python result, the solver's report, and what to warn of.
py::tuple describe(PcoaResult& result) {
  py::dict fields = axis_fields(result);
  fields["squared_norms"] = to_python(result.squared_norms);
  fields["correction_constant"] = result.correction_constant;
  fields["_added_inertia"] = result.added_inertia;
  fields["_min_eigenvalue"] = to_python(result.min_eigenvalue);
  fields["_representativeness"] = to_python(result.representativeness);
  fields["_proportion_positive"] = to_python(result.proportion_positive);
  fields["_proportion_absolute"] = to_python(result.proportion_absolute);
  fields["_kernel_diagonal"] = to_python(result.kernel_diagonal);
  fields["_largest_entry"] = result.largest_entry;
  return py::make_tuple(fields, to_python(result.solver), result.real_axes,
                        result.first_plane_spoiled);
}

// Given a number of objects for `data`, it only checks.
py::object fit(const py::object& data, std::optional<Index> n_components, const py::object& rule,
               py::handle correction, py::handle similarity, py::handle spectrum, py::handle solver,
               double tol, const py::tuple& running) {
  const PcoaOptions options{.n_components = n_components,
                            .rule = axis_rule(rule),
                            .correction = correction_named(correction),
                            .similarity = similarity_named(similarity),
                            .spectrum = spectrum_named(spectrum),
                            .solver = solver_named(solver),
                            .tol = tol,
                            .execution = execution(running)};
  if (only_checks(data, options)) return py::none();
  PcoaResult result =
      released_on(data, distance_view, [&](const auto& source) { return pcoa(source, options); });
  return describe(result);
}

py::array place(const py::array& rows, const py::tuple& parts, const py::tuple& running) {
  const PcoaModel model = model_of(parts);
  const MatrixView view = matrix_view(rows);
  const Index axes = std::ssize(model.eigenvalues);
  py::array out = py::array_t<double>({view.rows, axes});
  const auto values = writable<double>(out);
  const Execution how = execution(running);
  released([&] { transform(model, view, values, how); });
  return out;
}

// Returns what `fit` does, then the loadings and the mean.
py::tuple fit_table(const py::object& table, py::handle metric, std::optional<Index> n_components,
                    const py::object& rule, py::handle spectrum, py::handle solver, double tol,
                    const py::tuple& running) {
  const Metric chosen = metric_named(metric);
  const PcoaOptions options{.n_components = n_components,
                            .rule = axis_rule(rule),
                            .spectrum = spectrum_named(spectrum),
                            .solver = solver_named(solver),
                            .tol = tol,
                            .execution = execution(running)};
  LinearPcoaResult result = released_on(
      table, table_view, [&](const auto& source) { return linear_pcoa(source, chosen, options); });
  return py::make_tuple(describe(result), to_python(std::move(result.loadings)),
                        to_python(result.mean));
}

py::array place_rows(const py::object& rows, py::handle metric, const py::array& loadings,
                     const py::object& mean, const py::tuple& running) {
  const TableView view = table_view(rows);
  const Metric chosen = metric_named(metric);
  const std::array model{doubles(loadings), doubles(mean)};
  py::array out = py::array_t<double>({view.rows(), loadings.shape(1)});
  const auto values = writable<double>(out);
  const Execution how = execution(running);
  released([&] { linear_transform(model[0], model[1], chosen, view, values, how); });
  return out;
}

double lingoes(const py::object& data, const py::tuple& running) {
  const Execution how = execution(running);
  return released_on(data, distance_view,
                     [&](const auto& source) { return lingoes_constant(source, how); });
}

double cailliez(const py::object& data, const py::tuple& running) {
  const Execution how = execution(running);
  return released_on(data, distance_view,
                     [&](const auto& source) { return cailliez_constant(source, how); });
}

}  // namespace

void bind_pcoa(py::module_& module) {
  module.def("pcoa", fit);
  module.def("pcoa_transform", place);
  module.def("pcoa_transform_one", [](py::handle row, const py::tuple& parts) {
    const PcoaModel model = model_of(parts);
    return place_one_row(model, std::ssize(model.eigenvalues), row);
  });
  module.def("linear_pcoa", fit_table);
  module.def("linear_transform", place_rows);
  module.def("lingoes_constant", lingoes);
  module.def("cailliez_constant", cailliez);
  module.def("count_objects", [](const py::array& data) { return distance_view(data).size(); });
  module.def("double_center", [](const py::array& data, py::array out, const py::tuple& running) {
    const DistanceView view = distance_view(data);
    const auto values = writable<double>(out);
    const Execution how = execution(running);
    released([&] { double_center(view, values, how); });
  });
}

}  // namespace ordinate::bindings
