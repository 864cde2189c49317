#include "convert.hpp"

namespace ordinate::bindings {
namespace {

// Each piece is (values, row, col, rows, cols, mirror). Values of one dimension are condensed.
py::array reply(const py::object& request, const py::list& held, const py::tuple& running) {
  std::vector<Piece> pieces;
  for (const py::handle item : held) {
    const auto parts = item.cast<py::tuple>();
    Piece& piece = pieces.emplace_back(Piece{.values = table_view(parts[0]),
                                             .row = parts[1].cast<Index>(),
                                             .col = parts[2].cast<Index>(),
                                             .rows = parts[3].cast<Index>(),
                                             .cols = parts[4].cast<Index>()});
    piece.is_condensed =
        py::isinstance<py::array>(parts[0]) && parts[0].cast<py::array>().ndim() == 1;
    if (!parts[5].is_none()) piece.mirror = matrix_view(parts[5].cast<py::array>());
  }
  const auto text = doubles(request);
  const Execution how = execution(running);
  return to_python(released([&] { return answer(text, pieces, how); }));
}

}  // namespace

Remote remote_of(py::handle data) {
  const auto ask = [data](const Message& request, bool needs_mirrors) {
    std::vector<Message> replies;
    with_gil([&] {
      for (const py::handle message : data.attr("ask")(to_python(request), needs_mirrors)) {
        const auto values = doubles(py::reinterpret_borrow<py::object>(message));
        replies.emplace_back(values.begin(), values.end());
      }
    });
    return replies;
  };
  const auto shape = data.attr("shape").cast<py::tuple>();
  return {.rows = shape[0].cast<Index>(),
          .cols = shape[1].cast<Index>(),
          .type = element_type(data.attr("dtype")),
          .is_square = data.attr("is_square").cast<bool>(),
          .ask = ask};
}

void bind_remote(py::module_& module) { module.def("answer", reply); }

}  // namespace ordinate::bindings
