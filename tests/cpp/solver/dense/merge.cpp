#include "solver/dense/merge.hpp"

#include "solver/dense/implicit_ql.hpp"
#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

// Two halves are solved, in slots that start after `begin` others, and then joined.
void check_merge(Tridiagonal matrix, Index cut, int thread_count = 1) {
  constexpr Index begin = 3;
  const Index n = matrix.diagonal.size();
  INFO("size ", n, " cut at ", cut);
  Threads threads(thread_count);
  const RowMajor a = dense(matrix);
  const double coupling = matrix.off_diagonal[cut - 1];
  matrix.diagonal[cut - 1] -= std::abs(coupling);
  matrix.diagonal[cut] -= std::abs(coupling);

  const Array zeros = Array::Zero(begin + n);
  Eigenpairs pairs{.values = zeros, .first_entries = zeros, .last_entries = zeros};
  RowMajor halves = filled(n, n, 0);
  for (const auto& [first, size] : {std::pair{Index{0}, cut}, {cut, n - cut}}) {
    const RowMajor half = implicit_ql(&matrix.diagonal[first], &matrix.off_diagonal[first], size);
    for (Index i = 0; i < size; ++i) {
      std::copy_n(&half(i, 0), size, &halves(first + i, first));
      pairs.values[begin + first + i] = matrix.diagonal[first + i];
      pairs.first_entries[begin + first + i] = half(i, 0);
      pairs.last_entries[begin + first + i] = half(i, size - 1);
    }
  }

  const Merge merge(pairs, begin, begin + cut, begin + n, coupling, threads.context);
  RowMajor x = filled(begin + n, padded(n), 0);
  for (Index j = 0; j < n; ++j) x(begin + j, j) = 1;
  merge.apply(x, 0, threads.context);
  const RowMajor vectors = product(Input(x).block(begin, 0, n, n).transposed(), halves);
  const Array values = pairs.values.tail(n);
  check_spectrum(a, values);
  check_eigenpairs(a, values, vectors);
  CHECK(difference(pairs.first_entries.tail(n), vectors.col(0)) <= rounding(n));
  CHECK(difference(pairs.last_entries.tail(n), vectors.col(n - 1)) <= rounding(n));
}

// Its eigenvectors are spread out, so few are deflated for a small z.
Tridiagonal uniform_chain(Index size, double link) {
  Tridiagonal matrix(size);
  matrix.diagonal.setZero();
  matrix.off_diagonal.setConstant(link);
  return matrix;
}

TEST_CASE("Merge joins random halves") {
  for (const Index n : {2, 3, 8, 17, 49}) {
    for (const Index cut : {Index{1}, n / 2, n - 1}) check_merge(random_tridiagonal(n), cut);
  }
}

TEST_CASE("Merge joins halves with more roots than one block holds") {
  check_merge(uniform_chain(97, 0.5), 48);
  check_merge(uniform_chain(201, -0.5), 100, 3);
}

TEST_CASE("Merge deflates equal values, and all if the halves are not coupled") {
  check_merge(uniform_chain(40, 0.5), 20);
  Tridiagonal split = random_tridiagonal(20);
  split.off_diagonal[8] = 0;
  check_merge(split, 9);
}

}  // namespace
}  // namespace ordinate::detail
