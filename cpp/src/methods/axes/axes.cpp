#include "methods/axes/axes.hpp"

#include <numeric>

namespace ordinate::detail {

double orientation(const double* axis, Index length) {
  const double tied = (1 - 1e-6) * array(axis, length).abs().maxCoeff();
  const double* first =
      std::find_if(axis, axis + length - 1, [tied](double x) { return std::abs(x) >= tied; });
  return *first < 0 ? -1 : 1;
}

std::vector<double> shares(std::span<const double> eigenvalues, double total, double shift) {
  const auto values = array(eigenvalues);
  return to_vector((values > 0).select((values + shift) / total, 0.0));
}

std::vector<double> running_sum(std::span<const double> values) {
  std::vector<double> sums(values.size());
  std::partial_sum(values.begin(), values.end(), sums.begin());
  return sums;
}

}  // namespace ordinate::detail
