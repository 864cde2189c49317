#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields describe(PcoaResult& result) {
  Fields fields = axis_fields(result);
  fields["squared_norms"] = result.squared_norms;
  fields["correction_constant"] = result.correction_constant;
  fields["first_plane_spoiled"] = result.first_plane_spoiled;
  fields["_added_inertia"] = result.added_inertia;
  fields["_min_eigenvalue"] = result.min_eigenvalue;
  fields["_representativeness"] = result.representativeness;
  fields["_proportion_positive"] = result.proportion_positive;
  fields["_proportion_absolute"] = result.proportion_absolute;
  fields["_kernel_diagonal"] = result.kernel_diagonal;
  fields["_largest_entry"] = result.largest_entry;
  return fields;
}

Fields fit(const Source<DistanceView>& distances, const PcoaOptions& options) {
  PcoaResult result =
      released_on(distances, [&](const auto& source) { return pcoa(source, options); });
  return describe(result);
}

Fields fit_table(const Source<TableView>& table, Metric metric, const PcoaOptions& options) {
  LinearPcoaResult result =
      released_on(table, [&](const auto& source) { return linear_pcoa(source, metric, options); });
  Fields fields = describe(result);
  fields["loadings"] = std::move(result.loadings);
  fields["mean"] = result.mean;
  return fields;
}

auto place(const PcoaModel& model, const MatrixView& rows, const Execution& execution) {
  return placed(rows.rows, std::ssize(model.eigenvalues),
                [&](auto out) { transform(model, rows, out, execution); });
}

auto place_one(const PcoaModel& model, py::handle row) {
  return place_one_row<double>(model, std::ssize(model.eigenvalues), row);
}

auto place_rows(const TableView& rows, Metric metric, Doubles loadings, Doubles mean,
                const Execution& execution) {
  return placed(rows.rows(), std::ssize(loadings) / std::max<Index>(1, std::ssize(mean)),
                [&](auto out) { linear_transform(loadings, mean, metric, rows, out, execution); });
}

double lingoes(const Source<DistanceView>& distances, const Execution& execution) {
  return released_on(distances,
                     [&](const auto& source) { return lingoes_constant(source, execution); });
}

double cailliez(const Source<DistanceView>& distances, const Execution& execution) {
  return released_on(distances,
                     [&](const auto& source) { return cailliez_constant(source, execution); });
}

const Binder binder([](py::module_& module) {
  py::enum_<Correction>(module, "Correction")
      .value("none", Correction::none)
      .value("sqrt", Correction::sqrt)
      .value("lingoes", Correction::lingoes)
      .value("cailliez", Correction::cailliez);
  py::class_<PcoaOptions>(module, "PcoaOptions")
      .def(py::init<std::optional<Index>, std::optional<AxisRule>, Correction, Similarity, Spectrum,
                    Solver, double, Execution, Doubles, bool>(),
           "n_components"_a, "rule"_a, "correction"_a, "similarity"_a, "spectrum"_a, "solver"_a,
           "tol"_a, "execution"_a, "weights"_a, "scale"_a, py::keep_alive<1, 9>(),
           py::keep_alive<1, 10>())
      .def("check", py::overload_cast<const PcoaOptions&, Index, double>(check), "n"_a,
           "extra_bytes"_a);
  py::class_<PcoaModel>(module, "PcoaModel")
      .def(py::init<Doubles, Doubles, Doubles, Correction, double, Similarity, Doubles, double,
                    Doubles>(),
           "coordinates"_a, "eigenvalues"_a, "squared_norms"_a, "correction"_a,
           "correction_constant"_a, "similarity"_a, "kernel_diagonal"_a, "largest_entry"_a,
           "weights"_a, py::keep_alive<1, 2>(), py::keep_alive<1, 3>(), py::keep_alive<1, 4>(),
           py::keep_alive<1, 8>(), py::keep_alive<1, 10>())
      .def("transform", place, "rows"_a, "execution"_a)
      .def("transform_one", place_one, "row"_a);
  module.def("pcoa", fit, "distances"_a, "options"_a);
  module.def("linear_pcoa", fit_table, "table"_a, "metric"_a, "options"_a);
  module.def("linear_transform", place_rows, "rows"_a, "metric"_a, "loadings"_a, "mean"_a,
             "execution"_a);
  module.def("lingoes_constant", lingoes, "distances"_a, "execution"_a);
  module.def("cailliez_constant", cailliez, "distances"_a, "execution"_a);
  module.def("double_center", double_center, "distances"_a, "out"_a, "execution"_a, WithoutGil());
});

}  // namespace
}  // namespace ordinate::bindings
