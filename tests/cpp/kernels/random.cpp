#include "kernels/random.hpp"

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

TEST_CASE("Random::symmetric is uniform on (-1, 1)") {
  Random random;
  std::vector<double> draws(10'000);
  for (double& draw : draws) draw = random.symmetric();
  std::ranges::sort(draws);
  CHECK(draws.front() > -1);
  CHECK(draws.back() < 1);
  double farthest = 0;
  double rank = 0;
  for (const double draw : draws)
    farthest = std::max(farthest, std::abs((draw + 1) / 2 - ++rank / 10'000));
  CHECK(farthest < 0.0195);  // Kolmogorov's test at 0.1%.
}

}  // namespace
}  // namespace ordinate::detail
