#include "binder.hpp"

namespace ordinate::bindings {
namespace {

py::tuple term_scores(TermScores& scores) {
  return py::make_tuple(scores.terms, scores.objects, std::move(scores.coordinates));
}

Fields describe(ConstrainedResult result) {
  Fields fields = axis_fields(result);
  fields["fitted"] = std::move(result.fitted);
  fields["_loadings"] = std::move(result.loadings);
  fields["constrained_axes"] = result.constrained_axes;
  fields["squared_norms"] = result.squared_norms;
  fields["conditioned_inertia"] = result.conditioned_inertia;
  fields["constrained_inertia"] = result.constrained_inertia;
  fields["residual_inertia"] = result.residual_inertia;
  fields["df"] = result.df;
  fields["residual_df"] = result.residual_df;
  fields["r2"] = result.r2;
  fields["adjusted_r2"] = result.adjusted_r2;
  fields["arrows"] = term_scores(result.arrows);
  fields["centroids"] = term_scores(result.centroids);
  return fields;
}

Fields of_distances(const DistanceView& distances, const Design& design, std::optional<Index> count,
                    Similarity similarity, const Execution& execution) {
  const ConstrainedOptions options{
      .n_components = count, .similarity = similarity, .execution = execution};
  return describe(released([&] { return dbrda(distances, design, options); }));
}

Fields of_table(const TableView& table, const Design& design, std::optional<Index> count,
                bool scale, const Execution& execution) {
  const ConstrainedOptions options{.n_components = count, .scale = scale, .execution = execution};
  return describe(released([&] { return rda(table, design, options); }));
}

Fields test_table(const TableView& table, bool scale, const Design& design, By by,
                  const TestOptions& options) {
  return anova_fields(released([&] { return rda_anova(table, scale, design, by, options); }));
}

const Binder binder([](py::module_& module) {
  module.def("dbrda", of_distances, "distances"_a, "design"_a, "n_components"_a, "similarity"_a,
             "execution"_a);
  module.def("rda", of_table, "table"_a, "design"_a, "n_components"_a, "scale"_a, "execution"_a);
  module.def("rda_anova", test_table, "table"_a, "scale"_a, "design"_a, "by"_a, "options"_a);
});

}  // namespace
}  // namespace ordinate::bindings
