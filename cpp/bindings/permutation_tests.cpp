#include "binder.hpp"

namespace ordinate::bindings {
namespace {

Fields test_terms(const Source<DistanceView>& distances, const Design& design, By by,
                  const TestOptions& options) {
  return anova_fields(released_on(
      distances, [&](const auto& source) { return permanova(source, design, by, options); }));
}

Fields test_pairs(const DistanceView& distances, const Predictor& groups,
                  const TestOptions& options) {
  const PairwisePermanova result =
      released([&] { return pairwise_permanova(distances, groups, options); });
  return py::dict("first"_a = result.first, "second"_a = result.second,
                  "n_objects"_a = index_array(result.n_objects),
                  "sum_of_squares"_a = result.sum_of_squares, "r2"_a = result.r2, "f"_a = result.f,
                  "p_value"_a = result.p_value, "p_adjusted"_a = result.p_adjusted,
                  "n_permutations"_a = result.n_permutations);
}

Fields test_spread(const DistanceView& distances, const Predictor& groups, Center center,
                   const TestOptions& options) {
  const Permdisp result = released([&] { return permdisp(distances, groups, center, options); });
  return py::dict("anova"_a = anova_fields(result.anova), "distances"_a = result.distances,
                  "group_distances"_a = result.group_distances,
                  "negative_squares"_a = result.negative_squares);
}

Fields test_matrices(const DistanceView& a, const DistanceView& b, Correlation method,
                     const Permutations& permutations, Similarity similarity_of_a,
                     Similarity similarity_of_b, Indices order, const Execution& execution) {
  const MantelOptions options{.method = method,
                              .permutations = permutations,
                              .similarity_of_a = similarity_of_a,
                              .similarity_of_b = similarity_of_b,
                              .order = order,
                              .execution = execution};
  const Mantel result = released([&] { return mantel(a, b, options); });
  return py::dict("statistic"_a = result.statistic, "p_value"_a = result.p_value,
                  "n_permutations"_a = result.n_permutations);
}

Fields test_variables(const MatrixView& coordinates, const Design& design,
                      const Permutations& permutations, Doubles weights,
                      const Execution& execution) {
  const EnvfitOptions options{
      .permutations = permutations, .weights = weights, .execution = execution};
  Envfit result = released([&] { return envfit(coordinates, design.predictors, options); });
  return py::dict("r2"_a = result.r2, "p_value"_a = result.p_value,
                  "arrows"_a = std::move(result.arrows),
                  "n_permutations"_a = result.n_permutations);
}

const Binder binder([](py::module_& module) {
  py::enum_<Center>(module, "Center")
      .value("median", Center::median)
      .value("centroid", Center::centroid);
  py::enum_<Correlation>(module, "Correlation")
      .value("pearson", Correlation::pearson)
      .value("spearman", Correlation::spearman);
  module.def("permanova", test_terms, "distances"_a, "design"_a, "by"_a, "options"_a);
  module.def("pairwise_permanova", test_pairs, "distances"_a, "groups"_a, "options"_a);
  module.def("permdisp", test_spread, "distances"_a, "groups"_a, "center"_a, "options"_a);
  module.def("mantel", test_matrices, "a"_a, "b"_a, "method"_a, "permutations"_a,
             "similarity_of_a"_a, "similarity_of_b"_a, "order"_a, "execution"_a);
  module.def("envfit", test_variables, "coordinates"_a, "design"_a, "permutations"_a, "weights"_a,
             "execution"_a);
});

}  // namespace
}  // namespace ordinate::bindings
