#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Message reply(Doubles request, const std::vector<Piece>& pieces, const Execution& execution) {
  return answer(request, pieces, execution);
}

const Binder binder([](py::module_& module) {
  py::class_<Piece>(module, "Piece")
      .def(py::init<TableView, Index, Index, Index, Index, bool, std::optional<MatrixView>>(),
           "values"_a, "row"_a, "col"_a, "rows"_a, "cols"_a, "is_condensed"_a, "mirror"_a,
           py::keep_alive<1, 2>(), py::keep_alive<1, 8>());
  module.def("answer", reply, "request"_a, "pieces"_a, "execution"_a, WithoutGil());
});

}  // namespace
}  // namespace ordinate::bindings
