// For the file readers: std::from_chars over a whole line, with no Python object for each cell.

#include <pybind11/stl.h>

#include <algorithm>
#include <charconv>

#include "convert.hpp"

namespace ordinate::bindings {
namespace {

// Returns a value for each cell, and the positions of those that are not plain numbers.
py::tuple parse_numbers(std::string_view text, char separator) {
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto skip_spaces = [&] { at = std::find_if(at, end, [](char c) { return c != ' '; }); };
  std::vector<double> values;
  std::vector<std::size_t> others;
  for (;; ++at) {
    skip_spaces();
    const auto [stop, error] = std::from_chars(at, end, values.emplace_back());
    at = stop;
    skip_spaces();
    if (error != std::errc() || (at != end && *at != separator)) {
      others.push_back(values.size() - 1);
      at = std::find(at, end, separator);
    }
    if (at == end) return py::make_tuple(to_python(values), others);
  }
}

}  // namespace

void bind_text(py::module_& module) { module.def("parse_numbers", parse_numbers); }

}  // namespace ordinate::bindings
