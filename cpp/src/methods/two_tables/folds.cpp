// The cross products of the rows outside a fold are the whole table's less the fold's, moved to
// their own mean. So all the folds together cost one pass.

#include "methods/two_tables/folds.hpp"

#include "kernels/products.hpp"
#include "kernels/random.hpp"
#include "kernels/reduce.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// A column whose sum of squares falls below this share has lost digits to the subtraction.
constexpr double least_share_left = 1e-3;

JointProducts joint_products(const TwoTables& whole, std::span<const Index> rows, bool with_x,
                             Context& context) {
  const Index p = whole.x.z.cols();
  const Index m = whole.y.z.cols();
  const Index cols = p + m + 1;
  const auto read = [&](Index /*part*/, const Output& to, Index first) {
    whole.x.z.read_rows(to.block(0, 0, to.rows, p), rows.subspan(first));
    RowMajor responses = RowMajor::Zero(to.rows, padded(m + 1));
    whole.y.z.read_rows(responses.leftCols(m), rows.subspan(first));
    responses.col(m).setOnes();
    copy(to.block(0, p, to.rows, m + 1), responses.leftCols(m + 1));
    return Prefetcher();
  };
  if (with_x) {
    RowMajor values = cross_products(std::ssize(rows), cols, read, false, context).values;
    Array diagonal = values.diagonal();
    return {.values = std::move(values), .diagonal = std::move(diagonal)};
  }
  const Index parts = context.threads_for(static_cast<double>(std::ssize(rows) * cols * (m + 20)));
  const RowMajor sums = reduce(parts, context, [&](Index part) {
    constexpr Index height = 16;
    RowMajor own = RowMajor::Zero(m + 2, padded(cols));
    RowMajor strip = RowMajor::Zero(height, padded(cols));
    const auto [begin, end] = share(std::ssize(rows), part, parts);
    for (Index first = begin; first < end; first += height, context.checkpoint()) {
      const Index count = std::min(height, end - first);
      read(part, strip.topRows(count), first);
      multiply(own.topRows(m + 1), Update::add, strip.block(0, p, count, m + 1).transpose(),
               strip.topRows(count));
      for (Index i = 0; i < count; ++i) own.row(m + 1) += strip.row(i).cwiseAbs2();
    }
    return own;
  });
  return {.values = sums.topRows(m + 1), .diagonal = sums.row(m + 1).head(cols)};
}

// How one table changes, as its columns in the whole table's Z.
struct Shift {
  Array sums;     // Of the rest.
  Array squares;  // About their mean.
  Array ratio;    // Of its new factors to the old.

  Shift(const JointProducts& total, const JointProducts& fold, Index first, Index cols, double rows)
      : sums((total.values.bottomRows(1) - fold.values.bottomRows(1)).row(0).segment(first, cols)),
        squares((total.diagonal - fold.diagonal).segment(first, cols) - sums.square() / rows) {}

  [[nodiscard]] bool is_accurate(const ScaledTable& whole) const {
    return (squares >= least_share_left * whole.norms.head(squares.size()).square()).all();
  }

  void apply(ScaledTable& table, const ScaledTable& whole, double rows) {
    const Index cols = sums.size();
    const Array units = whole.own_units().head(cols);
    const double root_weight = std::sqrt(static_cast<double>(table.z.rows()) / rows);
    table.z.centre.head(cols) = whole.z.centre.head(cols) + sums / rows * units;
    table.set_spread(root_weight * squares.sqrt() * units);
    ratio = root_weight * table.z.factor.head(cols) * units;
  }
};

