#include "kernels/orthonormalise.hpp"

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

// Q is orthonormal and, as in a QR decomposition, A = Q R with R upper triangular.
void check_orthonormalises(const RowMajor& a, int thread_count = 1, Index done = 0) {
  INFO(a.rows(), " x ", a.cols());
  Threads threads(thread_count);
  RowMajor columns = enlarged(a, a.rows(), padded(a.cols()));
  orthonormalise(columns, a.cols(), threads.context, done);
  const Input q = columns.leftCols(a.cols());
  check_orthonormal(q);
  RowMajor r = product(q.transposed(), a);
  for (Index i = 0; i < r.rows(); ++i) std::fill_n(&r(i, 0), i, 0.0);
  CHECK(difference(product(q, r), a) <= rounding(a.rows()) * a.norm());
  CHECK(difference(columns, enlarged(q, a.rows(), columns.cols())) == 0);
}

TEST_CASE("orthonormalise keeps the span of each leading set of columns") {
  for (const Index count : {Index{1}, pad_width - 1, pad_width, pad_width + 1, 3 * pad_width + 2}) {
    check_orthonormalises(random_matrix(count, count));
    check_orthonormalises(random_matrix(101, count));
  }
  check_orthonormalises(random_matrix(3001, 4 * pad_width + 1), 3);
}

TEST_CASE("orthonormalise copes with dependent columns") {
  check_orthonormalises(filled(30, 19, 0));
  check_orthonormalises(filled(30, 19, 1));
  check_orthonormalises(product(random_matrix(30, 3), random_matrix(3, 19)));
  check_orthonormalises(sum(filled(30, 19, 1), 1e-9, random_matrix(30, 19)));
}

TEST_CASE("orthonormalise goes on from columns that are done") {
  for (const Index done : {pad_width - 1, pad_width, pad_width + 3}) {
    RowMajor a = random_matrix(40, 3 * pad_width);
    a.leftCols(done) = identity(40).leftCols(done);
    check_orthonormalises(a, 1, done);
  }
}

}  // namespace
}  // namespace ordinate::detail
