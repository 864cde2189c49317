// Expected values are worked out by hand.

#include <cmath>
#include <ordinate/ordinate.hpp>
#include <vector>

#include "support/examples.hpp"

namespace ordinate {
namespace {

// On a line, every test here is a classical one. The means are 1 and 6, with sums of squares of
// 37.5 between the groups and 16 within them.
struct Line {
  Eigen::MatrixXd points{{0}, {1}, {2}, {4}, {5}, {9}};
  Eigen::MatrixXd distances = manhattan(points);
  DistanceView view = DistanceView::square(distances);
  std::vector<Index> groups{0, 0, 0, 1, 1, 1};
  Design design{.predictors = {{.name = "side", .groups = groups}}};
};

TEST_CASE_FIXTURE(Line, "permanova is an analysis of variance") {
  const Eigen::MatrixXd orders{{5, 4, 3, 2, 1, 0}, {0, 1, 3, 2, 4, 5}, {1, 0, 2, 3, 4, 5}};
  const Anova found = permanova(view, design, By::terms, {.permutations = {.given = orders}});
  CHECK(found.terms[0] == "side");
  CHECK(found.sum_of_squares[0] == near(37.5));
  CHECK(found.f[0] == near(37.5 / 4));
  CHECK(found.p_value[0] == 0.75);
  CHECK(pairwise_permanova(view, design.predictors[0]).r2[0] == near(37.5 / 53.5));
  groups[4] = -1;
  CHECK_THROWS_AS(permanova(view, design, By::terms), CellError);
}

TEST_CASE_FIXTURE(Line, "the other tests") {
  const Permdisp spread = permdisp(view, design.predictors[0], Center::median);
  CHECK(spread.group_distances[1] == near(5.0 / 3));
  CHECK(permdisp(view, design.predictors[0], Center::centroid).distances[5] == near(3));
  const Eigen::MatrixXd squares = distances.array().square();
  CHECK(mantel(view, DistanceView::square(squares), {.method = Correlation::spearman}).statistic ==
        near(1));
  CHECK(envfit(points, design.predictors).r2[0] == near(37.5 / 53.5));
}

TEST_CASE_FIXTURE(Line, "dbrda and rda differ by n - 1") {
  const ConstrainedResult of_distances = dbrda(view, design, {.n_components = 2});
  CHECK(of_distances.eigenvalues[0] == near(37.5));
  CHECK(of_distances.eigenvalues[1] == near(16));
  CHECK(of_distances.adjusted_r2 == near(1 - 4 / 10.7));
  CHECK(of_distances.centroids.coordinates(1, 0) == near(2.5));
  CHECK(rda(points, design).eigenvalues[0] == near(7.5));
  CHECK(rda_anova(points, false, design, By::model).f[0] == near(37.5 / 4));
}

TEST_CASE("from counts to UniFrac") {
  const Eigen::MatrixXd counts{{4, 0, 0}, {1, 0, 0}, {0, 1, 3}};
  const Prepared even = prepare(counts, {.rarefy = 4});
  CHECK(even.rows == std::vector<Index>{0, 2});
  // ((a:1,b:2):0.5,c:3)
  const std::vector<Index> parents{-1, 0, 1, 1, 0};
  const std::vector<double> lengths{0, 0.5, 1, 2, 3};
  std::vector<Index> nodes{2, 3, 4};
  const DistanceOptions options{.tree = {.parents = parents, .lengths = lengths, .nodes = nodes}};
  std::vector<double> pair(1);
  pairwise_distances(even.table(), Metric::unweighted_unifrac, std::span(pair), options);
  CHECK(pair[0] == near(6 / 6.5));
  pairwise_distances(even.table(), Metric::weighted_unifrac, std::span(pair), options);
  CHECK(pair[0] == near(0.375 + 1 + 0.5 + 2.25));
  nodes[2] = 5;
  CHECK_THROWS_AS(
      pairwise_distances(counts.topRows(2), Metric::weighted_unifrac, std::span(pair), options),
      std::invalid_argument);
}

}  // namespace
}  // namespace ordinate
