#include "methods/testing/design.hpp"

#include <numeric>

#include "kernels/products.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// A column with less than this share of its length left depends on the others, as in R's lm.
constexpr double dependent = 1e-7;

CodedTerm coded(const Design& design, Term term, Index objects) {
  if (term.empty()) refuse("a term needs a predictor");
  std::string name;
  std::vector<const Predictor*> factors;
  Array product;
  for (const Index position : term) {
    if (position < 0 || position >= std::ssize(design.predictors))
      refuse("there is no predictor ", position);
    const Predictor& predictor = design.predictors[position];
    check_predictor(predictor, position, objects);
    name += (name.empty() ? "" : ":") +
            (predictor.name.empty() ? message("x", position) : predictor.name);
    if (predictor.values.empty()) {
      factors.push_back(&predictor);
      continue;
    }
    const auto values = array(predictor.values);
    if (product.size() == 0) product.setOnes(objects);
    product *= values / power_of_two_above(values.abs().maxCoeff());
    if (values.maxCoeff() - values.minCoeff() <= 8 * epsilon * values.abs().maxCoeff()) {
      refuse("'", predictor.name, "' is constant, and so explains nothing");
    }
  }
  std::ranges::sort(term);
  return {.name = name,
          .predictors = std::move(term),
          .cells = Grouping(objects, factors),
          .product = product};
}

}  // namespace

Grouping::Grouping(Index objects, const std::vector<const Predictor*>& predictors)
    : of_objects(objects) {
  const auto comes_before = [&](Index a, Index b) {
    for (const Predictor* predictor : predictors) {
      if (predictor->groups[a] != predictor->groups[b])
        return predictor->groups[a] < predictor->groups[b];
    }
    return false;
  };
  std::vector<Index> order(objects);
  std::iota(order.begin(), order.end(), 0);
  if (!predictors.empty()) std::ranges::stable_sort(order, comes_before);
  for (const Index object : order) {
    if (firsts.empty() || comes_before(firsts.back(), object)) {
      firsts.push_back(object);
      sizes.push_back(0);
    }
    of_objects[object] = count() - 1;
    ++sizes.back();
  }
}

Array Grouping::means(const double* values) const {
  Array sums = Array::Zero(count());
  for (std::size_t i = 0; i < of_objects.size(); ++i) sums[of_objects[i]] += values[i];
  for (Index group = 0; group < count(); ++group) sums[group] /= static_cast<double>(sizes[group]);
  return sums;
}

void check_predictor(const Predictor& predictor, Index position, Index objects) {
  const auto& [name, values, groups] = predictor;
  if (std::ssize(values) + std::ssize(groups) != objects || (!values.empty() && !groups.empty())) {
    refuse("'", name, "' must have a value or else a group for each of the ", objects,
           " objects, got ", values.size() + groups.size());
  }
  std::vector<Index> faults;
  for (Index i = 0; i < objects; ++i) {
    if (values.empty() ? groups[i] < 0 : !std::isfinite(values[i])) faults.push_back(i);
  }
  if (!faults.empty()) {
    const bool is_missing = values.empty() || std::isnan(values[faults[0]]);
    const std::string others =
        faults.size() > 1 ? message(", one of ", faults.size(), " gaps in that column") : "";
    throw CellError(faults[0], position, (is_missing ? "is missing" : "is infinite") + others,
                    Remedy::mend_design);
  }
  if (!groups.empty() && std::ranges::min(groups) == std::ranges::max(groups)) {
    refuse("'", name, "' has only one group, and so nothing to compare");
  }
}

Array CodedTerm::column(Index cell) const {
  const Index n = std::ssize(cells.of_objects);
  Array values = Array::Zero(padded(n));
  for (Index i = 0; i < n; ++i) values[i] = cells.of_objects[i] == cell ? 1 : 0;
  if (product.size() > 0) values.head(n) *= product;
  return values;
}

CodedDesign::CodedDesign(const Design& design, Index n_objects) : objects(n_objects) {
  if (objects < 3) refuse("at least 3 objects are needed, got ", objects);
  for (const Index position : design.conditions)
    conditions.push_back(coded(design, {position}, objects));
  for (const Term& term : design.terms) terms.push_back(coded(design, term, objects));
  for (Index position = 0; design.terms.empty() && position < std::ssize(design.predictors);
       ++position) {
    if (std::ranges::count(design.conditions, position) == 0)
      terms.push_back(coded(design, {position}, objects));
  }
  if (terms.empty()) refuse("the design has no terms");
  for (const CodedTerm& term : terms) {
    if (term.cells.count() == objects) {
      refuse(
          "'", term.name,
          "' has a group for each object, which leaves no variation within groups to compare with");
    }
  }
}

Grouping groups_to_compare(const Predictor& predictor, Index objects) {
  if (!predictor.values.empty()) refuse("this test takes groups, not a quantity");
  return CodedDesign({.predictors = {predictor}}, objects).terms[0].cells;
}

void Basis::remove_from(Array& vector) const {
  const Array means = first_.means(vector.data());
  for (Index i = 0; i < std::ssize(first_.of_objects); ++i)
    vector[i] -= means[first_.of_objects[i]];
  for (const Array& column : columns_) {
    add_multiple(vector.data(), -dot(column.data(), vector.data(), vector.size()), column.data(),
                 vector.size());
  }
}

Index Basis::add(const CodedTerm& term, Context& context) {
  const Index n = std::ssize(first_.of_objects);
  const Index before = std::ssize(columns_);
  require_memory(
      sizeof(double) * static_cast<double>(n) * static_cast<double>(before + term.cells.count()),
      "the design", "use fewer groups");
  for (Index cell = 0; cell < term.cells.count(); ++cell) {
    context.checkpoint();
    Array column = term.column(cell);
    column.head(n) -= column.head(n).mean();
    const double length = std::sqrt(column.square().sum());
    remove_from(column);
    if (std::sqrt(column.square().sum()) <= dependent * length) continue;
    remove_from(column);  // Twice is enough (Parlett 1980).
    columns_.emplace_back(column / std::sqrt(column.square().sum()));
  }
  return std::ssize(columns_) - before;
}

Index Basis::add_or_refuse(const CodedTerm& term, const char* others, Context& context) {
  const Index df = add(term, context);
  if (df == 0)
    refuse("the term '", term.name, "' is aliased: ", others,
           " already determine it, so leave it out");
  return df;
}

}  // namespace ordinate::detail
