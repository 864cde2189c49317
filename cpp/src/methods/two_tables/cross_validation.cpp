#include "methods/two_tables/cross_validation.hpp"

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"
#include "methods/two_tables/folds.hpp"

namespace ordinate::detail {
namespace {

using Rows = std::vector<Index>;

// A fit to the rest, as it predicts a fold in the whole table's Y.
class HeldOut {
 public:
  HeldOut(const TwoTables& rest, const TwoTables& whole, const Components& fit, Context& context)
      : x_(rest.x.z),
        y_(whole.y.z),
        axes_(fit.size()),
        offset_((rest.y.z.centre - y_.centre) * y_.factor) {
    if (axes_ == 0) return;
    const Array& factor = rest.y.z.factor;
    loadings_ = fit.y_loadings * (factor > 0).select(y_.factor / factor, 0.0).matrix().asDiagonal();
    projection_ = padded_transpose(fit.projection, x_.cols());
    if (!x_.sparse_entries()) return;
    all_scores_ = workspace(x_.rows(), projection_.cols());
    x_.multiply_rows(projection_, Output(all_scores_), nullptr, context);
  }

  // The sums of squared errors, with a row for each number of axes up to `count`.
  [[nodiscard]] RowMajor errors(std::span<const Index> rows, Index count, Context& context) const {
    const Index width = padded(y_.cols());
    const Index height = std::clamp<Index>(4096 / std::max(x_.cols(), width), 8, 64);
    RowMajor sums = RowMajor::Zero(count + 1, width);
    RowMajor strip = RowMajor::Zero(height, padded_stride(x_.cols()));
    RowMajor scores = RowMajor::Zero(height, padded(axes_));
    RowMajor left = RowMajor::Zero(height, width);
    for (Index first = 0; first < std::ssize(rows); first += height) {
      const Index some = std::min(height, std::ssize(rows) - first);
      if (all_scores_.size() > 0) {
        for (Index i = 0; i < some; ++i) scores.row(i) = all_scores_.row(rows[first + i]);
      } else if (axes_ > 0) {
        x_.read_rows(strip.topLeftCorner(some, x_.cols()), rows.subspan(first));
        multiply(scores.topRows(some), Update::assign, strip.topLeftCorner(some, x_.cols()),
                 projection_);
      }
      y_.read_rows(left.topLeftCorner(some, y_.cols()), rows.subspan(first));
      add_errors(sums, left.topRows(some), scores);
      context.checkpoint();
    }
    return sums;
  }

 private:
  void add_errors(RowMajor& sums, const Input& responses, const RowMajor& scores) const {
    for (Index i = 0; i < responses.rows; ++i) {
      for (Index j = 0; j < y_.cols(); j += lanes) {
        Packet error = load(&responses(i, j)) - load(&offset_[j]);
        for (Index k = 0; k < sums.rows(); ++k) {
          store(&sums(k, j), load(&sums(k, j)) + error * error);
          if (k < axes_) error -= scores(i, k) * load(&loadings_(k, j));
        }
      }
    }
  }

  const Standardised& x_;
  const Standardised& y_;
  Index axes_;
  Array offset_;
  RowMajor loadings_;
  RowMajor projection_;
  RowMajor all_scores_;  // Of a sparse table, whose rows cannot be picked out as fast.
};

RowMajor squared_errors(const Regression& method, const TableViews& views, TwoTables& whole,
                        const std::vector<Rows>& folds, Index count, Context& context) {
  Stage stage(context, "cross-validating", static_cast<double>(folds.size()));
  RowMajor sums = RowMajor::Zero(count + 1, padded(views.y.cols()));
  const auto row_cost = static_cast<double>((views.x.cols() + sums.cols()) * (count + 30));
  for (const Rows& fold : folds) {
    const auto rest = without_rows(views, whole, fold, method.vectors(count), context);
    const HeldOut held_out(*rest, whole, method.fit(*rest, count, context), context);
    const Index parts = context.threads_for(row_cost * static_cast<double>(fold.size()));
    sums += reduce(parts, context, [&](Index part) {
      const auto [begin, end] = share(std::ssize(fold), part, parts);
      return held_out.errors(std::span(fold).subspan(begin, end - begin), count, context);
    });
    stage.advance(1);
  }
  stage.finish();
  return sums;
}

}  // namespace

CrossValidation cross_validate(const Regression& method, const TableViews& views, TwoTables& whole,
                               const Folds& folds, Index most, Context& context) {
  const Index n = whole.rows;
  const Index m = views.y.cols();
  CrossValidation result{.rmse = {}, .q2 = {}, .folds = assign_folds(folds, n)};
  std::vector<Rows> members(std::ranges::max(result.folds) + 1);
  for (Index i = 0; i < n; ++i) members[result.folds[i]].push_back(i);
  std::erase_if(members, [](const Rows& rows) { return rows.empty(); });
  const Index fewest_left =
      n - std::ssize(*std::ranges::max_element(members, {}, std::ranges::size));
  if (fewest_left < 2) {
    throw OptionError("folds",
                      message("must each leave at least 2 rows to fit, not ", fewest_left));
  }
  most = std::min({most, fewest_left - 1, folds.max_components.value_or(most)});

  const Array units = (whole.y.z.factor > 0).select(1 / whole.y.z.factor, 0.0);
  Index count = folds.max_components ? most : std::min(most, method.first_trial);
  for (;; count = std::min(most, 2 * count)) {
    const RowMajor sums = squared_errors(method, views, whole, members, count, context);
    result.q2 = to_vector(1 - sums.rowwise().sum().array() / whole.y.trace);
    if (count < most && 5 * best_count(result) > 4 * count) continue;
    result.rmse = Matrix(count + 1, m);
    for (Index j = 0; j < m; ++j) {
      column(result.rmse, j) = units[j] * (sums.col(j).array() / static_cast<double>(n)).sqrt();
    }
    return result;
  }
}

Index best_count(const CrossValidation& errors) {
  const double best = *std::max_element(errors.q2.begin() + 1, errors.q2.end());
  const double enough = best - 1e-9 * (1 - best) - 4 * epsilon;
  Index count = 1;
  while (errors.q2[count] < enough) ++count;
  return count;
}

}  // namespace ordinate::detail
