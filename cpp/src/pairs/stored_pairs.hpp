#pragma once

#include "kernels/group_sums.hpp"
#include "kernels/triangle_product.hpp"
#include "pairs/pair_source.hpp"
#include "pairs/sampled_start.hpp"
#include "solver/cost_model.hpp"

namespace ordinate::detail {

/// A matrix in this process's memory, read as tiles of converted, corrected and scaled distances.
class StoredPairs final : public PairSource {
 public:
  explicit StoredPairs(const Triangle& triangle);
  explicit StoredPairs(const DistanceView& view) : StoredPairs(Triangle(view)) {}

  Array diagonal() override { return triangle_.diagonal(); }
  Survey survey(const Reading& reading, Context& context) override;
  FirstFault find(Fault fault, double tolerance, const Reading& reading, Context& context) override;
  Sums sum_up(const Reading& reading, Context& context) override;
  const RowMajor& multiply(Power power, const Reading& reading, const RowMajor& x,
                           Context& context) override;
  Array forms(Form form, double offset, const Reading& reading, Input x, Context& context) override;
  [[nodiscard]] double pass_overhead() const override {
    return cost::reading(triangle_.streamed_bytes());
  }
  [[nodiscard]] StoredPairs* stored() override { return this; }

  [[nodiscard]] const Triangle& triangle() const { return triangle_; }
  void read(Tile& tile, Power power, const Reading& reading) const;
  /// As `multiply` by the squares in floats, once `offset` is taken from those off the diagonal.
  const RowMajor& multiply_roughly(double offset, const Reading& reading, const RowMajor& x,
                                   Context& context);
  Array rough_forms(Form form, double offset, const Reading& reading, FloatInput x,
                    Context& context) const;
  Array rough_forms(const GroupSums& groups, double offset, const Reading& reading,
                    Context& context) const;
  /// Has the survey also make a start for the Krylov solver, and its product with the squares.
  void ask_for_start(StartKind kind) { start_kind_ = kind; }
  /// Each object's squared distance to the last.
  [[nodiscard]] Array squares_to_last(const Reading& reading) const;

 private:
  template <class T>
  void read_squares_less(T* to, Tile& tile, double offset, const Reading& reading) const;
  void to_dissimilarities(Tile& tile, const Reading& reading) const;
  void to_power(Tile& tile, Power power, const Conversion& conversion) const;

  Triangle triangle_;
  TriangleProduct product_;
  StartKind start_kind_;
};

}  // namespace ordinate::detail
