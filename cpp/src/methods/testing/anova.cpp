// A p-value needs only the order of each permuted F and the observed one. So a pass in floats gives
// each F an interval, and only those that it leaves open are worked out in doubles.

#include "methods/testing/anova.hpp"

#include <numeric>

#include "system/message.hpp"

namespace ordinate::detail {
namespace {

struct Test {
  std::string name;
  Index df = 0;
  std::vector<Index> effects;
};

// The effects and tests of a design.
class Plan {
 public:
  Plan(Inertia& inertia, const CodedDesign& design, By by, const Shuffles& shuffles,
       Context& context)
      : conditions(design.objects),
        effects(inertia, shuffles, design.conditions.empty() ? nullptr : &conditions),
        design_(design) {
    for (const CodedTerm& term : design.conditions) conditions.add(term, context);
    Index df = std::ssize(conditions.columns());
    // Once the objects are permuted, the conditions explain something again.
    model.push_back(effects.add(conditions.columns()));

    Basis basis = conditions;
    for (const CodedTerm& term : design.terms) {
      const bool is_faster = term.cells.count() > 2 || GroupSums::suits(2);
      if (tests.empty() && inertia.takes_groups && can_start_with(term) && is_faster) {
        basis = Basis(term.cells);
        tests.push_back({.name = term.name,
                         .df = term.cells.count() - 1,
                         .effects = {effects.add(term.cells)}});
      } else {
        tests.push_back(test_of(term, basis, design.earlier_terms(), context));
      }
      model.push_back(tests.back().effects[0]);
      df += tests.back().df;
    }
    residual_df = detail::residual_df(design.objects, df);
    if (by == By::model) {
      tests = {{.name = "Model",
                .df = df - std::ssize(conditions.columns()),
                .effects = {model.begin() + 1, model.end()}}};
    } else if (by == By::margin) {
      take_margins(context);
    }
  }

  Basis conditions;
  Effects effects;
  std::vector<Index> model;  // The effects that make it up.
  std::vector<Test> tests;
  Index residual_df = 0;

 private:
  [[nodiscard]] bool can_start_with(const CodedTerm& term) const {
    return design_.conditions.empty() && term.product.size() == 0;
  }

  Test test_of(const CodedTerm& term, Basis& basis, const char* others, Context& context) {
    const Index df = basis.add_or_refuse(term, others, context);
    return {
        .name = term.name, .df = df, .effects = {effects.add(std::span(basis.columns()).last(df))}};
  }

  void take_margins(Context& context) {
    const std::vector<CodedTerm>& terms = design_.terms;
    const Test last = tests.back();
    tests.clear();
    for (const CodedTerm& term : terms) {
      const auto contains_it = [&](const CodedTerm& other) {
        return &other != &term && std::ranges::includes(other.predictors, term.predictors);
      };
      if (std::ranges::any_of(terms, contains_it)) continue;
      if (&term == &terms.back()) {
        tests.push_back(last);
        continue;
      }
      const CodedTerm& first = terms[&term == terms.data() ? 1 : 0];
      Basis basis = can_start_with(first) ? Basis(first.cells) : conditions;
      for (const CodedTerm& other : terms) {
        if (&other != &term) basis.add(other, context);
      }
      tests.push_back(test_of(term, basis, "the other terms", context));
    }
  }

  const CodedDesign& design_;
};

double sum_of(const double* values, const std::vector<Index>& effects) {
  double sum = 0;
  for (const Index effect : effects) sum += values[effect];
  return sum;
}

// Tells whether the sums of squares of a permutation reach the observed F.
class Judge {
 public:
  Judge(const Plan& plan, double total, double rounding, const double* observed)
      : plan_(plan), total_(total), rounding_(rounding) {
    for (const Test& test : plan.tests) {
      const double value = f(test, sum_of(observed, test.effects), residual(observed));
      // A tie is a tie however large F is, and the rounding of the residual grows with it.
      const double slack = tie + std::abs(value) * rounding / std::abs(residual(observed));
      levels_.push_back(std::isinf(value) ? value : value - slack);
    }
  }

  [[nodiscard]] double residual(const double* sums) const {
    const double left = total_ - sum_of(sums, plan_.model);
    return std::abs(left) > rounding_ ? left : 0;
  }

  [[nodiscard]] double f(const Test& test, double explained, double left) const {
    if (std::abs(explained) <= rounding_) return 0;
    return explained / static_cast<double>(test.df) /
           (left / static_cast<double>(plan_.residual_df));
  }

