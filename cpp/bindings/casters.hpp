#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "ordinate/ordinate.hpp"

// Between Python's arrays and the public C++ types. No array is copied on the way in.
namespace ordinate::bindings {

namespace py = pybind11;

/// Input that lies here, or on other machines.
template <class View>
using Source = std::variant<View, Remote>;

/// A vector is one row.
MatrixView matrix_view(py::handle data);
/// Condensed if it has one dimension, else square.
DistanceView distance_view(py::handle data);
/// An array, or a CSR or CSC matrix of SciPy whose arrays are contiguous.
TableView table_view(py::handle data);
/// Of an array with three dimensions.
batch::Stack stack_view(py::handle data);
/// From an object with `ask`, `shape`, `dtype` and `is_square`, which must outlive the result.
Remote remote_of(py::handle data);
/// If the object is a plain array of native floats, with one dimension or one row.
std::optional<MatrixView> single_row(py::handle data);

template <auto ViewOf>
auto source_of(py::handle data) -> Source<decltype(ViewOf(data))> {
  if (py::isinstance<py::array>(data) || !py::hasattr(data, "ask")) return ViewOf(data);
  return remote_of(data);
}

template <auto ViewOf>
class ViewCaster {
 public:
  using View = decltype(ViewOf(py::handle()));
  template <class>
  using cast_op_type = View&;
  static constexpr auto name = py::detail::const_name("typing.Any");

  bool load(py::handle data, bool /*convert*/) {
    view_.emplace(ViewOf(data));
    return true;
  }
  operator View&() { return view_.value(); }  // NOLINT(bugprone-unchecked-optional-access)

 private:
  std::optional<View> view_;
};

/// A contiguous array of exactly this type, in memory order. None is empty.
template <class T>
struct SpanCaster {
  PYBIND11_TYPE_CASTER(Span<T>, py::detail::const_name("numpy.ndarray | None"));

  bool load(py::handle data, bool /*convert*/) {
    if (!py::isinstance<py::array_t<std::remove_const_t<T>>>(data)) return data.is_none();
    auto array = py::reinterpret_borrow<py::array>(data);
    const void* first = std::is_const_v<T> ? array.data() : array.mutable_data();
    value = {static_cast<T*>(const_cast<void*>(first)), static_cast<std::size_t>(array.size())};
    return (array.flags() & (py::array::c_style | py::array::f_style)) != 0;
  }
};

/// Results become arrays. A matrix gives up its memory.
struct ArrayCaster {
  static constexpr auto name = py::detail::const_name("numpy.typing.NDArray[numpy.float64]");
  template <class T>
  static py::handle cast(MatrixOf<T>&& matrix, py::return_value_policy policy, py::handle parent);
  static py::handle cast(const std::vector<double>& values, py::return_value_policy policy,
                         py::handle parent);
};

}  // namespace ordinate::bindings

namespace pybind11::detail {

namespace ob = ordinate::bindings;

// clang-format off
template <> struct type_caster<ordinate::MatrixView> : ob::ViewCaster<ob::matrix_view> {};
template <> struct type_caster<ordinate::DistanceView> : ob::ViewCaster<ob::distance_view> {};
template <> struct type_caster<ordinate::TableView> : ob::ViewCaster<ob::table_view> {};
template <> struct type_caster<ordinate::batch::Stack> : ob::ViewCaster<ob::stack_view> {};
template <> struct type_caster<ob::Source<ordinate::DistanceView>> : ob::ViewCaster<ob::source_of<ob::distance_view>> {};
template <> struct type_caster<ob::Source<ordinate::TableView>> : ob::ViewCaster<ob::source_of<ob::table_view>> {};
template <> struct type_caster<ordinate::Span<const double>> : ob::SpanCaster<const double> {};
template <> struct type_caster<ordinate::Span<const ordinate::Index>> : ob::SpanCaster<const ordinate::Index> {};
template <> struct type_caster<ordinate::Span<double>> : ob::SpanCaster<double> {};
template <> struct type_caster<ordinate::Span<float>> : ob::SpanCaster<float> {};
template <class T> struct type_caster<ordinate::MatrixOf<T>> : ob::ArrayCaster {};
template <> struct type_caster<std::vector<double>> : ob::ArrayCaster {};
// clang-format on

}  // namespace pybind11::detail
