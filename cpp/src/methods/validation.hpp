#pragma once

#include <cstdint>
#include <string>

#include "methods/pair_source.hpp"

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

/// Unless there are no weights, refuses any but `count` of them that are finite, not negative and
/// not all zero.
void check_weights(std::span<const double> weights, const char* name, Index count);
/// One more than the largest group number, given a number for each row.
Index count_groups(std::span<const Index> groups, Index rows);

/// What to say of a distance that is NaN or infinite.
const char* non_finite_distance(double entry);
/// What to say of an entry whose dissimilarity is negative.
std::string negative_dissimilarity(double entry, Similarity similarity);

}  // namespace ordinate::detail
