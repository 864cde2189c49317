#pragma once

#include <memory>

#include "methods/two_tables/two_tables.hpp"
#include "ordinate/regression.hpp"

namespace ordinate::detail {

/// Each row's fold.
std::vector<Index> assign_folds(const Folds& folds, Index rows);

/// Of some rows of x, y and a column of ones, side by side.
struct JointProducts {
  RowMajor values;  ///< The last rows of their cross products: all, or those after x's.
  Array diagonal;
};

/// Two measured tables, whose rows are shared out among folds.
class FoldedTables {
 public:
  /// Empty folds are left out.
  FoldedTables(const TableViews& views, TwoTables& whole, std::span<const Index> assigned);

  [[nodiscard]] Index count() const { return std::ssize(members_); }
  [[nodiscard]] std::span<const Index> rows_of(Index fold) const { return members_[fold]; }
  /// How many threads should each take whole folds: 1 if they had better share each.
  [[nodiscard]] Index threads(const Context& context) const;

  /// Finds Y^T X, and X^T X too if `with_x`, of the whole tables and of the folds. x is dense.
  void sum(bool with_x, Context& context);
  [[nodiscard]] bool has_products_of_x() const { return with_x_; }
  /// The tables without the fold, by subtraction. Null if that would not be accurate, or if nothing
  /// was summed.
  [[nodiscard]] std::unique_ptr<TwoTables> subtracted(Index fold, Context& context) const;
  /// The same by passes of their own. `vectors` is as for `ScaledTable::measure`.
  [[nodiscard]] std::unique_ptr<TwoTables> measured(Index fold, double vectors,
                                                    Context& context) const;

 private:
  const TableViews& views_;
  TwoTables& whole_;
  std::vector<std::vector<Index>> members_;
  bool with_x_ = false;
  JointProducts total_;
  std::vector<JointProducts> kept_;  // Of each fold, unless they are too many.
};

}  // namespace ordinate::detail
