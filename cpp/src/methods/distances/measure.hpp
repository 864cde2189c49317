#pragma once

#include <cmath>

#include "kernels/sparse_rows.hpp"
#include "ordinate/metric.hpp"
#include "tables/row_transforms.hpp"

// Each metric is defined for dense and sparse tables alike, in three steps: prepare each
// row, sum a term over the features of a pair, and finish the sum.
namespace ordinate::detail {

// Terms take differences first, so nearly identical rows lose nothing far from the origin.
// `overlap` is term(a, 0) + term(0, b) - term(a, b), which is 0 unless both rows have the feature.
// Its `a` is never 0.
struct SquaredDifference {
  static auto term(auto a, auto b) { return (a - b) * (a - b); }
  static double overlap(double a, double b) { return 2 * a * b; }
};

struct AbsoluteDifference {
  static double term(double a, double b) { return std::abs(a - b); }
  static Packet term(Packet a, Packet b) { return magnitude(a - b); }
  static double overlap(double a, double b) { return std::abs(a) + std::abs(b) - term(a, b); }
};

struct Mismatch {
  static double term(double a, double b) { return a != b ? 1 : 0; }
  static Packet term(Packet a, Packet b) { return a != b ? broadcast(1) : Packet{}; }
  static double overlap(double a, double b) { return term(a, 0) + term(0, b) - term(a, b); }
};

struct RelativeDifference {
  static double term(double a, double b) {
    return a != b ? std::abs(a - b) / (std::abs(a) + std::abs(b)) : 0;
  }
  static Packet term(Packet a, Packet b) {
    return magnitude(a - b) / (a != b ? magnitude(a) + magnitude(b) : broadcast(1));
  }
  static double overlap(double a, double b) { return b != 0 ? 2 - term(a, b) : 0; }
};

/// For any metric but Gower's, which is AbsoluteDifference with gaps. UniFrac's rows are those of
/// its branches.
class Measure {
 public:
  /// `largest` bounds the magnitudes of the values.
  Measure(Metric metric, double largest, const RowSetting& setting = {});

  /// Whether it centres each row. With `keeps_zeros` it centres their differences in `finish`,
  /// which is accurate if neither row is nearly half full.
  static bool centres(Metric metric);

  void with_term(const auto& use) const {
    if (sums_squares_) {
      use(SquaredDifference());
    } else if (metric_ == Metric::hamming) {
      use(Mismatch());
    } else if (metric_ == Metric::canberra) {
      use(RelativeDifference());
    } else {
      use(AbsoluteDifference());
    }
  }

  /// A distance below this may have lost digits to underflow that a double could hold.
  [[nodiscard]] double least_reliable() const;

  /// Changes a row, or just its non-zero values, in place. Returns the sum of its terms with 0.
  double prepare(double* values, Index count) const {
    return prepare_run(values, count, scale_of(values, count));
  }
  /// The same in two steps, for a row that is taken a run at a time.
  [[nodiscard]] bool needs_whole_rows() const {
    return transform_ != nullptr && transform_->scale_of != nullptr;
  }
  RowScale scale_of(double* row, Index count) const;
  double prepare_run(double* values, Index count, RowScale scale) const;
  /// A run is prepared by a transform, if there is one, and then a factor.
  [[nodiscard]] bool transforms() const { return transform_ != nullptr; }
  void transform(double* values, Index count, RowScale scale) const {
    if (transforms()) transform_->apply(array(values, count), scale);
  }
  [[nodiscard]] double factor() const {
    return transforms() || metric_ == Metric::hamming ? 1 : 1 / unit_;
  }

  /// The same for each row of a copy.
  Array prepare(SparseRows& rows, Context& context) const;
  /// What `finish` needs of each of those rows, given what `prepare` returned.
  [[nodiscard]] Array for_finish(const SparseRows& rows, const Array& sizes) const;

  /// Turns sums into distances, given what `prepare` returned for their two rows.
  void finish(double* sums, Index count, double own, const double* others) const;

 private:
  Metric metric_;
  bool sums_squares_;
  const RowTransform* transform_;
  RowSetting setting_;
  double unit_;  // A power of two that the values are divided by if there is no transform.
};

}  // namespace ordinate::detail
