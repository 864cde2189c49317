#include "tables/weights.hpp"

#include "kernels/arrays.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

Index count_groups(std::span<const Index> groups, Index rows) {
  if (std::ssize(groups) != rows)
    refuse("there are ", groups.size(), " group numbers for ", rows, " rows");
  Index count = 0;
  for (const Index group : groups) {
    if (group >= rows) refuse("group numbers must be below the number of rows, got ", group);
    count = std::max(count, group + 1);
  }
  return count;
}

double mean_of(std::span<const double> weights) {
  double mean = weights.empty() ? 1 : 0;
  const double unit = weights.empty() ? 1 : power_of_two_above(std::ranges::max(weights));
  for (const double weight : weights) mean += weight / unit;
  return mean / static_cast<double>(std::max<std::size_t>(1, weights.size())) * unit;
}

void check_ddof(int ddof) {
  if (ddof != 0 && ddof != 1) refuse("ddof must be 0 or 1, got ", ddof);
}

void check_weights(std::span<const double> weights, const char* name, Index count) {
  if (weights.empty()) return;
  if (std::ssize(weights) != count)
    refuse(name, " must have ", count, " entries, got ", weights.size());
  const auto bad =
      std::ranges::find_if(weights, [](double w) { return !(w >= 0 && w < infinity); });
  if (bad != weights.end()) {
    refuse(name, "[", bad - weights.begin(), "] is ", *bad,
           ": a weight is finite and not negative");
  }
  if ((array(weights) == 0).all()) refuse(name, " are all zero");
}

}  // namespace ordinate::detail
