#include "kernels/sparse_slices.hpp"

#include <cstdint>

#include "kernels/sparse_rows.hpp"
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

TEST_CASE("the cells of a grid hold each entry once, of any type") {
  Threads three(3);
  RowMajor a = random_integers(40, 1500);
  a.middleRows(7, 5).setZero();
  const Compressed<int> table(a);
  const std::vector<float> floats(table.values.begin(), table.values.end());
  SparseView view = table.csr();
  view.values = floats.data();
  view.type = ElementType::float32;
  for (const SparseView& stored : {table.csr(), view}) {
    const SparseSlices slices(stored, three.context);
    for (const auto& [groups, ranges] : {std::pair{1, 1}, {50, 1}, {1, 7}, {3, 4}}) {
      RowMajor seen = filled(40, 1500, 0);
      slices.for_cells({.groups = groups, .ranges = ranges, .threads = 3}, three.context,
                       [&](const SparseSlices::Cell& cell) {
                         slices.for_each(
                             cell, nullptr,
                             [&](Index i, const auto* at, const double* values, Index n) {
                               for (Index k = 0; k < n; ++k) seen(i, at[k]) += values[k];
                             });
                       });
      CHECK(difference(seen, a) == 0);
    }
  }
}

TEST_CASE("a turned copy holds the transpose") {
  const RowMajor a = random_integers(90, 1300);
  const Compressed<int> table(a);
  for (const int count : {1, 2, 40}) {
    Threads threads(count);
    const SparseSlices slices(table.csr(), threads.context);
    check_reads(SparseRows::turned(slices, threads.context).view(), a.transpose());
  }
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
