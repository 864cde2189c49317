#include "kernels/random.hpp"

#include <numbers>
#include <random>

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

static_assert(std::uniform_random_bit_generator<Random>);

TEST_CASE("Random gives the known sequence of SplitMix64") {
  Random random(1234567);
  for (const std::uint64_t expected :
       {6457827717110365317U, 3203168211198807973U, 9817491932198370423U, 4593380528125082431U,
        16408922859458223821U}) {
    CHECK(random() == expected);
  }
}

// Kolmogorov's test at 0.1%.
void check_distribution(const auto& draw, const auto& share_below) {
  std::vector<double> draws(10'000);
  std::ranges::generate(draws, draw);
  std::ranges::sort(draws);
  double farthest = 0;
  double rank = 0;
  for (const double x : draws)
    farthest = std::max(farthest, std::abs(share_below(x) - ++rank / 10'000));
  CHECK(share_below(draws.front()) > 0);
  CHECK(share_below(draws.back()) < 1);
  CHECK(farthest < 0.0195);
}

TEST_CASE("Random's draws have their distributions") {
  Random random;
  check_distribution([&] { return random.symmetric(); }, [](double x) { return (x + 1) / 2; });
  check_distribution([&] { return random.normal(); },
                     [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; });
  check_distribution([&] { return random.chi_squared(1); },
                     [](double x) { return std::erf(std::sqrt(x / 2)); });
  check_distribution([&] { return random.chi_squared(2); },
                     [](double x) { return 1 - std::exp(-x / 2); });
  check_distribution([&] { return random.chi_squared(6); },
                     [](double x) { return 1 - std::exp(-x / 2) * (1 + x / 2 + x * x / 8); });
}

}  // namespace
}  // namespace ordinate::detail
