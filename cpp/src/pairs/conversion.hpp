#pragma once

#include "kernels/elements.hpp"
#include "ordinate/pcoa.hpp"

namespace ordinate::detail {

/// The way from a stored entry to a corrected, squared distance, for fitted and new objects alike.
///
/// It goes through the "dissimilarity": d, 1 - s or s_ii + s_jj - 2 s_ij, before any square root.
/// That is where rounding is judged.
struct Conversion {
  Similarity similarity = Similarity::none;
  Correction correction = Correction::none;
  double constant = 0;
  /// A power of 16 that multiplies dissimilarities, to keep their fourth powers in range.
  double scale = 1;

  /// How many square roots lie between the dissimilarity and the distance.
  [[nodiscard]] int roots() const {
    const bool radicand =
        similarity == Similarity::sqrt_one_minus || similarity == Similarity::kernel;
    return (radicand ? 1 : 0) + (correction == Correction::sqrt ? 1 : 0);
  }
  /// The similarity of an object to itself, unless it is a kernel.
  [[nodiscard]] double top() const { return similarity == Similarity::percent ? 100 : 1; }
  [[nodiscard]] bool is_corrected() const { return correction == Correction::sqrt || constant > 0; }
  /// Whether the squared distance is just (entry + constant)^2.
  [[nodiscard]] bool only_squares() const {
    const bool adds_to_squares = correction == Correction::lingoes && constant > 0;
    return similarity == Similarity::none && roots() == 0 && !adds_to_squares && scale == 1;
  }

  /// A dissimilarity this far below 0 is rounding. No root makes a distance negative, so one that
  /// is more than a few epsilon of the largest entry below may be a code for "missing". Small
  /// distances are often 1 - s, and have the rounding of the 1.
  [[nodiscard]] double negative_tolerance(ElementType type, double largest) const {
    const double loose = input_tolerance(type) * largest / top();
    if (similarity != Similarity::none) return loose;
    return std::min(16 * epsilon_of(type) * std::max(largest, 1.0), loose / 100);
  }

  /// For a kernel, `own` is the row's s_ii and `others` holds the s_jj of the run.
  [[nodiscard]] double dissimilarity(double entry, double own, double other) const {
    to_dissimilarities(&entry, 1, own, &other);
    return entry;
  }
  void to_dissimilarities(double* values, Index count, double own, const double* others) const {
    if (similarity == Similarity::kernel) {
      for (Index i = 0; i < count; ++i) values[i] = (own - values[i]) + (others[i] - values[i]);
    } else if (similarity == Similarity::percent) {
      for (Index i = 0; i < count; ++i) values[i] = (100 - values[i]) / 100;
    } else if (similarity != Similarity::none) {
      for (Index i = 0; i < count; ++i) values[i] = 1 - values[i];
    }
  }

  /// From dissimilarities. The first is not for the square root or Lingoes's correction.
  void to_distances(double* values, Index count) const;
  void to_squares(double* values, Index count) const;
};

}  // namespace ordinate::detail
