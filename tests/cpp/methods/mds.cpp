#include <cmath>
#include <ordinate/ordinate.hpp>
#include <vector>

#include "support/examples.hpp"

namespace ordinate {
namespace {

TEST_CASE("MDS recovers a plane at awkward sizes, with a pair missing") {
  for (const Index n : {9, 33, 270}) {
    CAPTURE(n);
    const Eigen::MatrixXd points = Eigen::MatrixXd::Random(n, 2);
    std::vector<double> pairs(count_pairs(n));
    pairwise_distances(points, Metric::euclidean, std::span(pairs));
    pairs[1] = std::nan("");
    for (const Scaling kind : {Scaling::metric, Scaling::ordinal}) {
      CHECK(mds(DistanceView::condensed(pairs), {.kind = kind}).stress < 1e-4);
    }
  }
}

}  // namespace
}  // namespace ordinate
