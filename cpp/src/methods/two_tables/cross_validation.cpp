#include "methods/two_tables/cross_validation.hpp"

#include "kernels/reduce.hpp"
#include "methods/two_tables/folds.hpp"
#include "methods/two_tables/held_out.hpp"
#include "tables/covariance_operator.hpp"

namespace ordinate::detail {
namespace {

// With the whole tables, they fill two cache lines.
constexpr Index most_together = 2 * block_width - 1;

// The folds' squared errors for up to `count` axes.
struct Trial {
  const Regression& method;
  TwoTables& whole;
  FoldedTables& folds;
  Index count;
  Context& context;
  std::optional<Components> of_whole{};  // If it came with the folds' fits.

  RowMajor errors() {
    const Standardised& x = whole.x.z;
    const Index m = whole.y.z.cols();
    const auto fits = static_cast<double>(folds.count());
    const bool is_dense = !x.sparse_entries();
    const bool may_share =
        method.fit_together != nullptr && is_dense && m <= most_responses_by_columns;
    // Formed products are also subtracted and multiplied for each fold.
    const double later =
        fits * cost::square_product(x.cols()) * static_cast<double>(60 + 8 * count);
    const double vectors =
        may_share ? (fits + 2) * static_cast<double>(count) - later / cost::table_product(x.cells())
                  : fits * method.vectors(count);
    const bool forms = folds.has_products_of_x() ||
                       (is_dense && x.is_tall() && m <= std::max<Index>(64, 2 * x.cols()) &&
                        CovarianceOperator::is_worth_forming(x, vectors));
    if (forms || may_share) folds.sum(forms, context);
    Stage stage(context, "cross-validating", fits);
    RowMajor sums = may_share && !forms ? together(stage) : one_by_one(stage);
    stage.finish();
    return sums;
  }

 private:
  [[nodiscard]] RowMajor alone(Index fold, std::unique_ptr<TwoTables> rest) const {
    if (!rest) rest = folds.measured(fold, method.vectors(count), context);
    const Components fit = method.fit(*rest, count, context);
    return held_out_errors(*rest, whole, fit, folds.rows_of(fold), count, context);
  }

  RowMajor one_by_one(Stage& stage) const {
    return reduce({folds.count(), folds.threads(context)}, context, [&](Index fold) {
      RowMajor sums = alone(fold, folds.subtracted(fold, context));
      stage.advance(1);
      return sums;
    });
  }

  RowMajor together(Stage& stage) {
    RowMajor sums = RowMajor::Zero(count + 1, padded(whole.y.z.cols()));
    for (Index first = 0; first < folds.count(); first += most_together) {
      const Index some = std::min(most_together, folds.count() - first);
      std::vector<std::unique_ptr<TwoTables>> rests(some);
      context.parallel_for(some, folds.threads(context),
                           [&](Index i) { rests[i] = folds.subtracted(first + i, context); });
      std::vector<TwoTables*> subsets;
      std::vector<Index> numbers;
      for (Index i = 0; i < some; ++i) {
        if (rests[i]) {
          subsets.push_back(rests[i].get());
          numbers.push_back(first + i);
        } else {
          sums += alone(first + i, nullptr);
        }
      }
      if (subsets.empty()) continue;
      if (!of_whole) subsets.push_back(&whole);
      std::vector<Components> fits = method.fit_together(subsets, whole.x, count, context);
      if (!of_whole) of_whole = std::move(fits.back());
      sums += reduce({std::ssize(numbers), folds.threads(context)}, context, [&](Index i) {
        return held_out_errors(*subsets[i], whole, fits[i], folds.rows_of(numbers[i]), count,
                               context);
      });
      stage.advance(static_cast<double>(some));
    }
    return sums;
  }
};

// The fewest axes whose error is the least but for rounding, and at least 1.
Index best_count(const std::vector<double>& q2) {
  const double best = *std::max_element(q2.begin() + 1, q2.end());
  const double enough = best - 1e-9 * (1 - best) - 4 * epsilon;
  Index count = 1;
  while (q2[count] < enough) ++count;
  return count;
}

}  // namespace

Components cross_validate(CrossValidation& errors, const Regression& method,
                          const TableViews& views, TwoTables& whole, const Folds& folds, Index most,
                          Context& context) {
  const Index n = whole.rows;
  errors.folds = assign_folds(folds, n);
  FoldedTables folded(views, whole, errors.folds);
  Index fewest_left = n;
  for (Index fold = 0; fold < folded.count(); ++fold) {
    fewest_left = std::min(fewest_left, n - std::ssize(folded.rows_of(fold)));
  }
  if (fewest_left < 2) {
    throw OptionError("folds",
                      message("must each leave at least 2 rows to fit, not ", fewest_left));
  }
  most = std::min({most, fewest_left - 1, folds.max_components.value_or(most)});

  const Array units = whole.y.own_units();
  Index count = folds.max_components ? most : std::min(most, method.first_trial);
  for (;; count = std::min(most, 2 * count)) {
    Trial trial{
        .method = method, .whole = whole, .folds = folded, .count = count, .context = context};
    const RowMajor sums = trial.errors();
    errors.q2 = to_vector(1 - sums.rowwise().sum().array() / whole.y.trace);
    const Index best = best_count(errors.q2);
    if (count < most && 5 * best > 4 * count) continue;
    errors.rmse = Matrix(count + 1, views.y.cols());
    for (Index j = 0; j < views.y.cols(); ++j) {
      column(errors.rmse, j) = units[j] * (sums.col(j).array() / static_cast<double>(n)).sqrt();
    }
    return trial.of_whole ? std::move(*trial.of_whole).first(best)
                          : method.fit(whole, best, context);
  }
}

}  // namespace ordinate::detail
