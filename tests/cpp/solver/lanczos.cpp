#include "solver/lanczos.hpp"

#include "support/internals.hpp"
#include "support/known_operator.hpp"

namespace ordinate::detail {
namespace {

constexpr Index n = 203;

// The Ritz vectors are orthonormal, diagonalise the operator, and have the residuals reported.
RitzPairs checked_pairs(const Lanczos& lanczos, const KnownOperator& op) {
  RitzPairs pairs = lanczos.ritz_pairs();
  RowMajor rows(lanczos.size(), n);
  lanczos.vectors(pairs, 0, rows);
  const Input columns = rows.transpose();
  check_orthonormal(columns);
  RowMajor diagonal = identity(lanczos.size());
  Array residuals(lanczos.size());
  for (Index i = 0; i < lanczos.size(); ++i) {
    diagonal(i, i) = pairs.values[i];
    residuals[i] = op.residual(columns.block(0, i, n, 1), pairs.values[i]);
  }
  CHECK(difference(in_basis(op.matrix, columns), diagonal) <= rounding(n));
  CHECK(difference(pairs.residuals, residuals) <= rounding(n));
  return pairs;
}

TEST_CASE("Lanczos keeps its relation as it grows and restarts") {
  Threads one;
  KnownOperator op(evenly(n, 1, -1));
  for (const Index width : {block_width, 2 * block_width}) {
    CAPTURE(width);
    Lanczos lanczos(op, width, 6 * width, one.context);
    for (int cycle = 0; cycle < 3; ++cycle) {
      while (!lanczos.is_full()) lanczos.extend();
      REQUIRE(lanczos.size() == 6 * width);
      CHECK_FALSE(lanczos.hit_invariant_subspace());
      const RitzPairs before = checked_pairs(lanczos, op);
      lanczos.restart(before, 2 * width - 3, 3, -2);
      lanczos.extend();
      // Both ends were kept, so they can only improve.
      const RitzPairs after = checked_pairs(lanczos, op);
      CHECK(after.values[0] > before.values[0]);
      CHECK(after.values.minCoeff() < before.values.minCoeff());
    }
  }
}

TEST_CASE("Lanczos goes on past an invariant subspace") {
  Threads one;
  Array values = Array::Zero(n);
  values.head(3) = evenly(3, 1, 0.5);
  KnownOperator op(values);
  Lanczos lanczos(op, block_width, 4 * block_width, one.context);
  while (!lanczos.is_full()) {
    lanczos.extend();
    CHECK(lanczos.hit_invariant_subspace());
  }
  CHECK(difference(checked_pairs(lanczos, op).values, values.head(lanczos.size())) <= rounding(n));
}

TEST_CASE("Lanczos rules out a negative eigenvalue only if there is none") {
  Threads one;
  for (const double lowest : {0.2, -1e-3}) {
    CAPTURE(lowest);
    Array values = evenly(n, 1, 0.2);
    values[n - 1] = lowest;
    KnownOperator op(values);
    Lanczos lanczos(op, block_width, 5 * block_width, one.context);
    bool ruled_out = false;
    for (int pass = 0; pass < 20; ++pass) {
      lanczos.extend();
      const RitzPairs pairs = lanczos.ritz_pairs();
      ruled_out |= lanczos.rules_out(pairs, 0);
      if (lanczos.is_full()) lanczos.restart(pairs, block_width, block_width, 0);
    }
    CHECK(ruled_out == (lowest > 0));
  }
}

}  // namespace
}  // namespace ordinate::detail
