#include "solver/dense/reduction.hpp"
#include "support/internals.hpp"
#include "support/reflections.hpp"

namespace ordinate::detail {
namespace {

void check_one_stage(const RowMajor& a, int thread_count = 1) {
  INFO("size ", a.rows(), " on ", thread_count, " threads");
  Threads threads(thread_count);
  PackedSymmetric matrix = packed(a);
  const Tridiagonal result = reduce_to_tridiagonal(matrix, threads.context);
  CHECK(result.off_diagonal[a.rows() - 1] == 0);
  check_reduction(a, matrix, 1, dense(result));
}

TEST_CASE("reduce_to_tridiagonal is an orthogonal similarity") {
  for (Index n = 1; n <= 2 * PackedSymmetric::panel_rows + 2; ++n) {
    check_one_stage(random_symmetric(n));
    check_one_stage(filled(n, n, 1));
  }
  check_one_stage(filled(11, 11, 0));
  for (const int threads : {2, 3}) check_one_stage(random_symmetric(651), threads);
}

}  // namespace
}  // namespace ordinate::detail
