#pragma once

#include "pairs/validation.hpp"

namespace ordinate::detail {

/// An eigenvalue of B is 0 up to this share of the norm of the squared distances.
constexpr double relative_zero(ElementType type) {
  return 16 * epsilon + (type == ElementType::float32 ? float_epsilon / 2 : 0);
}

/// A validated input, with the sums of its converted, corrected and scaled distances.
///
/// Everything it reports is in its own scale; `in_input_units` leads back.
class DistanceMatrix {
 public:
  /// A correction's constant starts at 0. With gaps, the sums and all that follows from them are
  /// NaN.
  DistanceMatrix(PairSource& pairs, Similarity similarity, Correction correction, Context& context,
                 Gaps gaps = Gaps::refused);

  [[nodiscard]] Index size() const { return pairs_.size; }
  [[nodiscard]] PairSource& pairs() const { return pairs_; }
  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] double largest_entry() const { return largest_entry_; }
  [[nodiscard]] const Sums& sums() const { return sums_; }

  /// What the survey multiplied by the squares, and the product, if they still hold. It is for one
  /// use.
  [[nodiscard]] std::pair<RowMajor, RowMajor> take_start() {
    return {std::move(start_), std::move(start_product_)};
  }

  /// Sets the constant of a correction.
  void set_constant(double constant, Context& context);
  /// After any constant. The sums become weighted ones, and B is centred on the weighted mean.
  void set_weights(std::span<const double> weights, Context& context);
  /// Their mean is 1. Empty if they are equal.
  [[nodiscard]] const Array& weights() const { return weights_; }
  /// The mean of the squared distances off the diagonal, and their Frobenius norm about it.
  [[nodiscard]] double mean_square() const {
    return sums_.total / static_cast<double>(2 * count_pairs(size()));
  }
  [[nodiscard]] double spread() const;
  /// Whether the squares can be read as floats.
  [[nodiscard]] bool allows_floats() const;

  /// The factor that takes a distance (power 1) or an eigenvalue (power 2) back.
  [[nodiscard]] double in_input_units(int power) const;
  /// The trace of B.
  [[nodiscard]] double inertia() const { return sums_.total / static_cast<double>(2 * size()); }
  /// The diagonal of B.
  [[nodiscard]] Array squared_norms() const;
  /// The rounding error of arithmetic on B.
  [[nodiscard]] double noise() const { return 16 * epsilon * std::sqrt(sums_.of_squares); }
  /// Eigenvalues up to this are 0, once `added` is added to each squared distance.
  [[nodiscard]] double zero(double added = 0) const;

 private:
  /// The counterpart of |D o D| for the rounding of the similarities, or 0 if there are none.
  [[nodiscard]] double size_of_similarities() const;

  PairSource& pairs_;
  Reading reading_;
  Sums sums_;
  Array weights_;
  RowMajor start_;
  RowMajor start_product_;
  double largest_entry_ = 0;
  double similarity_size_ = 0;
};

}  // namespace ordinate::detail
