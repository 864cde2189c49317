#include "solver/dense/reduction.hpp"
#include "support/internals.hpp"
#include "support/reflections.hpp"

namespace ordinate::detail {
namespace {

void check_band_reduction(const RowMajor& a, int thread_count = 1) {
  const Index n = a.rows();
  INFO("size ", n, " on ", thread_count, " threads");
  Threads threads(thread_count);
  PackedSymmetric matrix = packed(a);
  Band band = reduce_to_band(matrix, threads.context);
  RowMajor reduced = filled(n, n, 0);
  for (Index i = 0; i < n; ++i) {
    for (Index j = i; j < std::min(n, i + bandwidth + 1); ++j)
      reduced(i, j) = reduced(j, i) = band(i, j);
  }
  check_reduction(a, matrix, bandwidth, reduced);
}

TEST_CASE("reduce_to_band is an orthogonal similarity") {
  for (const Index panels : {0, 1, 2, 3}) {
    for (const Index more :
         {Index{1}, Index{2}, pad_width, pad_width + 1, bandwidth - 1, bandwidth}) {
      const Index n = panels * bandwidth + more;
      check_band_reduction(random_symmetric(n));
      check_band_reduction(filled(n, n, 1));
    }
  }
  check_band_reduction(filled(70, 70, 0));
  for (const int threads : {2, 5}) check_band_reduction(random_symmetric(301), threads);
}

}  // namespace
}  // namespace ordinate::detail
