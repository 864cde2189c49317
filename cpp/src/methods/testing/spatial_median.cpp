// Weiszfeld's iteration, with the step of Vardi and Zhang (2000) from a place that is a point.

#include "methods/testing/spatial_median.hpp"

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

constexpr double tolerance = 1e-12;  // Of the pull, for each point.
constexpr int most_steps = 10'000;

// What the points do to a place.
struct Pull {
  Array squares;
  Array direction;       // The sum of the unit vectors towards them.
  double closeness = 0;  // The sum of 1 / distance.
  double excess = 0;     // How much longer `direction` is than the number of points that are there.

  Pull(const RowMajor& points, const Array& place, double least)
      : squares(points.rows()), direction(Array::Zero(place.size())) {
    Array difference(place.size());
    for (Index i = 0; i < points.rows(); ++i) {
      array(difference.data(), place.size()) = array(&points(i, 0), place.size()) - place;
      squares[i] = dot(difference.data(), difference.data(), place.size());
      const double distance = std::sqrt(squares[i]);
      if (distance <= least) {
        --excess;
        continue;
      }
      closeness += 1 / distance;
      add_multiple(direction.data(), 1 / distance, difference.data(), place.size());
    }
    excess += std::sqrt(direction.square().sum());
  }

  [[nodiscard]] bool is_balanced() const {
    return excess <= tolerance * static_cast<double>(squares.size());
  }
};

}  // namespace

Array squares_to_median(const RowMajor& points, Index axes, Context& context) {
  const Index n = points.rows();
  if (axes == 1) {  // Anywhere between the middle two would do, and R takes their mean.
    Array values = points.col(0);
    std::ranges::sort(values);
    return (points.col(0).array() - (values[(n - 1) / 2] + values[n / 2]) / 2).square();
  }
  const double least = 1e-13 * std::sqrt(points.squaredNorm() / static_cast<double>(n));
  Array place = column_sums(points, context).transpose() / static_cast<double>(n);
  for (int step = 1;; ++step) {
    const Pull pull(points, place, least);
    const Array move = pull.direction *
                       (pull.excess / (std::sqrt(pull.direction.square().sum()) * pull.closeness));
    if (pull.is_balanced() || step == most_steps || move.square().sum() <= least * least)
      return pull.squares;
    if (step % 16 ==
        0) {  // The iteration would only creep up on a median that is one of the points.
      Index nearest = 0;
      pull.squares.minCoeff(&nearest);
      const Pull there(points, points.row(nearest).transpose(), least);
      if (there.is_balanced()) return there.squares;
    }
    place += move;
    context.checkpoint();
  }
}

}  // namespace ordinate::detail
