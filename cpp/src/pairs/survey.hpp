#pragma once

#include "kernels/triangle.hpp"

// One pass over a stored matrix, which gathers all that validation and centring need.
namespace ordinate::detail {

/// What the entries above the diagonal are like.
struct Extremes {
  double largest_entry = 0;  ///< In magnitude.
  double lowest = 0;         ///< Dissimilarity.
  double highest = 0;
  double asymmetry = 0;
  bool finite = true;  ///< Below the diagonal too.

  void operator+=(const Extremes& other);
};

/// Sums of the squared distances, over both triangles.
struct Sums {
  Array rows;
  double total = 0;
  double of_squares = 0;
};

struct Survey {
  Extremes extremes;
  Sums sums;
  /// If a block of vectors was given: that, and its product with the squares.
  RowMajor block{};
  RowMajor product{};
};

/// The two readers change a tile in place, from entries to dissimilarities and on to squares.
/// `block` is as for TriangleProduct, or empty.
Survey survey(const Triangle& triangle, TileReader to_dissimilarities, TileReader to_squares,
              RowMajor block, Context& context);

/// The sums alone, of a matrix that is known to be valid.
Sums sum_up(const Triangle& triangle, TileReader read_squares, Context& context);

}  // namespace ordinate::detail
