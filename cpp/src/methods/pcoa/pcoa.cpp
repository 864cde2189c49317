#include "methods/pcoa/pcoa.hpp"

#include <algorithm>
#include <utility>

#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/axes/rules.hpp"
#include "methods/pcoa/corrections.hpp"
#include "pairs/gower_operator.hpp"
#include "pairs/stored_pairs.hpp"
#include "solver/eigensolver.hpp"
#include "system/message.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

LowestGoal whether_plane_is_spoiled() {
  return {.allowed_error = [](std::span<const double> leading, double estimate) {
    const double margin = estimate + spoiling_level(leading);
    return margin <= 0 ? infinity : margin / 2;
  }};
}

// Where the Krylov solver is sure to be chosen, its first product shares a pass with the checks.
StartKind start_for(const PcoaOptions& options, Spectrum spectrum, Index n) {
  const Index count = options.n_components.value_or(n);
  if (n < 1200 || count > 50 || spectrum == Spectrum::all || options.solver == Solver::dense ||
      options.correction == Correction::cailliez || !options.weights.empty()) {
    return {};
  }
  // The proof that no eigenvalue is negative needs a random start. So does a loose tolerance, which
  // could be met before an axis that the sample lacks has grown out of the noise.
  const bool is_sampled = spectrum == Spectrum::top && options.correction != Correction::lingoes &&
                          options.tol <= 10 * default_tol;
  return {.width = block_width, .is_sampled = is_sampled};
}

void check_for_distances(const PcoaOptions& options, Index n) {
  check_weights(options.weights, "weights", n);
  if (options.scale)
    throw OptionError("scale", "is for a table with Euclidean distances, and no correction");
}

// Puts a correction's constant into the matrix, and returns it.
double apply_constant(DistanceMatrix& distances, const PcoaOptions& options, Index& passes,
                      Context& context) {
  if (options.correction == Correction::cailliez)
    return apply_cailliez(distances, options.solver, passes, context);
  const double constant = find_lingoes(distances, options.solver, passes, context);
  distances.set_constant(constant, context);
  return constant;
}

// The eigenvalues as they are reported, in the matrix's own scale.
struct Eigenvalues {
  Array values;       // The leading ones, or all n - 1.
  double lowest = 0;  // The most negative, or 0.
  double shift = 0;   // Lingoes's constant.

  Eigenvalues(Array found, double smallest, const DistanceMatrix& distances, bool lingoes,
              bool has_constant)
      : values(std::move(found)), lowest(smallest < -distances.zero() ? smallest : 0) {
    snap_to_zero(values, distances.zero());
    if (lingoes) {
      shift = std::abs(lowest);
      values += shift;
      snap_to_zero(values, distances.zero(2 * shift));
    }
    if (shift > 0 || has_constant) {
      lowest = 0;
      values = values.max(0.0);
      if (values.size() == distances.size() - 1) values[values.size() - 1] = 0;
    }
  }

  [[nodiscard]] Index positive() const { return (values > 0).count(); }
};

Matrix coordinates(Matrix vectors, const std::vector<double>& eigenvalues, GowerOperator& op,
                   const DistanceMatrix& distances, double mean_weight, Context& context) {
  const Index n = vectors.rows();
  const Index axes = std::ssize(eigenvalues);
  if (vectors.cols() > axes) {
    Matrix fewer(n, axes);
    std::copy_n(vectors.data(), n * axes, fewer.data());
    vectors = std::move(fewer);
  }
  const bool is_weighted = distances.weights().size() > 0;
  if (is_weighted) op.project_objects(vectors, context);
  context.for_pieces(axes, 8, 20 * static_cast<double>(n), [&](Index first, Index count) {
    for (Index k = first; k < first + count; ++k) {
      auto axis = column(vectors, k);
      if (eigenvalues[k] == 0) {
        axis.setZero();
        continue;
      }
      if (!is_weighted) op.expand(axis.data());
      const double length = std::sqrt(eigenvalues[k] / mean_weight);
      axis *= orientation(axis.data(), n) *
              (is_weighted ? distances.in_input_units(2) / length : length);
    }
  });
  return vectors;
}

void add_spectrum(PcoaResult& result, const Eigenvalues& found, double unit) {
  const Array values = unit * found.values;
  const double absolute = values.abs().sum();
  check_range(absolute, 1, "distances");
  std::vector<double> spectrum = to_vector(values);
  spectrum.insert(spectrum.begin() + found.positive(), 0);  // The constant vector's.
  result.spectrum = std::move(spectrum);
  result.proportion_positive = shares(result.eigenvalues, values.max(0.0).sum());
  result.proportion_absolute = shares(result.eigenvalues, absolute);
}

void add_inertia(PcoaResult& result, const DistanceMatrix& distances, double shift,
                 double mean_weight) {
  const auto n = static_cast<double>(distances.size());
  const double unit = distances.in_input_units(2);
  result.total_inertia = mean_weight * unit * (distances.inertia() + (n - 1) * shift);
  check_range(std::max(result.total_inertia, result.eigenvalues[0]),
              result.eigenvalues[result.real_axes - 1], "distances");
  result.proportion_explained = shares(result.eigenvalues, result.total_inertia);
  result.cumulative_proportion = running_sum(result.proportion_explained);
  Array norms = distances.squared_norms() + shift * (n - 1) / n;
  snap_to_zero(norms, distances.zero(2 * shift) / n);
  result.squared_norms = to_vector(unit * norms);
}

}  // namespace

