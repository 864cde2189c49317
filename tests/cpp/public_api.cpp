// What only a C++ caller sees: views, exceptions, cancellation and allocation.

#include <Eigen/Core>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <map>
#include <ordinate/ordinate.hpp>
#include <string>
#include <thread>
#include <vector>

#include "check.hpp"

namespace {

using ordinate::DistanceView;
using ordinate::Index;

std::atomic<long> allocations{0};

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

Eigen::MatrixXd manhattan(Index n) {
  const Eigen::MatrixXd points = Eigen::MatrixXd::Random(6, n);
  Eigen::MatrixXd d(n, n);
  for (Index i = 0; i < n; ++i) {
    d.col(i) = (points.colwise() - points.col(i)).cwiseAbs().colwise().sum();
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

void projecting_one_object_allocates_nothing() {
  const Eigen::MatrixXd d = manhattan(1200);
  const auto fit = ordinate::pcoa(DistanceView::square(d),
                                  {.n_components = 3, .correction = ordinate::Correction::lingoes});
  std::array<double, 3> placed{};
  const long before = allocations;
  check(before > 0);
  ordinate::transform(fit, d.row(7), placed);
  check(allocations == before);
  for (Index k = 0; k < 3; ++k) check(near(placed[k], fit.coordinates(7, k), 1e-6));
  check(throws<std::invalid_argument>([&] { ordinate::transform(fit, d.topRows(2), placed); }));
}

void projecting_one_row_allocates_nothing() {
  const Eigen::MatrixXf table = Eigen::MatrixXf::Random(30, 1500);
  const auto fit =
      ordinate::pca(table, {.rule = ordinate::AxisRule{.rule = ordinate::Rule::kaiser}});
  check(std::ssize(fit.eigenvalues) == ordinate::choose_components(fit, {}));
  std::vector<double> placed(fit.eigenvalues.size());
  const long before = allocations;
  ordinate::transform(fit, table.row(7), placed);
  check(allocations == before);
  check(near(placed[1], fit.coordinates(7, 1)));
}

// The callbacks are polled every tenth of a second, so a pause at a stage's start makes its first
// checkpoint poll.
void every_stage_can_be_cancelled() {
  const Eigen::MatrixXd d = manhattan(1100);
  const std::map<std::string, ordinate::PcoaOptions> jobs{
      {"iterating", {.n_components = 2}},
      {"Cailliez constant", {.n_components = 2, .correction = ordinate::Correction::cailliez}},
      {"reading", {}},
      {"reducing", {}},
      {"reducing to a band", {.n_components = 2, .spectrum = ordinate::Spectrum::all}},
      {"reducing the band", {.n_components = 2, .spectrum = ordinate::Spectrum::all}},
      {"eigenvalues", {}},
      {"eigenvectors", {}}};
  for (auto [target, options] : jobs) {
    std::string current;
    const std::string wanted = target;
    options.execution.n_threads = 1;
    options.execution.progress = [&](std::string_view stage, double /*fraction*/) {
      current = stage;
      if (stage == wanted) std::this_thread::sleep_for(std::chrono::milliseconds(110));
    };
    options.execution.cancelled = [&] { return current == wanted; };
    const ordinate::PcoaOptions& chosen = options;
    check(throws<ordinate::Cancelled>([&] { ordinate::pcoa(DistanceView::square(d), chosen); }),
          wanted);
    check(current == wanted, wanted);
  }
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  void* memory = std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

int main() {
  every_kind_of_view_gives_the_same_fit();
  errors_carry_the_cell();
  projecting_one_object_allocates_nothing();
  projecting_one_row_allocates_nothing();
  every_stage_can_be_cancelled();
}