  [[nodiscard]] bool reaches(std::size_t which, const double* sums) const {
    const Test& test = plan_.tests[which];
    return !(f(test, sum_of(sums, test.effects), residual(sums)) < levels_[which]);
  }

  [[nodiscard]] bool is_close(const double* sums, const double* errors) const {
    const double left = residual(sums);
    const double left_error = sum_of(errors, plan_.model) + 2 * rounding_;
    if (!(std::abs(left) > left_error)) return true;
    for (std::size_t which = 0; which < levels_.size(); ++which) {
      const Test& test = plan_.tests[which];
      const double explained = sum_of(sums, test.effects);
      const double error = sum_of(errors, test.effects) + 2 * rounding_;
      const auto [low, high] = std::minmax({f(test, explained - error, left - left_error),
                                            f(test, explained - error, left + left_error),
                                            f(test, explained + error, left - left_error),
                                            f(test, explained + error, left + left_error)});
      if (low < levels_[which] && high >= levels_[which]) return true;
    }
    return false;
  }

 private:
  const Plan& plan_;
  double total_;
  double rounding_;
  std::vector<double> levels_;
};

std::vector<Index> count_reached(const Plan& plan, const Judge& judge, Index permutations,
                                 bool starts_roughly, Context& context) {
  constexpr Index batch = 1008;
  std::vector<Index> reached(plan.tests.size());
  const auto tally = [&](const double* sums) {
    for (std::size_t which = 0; which < reached.size(); ++which)
      reached[which] += judge.reaches(which, sums) ? 1 : 0;
  };
  std::vector<Index> open;
  for (Index first = 0; first < permutations; first += batch) {
    std::vector<Index> some(std::min(batch, permutations - first));
    std::iota(some.begin(), some.end(), first);
    const RowMajor rough = starts_roughly ? plan.effects.roughly(some, context) : RowMajor();
    for (Index i = 0; i < std::ssize(some); ++i) {
      if (!starts_roughly || judge.is_close(&rough(i, 0), plan.effects.rough_errors().data())) {
        open.push_back(some[i]);
      } else {
        tally(&rough(i, 0));
      }
    }
    if (std::ssize(open) < batch / 2 && first + batch < permutations) continue;
    const RowMajor exact = plan.effects.exactly(open, context);
    for (Index i = 0; i < exact.rows(); ++i) tally(&exact(i, 0));
    open.clear();
  }
  return reached;
}

}  // namespace

double explained_by(std::span<const Array> columns, Inertia& inertia, Context& context) {
  const Shuffles none({.count = 0}, inertia.size(), context);
  Effects effects(inertia, none, nullptr);
  effects.add(columns);
  return effects.exactly({&Shuffles::identity, 1}, context)(0, 0);
}

Index residual_df(Index objects, Index model_df) {
  if (model_df >= objects - 1) {
    refuse("the design takes all ", objects - 1, " degrees of freedom of the ", objects,
           " objects, and leaves none for the residual: use fewer terms or groups");
  }
  return objects - 1 - model_df;
}

Anova anova(Inertia& inertia, const CodedDesign& design, By by, const Shuffles& shuffles,
            Context& context) {
  const Plan plan(inertia, design, by, shuffles, context);
  std::optional<FixedParts> same_bits(std::in_place, context);
  const double total = inertia.total - explained_by(plan.conditions.columns(), inertia, context);
  const RowMajor observed = plan.effects.exactly({&Shuffles::identity, 1}, context);
  same_bits.reset();
  const Judge judge(plan, total, 64 * epsilon * inertia.total, observed.data());
  const double left = judge.residual(observed.data());
  Anova result;
  const std::vector<Index> reached =
      count_reached(plan, judge, shuffles.count(), inertia.rough_excess_error < infinity, context);
  for (std::size_t which = 0; which < reached.size(); ++which) {
    const Test& test = plan.tests[which];
    const double explained = sum_of(observed.data(), test.effects);
    result.terms.push_back(test.name);
    result.df.push_back(test.df);
    result.sum_of_squares.push_back(inertia.unit * explained);
    result.r2.push_back(explained / inertia.total);
    result.f.push_back(judge.f(test, explained, left));
    result.p_value.push_back(shuffles.p_value(reached[which]));
  }
  result.residual_df = plan.residual_df;
  result.residual_sum_of_squares = inertia.unit * left;
  result.total_df = design.objects - 1;
  result.total_sum_of_squares = inertia.unit * inertia.total;
  result.n_permutations = shuffles.count();
  return result;
}

}  // namespace ordinate::detail
