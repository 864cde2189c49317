#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ordinate/execution.hpp"
#include "ordinate/export.hpp"
#include "ordinate/views.hpp"

// How many axes to keep.
namespace ordinate {

struct PcaResult;
struct PcoaResult;

enum class Rule : std::uint8_t {
  variance,      ///< The fewest axes that reach a share of the total.
  kaiser,        ///< Eigenvalues of at least the mean.
  jolliffe,      ///< Eigenvalues of at least 0.7 times the mean.
  cattell,       ///< The axes before the foot of the scree.
  broken_stick,  ///< Leading axes with a larger share than a randomly broken stick's pieces.
  horn,          ///< Leading axes that beat those of random tables. For PCA only.
  mle,           ///< The likeliest number under probabilistic PCA (Minka 2000). For PCA only.
};

struct AxisRule {
  Rule rule = Rule::kaiser;
  double threshold = 0.8;  ///< For Rule::variance.
};

/// What the rules read. It views a result that has its whole spectrum.
struct ORDINATE_API Scree {
  Span<const double> spectrum;
  /// In PCA, what each column adds to the total variance. Empty in PCoA.
  Span<const double> column_inertias;
  /// One more if the table was not centred, which costs a degree of freedom. 0 if it is not known.
  Index rows = 0;
  /// In PCoA, what a correction by a constant added to the total inertia.
  double added_inertia = 0;

  Scree(Span<const double> all_eigenvalues, Span<const double> inertias, Index n_rows,
        double added = 0)
      : spectrum(all_eigenvalues), column_inertias(inertias), rows(n_rows), added_inertia(added) {}
  Scree(const PcaResult& result);
  Scree(const PcoaResult& result);
  // It would outlive their arrays.
  Scree(const PcaResult&&) = delete;
  Scree(const PcoaResult&&) = delete;
};

struct HornOptions {
  Index n_simulations = 100;
  std::optional<double> quantile{};  ///< Of the simulated eigenvalues. Default: their mean.
  std::uint64_t seed = 0;
  Execution execution{};
};

struct HornResult {
  std::vector<double> thresholds;
  Index n_components = 0;
};

/// The number of axes that the rule keeps, which may be 0.
ORDINATE_API Index choose_components(const Scree& scree, AxisRule rule,
                                     const Execution& execution = {});

struct RuleCount {
  Rule rule = Rule::kaiser;
  Index n_components = 0;
};

/// What each rule that applies keeps. Horn's takes too long for over 500 eigenvalues.
ORDINATE_API std::vector<RuleCount> compare_rules(const Scree& scree, double threshold,
                                                  const Execution& execution = {});

/// Horn's (1965) parallel analysis of a PCA.
ORDINATE_API HornResult parallel_analysis(const Scree& scree, const HornOptions& options = {});

// A result serves for its scree, even as a temporary, which lasts until the call returns.

template <class Result>
  requires std::derived_from<Result, PcaResult> || std::derived_from<Result, PcoaResult>
Index choose_components(const Result& result, AxisRule rule, const Execution& execution = {}) {
  return choose_components(Scree(result), rule, execution);
}

template <std::derived_from<PcaResult> Result>
HornResult parallel_analysis(const Result& result, const HornOptions& options = {}) {
  return parallel_analysis(Scree(result), options);
}

}  // namespace ordinate
