#pragma once

#include "methods/two_tables/components.hpp"

// What is left to explain shrinks fast. So both algorithms keep it at unit size, and clear of the
// earlier axes, which would else come back from its rounding errors.
namespace ordinate::detail {

/// A step that leaves this share has left only rounding.
inline constexpr double share_of_nothing = 1e-13;

/// Takes the first `count` of these orthonormal rows out of each of the others.
void remove_span(Output rows, const RowMajor& basis, Index count);

/// From its weights: what gives from x itself the coordinates that they give from the deflated x.
void set_projection(Components& found, Index axis);

/// The kernel algorithm of Dayal and MacGregor (1997), which deflates only Y^T X. It leaves the
/// products with X^T X to its caller.
class KernelPls {
 public:
  KernelPls(TwoTables& tables, Index count, Context& context);

  /// Finds the next axis's projection. Returns false if there is none.
  bool propose(Context& context);
  [[nodiscard]] Index axis() const { return axis_; }
  [[nodiscard]] const double* projection() const { return &found_.projection(axis_, 0); }
  /// Its sum of squares if no columns cancelled.
  [[nodiscard]] double magnitude() const { return magnitude_; }
  /// Where X^T X times the projection must be written, before `accept`.
  double* image() { return &found_.loadings(axis_, 0); }
  void accept(Context& context);

  Components finish() && { return std::move(found_).first(axis_); }

 private:
  const TwoTables& tables_;
  Components found_;
  RowMajor left_;
  Array inverse_norms_;
  Array sizes_;  // Of each row of what is left.
  double unit_ = 1;
  double magnitude_ = 0;
  Index axis_ = 0;
  bool is_done_ = false;
};

/// The same fit from Y and X X^T, for a wide x.
Components pls_by_rows(TwoTables& tables, Index count, Context& context);

}  // namespace ordinate::detail
