// What only a C++ caller sees: views and exceptions.

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <limits>
#include <ordinate/ordinate.hpp>
#include <vector>

#include "check.hpp"

namespace {

using ordinate::DistanceView;
using ordinate::Index;

// The expected values for this matrix are R's.
constexpr std::array<double, 10> five{1, 5, 4, 2, 2, 6, 3, 1, 6, 2};

Eigen::MatrixXd five_as_square() {
  Eigen::MatrixXd d = Eigen::MatrixXd::Zero(5, 5);
  const double* next = five.data();
  for (Index i = 0; i < 5; ++i) {
    for (Index j = i + 1; j < 5; ++j) d(i, j) = d(j, i) = *next++;
  }
  return d;
}

void every_kind_of_view_gives_the_same_fit() {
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
    const auto fit = ordinate::pcoa(view);
    check(fit.eigenvalues.size() == 3 && near(fit.eigenvalues[0], 22.2251354373));
    check(near(fit.coordinates(2, 0), 2.9660626682));
    check(near(fit.min_eigenvalue.value_or(0), -14.0946395219));
  }
  check(near(ordinate::lingoes_constant(DistanceView::condensed(five)), 14.0946395218585));
  check(near(ordinate::cailliez_constant(DistanceView::condensed(five)), 8.10232109377535));
}

void errors_carry_the_cell() {
  Eigen::MatrixXd d = five_as_square();
  d(3, 1) = std::numeric_limits<double>::quiet_NaN();
  const auto fit = [&] { ordinate::pcoa(DistanceView::square(d)); };
  check(throws<std::invalid_argument>(fit, "cell (3, 1) is NaN"));
  try {
    fit();
  } catch (const ordinate::CellError& error) {
    check(error.row() == 3 && error.column() == 1);
    check(std::string_view(error.problem()).starts_with("is NaN"));
  }
  check(throws<std::invalid_argument>([&] { DistanceView::square(d.topRows(2)); }, "2 x 5"));
  const double zero = 0;
  const ordinate::MatrixView endless(&zero, 3'000'000, 3'000'000, 0, 0);
  check(throws<std::bad_alloc>([&] { ordinate::symmetric_eigen(endless); }, "GB"));
}

void a_new_object_is_a_row_a_column_or_a_vector() {
  const Eigen::MatrixXd d = five_as_square();
  const auto fit = ordinate::pcoa(DistanceView::square(d), {.n_components = 1});
  const std::vector<int> vector{5, 2, 0, 1, 6};
  std::array<double, 1> placed{};
  for (const ordinate::MatrixView& object :
       std::vector<ordinate::MatrixView>{d.row(2), d.col(2), vector}) {
    placed[0] = 0;
    ordinate::transform(fit, object, placed);
    check(near(placed[0], 2.9660626682));
  }
  check(throws<std::invalid_argument>([&] { ordinate::transform(fit, d.topRows(2), placed); }));
}

// A view of a temporary result would dangle.
static_assert(!std::is_constructible_v<ordinate::PcaModel, ordinate::PcaResult>);
static_assert(!std::is_convertible_v<ordinate::PcoaResult, ordinate::PcoaModel>);
static_assert(!std::is_convertible_v<ordinate::LinearPcoaResult, ordinate::PcoaModel>);
static_assert(!std::is_constructible_v<ordinate::Scree, ordinate::PcaResult>);
static_assert(std::is_convertible_v<const ordinate::PcaResult&, ordinate::PcaModel>);

void a_temporary_result_serves_within_one_call() {
  const Eigen::MatrixXd d = five_as_square();
  std::array<double, 1> placed{};
  ordinate::transform(ordinate::pcoa(DistanceView::square(d), {.n_components = 1}), d.row(2), placed);
  check(near(placed[0], 2.9660626682));
  const Eigen::Vector3d line(1, 2, 6);
  ordinate::transform(ordinate::pca(line, {.scale = false}), line.row(2), placed);
  check(near(placed[0], 3));
  check(ordinate::choose_components(ordinate::pca(line), {}) == 1);
}

void an_error_names_every_empty_row() {
  Eigen::MatrixXd counts = Eigen::MatrixXd::Zero(13, 2);
  counts(1, 0) = 1;
  std::vector<double> out(78);
  check(throws<ordinate::CellError>(
      [&] { ordinate::pairwise_distances(counts, ordinate::Metric::jaccard, out); },
      "12 such rows: 0, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 2 more"));
}

}  // namespace

int main() {
  every_kind_of_view_gives_the_same_fit();
  errors_carry_the_cell();
  a_temporary_result_serves_within_one_call();
  an_error_names_every_empty_row();
  a_new_object_is_a_row_a_column_or_a_vector();
}
