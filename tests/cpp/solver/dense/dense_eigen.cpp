#include "solver/dense/dense_eigen.hpp"

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

constexpr DenseEigen::Stages both_stages[] = {DenseEigen::Stages::one, DenseEigen::Stages::two};

DenseEigen solve(const RowMajor& a, DenseEigen::Stages stages, bool with_vectors,
                 Context& context) {
  PackedSymmetric matrix(a.rows());
  matrix.write_upper(0, 0, a);
  return {std::move(matrix), stages, with_vectors, context};
}

void check_backward_stable(const RowMajor& a, int thread_count = 1) {
  Threads threads(thread_count);
  for (const auto stages : both_stages) {
    INFO("size ", a.rows(), " on ", thread_count, " threads");
    CAPTURE(stages);
    const DenseEigen eigen = solve(a, stages, true, threads.context);
    RowMajor vectors(a.rows(), a.rows());
    eigen.vectors(0, vectors, threads.context);
    check_eigenpairs(a, eigen.values(), vectors);
  }
}

TEST_CASE("DenseEigen is backward stable at every size up to past each block boundary") {
  for (Index n = 1; n <= 200; ++n) {
    check_backward_stable(random_symmetric(n));
    check_backward_stable(filled(n, n, 1));
  }
}

TEST_CASE("DenseEigen is backward stable on several threads") {
  for (const int threads : {2, 5}) check_backward_stable(random_symmetric(803), threads);
}

TEST_CASE("DenseEigen is backward stable at the ends of its range") {
  const RowMajor zero = filled(70, 70, 0);
  for (const double scale : {0.0, 1e-50, 1e48})
    check_backward_stable(sum(zero, scale, random_symmetric(70)));
}

TEST_CASE("DenseEigen gives the values alone, or with a range of vectors") {
  Threads one;
  const RowMajor a = random_symmetric(101);
  const std::vector<double> expected = reference_eigenvalues(a);
  for (const auto stages : both_stages) {
    CAPTURE(stages);
    CHECK(difference(solve(a, stages, false, one.context).values(), array(expected)) <=
          rounding(101) * expected[0]);
    RowMajor vectors(slab_width + 1, 101);
    solve(a, stages, true, one.context).vectors(5, vectors, one.context);
    check_eigenpairs(a, array(&expected[5], vectors.rows()), vectors);
  }
}

TEST_CASE("small_eigen uses only the upper triangle, at any scale") {
  Threads one;
  for (const double scale : {1e-120, 1.0, 1e120}) {
    CAPTURE(scale);
    const RowMajor a = sum(filled(19, 19, 0), scale, random_symmetric(19));
    RowMajor upper = a;
    for (Index i = 0; i < 19; ++i) std::fill_n(&upper(i, 0), i, 0.0);
    const auto [values, vectors] = small_eigen(upper, one.context);
    check_eigenpairs(a, values, vectors);
  }
}

}  // namespace
}  // namespace ordinate::detail
