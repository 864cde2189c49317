#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "gil.hpp"
#include "ordinate/ordinate.hpp"

// Between Python's objects and the public C++ types. No array is copied on the way in.
namespace ordinate::bindings {

namespace py = pybind11;

/// A vector becomes one row.
MatrixView matrix_view(const py::array& array);
/// Condensed if it has one dimension, else square.
DistanceView distance_view(const py::array& array);
/// An array, or the contiguous parts of a sparse one: (data, indices, indptr, rows, cols, is_csr).
TableView table_view(const py::object& table);

/// Whether the object stands for pieces that lie elsewhere: it has `ask`, `shape`, `dtype` and
/// `is_square`. It must outlive what `remote_of` makes of it.
inline bool is_remote(const py::object& data) {
  return !py::isinstance<py::array>(data) && !py::isinstance<py::tuple>(data);
}
Remote remote_of(py::handle data);
ElementType element_type(const py::dtype& dtype);

/// If the object is a plain array of native floats, with one dimension or one row.
std::optional<MatrixView> single_row(py::handle data);
py::array new_row(Index length, int dimensions);

/// A contiguous array of exactly this type, in memory order. None is empty.
template <class T>
std::span<const T> elements(const py::object& array) {
  if (array.is_none()) return {};
  if (!py::isinstance<py::array_t<T>>(array)) {
    throw py::type_error("expected an array of " + std::string(py::str(py::dtype::of<T>())));
  }
  const auto values = py::reinterpret_borrow<py::array>(array);
  if ((values.flags() & (py::array::c_style | py::array::f_style)) == 0) {
    throw py::value_error("expected a contiguous array");
  }
  return {static_cast<const T*>(values.data()), static_cast<std::size_t>(values.size())};
}
inline std::span<const double> doubles(const py::object& array) { return elements<double>(array); }

template <class T>
std::span<T> writable(py::array& array) {
  const std::size_t size = elements<T>(array).size();
  return {static_cast<T*>(array.mutable_data()), size};
}

py::array to_python(Matrix&& matrix);
py::array to_python(const std::vector<double>& values);
py::tuple to_python(const SolverReport& report);
py::tuple to_python(Variables variables);
inline py::object to_python(double value) { return py::float_(value); }
template <class T>
py::object to_python(std::optional<T>& value) {
  if (!value) return py::none();
  return to_python(std::move(*value));
}

/// The fields that the Python results of PCoA and PCA share.
py::dict axis_fields(auto& result) {
  py::dict fields;
  fields["coordinates"] = to_python(std::move(result.coordinates));
  fields["eigenvalues"] = to_python(result.eigenvalues);
  fields["total_inertia"] = result.total_inertia;
  fields["proportion_explained"] = to_python(result.proportion_explained);
  fields["cumulative_proportion"] = to_python(result.cumulative_proportion);
  fields["_spectrum"] = to_python(result.spectrum);
  return fields;
}

/// Reads (n_threads, progress), which must outlive the result. Ctrl-C cancels.
Execution execution(const py::tuple& options);

/// Makes a core call on what `view_of` makes of the data, or on the Remote that the data stands
/// for.
auto released_on(const py::object& data, const auto& view_of, const auto& call) {
  const auto on = [&](const auto& source) { return released([&] { return call(source); }); };
  return is_remote(data) ? on(remote_of(data)) : on(view_of(data));
}

/// If `data` is just the number of objects, checks the options against it and its distances' size.
bool only_checks(const py::object& data, const auto& options) {
  if (!py::isinstance<py::int_>(data)) return false;
  const auto n = data.cast<Index>();
  check(options, n, sizeof(double) * static_cast<double>(n) * static_cast<double>(n - 1) / 2);
  return true;
}

/// The way of a service that places one row at a time: it keeps the GIL, and returns None for
/// anything but one valid row of floats, which the general call then takes.
py::object place_one_row(const auto& model, Index axes, py::handle data) {
  const std::optional<MatrixView> row = single_row(data);
  if (!row) return py::none();
  py::array out = new_row(axes, py::detail::array_proxy(data.ptr())->nd);
  try {
    transform(model, *row, std::span(static_cast<double*>(out.mutable_data()), axes));
  } catch (const std::invalid_argument&) {
    return py::none();
  }
  return out;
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

inline Similarity similarity_named(py::handle name) {
  return choose<Similarity>("similarity", name, "", "one-minus", "sqrt-one-minus", "kernel");
}
inline Metric metric_named(py::handle name) {
  return choose<Metric>("metric", name, "euclidean", "cityblock", "cosine", "braycurtis", "jaccard",
                        "hellinger", "gower");
}

/// From None or (name, threshold).
std::optional<AxisRule> axis_rule(const py::object& rule);

void bind_distances(py::module_& module);
void bind_interpretation(py::module_& module);
void bind_pca(py::module_& module);
void bind_pcoa(py::module_& module);
void bind_remote(py::module_& module);
void bind_text(py::module_& module);

}  // namespace ordinate::bindings
