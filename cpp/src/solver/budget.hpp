#pragma once

#include <algorithm>
#include <cmath>

#include "solver/problem.hpp"

// What a Krylov iteration may spend, in the units of the cost model. Nothing here changes an
// answer.
namespace ordinate::detail {

/// The size of the block and of the basis, and what working with them costs.
struct Plan {
  Index width;
  Index capacity;
  Index rows;
  bool fits;  ///< Whether the operator is large enough for it.
  double multiply_cost;
  double overhead;

  Plan(const SymmetricOperator& op, Index count, Index vectors_in_block);
  /// With the narrowest block that is worth using.
  static Plan first(const SymmetricOperator& op, const EigenRequest& request);

  [[nodiscard]] double bytes() const;
  /// With a basis of this size.
  [[nodiscard]] double pass_cost(Index size) const {
    return static_cast<double>(width) * (multiply_cost + cost::orthogonalising(rows, size)) +
           overhead;
  }
  /// Of finding the Ritz pairs.
  static double check_cost(Index size) { return cost::dense(size, size); }
};

/// The expected time of `solve_krylov`, or infinity if the operator is too small for it.
double krylov_cost(const SymmetricOperator& op, const EigenRequest& request);

/// The most digits that a shortfall can have.
inline constexpr double all_digits = 16;
inline double digits_of(double shortfall) {
  return std::min(all_digits, std::log10(std::max(1.0, shortfall)));
}

/// Forecasts an iteration's end. Finding the Ritz pairs can cost more than a pass, so that is put
/// off while the end is far away.
class Forecast {
 public:
  [[nodiscard]] bool is_check_due(Index pass) const { return pass >= due_; }
  /// What each pass has lately multiplied the errors by.
  [[nodiscard]] double factor_per_pass() const { return std::pow(10, -std::max(0.0, rate_)); }
  /// At the rate between the last two checks.
  [[nodiscard]] double passes_left() const;
  /// One that is close to its end may go well past the budget.
  [[nodiscard]] bool allows(double spent, double budget, const Plan& plan) const;
  void record(Index pass, double shortfall, double passes_per_check);

 private:
  Index due_ = 0;
  Index pass_ = 0;
  double digits_ = 9;  // About what a random start lacks at the default tolerance.
  double rate_ = 0;
};

}  // namespace ordinate::detail