PcoaResult pcoa(const DistanceView& view, const PcoaOptions& options, Context& context) {
  StoredPairs pairs(view);
  return pcoa(pairs, options, context);
}

// NOLINTNEXTLINE(misc-const-correctness): the entry point declares it so.
void check(const PcoaOptions& options, Index n, double extra_bytes, Context& context) {
  check_for_distances(options, n);
  check_options(options, AxisLimits::of_objects(n), {.rows = n, .extra_bytes = extra_bytes},
                context);
}

PcoaResult pcoa(PairSource& pairs, const PcoaOptions& options, Context& context) {
  const Index n = pairs.size;
  const Spectrum spectrum = check_options(options, AxisLimits::of_objects(n), {.rows = n}, context);
  check_for_distances(options, n);
  const bool is_weighted = !options.weights.empty();
  const bool lingoes = options.correction == Correction::lingoes;
  // Without weights, Lingoes's constant only shifts the eigenvalues.
  const bool shifts = lingoes && !is_weighted;
  const bool applies = options.correction == Correction::cailliez || (lingoes && is_weighted);

  if (StoredPairs* stored = pairs.stored();
      stored != nullptr && stored->triangle().is_in_memory()) {
    stored->ask_for_start(start_for(options, spectrum, n));
  }
  DistanceMatrix distances(pairs, options.similarity, options.correction, context);
  const double uncorrected_inertia = distances.inertia();
  Index passes = 0;
  const double added = applies ? apply_constant(distances, options, passes, context) : 0;
  const double applied_inertia = distances.inertia() - uncorrected_inertia;
  if (is_weighted) distances.set_weights(options.weights, context);
  const auto settle = [&](const Array& values, double smallest) {
    Eigenvalues found(values, smallest, distances, shifts, added > 0);
    if (found.positive() == 0) {
      refuse(
          "the similarities differ by no more than their rounding, which leaves no axis: "
          "compute them in float64, from centred data");
    }
    return found;
  };
  const auto added_inertia = [&](const Eigenvalues& found) {
    return applied_inertia + static_cast<double>(n - 1) * found.shift;
  };

  GowerOperator op(distances);
  EigenRequest request = op.request(options.solver);
  request.tol = options.tol;
  request.spare_rows = 1;
  if (const auto [block, product] = distances.take_start(); block.size() > 0) {
    request.start = op.start_from(block, product, context);
  }
  request.all_values = spectrum == Spectrum::all;
  if (options.n_components) {
    // The second eigenvalue helps decide whether the first plane is spoiled.
    request.count = std::max(*options.n_components, std::min<Index>(2, n - 1));
  } else {
    const Index positive = shifts || applies ? n - 1 : n / 2;
    request.count = options.rule ? 1 + positive / 10 : positive;
    request.choose_count = [&](const Array& all) {
      const Eigenvalues found = settle(all, all[n - 2]);
      if (!options.rule) return found.positive();
      const Scree scree(to_span(found.values), {}, n, added_inertia(found));
      return std::max<Index>(1, choose_components(scree, *options.rule, context));
    };
  }
  if (shifts || (spectrum == Spectrum::ends && !applies)) {
    request.lowest = most_negative_eigenvalue(request.zero);
  } else if (!applies) {
    request.lowest = whether_plane_is_spoiled();
  }
  EigenSolution solution = solve(op, request, context);

  const Eigenvalues found = settle(solution.values, applies ? 0 : solution.lowest);
  const Index axes = options.n_components.value_or(solution.vectors.cols());
  const double mean_weight = mean_of(options.weights);
  const double unit = mean_weight * distances.in_input_units(2);
  PcoaResult result;
  result.weights.assign(options.weights.begin(), options.weights.end());
  result.eigenvalues = to_vector(unit * found.values.head(axes).max(0.0));
  result.real_axes = std::min(axes, found.positive());
  add_inertia(result, distances, found.shift, mean_weight);
  result.coordinates = coordinates(std::move(solution.vectors), result.eigenvalues, op, distances,
                                   mean_weight, context);
  if (spectrum != Spectrum::top || shifts || applies) {
    result.min_eigenvalue = unit * found.lowest;
    const double c = -*result.min_eigenvalue;
    result.representativeness =
        shares(result.eigenvalues, result.total_inertia + static_cast<double>(n - 1) * c, c);
  }
  if (spectrum == Spectrum::all) add_spectrum(result, found, unit);

  result.first_plane_spoiled = -found.lowest >= spoiling_level(to_span(found.values));
  result.correction = options.correction;
  result.correction_constant = distances.in_input_units(lingoes ? 2 : 1) * (found.shift + added);
  result.added_inertia = unit * added_inertia(found);
  result.similarity = options.similarity;
  if (options.similarity == Similarity::kernel) {
    result.kernel_diagonal = to_vector(distances.reading().diagonal);
  }
  result.largest_entry = distances.largest_entry();
  result.solver = solution.report;
  result.solver.passes += passes;
  return result;
}

}  // namespace ordinate::detail
