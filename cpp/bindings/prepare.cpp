#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields prepared(const TableView& table, double min_total, Index min_prevalence,
                double min_prevalence_share, std::optional<Index> rarefy, Normalization normalize,
                double pseudocount, std::uint64_t seed, const Execution& execution) {
  const PrepareOptions options{.min_total = min_total,
                               .min_prevalence = min_prevalence,
                               .min_prevalence_share = min_prevalence_share,
                               .rarefy = rarefy,
                               .normalize = normalize,
                               .pseudocount = pseudocount,
                               .seed = seed,
                               .execution = execution};
  Prepared result = released([&] { return prepare(table, options); });
  return py::dict("rows"_a = result.rows, "columns"_a = result.columns,
                  "values"_a = std::move(result.values), "indices"_a = index_array(result.indices),
                  "starts"_a = index_array(result.starts));
}

const Binder binder([](py::module_& module) {
  py::enum_<Normalization>(module, "Normalization")
      .value("none", Normalization::none)
      .value("proportions", Normalization::proportions)
      .value("log1p", Normalization::log1p)
      .value("clr", Normalization::clr);
  module.def("prepare", prepared, "table"_a, "min_total"_a, "min_prevalence"_a,
             "min_prevalence_share"_a, "rarefy"_a, "normalize"_a, "pseudocount"_a, "seed"_a,
             "execution"_a);
});

}  // namespace
}  // namespace ordinate::bindings
