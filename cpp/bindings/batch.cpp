#include "ordinate/batch.hpp"

#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields decompose(const batch::Stack& stack, std::optional<Index> n_components,
                 const Execution& execution) {
  auto result = released([&] {
    return batch::symmetric_eigen(stack, {.n_components = n_components, .execution = execution});
  });
  return py::dict("eigenvalues"_a = std::move(result.eigenvalues),
                  "eigenvectors"_a = std::move(result.eigenvectors));
}

Fields fit_tables(const batch::Stack& stack, std::optional<Index> n_components, bool scale,
                  int ddof, const Execution& execution) {
  auto result = released([&] {
    return batch::pca(
        stack,
        {.n_components = n_components, .scale = scale, .ddof = ddof, .execution = execution});
  });
  return py::dict(
      "eigenvalues"_a = std::move(result.eigenvalues), "loadings"_a = std::move(result.loadings),
      "coordinates"_a = std::move(result.coordinates), "mean"_a = std::move(result.mean),
      "scale"_a = std::move(result.scale), "total_inertia"_a = std::move(result.total_inertia));
}

Fields fit_distances(const batch::Stack& stack, std::optional<Index> n_components,
                     const Execution& execution) {
  auto result = released(
      [&] { return batch::pcoa(stack, {.n_components = n_components, .execution = execution}); });
  return py::dict("eigenvalues"_a = std::move(result.eigenvalues),
                  "coordinates"_a = std::move(result.coordinates),
                  "total_inertia"_a = std::move(result.total_inertia),
                  "spoiled_planes"_a = result.spoiled_planes);
}

const Binder binder([](py::module_& module) {
  module.def("batch_symmetric_eigen", decompose, "stack"_a, "n_components"_a, "execution"_a);
  module.def("batch_pca", fit_tables, "stack"_a, "n_components"_a, "scale"_a, "ddof"_a,
             "execution"_a);
  module.def("batch_pcoa", fit_distances, "stack"_a, "n_components"_a, "execution"_a);
});

}  // namespace
}  // namespace ordinate::bindings
