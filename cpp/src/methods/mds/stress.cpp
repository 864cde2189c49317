#include "methods/mds/stress.hpp"

#include <utility>

namespace ordinate::detail {

Stress::Stress(Observations observed, Scaling kind, Index axes, Context& context)
    : lengths_(observed.distances.size(), context),
      axes_(axes),
      stride_(padded(lengths_.size())),
      input_squares_(lengths_.sum_over_rows(
          1, context,
          [&](double* sum, Index i) {
            *sum += (observed.weights.cells(i) * observed.distances.cells(i).square()).sum();
          })(0, 0)),
      context_(context) {
  if (kind == Scaling::ordinal) monotone_.emplace(observed, context);
  targets_ = std::move(observed.distances);
  weights_ = std::move(observed.weights);
}

void Stress::set_metric_weight(double weight, PairValues distances) {
  input_ = std::move(distances);
  metric_weight_ = weight;
}

Stress::Sums Stress::measure(const Array& map) {
  const RowMajor totals = lengths_.sum_over_rows(2, context_, [&](double* sums, Index i) {
    const double* others = &map[PairValues::first_col(i)];
    const double* own = &map[i];
    const double* weights = weights_.row(i);
    const double* targets = (metric_weight_ > 0 ? input_ : targets_).row(i);
    double* lengths = lengths_.row(i);
    const Index count = lengths_.length(i);
    const Index end = axes_ * stride_;
    const Index stride = stride_;
    Packet squares{};
    Packet with_input{};
    for (Index j = 0; j < count; j += lanes) {
      Packet square{};
      for (Index axis = 0; axis < end; axis += stride) {
        const Packet difference = own[axis] - load(others + axis + j);
        square += difference * difference;
      }
      const Packet length = square_root(square);
      store(lengths + j, length);
      squares += load(weights + j) * square;
      with_input += load(weights + j) * length * load(targets + j);
    }
    sums[0] += sum_of(squares);
    sums[1] += sum_of(with_input);
  });
  return {.squares = totals(0, 0), .with_input = totals(0, 1)};
}

// With T the map's sum of squares and f the fit, the value is S = sum w (f - d)^2 / T. The fit is
// optimal, so it counts as fixed: dS / dx_i = 2 / T sum_j w (1 - S - f / d) (x_i - x_j).
double Stress::operator()(const Array& map, Array& gradient) {
  const Sums sums = measure(map);
  const double slope = monotone_ ? 1 : sums.with_input / input_squares_;
  const double fitted =
      monotone_ ? (*monotone_)(lengths_, targets_, context_) : slope * sums.with_input;
  double explained = fitted / sums.squares;
  if (metric_weight_ > 0) {
    // Each stress is 1 less what its fit explains, and each gradient is linear in its fit.
    const double metric_slope = sums.with_input / input_squares_;
    targets_.for_rows(context_, [&](Index i) {
      targets_.cells(i) = (1 - metric_weight_) * targets_.cells(i) +
                          metric_weight_ * metric_slope * input_.cells(i);
    });
    explained += metric_weight_ * (metric_slope * sums.with_input / sums.squares - explained);
  }

  // Each part has its gradient, room for one row's pulls, and its sum of squared errors.
  const auto add_row = [&, slope, explained](double* partial, Index i) {
    const Index first = PairValues::first_col(i);
    const Index count = lengths_.length(i);
    const double* weights = weights_.row(i);
    const double* targets = targets_.row(i);
    const double* lengths = lengths_.row(i);
    double* pulls = partial + map.size();
    Packet errors{};
    for (Index j = 0; j < count; j += lanes) {
      const Packet length = load(lengths + j);
      const Packet fit = slope * load(targets + j);
      errors += load(weights + j) * (fit - length) * (fit - length);
      store(pulls + j, length > 0 ? load(weights + j) * (explained - fit / length) : Packet{});
    }
    pulls[stride_] += sum_of(errors);
    for (Index axis = 0; axis < map.size(); axis += stride_) {
      const double own = map[axis + i];
      const double* others = &map[axis + first];
      double* onto = partial + axis + first;
      Packet total{};
      for (Index j = 0; j < count; j += lanes) {
        const Packet force = load(pulls + j) * (own - load(others + j));
        total += force;
        store(onto + j, load(onto + j) - force);
      }
      partial[axis + i] += sum_of(total);
    }
  };
  const RowMajor totals = lengths_.sum_over_rows(map.size() + stride_ + 1, context_, add_row);
  gradient = array(totals.data(), map.size()) * (2 / sums.squares);
  return metric_weight_ > 0 ? 1 - explained : totals(0, map.size() + stride_) / sums.squares;
}

Array Stress::of_objects(const Array& map) {
  const Sums sums = measure(map);
  const double slope = monotone_ ? 1 : sums.with_input / input_squares_;
  if (monotone_) (*monotone_)(lengths_, targets_, context_);
  const RowMajor errors = lengths_.sum_over_rows(stride_, context_, [&](double* own, Index i) {
    const auto row = weights_.cells(i) * (slope * targets_.cells(i) - lengths_.cells(i)).square();
    array(own + PairValues::first_col(i), lengths_.length(i)) += row;
    own[i] += row.sum();
  });
  return array(errors.data(), lengths_.size()) / (2 * sums.squares);
}

void Stress::normalise(Array& map) {
  map /= power_of_two_above(map.abs().maxCoeff());
  for (Index axis = 0; axis < axes_; ++axis) {
    auto values = map.segment(axis * stride_, lengths_.size());
    values -= values.mean();
  }
  map *= std::sqrt(input_squares_ / measure(map).squares);
}

Array Stress::steps() const {
  const RowMajor sums = weights_.sum_over_rows(stride_, context_, [&](double* own, Index i) {
    array(own + PairValues::first_col(i), weights_.length(i)) += weights_.cells(i);
    own[i] += weights_.cells(i).sum();
  });
  const auto totals = array(sums.data(), stride_);
  return (totals > 0).select(input_squares_ / (2 * totals), 0.0).replicate(axes_, 1);
}

}  // namespace ordinate::detail
