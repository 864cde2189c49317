#include <pybind11/stl.h>

#include "convert.hpp"
#include "system/resources.hpp"

namespace ordinate::bindings {
namespace {

void translate(std::exception_ptr thrown) {
  const auto python_class = [](const char* name) {
    return py::module_::import("ordinate._errors").attr(name);
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const CellError& error) {
    const bool has_column = error.column() != CellError::whole_row;
    const std::vector others(error.rows().begin() + 1, error.rows().end());
    py::set_error(
        python_class("CellError"),
        py::make_tuple(error.row(), has_column ? std::optional(error.column()) : std::nullopt,
                       error.problem(), others));
  } catch (const DisconnectedError& error) {
    py::set_error(python_class("DisconnectedError"), py::make_tuple(error.groups(), py::none()));
  } catch (const ConvergenceError& error) {
    py::set_error(python_class("ConvergenceError"), error.what());
  }
}

py::dict describe_build() {
  const BuildInfo info = build_info();
  return py::dict(py::arg("version") = info.version, py::arg("isa") = info.isa,
                  py::arg("default_threads") = info.default_threads,
                  py::arg("compiler") = info.compiler, py::arg("eigen") = info.eigen);
}

py::tuple decompose(const py::array& matrix, std::optional<Index> n_components, py::handle spectrum,
                    py::handle solver, double tol, const py::tuple& running) {
  const MatrixView view = matrix_view(matrix);
  const EigenOptions options{.n_components = n_components,
                             .spectrum = spectrum_named(spectrum),
                             .solver = solver_named(solver),
                             .tol = tol,
                             .execution = execution(running)};
  EigenResult result = released([&] { return symmetric_eigen(view, options); });
  return py::make_tuple(to_python(result.eigenvalues), to_python(std::move(result.eigenvectors)),
                        to_python(result.solver), to_python(result.spectrum),
                        to_python(result.min_eigenvalue));
}

}  // namespace
}  // namespace ordinate::bindings

PYBIND11_MODULE(_core, module) {
  using namespace ordinate::bindings;
  py::register_local_exception_translator(translate);
  module.def("build_info", describe_build);
  module.def("processor_supports", ordinate::processor_supports);
  module.def("require_memory", ordinate::detail::require_memory);
  module.def("symmetric_eigen", decompose);
  bind_distances(module);
  bind_interpretation(module);
  bind_pca(module);
  bind_pcoa(module);
  bind_remote(module);
  bind_text(module);
}
