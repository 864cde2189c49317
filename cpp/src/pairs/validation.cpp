#include "pairs/validation.hpp"

#include <cmath>

#include "ordinate/errors.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

double check_finite(PairSource& pairs, const Reading& reading, const Extremes& extremes,
                    const char* (*problem)(double), Context& context) {
  FirstFault first;
  if (!extremes.finite) first = pairs.find(Fault::not_finite, 0, reading, context);
  for (Index i = 0; i < pairs.size; ++i) {
    const double entry = reading.diagonal[i];
    if (!std::isfinite(entry)) first += FaultyCell{.row = i, .col = i, .entry = entry};
  }
  if (first) throw CellError(first->row, first->col, problem(first->entry));
  return std::max(extremes.largest_entry, reading.diagonal.abs().maxCoeff());
}

CellError asymmetry(const FaultyCell& cell) {
  return {cell.row, cell.col,
          message("is ", cell.entry, " but its mirror image is ", cell.facing,
                  ": the matrix is not symmetric"),
          Remedy::symmetrize};
}

void check_mirrored(PairSource& pairs, const Reading& reading, const Extremes& extremes,
                    double tolerance, Context& context) {
  if (extremes.asymmetry <= tolerance) return;
  if (const auto cell = pairs.find(Fault::asymmetric, tolerance, reading, context)) {
    throw asymmetry(*cell);
  }
}

void check_gaps(PairSource& pairs, const Reading& reading, Context& context) {
  const auto cell = pairs.find(Fault::bad_gap, 0, reading, context);
  if (!cell) return;
  if (!std::isinf(cell->entry)) throw asymmetry(*cell);
  throw CellError(cell->row, cell->col, non_finite_distance(cell->entry));
}

void check_diagonal(const Array& diagonal, const Conversion& conversion, double tolerance) {
  for (Index i = 0; i < diagonal.size(); ++i) {
    const double entry = diagonal[i];
    const double dissimilarity = conversion.dissimilarity(entry, entry, entry);
    if (std::abs(dissimilarity) <= tolerance) continue;
    if (conversion.similarity == Similarity::none) {
      throw CellError(i, i,
                      message("is ", entry, ", but the diagonal of a distance matrix is zero"),
                      Remedy::convert_input);
    }
    if (dissimilarity < 0) throw negative_dissimilarity(i, i, entry, conversion.similarity);
    throw CellError(i, i,
                    message("is ", entry, ", but this rule for similarities needs a diagonal of ",
                            conversion.top()));
  }
}

}  // namespace

const char* non_finite_distance(double entry) {
  return std::isnan(entry) ? "is NaN: PCoA needs every distance, but mds accepts missing values"
                           : "is infinite: every distance must be finite";
}

CellError negative_dissimilarity(Index row, Index col, double entry, Similarity similarity,
                                 Remedy for_distances) {
  const auto error = [&](const char* problem, Remedy remedy) {
    return CellError(row, col, message("is ", entry, problem), remedy);
  };
  if (similarity == Similarity::none)
    return error(": a distance cannot be negative", for_distances);
  if (similarity == Similarity::kernel) {
    return error(
        ", which makes the squared distance s_ii + s_jj - 2 s_ij negative: "
        "this is not a kernel matrix",
        Remedy::none);
  }
  if (similarity == Similarity::percent) return error(", a percentage above 100", Remedy::none);
  return error(", a similarity above 1", Remedy::percentages);
}

double check_symmetric(PairSource& pairs, const Reading& reading, const Extremes& extremes,
                       Context& context) {
  const auto problem = [](double entry) { return std::isnan(entry) ? "is NaN" : "is infinite"; };
  const double largest = check_finite(pairs, reading, extremes, problem, context);
  check_mirrored(pairs, reading, extremes, input_tolerance(pairs.type) * largest, context);
  return largest;
}

double check_distances(PairSource& pairs, const Reading& reading, const Extremes& extremes,
                       Gaps gaps, Context& context) {
  const Similarity similarity = reading.conversion.similarity;
  Extremes known = extremes;
  if (gaps == Gaps::allowed && !extremes.finite) {
    check_gaps(pairs, reading, context);
    known.finite = true;
  }
  double largest = check_finite(pairs, reading, known, non_finite_distance, context);
  const double top = reading.conversion.top();
  // Condensed similarities leave out their diagonal.
  if (pairs.is_condensed && similarity != Similarity::none) largest = std::max(largest, top);
  const double tolerance = input_tolerance(pairs.type) * largest;
  if (!pairs.is_condensed) check_diagonal(reading.diagonal, reading.conversion, tolerance / top);
  const double below_zero = reading.conversion.negative_tolerance(pairs.type, largest);
  if (extremes.lowest < -below_zero) {
    if (const auto cell = pairs.find(Fault::negative, below_zero, reading, context)) {
      throw negative_dissimilarity(cell->row, cell->col, cell->entry, similarity,
                                   Remedy::clip_negative);
    }
  }
  check_mirrored(pairs, reading, extremes, tolerance, context);
  if (extremes.highest == 0 && extremes.finite)
    refuse("all distances are zero: the objects are one and the same point");
  return largest;
}

}  // namespace ordinate::detail
