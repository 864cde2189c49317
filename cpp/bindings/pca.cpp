#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields fit(const Source<TableView>& table, std::optional<Index> n_components,
           std::optional<AxisRule> rule, bool keep_empty_axes, bool scale, int ddof,
           Doubles weights, Doubles column_weights, Doubles epsilons, Missing missing,
           Spectrum spectrum, Solver solver, double tol, const Execution& execution, bool floats) {
  const PcaOptions options{.n_components = n_components,
                           .rule = rule,
                           .keep_empty_axes = keep_empty_axes,
                           .scale = scale,
                           .ddof = ddof,
                           .weights = weights,
                           .column_weights = column_weights,
                           .column_epsilons = epsilons,
                           .missing = missing,
                           .spectrum = spectrum,
                           .solver = solver,
                           .tol = tol,
                           .execution = execution,
                           .dtype = floats ? ElementType::float32 : ElementType::float64};
  PcaResult result = released_on(table, [&](const auto& source) { return pca(source, options); });
  Fields fields = axis_fields(result);
  if (floats) fields["coordinates"] = std::move(result.float_coordinates);
  fields["loadings"] = std::move(result.loadings);
  fields["mean"] = result.mean;
  fields["scale"] = result.scale;
  fields["squared_norms"] = py::array(py::cast(std::move(result.squared_norms))).reshape({-1});
  fields["_column_inertias"] = result.column_inertias;
  fields["_column_weights"] = result.column_weights;
  return fields;
}

Index axes_of(const PcaModel& model) {
  return std::ssize(model.loadings) / std::max<Index>(1, std::ssize(model.mean));
}

auto place(const PcaModel& model, const TableView& rows, const Execution& execution) {
  return placed(rows.rows(), axes_of(model),
                [&](auto out) { transform(model, rows, out, execution); });
}

void place_into(const PcaModel& model, const TableView& rows,
                std::variant<std::span<double>, std::span<float>> out, const Execution& execution) {
  std::visit([&](auto values) { transform(model, rows, values, execution); }, out);
}

template <class T>
auto place_one(const PcaModel& model, py::handle row) {
  return place_one_row<T>(model, axes_of(model), row);
}

Fields own_variables(const PcaModel& model, Doubles eigenvalues, Doubles column_inertias) {
  return variable_fields(variables(model, eigenvalues, column_inertias));
}

const Binder binder([](py::module_& module) {
  py::enum_<Missing>(module, "Missing", py::module_local())
      .value("error", Missing::error)
      .value("mean", Missing::mean);
  module.def("pca", fit, "table"_a, "n_components"_a, "rule"_a, "keep_empty_axes"_a, "scale"_a,
             "ddof"_a, "weights"_a, "column_weights"_a, "epsilons"_a, "missing"_a, "spectrum"_a,
             "solver"_a, "tol"_a, "execution"_a, "floats"_a);
  Matrix (*const rebuild)(const PcaModel&, const MatrixView&, const Execution&) = inverse_transform;
  std::vector<double> (*const norms)(const PcaModel&, const TableView&, Indices, Doubles,
                                     const Execution&) = squared_norms;
  py::class_<PcaModel>(module, "PcaModel", py::module_local())
      .def(py::init<Doubles, Doubles, Doubles, Doubles, Missing>(), "loadings"_a, "mean"_a,
           "scale"_a, "column_weights"_a, "missing"_a, py::keep_alive<1, 2>(),
           py::keep_alive<1, 3>(), py::keep_alive<1, 4>(), py::keep_alive<1, 5>())
      .def("transform", place, "rows"_a, "execution"_a)
      .def("transform_into", place_into, "rows"_a, "out"_a, "execution"_a, WithoutGil())
      .def("transform_one", place_one<double>, "row"_a)
      .def("transform_one_to_floats", place_one<float>, "row"_a)
      .def("inverse_transform", rebuild, "coordinates"_a, "execution"_a, WithoutGil())
      .def("squared_norms", norms, "rows"_a, "groups"_a, "weights"_a, "execution"_a, WithoutGil())
      .def("variables", own_variables, "eigenvalues"_a, "column_inertias"_a);
});

}  // namespace
}  // namespace ordinate::bindings
