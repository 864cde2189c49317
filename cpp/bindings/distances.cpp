#include <pybind11/stl.h>

#include "convert.hpp"

namespace ordinate::bindings {
namespace {

void fill(const py::object& table, const py::object& other, py::handle metric,
          const py::object& categorical, const py::object& ranges_of, const py::object& epsilons,
          py::array out, const py::tuple& running) {
  const TableView view = table_view(table);
  const auto second = other.is_none() ? std::nullopt : std::optional(table_view(other));
  const Metric chosen = metric_named(metric);
  const DistanceOptions options{
      .categorical = elements<Index>(categorical),
      .ranges_of = ranges_of.is_none() ? std::nullopt : std::optional(table_view(ranges_of)),
      .column_epsilons = doubles(epsilons),
      .execution = execution(running)};
  const DistanceBuffer buffer = out.itemsize() == sizeof(float)
                                    ? DistanceBuffer(writable<float>(out))
                                    : writable<double>(out);
  released([&] {
    if (second) {
      pairwise_distances(view, *second, chosen, buffer, options);
    } else {
      pairwise_distances(view, chosen, buffer, options);
    }
  });
}

// Given a number of objects for `data`, it only checks.
py::object scale(const py::object& data, Index n_components, py::handle kind, py::handle similarity,
                 const std::optional<py::array>& weights, const std::optional<py::array>& init,
                 Index n_starts, std::uint64_t seed, Index max_iter, double tol,
                 const py::tuple& running) {
  const MdsOptions options{
      .n_components = n_components,
      .kind = choose<Scaling>("kind", kind, "metric", "ordinal"),
      .similarity = similarity_named(similarity),
      .weights = weights ? std::optional(distance_view(*weights)) : std::nullopt,
      .init = init ? std::optional(matrix_view(*init)) : std::nullopt,
      .n_starts = n_starts,
      .seed = seed,
      .max_iter = max_iter,
      .tol = tol,
      .execution = execution(running)};
  if (only_checks(data, options)) return py::none();
  const DistanceView view = distance_view(data);
  MdsResult result = released([&] { return mds(view, options); });
  return py::make_tuple(to_python(std::move(result.coordinates)), result.stress, result.n_iter,
                        result.converged, result.separate_groups);
}

}  // namespace

void bind_distances(py::module_& module) {
  module.def("pairwise_distances", fill);
  module.def("column_extremes", [](const py::object& table) {
    return to_python(column_extremes(table_view(table), {.n_threads = 1}));
  });
  module.def("mds", scale);
}

}  // namespace ordinate::bindings