// Returns whether that is accurate.
bool subtract(TwoTables& rest, const TwoTables& whole, const JointProducts& total,
              const JointProducts& fold, Context& context) {
  const Index p = whole.x.z.cols();
  const Index m = whole.y.z.cols();
  const auto rows = static_cast<double>(rest.rows);
  Shift x(total, fold, 0, p, rows);
  Shift y(total, fold, p, m, rows);
  if (!x.is_accurate(whole.x) || !y.is_accurate(whole.y)) return false;
  x.apply(rest.x, whole.x, rows);
  y.apply(rest.y, whole.y, rows);
  const auto products_of = [&](const Shift& side, Index first) {
    RowMajor products = workspace(side.sums.size(), padded(p));
    context.for_pieces(
        products.rows(), 32, 10 * static_cast<double>(p), [&](Index top, Index count) {
          for (Index i = top; i < top + count; ++i) {
            products.row(i).tail(pad_width).setZero();
            array(&products(i, 0), p) =
                (array(&total.values(first + i, 0), p) - array(&fold.values(first + i, 0), p) -
                 side.sums[i] / rows * x.sums) *
                (side.ratio[i] * x.ratio);
          }
        });
    return products;
  };
  const Index first_of_y = total.values.rows() - m - 1;
  if (first_of_y > 0) rest.x.products = products_of(x, 0);
  rest.products = products_of(y, first_of_y);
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

FoldedTables::FoldedTables(const TableViews& views, TwoTables& whole,
                           std::span<const Index> assigned)
    : views_(views), whole_(whole), members_(std::ranges::max(assigned) + 1) {
  for (Index i = 0; i < std::ssize(assigned); ++i) members_[assigned[i]].push_back(i);
  std::erase_if(members_, [](const auto& rows) { return rows.empty(); });
}

Index FoldedTables::threads(const Context& context) const {
  const double cells = whole_.x.z.cells();
  const Index all = context.threads_for(200 * cells);
  const Index rounds = (count() + all - 1) / all;
  const bool is_even = 5 * count() >= 3 * rounds * all;
  const double side = std::pow(static_cast<double>(whole_.x.z.short_side()), 2);
  const double bytes = 4 * sizeof(double) * (with_x_ ? side : cells);
  return is_even && fits_in_memory(static_cast<double>(all) * bytes) ? all : 1;
}

void FoldedTables::sum(bool with_x, Context& context) {
  if (total_.values.size() > 0 && (with_x_ || !with_x)) return;
  with_x_ = with_x;
  const Index p = views_.x.cols();
  const Index m = views_.y.cols();
  Stage stage(context, "covariances", static_cast<double>(count()));
  const auto all_cells =
      static_cast<double>(count() * (p + m + 8)) * static_cast<double>((with_x ? p : 0) + m + 2);
  kept_.clear();
  if (all_cells <= 2 * whole_.x.z.cells() && fits_in_memory(4 * sizeof(double) * all_cells)) {
    kept_.resize(count());
    context.parallel_for(count(), threads(context), [&](Index fold) {
      kept_[fold] = joint_products(whole_, members_[fold], with_x, context);
      stage.advance(1);
    });
    total_ = JointProducts(kept_[0]);
    for (const JointProducts& fold : std::span(kept_).subspan(1)) total_.diagonal += fold.diagonal;
    sum_buffers(count(), total_.values.size(), context,
                [&](Index fold) { return (fold == 0 ? total_ : kept_[fold]).values.data(); });
  } else {
    std::vector<Index> all;
    for (const auto& rows : members_) all.insert(all.end(), rows.begin(), rows.end());
    total_ = joint_products(whole_, all, with_x, context);
  }
  stage.finish();
  const auto rows_from = [&](Index first, Index rows) {
    RowMajor products = RowMajor::Zero(rows, padded(p));
    copy(products, total_.values.block(first, 0, rows, p));
    return products;
  };
  whole_.products = rows_from(with_x ? p : 0, m);
  if (with_x) whole_.x.products = rows_from(0, p);
}

std::unique_ptr<TwoTables> FoldedTables::subtracted(Index fold, Context& context) const {
  if (total_.values.size() == 0) return nullptr;
  auto rest = std::make_unique<TwoTables>(views_, context);
  rest->leave_out(members_[fold]);
  const JointProducts fresh =
      kept_.empty() ? joint_products(whole_, members_[fold], with_x_, context) : JointProducts();
  if (!subtract(*rest, whole_, total_, kept_.empty() ? fresh : kept_[fold], context)) rest.reset();
  return rest;
}

std::unique_ptr<TwoTables> FoldedTables::measured(Index fold, double vectors,
                                                  Context& context) const {
  auto rest = std::make_unique<TwoTables>(views_, context);
  rest->leave_out(members_[fold]);
  rest->x.measure(vectors, context);
  rest->y.measure(0, context);
  return rest;
}

}  // namespace ordinate::detail
