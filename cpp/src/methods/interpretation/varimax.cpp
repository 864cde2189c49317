// The criterion has several maxima, so the search starts as R's `varimax` does, to end at the same
// one. That iteration is slow near the top, and can swing about it for ever, so Kaiser's turns of
// one plane at a time finish it.

#include <numeric>

#include "kernels/products.hpp"
#include "methods/axes/axes.hpp"
#include "methods/interpretation/nearest_rotation.hpp"
#include "ordinate/axes.hpp"
#include "tables/standardised.hpp"

namespace ordinate::detail {
namespace {

constexpr int most_rounds = 1000;

// The axes are rows, with a column of unit length for each variable. So are those of the rotation.
RowMajor approach(const RowMajor& axes, double variables, Context& context) {
  const Index k = axes.rows();
  const RowMajor columns = padded_transpose(axes, axes.cols());
  RowMajor rotation = RowMajor::Identity(k, padded(k));
  double reached = 0;
  for (int round = 0; round < most_rounds; ++round, context.checkpoint()) {
    RowMajor slopes = times(rotation.leftCols(k), axes, context);
    for (Index i = 0; i < k; ++i) {
      auto axis = array(&slopes(i, 0), slopes.cols());
      axis *= axis.square() - axis.square().sum() / variables;
    }
    const RowMajor target = times(slopes, columns, context);
    if (target.norm() <= 64 * epsilon * variables) break;
    rotation = nearest_rotation(target.leftCols(k), context);
    const double before = std::exchange(reached, rotation.cwiseProduct(target).sum());
    if (reached < before * (1 + 1e-5)) break;
  }
  return rotation;
}

// Returns the angle.
double turn_plane(RowMajor& axes, RowMajor& rotation, Index i, Index j, double variables) {
  const auto x = array(&axes(i, 0), axes.cols());
  const auto y = array(&axes(j, 0), axes.cols());
  const auto u = (x - y) * (x + y);
  const auto v = 2 * x * y;
  const double sum_u = u.sum();
  const double sum_v = v.sum();
  const double sine = 2 * ((u * v).sum() - sum_u * sum_v / variables);
  const double cosine = ((u - v) * (u + v)).sum() - (sum_u - sum_v) * (sum_u + sum_v) / variables;
  const double noise = 64 * epsilon * (x.square() + y.square()).square().sum();
  if (std::abs(sine) <= noise && cosine >= -noise) return 0;
  const double angle = std::atan2(sine, cosine) / 4;
  for (RowMajor* rows : {&axes, &rotation}) {
    const RowMajor first = rows->row(i);
    rows->row(i) = std::cos(angle) * first + std::sin(angle) * rows->row(j);
    rows->row(j) = std::cos(angle) * rows->row(j) - std::sin(angle) * first;
  }
  return angle;
}

RowMajor best_rotation(RowMajor axes, Context& context) {
  const Index k = axes.rows();
  const Array lengths = axes.colwise().stableNorm();
  const auto variables = static_cast<double>((lengths > 0).count());
  axes *= (lengths > 0).select(1 / lengths, 0.0).matrix().asDiagonal();
  RowMajor rotation = approach(axes, variables, context);
  axes = times(rotation.leftCols(k), axes, context);
  double largest = 1;
  for (int round = 0; round < 10 * most_rounds && largest > 1e-13; ++round) {
    largest = 0;
    for (Index i = 0; i < k; ++i, context.checkpoint()) {
      for (Index j = 0; j < i; ++j) {
        largest = std::max(largest, std::abs(turn_plane(axes, rotation, j, i, variables)));
      }
    }
  }
  return rotation;
}

}  // namespace

Rotation varimax(const PcaModel& model, Span<const double> eigenvalues, Context& context) {
  const Index axes = check_model(model);
  const Index p = std::ssize(model.mean);
  const Index k = (array(eigenvalues) > 0).count();
  if (std::ssize(eigenvalues) != axes || k == 0 || !(array(eigenvalues).head(k) > 0).all()) {
    refuse("the model's arrays do not agree in size");
  }
  const auto as_rows = [&](std::span<const double> columns) {
    RowMajor rows = RowMajor::Zero(axes, padded(p));
    copy(rows, Input(columns.data(), axes, p, p));
    return rows;
  };
  RowMajor loadings = as_rows(model.loadings);
  const Array deviations = array(eigenvalues).head(k).sqrt();
  const RowMajor coordinates = deviations.matrix().asDiagonal() * loadings.topRows(k);
  const RowMajor found = best_rotation(coordinates, context);
  const RowMajor turned = times(found.leftCols(k), coordinates, context);
  const Array lengths = turned.rowwise().stableNorm();
  std::vector<Index> order(k);
  std::iota(order.begin(), order.end(), 0);  // NOLINT(modernize-use-ranges): that is C++23.
  std::ranges::stable_sort(order, {}, [&](Index i) { return -lengths[i]; });

  // Axes with no variance stay as they are.
  RowMajor matrix = RowMajor::Identity(axes, axes);
  RowMajor turn = matrix;
  std::vector<double> variances(axes);
  for (Index i = 0; i < k; ++i) {
    const Index from = order[i];
    const double sign = orientation(&turned(from, 0), p);
    matrix.row(i).head(k) = sign * found.row(from).head(k);
    array(&turn(i, 0), k) = lengths[from] * array(&matrix(i, 0), k) / deviations;
    loadings.row(i) = sign / lengths[from] * turned.row(from);
    variances[i] = lengths[from] * lengths[from];
  }
  const RowMajor projection = as_rows(model.projection.empty() ? model.loadings : model.projection);
  return {.matrix = as_columns(matrix, axes, axes),
          .turn = as_columns(turn, axes, axes),
          .eigenvalues = std::move(variances),
          .loadings = as_columns(loadings, p, axes),
          .projection = as_columns(times(turn, projection, context), p, axes)};
}

}  // namespace ordinate::detail
