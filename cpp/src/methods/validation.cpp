#include "methods/validation.hpp"

#include <cmath>

#include "ordinate/errors.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// Visits cells in reading order, from `offset` columns right of the diagonal, until one throws.
void search(const Triangle& triangle, Index offset, Context& context,
            FunctionRef<void(Index, Index, double)> check) {
  for (Index i = 0; i < triangle.size(); ++i) {
    for (Index j = std::max<Index>(0, i + offset); j < triangle.size(); ++j) {
      check(i, j, triangle.at(i, j));
    }
    context.checkpoint();
  }
}

double check_finite(const Triangle& triangle, const Vector& diagonal, const Extremes& extremes,
                    const char* (*problem)(double), Context& context) {
  if (!extremes.finite) {
    const Index offset = triangle.is_condensed() ? 1 : -triangle.size();
    search(triangle, offset, context, [&](Index i, Index j, double entry) {
      if (!std::isfinite(entry)) throw CellError(i, j, problem(entry));
    });
  }
  for (Index i = 0; i < diagonal.size(); ++i) {
    if (!std::isfinite(diagonal[i])) throw CellError(i, i, problem(diagonal[i]));
  }
  return std::max(extremes.largest_entry, diagonal.abs().maxCoeff());
}

CellError asymmetry(Index i, Index j, double entry, double facing) {
  return {
      i, j,
      message("is ", entry, " but its mirror image is ", facing, ": the matrix is not symmetric")};
}

void check_mirrored(const Triangle& triangle, const Extremes& extremes, double tolerance,
                    Context& context) {
  if (extremes.asymmetry <= tolerance) return;
  search(triangle, 1, context, [&](Index i, Index j, double entry) {
    const double facing = triangle.at(j, i);
    if (std::abs(entry - facing) > tolerance) throw asymmetry(i, j, entry, facing);
  });
}

void check_gaps(const Triangle& triangle, Context& context) {
  search(triangle, 1, context, [&](Index i, Index j, double entry) {
    const double facing = triangle.at(j, i);
    if (std::isinf(entry)) throw CellError(i, j, non_finite_distance(entry));
    if (std::isinf(facing)) throw CellError(j, i, non_finite_distance(facing));
    if (std::isnan(entry) != std::isnan(facing)) throw asymmetry(i, j, entry, facing);
  });
}

void check_diagonal(const Vector& diagonal, Index size, const Conversion& conversion,
                    double tolerance) {
  for (Index i = 0; i < size; ++i) {
    const double entry = diagonal[i];
    const double dissimilarity = conversion.dissimilarity(entry, entry, entry);
    if (std::abs(dissimilarity) <= tolerance) continue;
    if (conversion.similarity == Similarity::none) {
      throw CellError(i, i,
                      message("is ", entry,
                              ", but the diagonal of a distance matrix is zero; "
                              "if these are similarities, pass similarity="));
    }
    if (dissimilarity < 0)
      throw CellError(i, i, negative_dissimilarity(entry, conversion.similarity));
    throw CellError(i, i,
                    message("is ", entry, ", but this similarity= rule needs a diagonal of 1"));
  }
}

}  // namespace

Index count_groups(std::span<const Index> groups, Index rows) {
  if (std::ssize(groups) != rows)
    refuse("there are ", groups.size(), " group numbers for ", rows, " rows");
  Index count = 0;
  for (const Index group : groups) {
    if (group >= rows) refuse("group numbers must be below the number of rows, got ", group);
    count = std::max(count, group + 1);
  }
  return count;
}

void check_weights(std::span<const double> weights, const char* name, Index count) {
  if (weights.empty()) return;
  if (std::ssize(weights) != count)
    refuse(name, " must have ", count, " entries, got ", weights.size());
  const auto bad =
      std::ranges::find_if(weights, [](double w) { return !(w >= 0 && w < infinity); });
  if (bad != weights.end()) {
    refuse(name, "[", bad - weights.begin(), "] is ", *bad,
           ": a weight is finite and not negative");
  }
  if ((array(weights) == 0).all()) refuse(name, " are all zero");
}

const char* non_finite_distance(double entry) {
  return std::isnan(entry) ? "is NaN: PCoA needs every distance, but mds accepts missing values"
                           : "is infinite: every distance must be finite";
}

std::string negative_dissimilarity(double entry, Similarity similarity) {
  if (similarity == Similarity::none)
    return message("is ", entry, ": a distance cannot be negative");
  if (similarity == Similarity::kernel) {
    return message("is ", entry,
                   ", which makes the squared distance s_ii + s_jj - 2 s_ij negative: "
                   "this is not a kernel matrix");
  }
  return message("is ", entry, ", a similarity above 1; if these are percentages, divide by 100");
}

double check_symmetric(const Triangle& triangle, const Vector& diagonal, const Extremes& extremes,
                       Context& context) {
  const auto problem = [](double entry) { return std::isnan(entry) ? "is NaN" : "is infinite"; };
  const double largest = check_finite(triangle, diagonal, extremes, problem, context);
  check_mirrored(triangle, extremes, input_tolerance(triangle.type()) * largest, context);
  return largest;
}

double check_distances(const Triangle& triangle, const Vector& diagonal, const Extremes& extremes,
                       const Conversion& conversion, Gaps gaps, Context& context) {
  Extremes known = extremes;
  if (gaps == Gaps::allowed && !extremes.finite) {
    check_gaps(triangle, context);
    known.finite = true;
  }
  double largest = check_finite(triangle, diagonal, known, non_finite_distance, context);
  // Condensed similarities leave out their diagonal of 1.
  if (triangle.is_condensed() && conversion.similarity != Similarity::none) {
    largest = std::max(largest, 1.0);
  }
  const double tolerance = input_tolerance(triangle.type()) * largest;
  if (!triangle.is_condensed()) check_diagonal(diagonal, triangle.size(), conversion, tolerance);
  if (extremes.lowest < -tolerance) {
    search(triangle, 1, context, [&](Index i, Index j, double entry) {
      if (!(conversion.dissimilarity(entry, diagonal[i], diagonal[j]) < -tolerance)) return;
      throw CellError(i, j, negative_dissimilarity(entry, conversion.similarity));
    });
  }
  check_mirrored(triangle, extremes, tolerance, context);
  if (extremes.highest == 0 && extremes.finite)
    refuse("all distances are zero: the objects are one and the same point");
  return largest;
}

}  // namespace ordinate::detail
