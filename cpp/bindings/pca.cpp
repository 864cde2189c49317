#include <pybind11/stl.h>

#include "convert.hpp"

namespace ordinate::bindings {
namespace {

Missing missing_named(py::handle name) { return choose<Missing>("missing", name, "error", "mean"); }

// From (loadings, mean, scale, column_weights, missing).
PcaModel model_of(const py::tuple& parts) {
  return {.loadings = doubles(parts[0]),
          .mean = doubles(parts[1]),
          .scale = doubles(parts[2]),
          .column_weights = doubles(parts[3]),
          .missing = missing_named(parts[4])};
}

Index axes_of(const PcaModel& model) {
  return std::ssize(model.loadings) / std::max<Index>(1, std::ssize(model.mean));
}

// Returns the fields of the Python result, the solver's report, and the number of real axes.
py::tuple fit(const py::object& data, std::optional<Index> n_components, const py::object& rule,
              bool keep_empty_axes, bool scale, int ddof, const py::object& weights,
              const py::object& column_weights, const py::object& epsilons, py::handle missing,
              py::handle spectrum, py::handle solver, double tol, const py::tuple& running) {
  const PcaOptions options{.n_components = n_components,
                           .rule = axis_rule(rule),
                           .keep_empty_axes = keep_empty_axes,
                           .scale = scale,
                           .ddof = ddof,
                           .weights = doubles(weights),
                           .column_weights = doubles(column_weights),
                           .column_epsilons = doubles(epsilons),
                           .missing = missing_named(missing),
                           .spectrum = spectrum_named(spectrum),
                           .solver = solver_named(solver),
                           .tol = tol,
                           .execution = execution(running)};
  PcaResult result =
      released_on(data, table_view, [&](const auto& source) { return pca(source, options); });
  py::dict fields = axis_fields(result);
  fields["loadings"] = to_python(std::move(result.loadings));
  fields["mean"] = to_python(result.mean);
  fields["scale"] = to_python(result.scale);
  fields["squared_norms"] = to_python(std::move(result.squared_norms)).reshape({-1});
  fields["_column_inertias"] = to_python(result.column_inertias);
  fields["_column_weights"] = to_python(result.column_weights);
  return py::make_tuple(fields, to_python(result.solver), result.real_axes);
}

py::array place(const py::object& rows, const py::tuple& parts, const py::tuple& running) {
  const PcaModel model = model_of(parts);
  const TableView view = table_view(rows);
  py::array out = py::array_t<double>({view.rows(), axes_of(model)});
  const auto values = writable<double>(out);
  const Execution how = execution(running);
  released([&] { transform(model, view, values, how); });
  return out;
}

py::array rebuild(const py::array& coordinates, const py::tuple& parts, const py::tuple& running) {
  const PcaModel model = model_of(parts);
  const MatrixView view = matrix_view(coordinates);
  const Execution how = execution(running);
  return to_python(released([&] { return inverse_transform(model, view, how); }));
}

py::array norms(const py::object& rows, const py::tuple& parts, const py::object& groups,
                const py::object& weights, const py::tuple& running) {
  const PcaModel model = model_of(parts);
  const TableView view = table_view(rows);
  const auto numbers = elements<Index>(groups);
  const auto w = doubles(weights);
  const Execution how = execution(running);
  return to_python(released([&] { return squared_norms(model, view, numbers, w, how); }));
}

py::tuple own_variables(const py::tuple& parts, const py::object& eigenvalues,
                        const py::object& column_inertias) {
  return to_python(variables(model_of(parts), doubles(eigenvalues), doubles(column_inertias)));
}

}  // namespace

void bind_pca(py::module_& module) {
  module.def("pca", fit);
  module.def("pca_transform", place);
  module.def("pca_transform_one", [](py::handle row, const py::tuple& parts) {
    const PcaModel model = model_of(parts);
    return place_one_row(model, axes_of(model), row);
  });
  module.def("pca_inverse_transform", rebuild);
  module.def("pca_squared_norms", norms);
  module.def("pca_variables", own_variables);
}

}  // namespace ordinate::bindings
