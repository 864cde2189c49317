#include "methods/distances/metric.hpp"

namespace ordinate::detail {

double Measure::prepare(double* values, Index count) const {
  if (count == 0) return 0;
  auto row = array(values, count);
  if (metric == Metric::jaccard) {
    row = (row != 0).cast<double>();
  } else if (metric == Metric::cosine) {
    // Between unit vectors, 1 - cos is half the squared distance.
    row *= 1 / power_of_two_above(row.abs().maxCoeff());
    row /= std::sqrt(row.square().sum());
  } else if (metric == Metric::hellinger) {
    row *= 1 / power_of_two_above(row.maxCoeff());
    const double total = row.abs().sum();
    for (double& value : row) value = std::sqrt(value / total);
  } else {
    const double factor = 1 / unit;
    for (Index i = 0; i < count; ++i) values[i] *= factor;
  }
  double size = 0;
  with_term([&]<class Term>(Term /*term*/) {
    const Index whole = round_down(count, lanes);
    Packet sums{};
    for (Index i = 0; i < whole; i += lanes) sums += Term::term(load(values + i), Packet{});
    size = sum_of(sums);
    for (Index i = whole; i < count; ++i) size += Term::term(values[i], 0.0);
  });
  return size;
}

void Measure::finish(double* sums, Index count, double own, const double* others) const {
  const auto each = [&](auto distance) {
    for (Index j = 0; j < count; ++j) sums[j] = distance(sums[j], own + others[j]);
  };
  const double scale = unit;
  switch (metric) {
    case Metric::euclidean: each([=](double sum, double) { return scale * std::sqrt(sum); }); break;
    case Metric::cityblock: each([=](double sum, double) { return scale * sum; }); break;
    case Metric::cosine: each([](double sum, double) { return sum / 2; }); break;
    case Metric::hellinger: each([](double sum, double) { return std::sqrt(sum); }); break;
    case Metric::braycurtis:
      each([](double sum, double both) { return std::min(1.0, sum / both); });
      break;
    case Metric::jaccard:
      each([](double sum, double both) { return 2 * sum / (both + sum); });
      break;
    case Metric::gower: break;
  }
}

}  // namespace ordinate::detail
