#pragma once

#include <functional>
#include <optional>
#include <span>

#include "kernels/arrays.hpp"
#include "ordinate/solver.hpp"
#include "solver/cost_model.hpp"
#include "solver/dense/packed_symmetric.hpp"
#include "system/context.hpp"

// What the eigensolvers are given and what they return.
namespace ordinate::detail {

/// A symmetric matrix that is 0 or has a norm within 1e-50 to 1e50. It need not be stored.
class SymmetricOperator {
 public:
  SymmetricOperator() = default;
  SymmetricOperator(const SymmetricOperator&) = delete;
  SymmetricOperator& operator=(const SymmetricOperator&) = delete;
  virtual ~SymmetricOperator() = default;

  [[nodiscard]] virtual Index size() const = 0;

  /// y = A x, for a block that is a whole number of cache lines wide.
  virtual void multiply(Output y, Input x, Context& context) = 0;
  /// A bound on the error of `multiply_roughly` with a unit vector, or infinity if there is none.
  [[nodiscard]] virtual double rough_error() const { return infinity; }
  /// A faster product.
  virtual void multiply_roughly(Output y, Input x, Context& context) { multiply(y, x, context); }

  /// Writes the upper triangle for the dense solver: by default, from products.
  virtual void fill(PackedSymmetric& matrix, Context& context) {
    constexpr Index width = 256;
    for (Index first = 0; first < size(); first += width) {
      RowMajor block = RowMajor::Zero(size(), std::min(width, padded(size() - first)));
      block.bottomRows(size() - first).setIdentity();
      RowMajor product(size(), block.cols());
      multiply(product, block, context);
      matrix.write_upper(0, first, product);
    }
  }

  /// Tells of a slow iteration, which expects to multiply this many more vectors.
  virtual void expect_products(double /*count*/) {}

  /// What `multiply` takes for each vector, and `fill`, in the nanoseconds of the cost model.
  [[nodiscard]] virtual double multiply_cost() const { return cost::triangle_product(size()); }
  [[nodiscard]] virtual double fill_cost() const { return cost::filling(size()); }
  /// What `multiply` takes whatever the number of vectors: a read from disk, or a round trip.
  [[nodiscard]] virtual double pass_overhead() const { return 0; }
};

/// How well the smallest eigenvalue must be known.
struct LowestGoal {
  /// The error allowed, given the leading eigenvalues and the present estimate, an upper bound.
  std::function<double(std::span<const double> leading, double estimate)> allowed_error;
  /// Its value does not matter once it is known not to be negative.
  bool only_if_negative = false;
  /// It is wanted accurately, which takes more passes than the leading pairs do.
  bool is_slow = false;
  /// Also returns the lowest block of pairs, of which only the last is sure to be accurate.
  bool with_vectors = false;
};

/// The first block of a Krylov iteration.
struct Start {
  RowMajor vectors;     ///< Orthonormal, with a random part. Empty for a random block.
  RowMajor products{};  ///< Empty if they are not known.
};

struct EigenRequest {
  /// How many leading eigenpairs; with `choose_count`, a guess at that.
  Index count = 0;
  /// Picks the count from all the eigenvalues. It implies `all_values`.
  std::function<Index(const Array& values)> choose_count{};
  bool all_values = false;
  std::optional<LowestGoal> lowest{};
  Solver solver = Solver::automatic;
  double tol = default_tol;
  double noise = 0;  ///< The rounding error of a product: no residual need be smaller.
  double zero = 0;   ///< Eigenvalues up to this magnitude count as 0.
  /// Rows to leave unset below each eigenvector, for the caller to fill.
  Index spare_rows = 0;
  Start start{};
};

struct EigenSolution {
  Array values;  ///< Descending: all of them from the dense solver, else those of the vectors.
  Matrix vectors;
  double lowest = 0;
  Array low_values;  ///< Descending, with `with_vectors`.
  Matrix low_vectors;
  SolverReport report;
};

}  // namespace ordinate::detail
