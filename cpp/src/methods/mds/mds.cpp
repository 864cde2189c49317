#include <utility>

#include "kernels/products.hpp"
#include "kernels/random.hpp"
#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/mds/collapse.hpp"
#include "methods/mds/stress.hpp"
#include "methods/pcoa/pcoa.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "solver/minimise.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// The share of the metric stress that keeps a group from collapsing.
constexpr double metric_weight = 0.2;

// A map as rows of its axes.
Output axes_of(Array& map, Index n) { return {map.data(), map.size() / padded(n), n, padded(n)}; }

Array as_map(const MatrixView& coordinates) {
  Array map = Array::Zero(padded(coordinates.rows) * coordinates.cols);
  RowReader(coordinates.transposed()).read(axes_of(map, coordinates.rows), 0, 0);
  return map;
}

void randomise(const Output& axes, Index first, double size, Random& random) {
  for (Index k = first; k < axes.rows; ++k) {
    for (Index i = 0; i < axes.cols; ++i) axes(k, i) = size * random.symmetric();
  }
}

// Objects that start in one place would feel no pull from each other, and stay there.
void shake(Array& map, Index n, Random& random) {
  Array noise = Array::Zero(map.size());
  randomise(axes_of(noise, n), 0, 1e-7 * map.abs().maxCoeff(), random);
  map += noise;
}

Array classical_start(const Matrix& completed, Index axes, Random& random, Context& context) {
  const PcoaResult fit = pcoa(DistanceView::condensed(completed),
                              {.n_components = axes, .spectrum = Spectrum::top}, context);
  Array map = as_map(fit.coordinates);
  // The gradient along an axis of zeros is zero, so it needs a nudge if it is to be of any use.
  if (fit.cumulative_proportion.back() > 1 + 1e-9) {
    randomise(axes_of(map, fit.coordinates.rows()), fit.real_axes, 1e-3, random);
  }
  return map;
}

Matrix on_principal_axes(Array& map, Index n, int unit_exponent, Context& context) {
  const Output axes = axes_of(map, n);
  RowMajor scatter(axes.rows, axes.rows);
  for (Index a = 0; a < axes.rows; ++a) {
    for (Index b = 0; b < axes.rows; ++b) scatter(a, b) = dot(&axes(a, 0), &axes(b, 0), padded(n));
  }
  RowMajor turned(axes.rows, padded(n));
  multiply(turned, Update::assign, small_eigen(scatter, context).second,
           axes.block(0, 0, axes.rows, padded(n)));
  Matrix coordinates(n, axes.rows);
  for (Index k = 0; k < axes.rows; ++k) {
    const double sign = orientation(&turned(k, 0), n);
    for (Index i = 0; i < n; ++i)
      coordinates(i, k) = std::ldexp(sign * turned(k, i), unit_exponent);
  }
  if (!all_finite(array(coordinates.values()))) {
    refuse("the coordinates are too large for a double: rescale the distances");
  }
  return coordinates;
}

struct BestMap : Minimum {
  Array map;
};

// Of the minima from the first starts and the random ones. The map is normalised.
BestMap best_map(Stress& stress, const std::vector<Array>& first_starts, Index n,
                 const MdsOptions& options, Random& random, Context& context) {
  const Array steps = stress.steps();
  const auto objective = [&](const Array& x, Array& gradient) { return stress(x, gradient); };
  BestMap best{{.value = infinity}, {}};
  Array map;
  for (Index start = 0; start < std::ssize(first_starts) + options.n_starts - 1; ++start) {
    if (start < std::ssize(first_starts)) {
      map = first_starts[start];
    } else {
      randomise(axes_of(map, n), 0, 1, random);
    }
    stress.normalise(map);
    if (!map.isFinite().all())
      refuse("init must be finite, and must not put all objects in one place");
    if (Array unused; stress(map, unused) > 1e-20) shake(map, n, random);
    // The stress is the square root of the value, and changes by half the share.
    const Minimum found =
        minimise(objective, map, steps, options.max_iter, 2 * options.tol, context);
    if (found.value < (1 - 2 * options.tol) * best.value) best = {found, map};
  }
  stress.normalise(best.map);
  return best;
}

}  // namespace

void check(const MdsOptions& options, Index n, double extra_bytes, Context& /*context*/) {
  AxisLimits::of_objects(n).check(options.n_components, options.tol);
  require_positive("n_starts", options.n_starts);
  require_positive("max_iter", options.max_iter);
  if (options.init && (options.init->rows != n || options.init->cols != options.n_components)) {
    refuse("init must be ", n, " x ", options.n_components, ", got ", options.init->rows, " x ",
           options.init->cols);
  }
  if (options.weights && options.weights->size() != n) {
    refuse("the weights are for ", options.weights->size(), " objects, not ", n);
  }
  const double bytes_per_pair = options.kind == Scaling::ordinal ? 72 : 40;
  require_memory(bytes_per_pair * static_cast<double>(count_pairs(n)) + extra_bytes, "MDS",
                 "use pcoa, or fewer objects");
}

MdsResult mds(const DistanceView& view, const MdsOptions& options, Context& context) {
  const Index n = view.size();
  check(options, n, 0, context);
  const auto read = [&] { return Observations::read(view, options, context); };
  Observations observed = read();
  const int unit_exponent = observed.unit_exponent;
  Random random(options.seed);
  std::vector<Array> first_starts;
  if (options.init) {
    first_starts.push_back(as_map(*options.init));
  } else {
    for (const Matrix& completed : observed.completions(context)) {
      first_starts.push_back(classical_start(completed, options.n_components, random, context));
    }
  }
  Stress stress(std::move(observed), options.kind, options.n_components, context);
  BestMap best = best_map(stress, first_starts, n, options, random, context);

  std::vector<Index> groups;
  if (options.kind == Scaling::ordinal)
    groups = collapsed_groups(axes_of(best.map, n), read, context);
  if (!groups.empty()) {
    stress.set_metric_weight(metric_weight, read().distances);
    best = best_map(stress, first_starts, n, options, random, context);
    stress.set_metric_weight(0, PairValues());
    Array unused;
    best.value = stress(best.map, unused);
  }
  return {.coordinates = on_principal_axes(best.map, n, unit_exponent, context),
          .stress = std::sqrt(best.value),
          .n_iter = best.iterations,
          .converged = best.converged,
          .separate_groups = std::move(groups),
          .object_stress = to_vector(stress.of_objects(best.map).sqrt())};
}

}  // namespace ordinate::detail
