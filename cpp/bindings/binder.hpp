#pragma once

#include <pybind11/typing.h>

#include <unordered_map>

#include "casters.hpp"
#include "gil.hpp"

// What the bindings of the methods share.
namespace ordinate::bindings {

using namespace pybind11::literals;
using Doubles = Span<const double>;
using Indices = Span<const Index>;

/// Each file defines one, and the module runs them all.
struct Binder {
  static inline constinit const Binder* last = nullptr;
  void (*bind)(py::module_&);
  const Binder* previous;

  explicit Binder(void (*function)(py::module_&)) noexcept
      : bind(function), previous(std::exchange(last, this)) {}
};

/// The fields of a result, by literal names. These are made once: Python matches keywords by
/// identity first, and comparing them as text would be a fifth of a small call.
struct Fields : py::dict {
  using dict::dict;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  auto operator[](const char* name) const {
#ifdef Py_GIL_DISABLED
    return dict::operator[](py::str(name));  // Nothing would guard the names.
#else
    static std::unordered_map<const char*, PyObject*> keys;
    PyObject*& key = keys[name];
    if (key == nullptr) key = PyUnicode_InternFromString(name);
    return dict::operator[](py::handle(key));
#endif
  }
};

inline Fields solver_fields(const SolverReport& report) {
  Fields fields;
  fields["method"] = report.method == Solver::krylov ? "krylov" : "dense";
  fields["passes"] = report.passes;
  fields["residual"] = report.residual;
  return fields;
}

/// Those that all maps of eigenvectors share.
Fields axis_fields(auto& result) {
  Fields fields;
  fields["coordinates"] = std::move(result.coordinates);
  fields["eigenvalues"] = result.eigenvalues;
  fields["total_inertia"] = result.total_inertia;
  fields["proportion_explained"] = result.proportion_explained;
  fields["cumulative_proportion"] = result.cumulative_proportion;
  fields["solver"] = solver_fields(result.solver);
  fields["real_axes"] = result.real_axes;
  if constexpr (requires { result.spectrum; }) fields["_spectrum"] = result.spectrum;
  return fields;
}

inline py::array_t<Index> index_array(const std::vector<Index>& numbers) {
  return py::array_t<Index>(std::ssize(numbers), numbers.data());
}

inline Fields anova_fields(const Anova& anova) {
  return py::dict("terms"_a = py::tuple(py::cast(anova.terms)), "df"_a = index_array(anova.df),
                  "sum_of_squares"_a = anova.sum_of_squares, "r2"_a = anova.r2, "f"_a = anova.f,
                  "p_value"_a = anova.p_value, "residual_df"_a = anova.residual_df,
                  "residual_sum_of_squares"_a = anova.residual_sum_of_squares,
                  "total_df"_a = anova.total_df,
                  "total_sum_of_squares"_a = anova.total_sum_of_squares,
                  "n_permutations"_a = anova.n_permutations);
}

inline Fields variable_fields(Variables variables) {
  return py::dict("coordinates"_a = std::move(variables.coordinates),
                  "correlations"_a = std::move(variables.correlations),
                  "cos2"_a = std::move(variables.cos2));
}

/// Makes a core call on whichever the source holds.
auto released_on(const auto& source, const auto& call) {
  return released([&] { return std::visit(call, source); });
}

/// New coordinates, which place(out) writes row by row.
py::array_t<double> placed(Index rows, Index axes, const auto& place) {
  py::array_t<double> out({rows, axes});
  const Span<double> values(out.mutable_data(), rows * axes);
  released([&] { place(values); });
  return out;
}

/// The way of a service that places one row at a time: it keeps the GIL, and returns None for
/// anything but one valid row of floats, which the general call then takes.
template <class T>
py::typing::Optional<py::array_t<T>> place_one_row(const auto& model, Index axes, py::handle data) {
  const std::optional<MatrixView> row = single_row(data);
  if (!row) return py::none();
  // pybind11's constructor makes three allocations of its own.
  const auto& numpy = py::detail::npy_api::get();
  const int dimensions = py::detail::array_proxy(data.ptr())->nd;
  const Py_intptr_t shape[] = {1, axes};
  auto out = py::reinterpret_steal<py::array>(numpy.PyArray_NewFromDescr_(
      numpy.PyArray_Type_, py::dtype::of<T>().release().ptr(), dimensions, shape + 2 - dimensions,
      nullptr, nullptr, 0, nullptr));
  if (!out) throw py::error_already_set();
  try {
    transform(model, *row, std::span(static_cast<T*>(out.mutable_data()), axes));
  } catch (const std::invalid_argument&) {
    return py::none();
  }
  return py::reinterpret_steal<py::typing::Optional<py::array_t<T>>>(out.release());
}

}  // namespace ordinate::bindings

template <>
struct pybind11::detail::handle_type_name<ordinate::bindings::Fields> {
  static constexpr auto name = const_name("dict[str, typing.Any]");
};
