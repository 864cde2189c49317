#include "binder.hpp"

namespace ordinate::bindings {
namespace {

const Binder binder([](py::module_& module) {
  module.def("check_replaceable", check_replaceable, "path"_a);
  py::class_<Draft>(module, "Draft")
      .def(py::init<std::filesystem::path>(), "target"_a)
      .def("path", &Draft::path)
      .def("commit", &Draft::commit, WithoutGil())
      .def("discard", &Draft::discard);
});

}  // namespace
}  // namespace ordinate::bindings
