#include <cstdint>
#include <ordinate/ordinate.hpp>
#include <vector>

#include "support/examples.hpp"

namespace ordinate {
namespace {

TEST_CASE("every kind of view gives the same fit") {
  const Eigen::MatrixXd square = five_as_square();
  const Eigen::Matrix<float, 5, 5, Eigen::RowMajor> single = square.cast<float>();
  Eigen::MatrixXi larger = Eigen::MatrixXi::Constant(8, 9, -1);
  larger.block(1, 2, 5, 5) = square.cast<int>();
  const std::vector<std::int16_t> shorts(five.begin(), five.end());
  const Eigen::VectorXd pairs = Eigen::Map<const Eigen::VectorXd>(five.data(), 10);
  for (const DistanceView& view :
       {DistanceView::square(square), DistanceView::square(single),
        DistanceView::square(larger.block(1, 2, 5, 5)), DistanceView::square(square.data(), 5),
        DistanceView::condensed(five), DistanceView::condensed(shorts),
        DistanceView::condensed(pairs), DistanceView::condensed(five.data(), 10)}) {
    const auto fit = pcoa(view);
    REQUIRE(fit.eigenvalues.size() == 3);
    CHECK(fit.eigenvalues[0] == near(22.2251354373));
    CHECK(fit.coordinates(2, 0) == near(2.9660626682));
    CHECK(fit.min_eigenvalue.value_or(0) == near(-14.0946395219));
  }
}

TEST_CASE("a new object is a row, a column or a vector") {
  const Eigen::MatrixXd d = five_as_square();
  const auto fit = pcoa(DistanceView::square(d), {.n_components = 1});
  const std::vector<int> vector{5, 2, 0, 1, 6};
  std::array<double, 1> placed{};
  for (const MatrixView& object : std::vector<MatrixView>{d.row(2), d.col(2), vector}) {
    placed[0] = 0;
    transform(fit, object, placed);
    CHECK(placed[0] == near(2.9660626682));
  }
  CHECK_THROWS_AS(transform(fit, d.topRows(2), placed), std::invalid_argument);
}

// A view of a temporary result would dangle.
static_assert(!std::is_constructible_v<PcaModel, PcaResult>);
static_assert(!std::is_convertible_v<PcoaResult, PcoaModel>);
static_assert(!std::is_convertible_v<LinearPcoaResult, PcoaModel>);
static_assert(!std::is_constructible_v<Scree, PcaResult>);
static_assert(std::is_convertible_v<const PcaResult&, PcaModel>);

TEST_CASE("a temporary result serves within one call") {
  const Eigen::MatrixXd d = five_as_square();
  std::array<double, 1> placed{};
  transform(pcoa(DistanceView::square(d), {.n_components = 1}), d.row(2), placed);
  CHECK(placed[0] == near(2.9660626682));
  const Eigen::Vector3d line(1, 2, 6);
  transform(pca(line, {.scale = false}), line.row(2), placed);
  CHECK(placed[0] == near(3));
  CHECK(choose_components(pca(line), {}) == 1);
}

}  // namespace
}  // namespace ordinate
