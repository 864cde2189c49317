#include "kernels/table_reader.hpp"

#include <utility>

#include "support/compressed.hpp"
#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

void for_each_layout(const RowMajor& a, Context& context,
                     FunctionRef<void(const TableReader&)> visit) {
  const RowMajor columns = copy_of(a.transpose());
  const RowMajor wider = enlarged(a, a.rows(), a.cols() + 3);
  const Compressed<int> sparse_rows(a);
  const Compressed<int> sparse_columns(columns);
  const TableView views[] = {a, columns.transpose(), wider.leftCols(a.cols()), sparse_rows.csr(),
                             sparse_columns.csc_of_transpose()};
  for (int layout = 0; layout < std::ssize(views); ++layout) {
    CAPTURE(layout);
    visit(TableReader(views[layout], context));
  }
}

TEST_CASE("TableReader reads blocks and padded rows in each layout") {
  Threads threads(3);
  for (const Index rows : {1, 17, 129, 1030}) {
    for (const Index cols : {1, 8, 17, 35}) {
      INFO(rows, " x ", cols);
      const RowMajor a = random_integers(rows, cols);
      for_each_layout(a, threads.context, [&](const TableReader& reader) {
        RowMajor corner = filled(rows - rows / 3, cols - cols / 3, not_a_number);
        reader.read(corner, rows / 3, cols / 3);
        CHECK(difference(corner, a.bottomRightCorner(corner.rows(), corner.cols())) == 0);
        for (const bool in_parallel : {false, true}) {
          RowMajor seen = filled(rows, padded(cols), not_a_number);
          reader.for_each_row(threads.context, in_parallel, [&](Index row, double* values) {
            std::copy_n(values, seen.cols(), &seen(row, 0));
          });
          CHECK(difference(seen, enlarged(a, rows, seen.cols())) == 0);
        }
      });
    }
  }
}

TEST_CASE("TableReader finds what is not finite, in reading order") {
  using Cells = std::vector<std::pair<Index, Index>>;
  Threads threads(3);
  RowMajor a = random_integers(600, 11);
  a(0, 10) = not_a_number;
  a(599, 0) = infinity;
  a(599, 4) = -infinity;
  for_each_layout(a, threads.context, [&](const TableReader& reader) {
    Cells found;
    reader.for_each_non_finite(threads.context, [&](Index row, Index col, double /*value*/) {
      found.emplace_back(row, col);
    });
    CHECK(found == Cells{{0, 10}, {599, 0}, {599, 4}});
  });
}

}  // namespace
}  // namespace ordinate::detail
