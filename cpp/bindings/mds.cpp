#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields fit(const DistanceView& distances, const MdsOptions& options) {
  MdsResult result = released([&] { return mds(distances, options); });
  return py::dict("coordinates"_a = std::move(result.coordinates), "stress"_a = result.stress,
                  "n_iter"_a = result.n_iter, "converged"_a = result.converged,
                  "_separate_groups"_a = result.separate_groups,
                  "_object_stress"_a = result.object_stress);
}

const Binder binder([](py::module_& module) {
  py::enum_<Scaling>(module, "Scaling")
      .value("metric", Scaling::metric)
      .value("ordinal", Scaling::ordinal);
  py::class_<MdsOptions>(module, "MdsOptions")
      .def(py::init<Index, Scaling, Similarity, std::optional<DistanceView>,
                    std::optional<MatrixView>, Index, std::uint64_t, Index, double, Execution>(),
           "n_components"_a, "kind"_a, "similarity"_a, "weights"_a, "init"_a, "n_starts"_a,
           "seed"_a, "max_iter"_a, "tol"_a, "execution"_a, py::keep_alive<1, 5>(),
           py::keep_alive<1, 6>(), py::keep_alive<1, 11>())
      .def("check", py::overload_cast<const MdsOptions&, Index, double>(check), "n"_a,
           "extra_bytes"_a);
  module.def("mds", fit, "distances"_a, "options"_a);
});

}  // namespace
}  // namespace ordinate::bindings
