#include "pairs/distance_matrix.hpp"

#include <array>
#include <utility>

#include "kernels/range.hpp"

namespace ordinate::detail {

DistanceMatrix::DistanceMatrix(PairSource& pairs, Similarity similarity, Correction correction,
                               Context& context, Gaps gaps)
    : pairs_(pairs) {
  if (size() < 2) refuse("at least 2 objects are needed, got ", size());
  if (similarity == Similarity::kernel && pairs.is_condensed) {
    refuse("a kernel needs its diagonal, which condensed input lacks: pass the square matrix");
  }
  auto& [conversion, diagonal] = reading_;
  conversion = {.similarity = similarity, .correction = correction};
  diagonal = pairs.diagonal();
  if (gaps == Gaps::allowed && similarity != Similarity::kernel) {
    diagonal =
        diagonal.isNaN().select(similarity == Similarity::none ? 0.0 : conversion.top(), diagonal);
  }
  Survey found = pairs.survey(reading_, context);
  largest_entry_ = check_distances(pairs, reading_, found.extremes, gaps, context);
  sums_ = std::move(found.sums);
  start_ = std::move(found.block);
  start_product_ = std::move(found.product);
  conversion.scale = scale_into_range(found.extremes.highest);
  if (conversion.scale != 1) set_constant(0, context);
  if (gaps == Gaps::allowed) return;
  similarity_size_ = size_of_similarities();
  const double total = inertia() * in_input_units(2);
  check_range(total, total, "distances");
}

void DistanceMatrix::set_constant(double constant, Context& context) {
  reading_.conversion.constant = constant;
  start_ = RowMajor();
  sums_ = pairs_.sum_up(reading_, context);
}

void DistanceMatrix::set_weights(std::span<const double> weights, Context& context) {
  weights_ = array(weights) / array(weights).maxCoeff();
  weights_ /= weights_.mean();
  RowMajor block = RowMajor::Zero(padded(size()), block_width);
  block.col(0).head(size()) = weights_;
  sums_.rows = pairs_.multiply(Power::squares, reading_, block, context).col(0).head(size());
  sums_.total = (weights_ * sums_.rows).sum();
  if (sums_.total == 0) refuse("the objects that have weights are all in one place");
  sums_.of_squares *= std::pow(weights_.maxCoeff(), 2);
  start_ = RowMajor();
}

double DistanceMatrix::spread() const {
  return std::sqrt(
      std::max(sums_.of_squares - mean_square() * sums_.total, 1e-12 * sums_.of_squares));
}

bool DistanceMatrix::allows_floats() const {
  return pairs_.stored() != nullptr && weights_.size() == 0 && mean_square() >= 0x1p-60 &&
         mean_square() <= 0x1p60;
}

double DistanceMatrix::in_input_units(int power) const {
  const Conversion& conversion = reading_.conversion;
  return std::ldexp(1, -power * std::ilogb(conversion.scale) / (1 << conversion.roots()));
}

Array DistanceMatrix::squared_norms() const {
  return (sums_.rows - inertia()) / static_cast<double>(size());
}

double DistanceMatrix::zero(double added) const {
  const double relative = relative_zero(pairs_.type);
  const auto cells = static_cast<double>(size()) * static_cast<double>(size() - 1);
  return relative * (std::sqrt(sums_.of_squares + added * (2 * sums_.total + added * cells)) +
                     similarity_size_);
}

// A similarity is rounded in proportion to itself, however small the distance that it stands for.
double DistanceMatrix::size_of_similarities() const {
  const Conversion& conversion = reading_.conversion;
  if (conversion.similarity == Similarity::none) return 0;
  const auto n = static_cast<double>(size());
  // The trace bounds a kernel's norm. Other similarities have a diagonal of 1.
  const double trace =
      conversion.similarity == Similarity::kernel ? reading_.diagonal.abs().sum() : n;
  // How fast a squared distance of the mean size grows with its dissimilarity.
  const std::array slopes{2 * std::sqrt(mean_square()), 1.0, 0.5 / mean_square()};
  return trace * conversion.scale * slopes.at(conversion.roots());
}

}  // namespace ordinate::detail
