#include <ordinate/ordinate.hpp>
#include <vector>

#include "support/examples.hpp"
#include "support/reference.hpp"

namespace ordinate {
namespace {

// Two holders, with tiles cut at `cut`.
Remote in_tiles(const Eigen::MatrixXd& d, Index cut) {
  const Index rest = d.rows() - cut;
  const auto ask = [&d, cut, rest](const Message& request, bool /*needs_mirrors*/) {
    const std::vector<Piece> first{{.values = d.topLeftCorner(cut, cut), .rows = cut, .cols = cut},
                                   {.values = d.topRightCorner(cut, rest),
                                    .col = cut,
                                    .rows = cut,
                                    .cols = rest,
                                    .mirror = d.bottomLeftCorner(rest, cut)}};
    const std::vector<Piece> second{{.values = d.bottomRightCorner(rest, rest),
                                     .row = cut,
                                     .col = cut,
                                     .rows = rest,
                                     .cols = rest}};
    return std::vector{answer(request, first), answer(request, second)};
  };
  return {.rows = d.rows(), .cols = d.cols(), .ask = ask};
}

// One holder, with the first row as a piece of its own.
Remote in_rows(const Eigen::MatrixXd& table) {
  const Index n = table.rows();
  const Index p = table.cols();
  const auto ask = [&table, n, p](const Message& request, bool /*needs_mirrors*/) {
    const std::vector<Piece> pieces{
        {.values = table.topRows(1), .rows = 1, .cols = p},
        {.values = table.bottomRows(n - 1), .row = 1, .rows = n - 1, .cols = p}};
    return std::vector<Message>{answer(request, pieces)};
  };
  return {.rows = n, .cols = p, .ask = ask};
}

TEST_CASE("PCoA of distances held in tiles") {
  for (const Index n : {2, 3, 8, 9, 17, 65, 129, 145, 271}) {
    CAPTURE(n);
    const Eigen::MatrixXd d = manhattan(Eigen::MatrixXd::Random(n, 5));
    CHECK(pcoa(in_tiles(d, 1 + n / 3), {.n_components = 1}).eigenvalues[0] ==
          near(first_pcoa_eigenvalue(d)));
  }
}

TEST_CASE("linear PCoA of a tall table held in rows") {
  for (const Index n : {2, 9, 67, 131}) {
    for (const Index p : {1, 7, 17, 130}) {
      if (n <= p) continue;
      INFO(n, " x ", p);
      const Eigen::MatrixXd table = random_table(n, p);
      CHECK(linear_pcoa(in_rows(table), Metric::euclidean).eigenvalues[0] ==
            near(first_pca_inertia(table)));
    }
  }
}

}  // namespace
}  // namespace ordinate
