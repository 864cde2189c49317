#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "methods/mds/observations.hpp"

namespace ordinate::detail {

/// The weighted least-squares fit to a map's distances that rises with the input, by pooling
/// adjacent violators. Tied inputs take the order of the map (Kruskal's primary approach).
class MonotoneFit {
 public:
  MonotoneFit(const Observations& observed, Context& context);

  /// Writes the fit, and returns its weighted sum of squares.
  double operator()(const PairValues& lengths, PairValues& fit, Context& context);

 private:
  struct Pool {
    double sum;
    double weight;
    Index end;
  };

  const double* weights_;  // Null if they are all equal to `common_weight_`.
  double common_weight_;
  Eigen::ArrayX<std::uint32_t> order_;  // The cells of the observed pairs.
  std::vector<std::pair<Index, Index>> ties_;
  std::vector<std::vector<Pool>> pools_;
};

}  // namespace ordinate::detail
