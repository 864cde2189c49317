#pragma once

#include <cstdint>
#include <string>

#include "pairs/pair_source.hpp"

// A survey tells whether a matrix is at fault. These find the first such cell and throw CellError.
namespace ordinate::detail {

/// Whether NaN may stand for a missing pair.
enum class Gaps : std::uint8_t { refused, allowed };

/// Returns the magnitude of the largest entry.
double check_symmetric(PairSource& pairs, const Reading& reading, const Extremes& extremes,
                       Context& context);

/// Likewise.
double check_distances(PairSource& pairs, const Reading& reading, const Extremes& extremes,
                       Gaps gaps, Context& context);

/// What to say of a distance that is NaN or infinite.
const char* non_finite_distance(double entry);
/// What to say of an entry whose dissimilarity is negative.
CellError negative_dissimilarity(Index row, Index col, double entry, Similarity similarity,
                                 Remedy for_distances = Remedy::none);

}  // namespace ordinate::detail
