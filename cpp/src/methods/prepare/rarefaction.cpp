// Each count in turn is a hypergeometric draw from what is left, so the time hardly depends on the
// depth.

#include "methods/prepare/rarefaction.hpp"

#include <algorithm>
#include <vector>

namespace ordinate::detail {
namespace {

// How many of `good` among `total` are in a sample. The chances are built up from the mode by
// their ratios, with no function whose last bit differs by platform.
double hypergeometric(double good, double total, double sample, Random& random,
                      std::vector<double>& chances) {
  constexpr double negligible = 0x1p-60;
  const double spare = total - good - sample;
  const double least = std::max(0.0, -spare);
  const double most = std::min(good, sample);
  const double mode = std::clamp(std::floor((good + 1) * (sample + 1) / (total + 2)), least, most);
  chances.assign(1, 1);
  double sum = 1;
  double k = mode;
  double odds = 1;
  while (k < most && odds > negligible) {
    odds *= (good - k) * (sample - k) / ((k + 1) * (spare + k + 1));
    sum += chances.emplace_back(odds);
    ++k;
  }
  const auto upward = static_cast<double>(chances.size());
  k = mode;
  odds = 1;
  while (k > least && odds > negligible) {
    odds *= k * (spare + k) / ((good - k + 1) * (sample - k + 1));
    sum += chances.emplace_back(odds);
    --k;
  }
  double left = sum * (random.symmetric() + 1) / 2;
  double step = 0;
  for (const double chance : chances) {
    left -= chance;
    if (left < 0) return step < upward ? mode + step : mode - 1 - (step - upward);
    ++step;
  }
  return mode;
}

}  // namespace

void rarefy(std::span<double> counts, double total, double depth, Random random) {
  std::vector<double> chances;
  for (double& count : counts) {
    if (count == 0) continue;
    const double drawn = hypergeometric(count, total, depth, random, chances);
    total -= count;
    depth -= drawn;
    count = drawn;
  }
}

}  // namespace ordinate::detail
