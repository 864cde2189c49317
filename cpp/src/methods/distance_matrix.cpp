#include "methods/distance_matrix.hpp"

#include <utility>

#include "methods/axes.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

DistanceMatrix::DistanceMatrix(const DistanceView& view, Similarity similarity,
                               Correction correction, Context& context, Gaps gaps)
    : triangle_(view), conversion_{.similarity = similarity, .correction = correction} {
  if (size() < 2) refuse("at least 2 objects are needed, got ", size());
  if (similarity == Similarity::kernel && view.is_condensed()) {
    refuse("a kernel needs its diagonal, which condensed input lacks: pass the square matrix");
  }
  diagonal_ = triangle_.diagonal();
  if (gaps == Gaps::allowed && similarity != Similarity::kernel) {
    diagonal_ = diagonal_.isNaN().select(similarity == Similarity::none ? 0.0 : 1.0, diagonal_);
  }
  Survey found = survey(
      triangle_, [this](Tile& tile) { to_dissimilarities(tile); },
      [this](Tile& tile) { to_squares(tile); }, context);
  largest_entry_ =
      check_distances(triangle_, diagonal_, found.extremes, conversion_, gaps, context);
  sums_ = std::move(found.sums);
  conversion_.scale = scale_into_range(found.extremes.highest);
  if (conversion_.scale != 1) set_constant(0, context);
  if (gaps == Gaps::allowed) return;
  const double total = inertia() * in_input_units(2);
  check_range(total, total, "distances");
}

void DistanceMatrix::to_dissimilarities(Tile& tile) const {
  if (conversion_.similarity == Similarity::none) return;
  for (Index i = 0; i < tile.rows; ++i) {
    conversion_.to_dissimilarities(tile[i], tile.cols, diagonal_[tile.row + i],
                                   &diagonal_[tile.col]);
  }
  triangle_.zero_outside(tile);
}

void DistanceMatrix::to_squares(Tile& tile) const {
  tile.for_each_run([this](double* run, Index count) { conversion_.to_squares(run, count); });
  triangle_.zero_outside(tile);
}

void DistanceMatrix::read_squares(Tile& tile) const {
  if (conversion_.only_squares()) {
    triangle_.read_squares(tile, conversion_.constant);
    return;
  }
  triangle_.read(tile);
  to_dissimilarities(tile);
  to_squares(tile);
}

void DistanceMatrix::read_distances(Tile& tile) const {
  triangle_.read(tile);
  to_dissimilarities(tile);
  tile.for_each_run([this](double* run, Index count) { conversion_.to_distances(run, count); });
  triangle_.zero_outside(tile);
}

Vector DistanceMatrix::squares_to_last() const {
  const Index last = size() - 1;
  Vector values = Vector::Zero(size());
  for (Index i = 0; i < last; ++i) values[i] = triangle_.at(i, last);
  conversion_.to_dissimilarities(values.data(), last, diagonal_[last], diagonal_.data());
  conversion_.to_squares(values.data(), last);
  return values;
}

void DistanceMatrix::set_constant(double constant, Context& context) {
  conversion_.constant = constant;
  sums_ = sum_up(triangle_, [this](Tile& tile) { read_squares(tile); }, context);
}

double DistanceMatrix::in_input_units(int power) const {
  return std::ldexp(1, -power * std::ilogb(conversion_.scale) / (1 << conversion_.roots()));
}

Vector DistanceMatrix::squared_norms() const {
  return (sums_.rows - inertia()) / static_cast<double>(size());
}

double DistanceMatrix::zero(double added) const {
  constexpr double single = std::numeric_limits<float>::epsilon();
  const double relative =
      16 * epsilon + (triangle_.type() == ElementType::float32 ? single / 2 : 0);
  const auto cells = static_cast<double>(size()) * static_cast<double>(size() - 1);
  return relative * std::sqrt(sums_.of_squares + added * (2 * sums_.total + added * cells));
}

}  // namespace ordinate::detail
