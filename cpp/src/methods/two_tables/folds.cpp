// The cross products of the rows outside a fold are the whole table's less the fold's, moved to
// their own mean. So all the folds together cost one pass.

#include "methods/two_tables/folds.hpp"

#include "kernels/products.hpp"
#include "kernels/random.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// A column whose sum of squares falls below this share has lost digits to the subtraction.
constexpr double least_share_left = 1e-3;

// Those of x, y and a column of ones, side by side.
RowMajor fold_products(const TwoTables& whole, std::span<const Index> rows, Context& context) {
  const Index p = whole.x.z.cols();
  const Index m = whole.y.z.cols();
  const auto read = [&](Index /*part*/, const Output& to, Index first) {
    whole.x.z.read_rows(to.block(0, 0, to.rows, p), rows.subspan(first));
    RowMajor responses = RowMajor::Zero(to.rows, padded(m + 1));
    whole.y.z.read_rows(responses.leftCols(m), rows.subspan(first));
    responses.col(m).setOnes();
    copy(to.block(0, p, to.rows, m + 1), responses.leftCols(m + 1));
    return Prefetcher();
  };
  return cross_products(std::ssize(rows), p + m + 1, read, false, context).values;
}

// How one table changes, as its columns in the whole table's Z.
struct Shift {
  Array sums;     // Of the fold.
  Array squares;  // Of the rest, about their mean.
  Array ratio;    // Of its new factors to the old.

  Shift(const ScaledTable& whole, const RowMajor& fold, Index first, double rows) {
    const Index cols = whole.z.cols();
    sums = fold.row(fold.rows() - 1).segment(first, cols);
    squares = whole.norms.head(cols).square() - fold.diagonal().segment(first, cols).array() -
              sums.square() / rows;
  }

  [[nodiscard]] bool is_accurate(const ScaledTable& whole) const {
    return (squares >= least_share_left * whole.norms.head(squares.size()).square()).all();
  }

  void apply(ScaledTable& table, const ScaledTable& whole, double rows) {
    const Index cols = sums.size();
    const Array units = (whole.z.factor > 0).select(1 / whole.z.factor, 0.0).head(cols);
    const double root_weight = std::sqrt(static_cast<double>(table.z.rows()) / rows);
    table.z.centre.head(cols) = whole.z.centre.head(cols) - sums / rows * units;
    table.set_spread(root_weight * squares.sqrt() * units);
    ratio = root_weight * table.z.factor.head(cols) * units;
  }
};

bool subtract(TwoTables& rest, TwoTables& whole, std::span<const Index> left_out,
              Context& context) {
  const Index p = whole.x.z.cols();
  const Index m = whole.y.z.cols();
  const auto rows = static_cast<double>(rest.rows);
  RowMajor fold = fold_products(whole, left_out, context);
  Shift x(whole.x, fold, 0, rows);
  Shift y(whole.y, fold, p, rows);
  if (!x.is_accurate(whole.x) || !y.is_accurate(whole.y)) return false;
  x.apply(rest.x, whole.x, rows);
  y.apply(rest.y, whole.y, rows);

  const auto what_is_left = [&](const double* all, Index row, const Shift& side, Index i) {
    return (array(all, p) - array(&fold(row, 0), p) - side.sums[i] / rows * x.sums) *
           (side.ratio[i] * x.ratio);
  };
  const RowMajor& with_y = whole.find_products(context);
  rest.products = RowMajor::Zero(m, padded(p));
  for (Index i = 0; i < m; ++i) {
    array(&rest.products(i, 0), p) = what_is_left(&with_y(i, 0), p + i, y, i);
  }
  context.for_pieces(p, 32, 10 * static_cast<double>(p), [&](Index top, Index count) {
    for (Index i = top; i < top + count; ++i) {
      array(&fold(i, 0), p) = what_is_left(&whole.x.products(i, 0), i, x, i);
      fold.row(i).tail(fold.cols() - p).setZero();
    }
  });
  fold.conservativeResize(p, Eigen::NoChange);
  rest.x.products = std::move(fold);
  return true;
}

}  // namespace

std::vector<Index> assign_folds(const Folds& folds, Index rows) {
  if (!folds.given.empty()) {
    count_groups(folds.given, rows);
    if (const auto gap = std::ranges::min_element(folds.given); *gap < 0) {
      throw OptionError("folds", message("has none for row ", gap - folds.given.begin()));
    }
    return {folds.given.begin(), folds.given.end()};
  }
  if (folds.count < 2) throw OptionError("folds", message("must be at least 2, got ", folds.count));
  std::vector<Index> assigned(rows);
  Random random(folds.seed, 0);
  for (Index i = 0; i < rows; ++i) {
    assigned[i] = i % folds.count;
    std::swap(assigned[i], assigned[random.below(static_cast<std::uint32_t>(i + 1))]);
  }
  return assigned;
}

std::unique_ptr<TwoTables> without_rows(const TableViews& views, TwoTables& whole,
                                        std::span<const Index> rows, double vectors,
                                        Context& context) {
  auto rest = std::make_unique<TwoTables>(views, context);
  rest->leave_out(rows);
  const Standardised& x = whole.x.z;
  const bool subtracts = x.is_tall() && !x.sparse_entries() && whole.x.products.size() > 0 &&
                         views.y.cols() <= std::max<Index>(64, 2 * x.cols());
  if (subtracts && subtract(*rest, whole, rows, context)) return rest;
  rest->x.measure(vectors, context);
  rest->y.measure(0, context);
  return rest;
}

}  // namespace ordinate::detail
