#include <cmath>
#include <ordinate/ordinate.hpp>
#include <string>
#include <vector>

#include "support/examples.hpp"

namespace ordinate {
namespace {

using doctest::Contains;

template <class Error>
Error thrown_by(const auto& call) {
  try {
    call();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

TEST_CASE("errors carry the cell") {
  Eigen::MatrixXd d = five_as_square();
  d(3, 1) = std::nan("");
  const auto fit = [&] { pcoa(DistanceView::square(d)); };
  CHECK_THROWS_WITH_AS(fit(), Contains("cell (3, 1) is NaN"), std::invalid_argument);
  const auto error = thrown_by<CellError>(fit);
  CHECK(error.row() == 3);
  CHECK(error.column() == 1);
  CHECK(std::string(error.problem()).starts_with("is NaN"));
  CHECK(error.remedy() == Remedy::none);
}

TEST_CASE("an error gives the shape of a matrix that is not square") {
  const Eigen::MatrixXd d = five_as_square();
  CHECK_THROWS_WITH_AS(DistanceView::square(d.topRows(2)), Contains("2 x 5"),
                       std::invalid_argument);
}

TEST_CASE("an error names every empty row") {
  Eigen::MatrixXd counts = Eigen::MatrixXd::Zero(13, 2);
  counts(1, 0) = 1;
  std::vector<double> out(78);
  CHECK_THROWS_WITH_AS(pairwise_distances(counts, Metric::jaccard, out),
                       Contains("12 such rows: 0, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 2 more"),
                       CellError);
}

TEST_CASE("an OptionError keeps the option apart from the problem") {
  const auto error =
      thrown_by<OptionError>([] { pcoa(DistanceView::condensed(five), {.n_components = 5}); });
  const std::string problem = "must be from 1 to 4 for 5 objects, got 5";
  CHECK(std::string(error.option()) == "n_components");
  CHECK(error.problem() == problem);
  CHECK(error.what() == "n_components " + problem);
  CHECK(error.remedy() == Remedy::none);
}

TEST_CASE("the remedy for a missing value is to fill it") {
  const Eigen::Vector3d table(1, std::nan(""), 6);
  const auto error = thrown_by<CellError>([&] { pca(table); });
  CHECK(error.remedy() == Remedy::fill_missing);
  CHECK(error.what() == Contains("Missing::mean"));
  CHECK(error.problem() != Contains("Missing::mean"));
}

TEST_CASE("the remedy for a diagonal that is not zero is to convert the input") {
  const Eigen::Matrix2d similarities{{1, 0.5}, {0.5, 1}};
  CHECK(thrown_by<CellError>([&] { pcoa(DistanceView::square(similarities)); }).remedy() ==
        Remedy::convert_input);
}

TEST_CASE("the remedy for a matrix too large is fewer axes") {
  const double zero = 0;
  const MatrixView endless(&zero, 3'000'000, 3'000'000, 0, 0);
  const auto solve = [&] { symmetric_eigen(endless); };
  CHECK_THROWS_WITH_AS(solve(), Contains("GB"), std::bad_alloc);
  CHECK(thrown_by<MemoryError>(solve).remedy() == Remedy::fewer_axes);
}

TEST_CASE_TEMPLATE("check refuses options before there are distances", Options, PcoaOptions,
                   MdsOptions) {
  CHECK_NOTHROW(check(Options{.n_components = 4}, 5));
  CHECK_THROWS_WITH_AS(check(Options{.n_components = 5}, 5), Contains("n_components"), OptionError);
  CHECK_THROWS_WITH_AS(check(Options{.n_components = 0}, 5), Contains("n_components"), OptionError);
  CHECK_THROWS_WITH_AS(check(Options{.tol = 1}, 5), Contains("tol"), OptionError);
  CHECK_THROWS_WITH_AS(check(Options{}, 1), Contains("at least 2"), std::invalid_argument);
  CHECK_THROWS_AS(check(Options{}, 3'000'000), MemoryError);
  CHECK_THROWS_AS(check(Options{}, 5, 1e15), MemoryError);
}

TEST_CASE("check allows a few axes of a matrix too large for the dense solver") {
  CHECK_NOTHROW(check(PcoaOptions{.n_components = 2}, 3'000'000));
}

}  // namespace
}  // namespace ordinate
