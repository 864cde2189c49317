#include "binder.hpp"

namespace ordinate::bindings {
namespace {

void measure(const TableView& table, const std::optional<TableView>& other, Metric metric,
             DistanceBuffer out, Indices categorical, const std::optional<TableView>& ranges_of,
             Doubles epsilons, Indices parents, Doubles lengths, Indices nodes, double pseudocount,
             const Execution& execution) {
  const DistanceOptions options{.categorical = categorical,
                                .ranges_of = ranges_of,
                                .column_epsilons = epsilons,
                                .execution = execution,
                                .tree = {.parents = parents, .lengths = lengths, .nodes = nodes},
                                .pseudocount = pseudocount};
  if (other) {
    pairwise_distances(table, *other, metric, out, options);
  } else {
    pairwise_distances(table, metric, out, options);
  }
}

const Binder binder([](py::module_& module) {
  py::class_<MetricFacts>(module, "MetricFacts")
      .def_readonly("takes_counts", &MetricFacts::takes_counts)
      .def_readonly("takes_mixed", &MetricFacts::takes_mixed)
      .def_readonly("is_linear", &MetricFacts::is_linear)
      .def_readonly("is_euclidean", &MetricFacts::is_euclidean)
      .def_readonly("takes_tree", &MetricFacts::takes_tree);
  module.def("facts_of", facts_of, "metric"_a);
  module.def("pairwise_distances", measure, "table"_a, "other"_a, "metric"_a, "out"_a,
             "categorical"_a, "ranges_of"_a, "epsilons"_a, "parents"_a, "lengths"_a, "nodes"_a,
             "pseudocount"_a, "execution"_a, WithoutGil());
  module.def("column_extremes", column_extremes, "table"_a, "execution"_a, WithoutGil());
  module.def("select_objects", select_objects, "distances"_a, "objects"_a, "execution"_a,
             WithoutGil());
  module.def("check_distances", check_distances, "distances"_a, "execution"_a, WithoutGil());
  module.def("rows_as_text", rows_as_text, "distances"_a, "first"_a, "count"_a, "delimiter"_a,
             "execution"_a, WithoutGil());
  module.def("count_objects", [](const DistanceView& view) { return view.size(); }, "distances"_a);
  module.def("count_pairs", count_pairs, "n"_a);
  module.def("condensed_index", condensed_index, "n"_a, "row"_a, "col"_a);
});

}  // namespace
}  // namespace ordinate::bindings
