#include "casters.hpp"

#include <bit>

#include "gil.hpp"

namespace ordinate::bindings {
namespace {

// NumPy keeps the spelling that a type was made with: '<' is as native as '=' on most machines.
bool is_native(const py::dtype& dtype) {
  return dtype.byteorder() != (std::endian::native == std::endian::little ? '>' : '<');
}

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

py::array as_array(py::handle data) {
  if (!py::isinstance<py::array>(data)) throw py::type_error("expected an array");
  return py::reinterpret_borrow<py::array>(data);
}

}  // namespace

MatrixView matrix_view(py::handle data) {
  const py::array array = as_array(data);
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

DistanceView distance_view(py::handle data) {
  const MatrixView view = matrix_view(data);
  return as_array(data).ndim() == 1 ? DistanceView::condensed(view) : DistanceView::square(view);
}

TableView table_view(py::handle data) {
  if (py::isinstance<py::array>(data)) return matrix_view(data);
  const MatrixView values = matrix_view(data.attr("data"));
  const MatrixView indices = matrix_view(data.attr("indices"));
  const MatrixView starts = matrix_view(data.attr("indptr"));
  const auto [rows, cols] = data.attr("shape").cast<std::pair<Index, Index>>();
  const bool by_rows = data.attr("format").cast<std::string>() == "csr";
  if (starts.cols != (by_rows ? rows : cols) + 1 ||
      data.attr("nnz").cast<Index>() > std::min(indices.cols, values.cols)) {
    throw py::value_error("the arrays of the sparse table do not agree in size");
  }
  return SparseView{.values = values.data,
                    .indices = indices.data,
                    .starts = starts.data,
                    .type = values.type,
                    .has_64_bit_indices = indices.type == ElementType::int64,
                    .by_rows = by_rows,
                    .rows = rows,
                    .cols = cols};
}

batch::Stack stack_view(py::handle data) {
  const py::array array = as_array(data);
  if (array.ndim() != 3) throw py::value_error("expected 3 dimensions");
  batch::Stack stack{
      .first = {}, .items = array.shape(0), .item_stride = array.strides(0) / array.itemsize()};
  stack.first.data = array.data();
  stack.first.type = element_type(array.dtype());
  stack.first.rows = array.shape(1);
  stack.first.cols = array.shape(2);
  stack.first.row_stride = array.strides(1) / array.itemsize();
  stack.first.col_stride = array.strides(2) / array.itemsize();
  return stack;
}

Remote remote_of(py::handle data) {
  const auto ask = [data](const Message& request, bool needs_mirrors) {
    std::vector<Message> replies;
    with_gil([&] {
      for (const py::handle reply : data.attr("ask")(request, needs_mirrors)) {
        const auto values = reply.cast<Span<const double>>();
        replies.emplace_back(values.begin(), values.end());
      }
    });
    return replies;
  };
  const auto [rows, cols] = data.attr("shape").cast<std::pair<Index, Index>>();
  return {.rows = rows,
          .cols = cols,
          .type = element_type(data.attr("dtype")),
          .is_square = data.attr("is_square").cast<bool>(),
          .ask = ask};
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

template <class T>
py::handle ArrayCaster::cast(MatrixOf<T>&& matrix, py::return_value_policy /*policy*/,
                             py::handle /*parent*/) {
  auto owned = std::make_unique<MatrixOf<T>>(std::move(matrix));
  const py::capsule owner(owned.get(), [](void* kept) { delete static_cast<MatrixOf<T>*>(kept); });
  const MatrixOf<T>& kept = *owned.release();
  return py::array_t<T, py::array::f_style>({kept.rows(), kept.cols()}, kept.data(), owner)
      .release();
}
template py::handle ArrayCaster::cast(Matrix&&, py::return_value_policy, py::handle);
template py::handle ArrayCaster::cast(MatrixOf<float>&&, py::return_value_policy, py::handle);

py::handle ArrayCaster::cast(const std::vector<double>& values, py::return_value_policy /*policy*/,
                             py::handle /*parent*/) {
  py::array_t<double> array(std::ssize(values));
  std::ranges::copy(values, array.mutable_data());
  return array.release();
}

}  // namespace ordinate::bindings
