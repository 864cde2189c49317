#include "convert.hpp"

#include <bit>
#include <memory>
#include <string>
#include <utility>

namespace ordinate::bindings {
namespace {

// NumPy keeps the spelling that a type was made with: '<' is as native as '=' on most machines.
bool is_native(const py::dtype& dtype) {
  return dtype.byteorder() != (std::endian::native == std::endian::little ? '>' : '<');
}

template <class I>
SparseView sparse_view(const py::tuple& parts) {
  const MatrixView values = matrix_view(parts[0].cast<py::array>());
  const auto indices = elements<I>(parts[1]);
  const auto starts = elements<I>(parts[2]);
  const SparseView view{.values = values.data,
                        .indices = indices.data(),
                        .starts = starts.data(),
                        .type = values.type,
                        .has_64_bit_indices = sizeof(I) == 8,
                        .by_rows = parts[5].cast<bool>(),
                        .rows = parts[3].cast<Index>(),
                        .cols = parts[4].cast<Index>()};
  if (std::ssize(starts) != (view.by_rows ? view.rows : view.cols) + 1 ||
      starts.back() > std::min(std::ssize(indices), values.cols)) {
    throw py::value_error("the arrays of the sparse table do not agree in size");
  }
  return view;
}

}  // namespace

ElementType element_type(const py::dtype& dtype) {
  using enum ElementType;
  const auto by_size = [&](ElementType one, ElementType two, ElementType four, ElementType eight) {
    if (dtype.itemsize() <= 2) return dtype.itemsize() == 1 ? one : two;
    return dtype.itemsize() == 4 ? four : eight;
  };
  if (is_native(dtype)) {
    if (dtype.char_() == 'd') return float64;
    if (dtype.char_() == 'f') return float32;
    if (dtype.kind() == 'i') return by_size(int8, int16, int32, int64);
    if (dtype.kind() == 'u' || dtype.kind() == 'b') return by_size(uint8, uint16, uint32, uint64);
  }
  throw py::type_error("the core cannot read an array of " + std::string(py::str(dtype)));
}

MatrixView matrix_view(const py::array& array) {
  const Index last = array.ndim() - 1;
  if (last != 0 && last != 1) {
    throw py::value_error("expected 1 or 2 dimensions, got " + std::to_string(array.ndim()));
  }
  MatrixView view;
  view.data = array.data();
  view.type = element_type(array.dtype());
  view.rows = last == 1 ? array.shape(0) : 1;
  view.cols = array.shape(last);
  view.row_stride = last == 1 ? array.strides(0) / array.itemsize() : 0;
  view.col_stride = array.strides(last) / array.itemsize();
  return view;
}

std::optional<MatrixView> single_row(py::handle data) {
  if (Py_TYPE(data.ptr()) != py::detail::npy_api::get().PyArray_Type_) return std::nullopt;
  const auto array = py::reinterpret_borrow<py::array>(data);
  const py::dtype type = array.dtype();
  const bool is_row = array.ndim() == 1 || (array.ndim() == 2 && array.shape(0) == 1);
  if (!is_row || (type.char_() != 'd' && type.char_() != 'f') || !is_native(type) ||
      array.strides(array.ndim() - 1) % array.itemsize() != 0) {
    return std::nullopt;
  }
  return matrix_view(array);
}

py::array new_row(Index length, int dimensions) {
  // pybind11's constructor makes three allocations of its own.
  const auto& numpy = py::detail::npy_api::get();
  const Py_intptr_t shape[] = {1, length};
  PyObject* array =
      numpy.PyArray_NewFromDescr_(numpy.PyArray_Type_, py::dtype::of<double>().release().ptr(),
                                  dimensions, shape + 2 - dimensions, nullptr, nullptr, 0, nullptr);
  if (array == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::array>(array);
}

DistanceView distance_view(const py::array& array) {
  const MatrixView view = matrix_view(array);
  return array.ndim() == 1 ? DistanceView::condensed(view) : DistanceView::square(view);
}

TableView table_view(const py::object& table) {
  if (!py::isinstance<py::tuple>(table)) return matrix_view(table.cast<py::array>());
  const auto parts = table.cast<py::tuple>();
  const bool wide_indices = parts[1].cast<py::array>().itemsize() == 8;
  return wide_indices ? sparse_view<std::int64_t>(parts) : sparse_view<std::int32_t>(parts);
}

std::optional<AxisRule> axis_rule(const py::object& rule) {
  if (rule.is_none()) return std::nullopt;
  const auto parts = rule.cast<py::tuple>();
  return AxisRule{.rule = choose<Rule>("the rule", parts[0], "variance", "kaiser", "jolliffe",
                                       "cattell", "broken-stick", "horn"),
                  .threshold = parts[1].cast<double>()};
}

py::array to_python(Matrix&& matrix) {
  auto owned = std::make_unique<Matrix>(std::move(matrix));
  const py::capsule owner(owned.get(), [](void* pointer) { delete static_cast<Matrix*>(pointer); });
  const Matrix& kept = *owned.release();
  return py::array_t<double, py::array::f_style>({kept.rows(), kept.cols()}, kept.data(), owner);
}

py::array to_python(const std::vector<double>& values) {
  py::array_t<double> array(std::ssize(values));
  std::ranges::copy(values, array.mutable_data());
  return array;
}

py::tuple to_python(const SolverReport& report) {
  const char* method = report.method == Solver::krylov ? "krylov" : "dense";
  return py::make_tuple(method, report.passes, report.residual);
}

py::tuple to_python(Variables variables) {
  return py::make_tuple(to_python(std::move(variables.coordinates)),
                        to_python(std::move(variables.correlations)),
                        to_python(std::move(variables.cos2)));
}

Execution execution(const py::tuple& options) {
  Execution result;
  if (!options[0].is_none()) result.n_threads = options[0].cast<int>();
  if (const py::handle progress = options[1]; !progress.is_none()) {
    result.progress = [progress](std::string_view stage, double fraction) {
      with_gil([&] { progress(stage, fraction); });
    };
  }
  result.cancelled = [] {
    with_gil([] {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
    return false;
  };
  return result;
}

std::size_t choice(const char* option, py::handle value, std::span<const std::string_view> names) {
  const bool is_text = py::isinstance<py::str>(value);
  const std::string_view name = is_text ? value.cast<std::string_view>() : "";
  if (value.is_none() || !name.empty()) {
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) return found - names.begin();
  }
  std::string text = std::string(option) + " must be one of ";
  for (const std::string_view allowed : names) {
    text += allowed.empty() ? "None, " : "'" + std::string(allowed) + "', ";
  }
  text += "got " + std::string(py::repr(value));
  if (is_text) throw py::value_error(text);
  throw py::type_error(text);
}

}  // namespace ordinate::bindings
