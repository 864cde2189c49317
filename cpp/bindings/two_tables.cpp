#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields table_fields(ExplainedTable& table) {
  return py::dict("loadings"_a = std::move(table.loadings), "mean"_a = table.mean,
                  "scale"_a = table.scale, "column_inertias"_a = table.column_inertias,
                  "proportion_explained"_a = table.proportion_explained, "r2"_a = table.r2);
}

template <auto Method>
Fields regress(const TableView& x, const TableView& y, Doubles x_epsilons, Doubles y_epsilons,
               std::optional<Index> n_components, bool scale, Index fold_count, Indices folds,
               std::uint64_t seed, std::optional<Index> max_components,
               const Execution& execution) {
  const RegressionOptions options{.n_components = n_components,
                                  .scale = scale,
                                  .folds = {.count = fold_count,
                                            .given = folds,
                                            .seed = seed,
                                            .max_components = max_components},
                                  .x_epsilons = x_epsilons,
                                  .y_epsilons = y_epsilons,
                                  .execution = execution};
  RegressionResult result = released([&] { return Method(x, y, options); });
  Fields fields = py::dict("coordinates"_a = std::move(result.coordinates),
                           "eigenvalues"_a = result.eigenvalues, "real_axes"_a = result.real_axes,
                           "weights"_a = std::move(result.weights),
                           "projection"_a = std::move(result.projection), "vip"_a = result.vip,
                           "x"_a = table_fields(result.x), "y"_a = table_fields(result.y));
  if (auto& errors = result.cross_validation) {
    fields["cross_validation"] = py::dict("rmse"_a = std::move(errors->rmse), "q2"_a = errors->q2,
                                          "folds"_a = index_array(errors->folds));
  }
  return fields;
}

Fields side_fields(CanonicalSide& side) {
  return py::dict("coordinates"_a = std::move(side.coordinates),
                  "coefficients"_a = std::move(side.coefficients), "mean"_a = side.mean,
                  "correlations"_a = std::move(side.correlations),
                  "cross_correlations"_a = std::move(side.cross_correlations),
                  "rank"_a = side.rank);
}

Fields correlate(const TableView& x, const TableView& y, Doubles x_epsilons, Doubles y_epsilons,
                 std::optional<Index> n_components, double x_ridge, double y_ridge,
                 const Execution& execution) {
  const CanonicalOptions options{.n_components = n_components,
                                 .x_ridge = x_ridge,
                                 .y_ridge = y_ridge,
                                 .x_epsilons = x_epsilons,
                                 .y_epsilons = y_epsilons,
                                 .execution = execution};
  CanonicalResult result = released([&] { return canonical_correlation(x, y, options); });
  Fields fields =
      py::dict("pair_correlations"_a = result.correlations, "real_axes"_a = result.real_axes,
               "x"_a = side_fields(result.x), "y"_a = side_fields(result.y));
  if (const auto& test = result.wilks) {
    fields["wilks"] = py::dict("statistic"_a = test->statistic, "f"_a = test->f, "df"_a = test->df,
                               "residual_df"_a = test->residual_df, "p_value"_a = test->p_value);
  }
  return fields;
}

const Binder binder([](py::module_& module) {
  for (const auto& [name, function] :
       {std::pair("pls", &regress<pls>), std::pair("pcr", &regress<pcr>),
        std::pair("reduced_rank_regression", &regress<reduced_rank_regression>)}) {
    module.def(name, function, "x"_a, "y"_a, "x_epsilons"_a, "y_epsilons"_a, "n_components"_a,
               "scale"_a, "fold_count"_a, "folds"_a, "seed"_a, "max_components"_a, "execution"_a);
  }
  module.def("canonical_correlation", correlate, "x"_a, "y"_a, "x_epsilons"_a, "y_epsilons"_a,
             "n_components"_a, "x_ridge"_a, "y_ridge"_a, "execution"_a);
});

}  // namespace
}  // namespace ordinate::bindings
