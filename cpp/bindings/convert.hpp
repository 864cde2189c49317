#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ordinate/ordinate.hpp"

// Between Python's objects and the public C++ types. No array is copied on the way in.
namespace ordinate::bindings {

namespace py = pybind11;

/// A vector becomes one row.
MatrixView matrix_view(const py::array& array);
/// Condensed if it has one dimension, else square.
DistanceView distance_view(const py::array& array);
/// A contiguous float64 array, in memory order. None is empty.
std::span<const double> doubles(const py::object& array);
std::span<double> writable_doubles(py::array& array);

py::array to_python(Matrix&& matrix);
py::array to_python(const std::vector<double>& values);
py::tuple to_python(const SolverReport& report);
inline py::object to_python(double value) { return py::float_(value); }
template <class T>
py::object to_python(std::optional<T>& value) {
  if (!value) return py::none();
  return to_python(std::move(*value));
}

/// Reads (n_threads, progress), which must outlive the result. Ctrl-C cancels.
Execution execution(const py::tuple& options);

/// Makes a core call with the GIL released.
auto released(const auto& call) {
  const py::gil_scoped_release release;
  return call();
}

/// The position of `value` among an option's `names`, where an empty name stands for None.
std::size_t choice(const char* option, py::handle value, std::span<const std::string_view> names);

template <class Enum, class... Names>
Enum choose(const char* option, py::handle value, Names... names) {
  return static_cast<Enum>(choice(option, value, std::array{std::string_view(names)...}));
}

inline Spectrum spectrum_named(py::handle name) {
  return choose<Spectrum>("spectrum", name, "auto", "top", "ends", "all");
}
inline Solver solver_named(py::handle name) {
  return choose<Solver>("solver", name, "auto", "dense", "krylov");
}

void bind_pcoa(py::module_& module);

}  // namespace ordinate::bindings
