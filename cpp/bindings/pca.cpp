#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields pca_fields(PcaResult& result) {
  Fields fields = axis_fields(result);
  if (result.dtype == ElementType::float32)
    fields["coordinates"] = std::move(result.float_coordinates);
  fields["loadings"] = std::move(result.loadings);
  fields["mean"] = result.mean;
  fields["scale"] = result.scale;
  fields["squared_norms"] = py::array(py::cast(std::move(result.squared_norms))).reshape({-1});
  fields["_column_inertias"] = result.column_inertias;
  fields["_column_weights"] = result.column_weights;
  if (result.missing != Missing::iterative) return fields;
  fields["_imputed"] = std::move(result.imputed);
  fields["_imputation"] = std::move(result.imputation);
  fields["converged"] = result.converged;
  return fields;
}

Fields fit_covariance(const MatrixView& matrix, std::optional<Index> n_components,
                      std::optional<AxisRule> rule, bool scale, Index rows, Doubles mean,
                      const Execution& execution) {
  const CovarianceOptions options{.n_components = n_components,
                                  .rule = rule,
                                  .scale = scale,
                                  .rows = rows,
                                  .mean = mean,
                                  .execution = execution};
  PcaResult result = released([&] { return pca_from_covariance(matrix, options); });
  return pca_fields(result);
}

Fields rotate(const PcaModel& model, Doubles eigenvalues, const Execution& execution) {
  Rotation found = released([&] { return varimax(model, eigenvalues, execution); });
  return py::dict("rotation"_a = std::move(found.matrix), "turn"_a = std::move(found.turn),
                  "eigenvalues"_a = found.eigenvalues, "loadings"_a = std::move(found.loadings),
                  "_projection"_a = std::move(found.projection));
}

Fields fit(py::handle data, std::optional<Index> n_components, std::optional<AxisRule> rule,
           bool keep_empty_axes, bool scale, int ddof, Doubles weights, Doubles column_weights,
           Doubles epsilons, Missing missing, Spectrum spectrum, Solver solver, double tol,
           const Execution& execution, bool floats, bool center, bool keep_rows) {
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
                           .dtype = floats ? ElementType::float32 : ElementType::float64,
                           .center = center,
                           .keep_rows = keep_rows};
  const auto analyse = [&](const auto& source) { return pca(source, options); };
  const auto* summary =
      keep_rows || !py::isinstance<RowSummary>(data) ? nullptr : data.cast<const RowSummary*>();
  PcaResult result = summary != nullptr ? released([&] { return analyse(*summary); })
                                        : released_on(source_of<table_view>(data), analyse);
  return pca_fields(result);
}

RowSummary summary_of(Index rows, Doubles mean, Doubles mean_rest, Doubles lowest, Doubles highest,
                      Doubles column_epsilons, Doubles root) {
  const auto copy = [](Doubles values) {
    return std::vector<double>(values.begin(), values.end());
  };
  return {.rows = rows,
          .mean = copy(mean),
          .mean_rest = copy(mean_rest),
          .lowest = copy(lowest),
          .highest = copy(highest),
          .column_epsilons = copy(column_epsilons),
          .root = copy(root)};
}

Fields summary_fields(const RowSummary& summary) {
  return py::dict("rows"_a = summary.rows, "mean"_a = summary.mean,
                  "mean_rest"_a = summary.mean_rest, "lowest"_a = summary.lowest,
                  "highest"_a = summary.highest, "column_epsilons"_a = summary.column_epsilons,
                  "root"_a = summary.root);
}

Index axes_of(const PcaModel& model) {
  return std::ssize(model.loadings) / std::max<Index>(1, std::ssize(model.mean));
}

auto place(const PcaModel& model, const TableView& rows, const Execution& execution) {
  return placed(rows.rows(), axes_of(model),
                [&](auto out) { transform(model, rows, out, execution); });
}

