#pragma once

#include <string>
#include <vector>

#include "kernels/arrays.hpp"
#include "ordinate/design.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// Groups that all have members, numbered in the order of the numbers that they were given.
struct Grouping {
  std::vector<Index> of_objects;
  std::vector<Index> sizes;
  std::vector<Index> firsts;  ///< Each group's first object.

  /// The combinations that occur. With no predictors, all are in one group.
  Grouping(Index objects, const std::vector<const Predictor*>& predictors);
  [[nodiscard]] Index count() const { return std::ssize(sizes); }
  /// Of a value for each object.
  [[nodiscard]] Array means(const double* values) const;
};

/// Throws for a missing value, and for a single group. `position` is its column in a CellError.
void check_predictor(const Predictor& predictor, Index position, Index objects);

/// A term has a column for each cell, which is 0 outside it and the product of its quantities
/// inside.
struct CodedTerm {
  std::string name;
  Term predictors;
  Grouping cells;
  Array product;  ///< Empty if it has no quantity.

  /// Padded, and in any unit.
  [[nodiscard]] Array column(Index cell) const;
};

/// A design that has been checked.
struct CodedDesign {
  Index objects;
  std::vector<CodedTerm> conditions;
  std::vector<CodedTerm> terms;

  CodedDesign(const Design& design, Index n_objects);
  /// For a message about a term.
  [[nodiscard]] const char* earlier_terms() const {
    return conditions.empty() ? "the terms before it" : "the conditions and the terms before it";
  }
};

/// Checks the only predictor of a test.
Grouping groups_to_compare(const Predictor& predictor, Index objects);

/// Orthonormal columns for what each term adds to the intercept and the terms before it.
class Basis {
 public:
  /// It starts with the means of these groups, which stand for columns that are never formed.
  explicit Basis(Grouping first) : first_(std::move(first)) {}
  explicit Basis(Index objects) : first_(objects, {}) {}

  /// Returns the term's degrees of freedom: the number of columns that it added.
  Index add(const CodedTerm& term, Context& context);
  /// The same, but none is an error. `others` names the terms before it.
  Index add_or_refuse(const CodedTerm& term, const char* others, Context& context);
  /// Of a padded vector.
  void remove_from(Array& vector) const;

  [[nodiscard]] const std::vector<Array>& columns() const { return columns_; }

 private:
  Grouping first_;
  std::vector<Array> columns_;
};

}  // namespace ordinate::detail
