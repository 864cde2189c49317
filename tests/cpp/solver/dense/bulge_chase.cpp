#include "solver/dense/reduction.hpp"
#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

void check_chase(Index n, int thread_count = 1) {
  INFO("size ", n, " on ", thread_count, " threads");
  Threads threads(thread_count);
  const RowMajor entries = random_matrix(n, bandwidth + 1);
  RowMajor a = filled(n, n, 0);
  Band band(n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = i; j < std::min(n, i + bandwidth + 1); ++j)
      band(i, j) = a(i, j) = a(j, i) = entries(i, j - i);
  }
  Band same_band = band;
  BandReflectors kept(n);
  const Tridiagonal result = chase_bulges(band, &kept, threads.context);
  const RowMajor t = dense(result);
  CHECK(result.off_diagonal[n - 1] == 0);
  CHECK(difference(dense(chase_bulges(same_band, nullptr, threads.context)), t) == 0);

  // A Q x = Q T x, for the Q that was kept.
  const auto times_q = [&](Input vectors) {
    RowMajor slab = enlarged(vectors, n + 2 * bandwidth, lanes);
    kept.apply(slab, threads.context);
    return copy_of(slab.topRows(n));
  };
  const RowMajor x = random_matrix(n, lanes);
  const RowMajor q_x = times_q(x);
  CHECK(std::abs(q_x.norm() - x.norm()) <= rounding(n) * x.norm());
  CHECK(difference(product(a, q_x), times_q(product(t, x))) <= rounding(n) * a.norm());
}

TEST_CASE("chase_bulges is an orthogonal similarity") {
  for (Index n = 1; n <= 2 * bandwidth + group_size + 2; ++n) check_chase(n);
  for (const int threads : {1, 3}) check_chase(2 * bandwidth * group_size + 19, threads);
}

}  // namespace
}  // namespace ordinate::detail
