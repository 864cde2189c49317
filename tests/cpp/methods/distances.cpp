#include <cmath>
#include <ordinate/ordinate.hpp>
#include <string_view>
#include <vector>

#include "support/examples.hpp"

namespace ordinate {
namespace {

// With no default, a new enumerator fails to compile until it is listed here.
constexpr std::string_view spelling(Metric metric) {
  switch (metric) {
    case Metric::euclidean: return "euclidean";
    case Metric::cityblock: return "cityblock";
    case Metric::cosine: return "cosine";
    case Metric::braycurtis: return "braycurtis";
    case Metric::jaccard: return "jaccard";
    case Metric::hellinger: return "hellinger";
    case Metric::gower: return "gower";
    case Metric::aitchison: return "aitchison";
    case Metric::unweighted_unifrac: return "unweighted_unifrac";
    case Metric::weighted_unifrac: return "weighted_unifrac";
    case Metric::weighted_normalized_unifrac: return "weighted_normalized_unifrac";
    case Metric::correlation: return "correlation";
    case Metric::hamming: return "hamming";
    case Metric::canberra: return "canberra";
    case Metric::dice: return "dice";
    case Metric::nan_euclidean: return "nan_euclidean";
  }
  return "";
}

TEST_CASE("facts_of has one entry for each metric") {
  std::size_t count = 0;
  for (; !spelling(static_cast<Metric>(count)).empty(); ++count) {
    const auto metric = static_cast<Metric>(count);
    CHECK(facts_of(metric).name == spelling(metric));
  }
  CHECK(metrics.size() == count);
}

TEST_CASE("a wide table, and a sparse one with heavy columns, at awkward sizes") {
  Eigen::MatrixXd sparse = (Eigen::MatrixXd::Random(101, 333).array() - 0.9).max(0.0);
  sparse.col(332).array() += 1e5;
  for (const Eigen::MatrixXd& table : {random_table(101, 11'003), sparse}) {
    std::vector<double> pairs(count_pairs(101));
    std::vector<double> to_some(std::size_t{101} * 25);
    pairwise_distances(table, Metric::cityblock, std::span(pairs));
    pairwise_distances(table, table.topRows(25), Metric::cityblock, std::span(to_some));
    CHECK(pairs.back() == near((table.row(99) - table.row(100)).lpNorm<1>()));
    CHECK(to_some.back() == near((table.row(24) - table.row(100)).lpNorm<1>()));
  }
}

TEST_CASE("select_objects keeps the order given, and repeats") {
  const Eigen::MatrixXd square = five_as_square();
  const std::vector<Index> objects{4, 0, 2, 0};
  const std::vector<double> expected{2, 6, 2, 5, 0, 5};
  for (const auto& view : {DistanceView::condensed(five), DistanceView::square(square),
                           DistanceView::square(square.transpose())}) {
    CHECK(select_objects(view, objects) == expected);
    CHECK(select_objects(view, {}).empty());
    for (const Index absent : {-1, 5}) {
      CHECK_THROWS_WITH_AS(select_objects(view, std::array<Index, 2>{0, absent}),
                           doctest::Contains("no object"), std::invalid_argument);
    }
  }
}

TEST_CASE("column_extremes skips NaN, and counts the zeros of a sparse table") {
  const double gap = std::nan("");
  const std::array<double, 9> cells{gap, 0, gap, -2, 7, gap, -5, 3, gap};
  const std::array<double, 8> entries{gap, gap, -2, 7, gap, -5, 3, gap};
  const std::array indices{0, 2, 0, 1, 2, 0, 1, 2};
  const std::array starts{0, 2, 5, 8};
  for (const TableView& view : std::vector<TableView>{
           MatrixView::row_major(cells.data(), 3, 3),
           SparseView::csr(entries.data(), indices.data(), starts.data(), 3, 3)}) {
    const Matrix extremes = column_extremes(view);
    REQUIRE(extremes.rows() == 2);
    REQUIRE(extremes.cols() == 3);
    CHECK(extremes(0, 0) == -5);
    CHECK(extremes(1, 0) == -2);
    CHECK(extremes(0, 1) == 0);
    CHECK(extremes(1, 1) == 7);
    CHECK(std::isnan(extremes(0, 2)));
    CHECK(std::isnan(extremes(1, 2)));
  }
}

}  // namespace
}  // namespace ordinate
