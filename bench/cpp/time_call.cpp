// time_call JOB ROWS COLUMNS: prints the best of nine times of a job on the doubles of standard
// input.

#include <Eigen/Core>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ordinate/ordinate.hpp>
#include <string>
#include <thread>
#include <vector>

namespace {

void print_best_time(int repeats, const auto& call) {
  std::vector<double> times(9);
  for (double& seconds : times) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) {
      call();
      asm volatile("" ::: "memory");
    }
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::printf("%g\n", std::ranges::min(times) / repeats);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return 2;
  using namespace ordinate;
  const std::string job = arguments[1];
  // A Matrix asks for huge pages, as NumPy's arrays do.
  Matrix values(std::stol(arguments[3]), std::stol(arguments[2]));
  const std::size_t size = values.values().size();
  if (std::fread(values.data(), sizeof(double), size, stdin) != size) return 2;
  const MatrixView data = MatrixView(values).transposed();

  if (job == "pca") print_best_time(1, [&] { pca(data, {.n_components = 10}); });
  if (job == "symmetric_eigen") print_best_time(1, [&] { symmetric_eigen(data); });
  if (job == "mds") print_best_time(1, [&] { mds(DistanceView::square(data)); });
  const auto fit_axes = [&] { return pcoa(DistanceView::square(data), {.n_components = 10}); };
  if (job == "pcoa") print_best_time(1, fit_axes);
  if (job != "transform" && job != "product") return 0;

  const PcoaResult fit = fit_axes();
  const Eigen::MatrixXd axes = Eigen::MatrixXd::Map(fit.coordinates.data(), data.rows, 10);
  const Eigen::VectorXd row = Eigen::VectorXd::Map(&values(0, 5), data.rows);
  Eigen::VectorXd placed(10);
  if (job == "product") {
    print_best_time(20'000, [&] { placed.noalias() = axes.transpose() * row; });
  } else {
    print_best_time(20'000, [&] { transform(fit, row, {placed.data(), 10}); });
  }
}
