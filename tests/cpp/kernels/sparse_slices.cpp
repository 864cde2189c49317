#include "kernels/sparse_slices.hpp"

#include <cstdint>

#include "support/compressed.hpp"
#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

void check_reads(const SparseView& view, Input expected) {
  Threads threads(3);
  const SparseSlices slices(view, threads.context);
  for (const Index margin : {0, 2}) {
    const Input block =
        expected.block(margin, margin, expected.rows - 2 * margin, expected.cols - 2 * margin);
    RowMajor read = filled(block.rows, block.cols, not_a_number);
    slices.read(read, margin, margin);
    CHECK(difference(read, block) == 0);
  }
}

TEST_CASE("SparseSlices reads blocks of CSR and CSC, with slices empty or of several runs") {
  RowMajor a = random_integers(101, 1200);
  a.row(3).setZero();
  check_reads(Compressed<std::int32_t>(a).csr(), a);
  check_reads(Compressed<std::int64_t>(a).csc_of_transpose(), a.transpose());
}

TEST_CASE("SparseSlices finds the full columns") {
  Threads one;
  const RowMajor a{{1, 2, 0, 3, 0}, {4, 5, 6, 7, 0}, {0, 8, 9, 1, 0}};
  const Compressed<int> rows(a);
  const Compressed<int> columns(a.transpose());
  for (const SparseView& view : {rows.csr(), columns.csc_of_transpose()}) {
    const SparseSlices slices(view, one.context);
    CHECK(slices.entries() == 10);
    for (Index j = 0; j < 5; ++j) CHECK(slices.full_columns()[j] == (j == 1 || j == 3));
  }
}

TEST_CASE("the shares of SparseSlices hold each slice once, and equal numbers of entries") {
  Threads one;
  const Compressed<int> table(enlarged(filled(12, 4, 1), 20, 4));
  const SparseSlices slices(table.csr(), one.context);
  std::vector<std::vector<Index>> shares(3);
  for (Index part = 0; part < 3; ++part) {
    slices.for_slices(part, 3, one.context, [&](Index i) { shares[part].push_back(i); });
  }
  CHECK(shares == std::vector<std::vector<Index>>{
                      {0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}});
}

TEST_CASE("SparseSlices refuses bad indices") {
  Threads one;
  Compressed<int> table(filled(2, 2, 1));
  for (const auto& [first, second] : {std::pair{-1, 1}, {0, 2}, {1, 1}, {1, 0}}) {
    table.indices = {0, 1, first, second};
    CHECK_THROWS_WITH_AS(SparseSlices(table.csr(), one.context),
                         doctest::Contains("row 1 are out of range"), std::invalid_argument);
  }
  table.starts = {0, 2, 1};
  CHECK_THROWS_WITH_AS(SparseSlices(table.csc_of_transpose(), one.context),
                       doctest::Contains("column 1 ends before it starts"), std::invalid_argument);
}

}  // namespace
}  // namespace ordinate::detail
