#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields decompose(const MatrixView& matrix, std::optional<Index> n_components, Spectrum spectrum,
                 Solver solver, double tol, const Execution& execution) {
  EigenResult result = released([&] {
    return symmetric_eigen(matrix, {.n_components = n_components,
                                    .spectrum = spectrum,
                                    .solver = solver,
                                    .tol = tol,
                                    .execution = execution});
  });
  Fields fields;
  fields["eigenvalues"] = result.eigenvalues;
  fields["eigenvectors"] = std::move(result.eigenvectors);
  fields["solver"] = solver_fields(result.solver);
  fields["_spectrum"] = result.spectrum;
  fields["_min_eigenvalue"] = result.min_eigenvalue;
  return fields;
}

const Binder binder([](py::module_& module) {
  module.def("symmetric_eigen", decompose, "matrix"_a, "n_components"_a, "spectrum"_a, "solver"_a,
             "tol"_a, "execution"_a);
});

}  // namespace
}  // namespace ordinate::bindings