void place_into(const PcaModel& model, const TableView& rows,
                std::variant<Span<double>, Span<float>> out, const Execution& execution) {
  std::visit([&](auto values) { transform(model, rows, values, execution); }, out);
}

void rebuild_into(const PcaModel& model, const MatrixView& coordinates,
                  std::variant<Span<double>, Span<float>> out, const Execution& execution) {
  std::visit([&](auto values) { inverse_transform(model, coordinates, values, execution); }, out);
}

template <class T>
auto place_one(const PcaModel& model, py::handle row) {
  return place_one_row<T>(model, axes_of(model), row);
}

Fields own_variables(const PcaModel& model, Doubles eigenvalues, Doubles column_inertias) {
  return variable_fields(variables(model, eigenvalues, column_inertias));
}

Fields own_units(const PcaModel& x, const PcaModel& y, const Execution& execution) {
  Coefficients found = released([&] { return coefficients({.x = x, .y = y}, execution); });
  return py::dict("slopes"_a = std::move(found.slopes), "intercept"_a = found.intercept);
}

const Binder binder([](py::module_& module) {
  py::enum_<Missing>(module, "Missing")
      .value("error", Missing::error)
      .value("mean", Missing::mean)
      .value("iterative", Missing::iterative);
  module.def("pca_from_covariance", fit_covariance, "matrix"_a, "n_components"_a, "rule"_a,
             "scale"_a, "rows"_a, "mean"_a, "execution"_a);
  module.def("pca", fit, "table"_a, "n_components"_a, "rule"_a, "keep_empty_axes"_a, "scale"_a,
             "ddof"_a, "weights"_a, "column_weights"_a, "epsilons"_a, "missing"_a, "spectrum"_a,
             "solver"_a, "tol"_a, "execution"_a, "floats"_a, "center"_a, "keep_rows"_a);
  py::class_<RowSummary>(module, "RowSummary")
      .def(py::init(&summary_of), "rows"_a, "mean"_a, "mean_rest"_a, "lowest"_a, "highest"_a,
           "column_epsilons"_a, "root"_a)
      .def_readonly("rows", &RowSummary::rows)
      .def("fields", summary_fields)
      .def("add_rows", add_rows, "rows"_a, "epsilons"_a, "execution"_a, WithoutGil())
      .def("compress", compress, "execution"_a, WithoutGil());
  std::vector<double> (*const norms)(const PcaModel&, const TableView&, Indices, Doubles,
                                     const Execution&) = squared_norms;
  py::class_<PcaModel>(module, "PcaModel")
      .def(py::init<Doubles, Doubles, Doubles, Doubles, Missing, Doubles, Doubles>(), "loadings"_a,
           "mean"_a, "scale"_a, "column_weights"_a, "missing"_a, "projection"_a, "imputation"_a,
           py::keep_alive<1, 2>(), py::keep_alive<1, 3>(), py::keep_alive<1, 4>(),
           py::keep_alive<1, 5>(), py::keep_alive<1, 7>(), py::keep_alive<1, 8>())
      .def("transform", place, "rows"_a, "execution"_a)
      .def("transform_into", place_into, "rows"_a, "out"_a, "execution"_a, WithoutGil())
      .def("transform_one", place_one<double>, "row"_a)
      .def("transform_one_to_floats", place_one<float>, "row"_a)
      .def("inverse_transform", rebuild_into, "coordinates"_a, "out"_a, "execution"_a, WithoutGil())
      .def("squared_norms", norms, "rows"_a, "groups"_a, "weights"_a, "execution"_a, WithoutGil())
      .def("squared_residuals", squared_residuals, "rows"_a, "execution"_a, WithoutGil())
      .def("coefficients", own_units, "y"_a, "execution"_a)
      .def("varimax", rotate, "eigenvalues"_a, "execution"_a)
      .def("variables", own_variables, "eigenvalues"_a, "column_inertias"_a);
});

}  // namespace
}  // namespace ordinate::bindings
