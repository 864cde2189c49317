#include "solver/dense/divide_and_conquer.hpp"

#include <functional>
#include <numbers>

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

RowMajor vectors_of(const DivideAndConquer& solved, Index first, Index count, Context& context) {
  RowMajor x = filled(solved.values().size(), padded(count), 0);
  solved.vectors(first, count, x, context);
  return copy_of(x.leftCols(count).transpose());
}

void check_solves(const Tridiagonal& matrix, int thread_count = 1) {
  const Index n = matrix.diagonal.size();
  INFO("size ", n, " on ", thread_count, " threads");
  Threads threads(thread_count);
  DivideAndConquer solved(matrix, threads.context);
  const RowMajor all = vectors_of(solved, 0, n, threads.context);
  CHECK(std::ranges::is_sorted(to_span(solved.values()), std::greater()));
  check_eigenpairs(dense(matrix), solved.values(), all);
  const Index count = (n + 2) / 3;
  CHECK(difference(vectors_of(solved, n / 2, count, threads.context),
                   all.middleRows(n / 2, count)) <= rounding(n));
  for (const Index blocks : {4, 2}) {
    solved.flatten(blocks, threads.context);
    CHECK(difference(vectors_of(solved, 0, n, threads.context), all) <= rounding(n));
  }
}

TEST_CASE("DivideAndConquer solves random matrices, on either side of each split") {
  for (const Index n : {1, 2, 24, 25, 48, 49, 96, 97}) check_solves(random_tridiagonal(n));
  for (const int threads : {1, 3}) check_solves(random_tridiagonal(203), threads);
}

TEST_CASE("DivideAndConquer solves hard matrices") {
  Tridiagonal matrix = random_tridiagonal(105);
  SUBCASE("zero") { matrix.diagonal = matrix.off_diagonal.setZero(); }
  SUBCASE("glued Wilkinson matrices, whose values cluster") {
    for (int i = 0; i < 105; ++i) {
      matrix.diagonal[i] = std::abs(i % 21 - 10);
      matrix.off_diagonal[i] = i % 21 == 20 ? 1e-10 : 1;
    }
    matrix.off_diagonal[104] = 0;
  }
  check_solves(matrix);
}

TEST_CASE("DivideAndConquer finds the known spectrum of second differences, at any scale") {
  constexpr Index n = 131;
  Threads one;
  for (const double scale : {1e-50, 1.0, 1e50}) {
    CAPTURE(scale);
    Tridiagonal matrix(n);
    Array expected(n);
    for (int i = 0; i < n; ++i) {
      matrix.diagonal[i] = 2 * scale;
      matrix.off_diagonal[i] = i + 1 < n ? -scale : 0;
      expected[i] = scale * (2 + 2 * std::cos(std::numbers::pi * (i + 1) / (n + 1)));
    }
    CHECK(difference(DivideAndConquer(matrix, one.context).values(), expected) <=
          rounding(n) * scale);
  }
}

}  // namespace
}  // namespace ordinate::detail
