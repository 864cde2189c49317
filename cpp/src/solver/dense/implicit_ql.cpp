#include "solver/dense/implicit_ql.hpp"

#include <cmath>

#include "ordinate/errors.hpp"

namespace ordinate::detail {
namespace {

constexpr int max_sweeps_per_value = 60;

// The absolute part keeps the squares in a sweep from underflowing.
bool negligible(double coupling, double above, double below) {
  return std::abs(coupling) <= epsilon / 2 * (std::abs(above) + std::abs(below) + 1e-3);
}

// One shifted sweep from `last` up to `first` (Bowdler, Martin, Reinsch and Wilkinson 1968).
void sweep(double* d, double* e, Index first, Index last, RowMajor& vectors) {
  const double half_gap = (d[first + 1] - d[first]) / 2;
  const double square = e[first] * e[first];
  const double shift =
      d[first] -
      square / (half_gap + std::copysign(std::sqrt(half_gap * half_gap + square), half_gap));
  double pivot = d[last] - shift;
  double sine = 1;
  double cosine = 1;
  double moved = 0;
  for (Index i = last - 1; i >= first; --i) {
    const double bulge = sine * e[i];
    const double coupling = cosine * e[i];
    const double radius_squared = bulge * bulge + pivot * pivot;
    if (radius_squared < 1e-280) {
      d[i + 1] -= moved;
      e[i + 1] = e[last] = 0;
      return;
    }
    // The root and the division do not wait for each other, which shortens the critical path.
    const double radius = std::sqrt(radius_squared);
    const double inverse = radius * (1 / radius_squared);
    e[i + 1] = radius;
    sine = bulge * inverse;
    cosine = pivot * inverse;
    const double below = d[i + 1] - moved;
    const double mixed = ((d[i] - below) * bulge + 2 * pivot * coupling) * inverse;
    moved = sine * mixed;
    d[i + 1] = below + moved;
    pivot = cosine * mixed - coupling;
    rotate_rows(&vectors(i, 0), &vectors(i + 1, 0), cosine, sine, vectors.cols());
  }
  d[first] -= moved;
  e[first] = pivot;
  e[last] = 0;
}

}  // namespace

RowMajor implicit_ql(double* diagonal, double* off_diagonal, Index size) {
  RowMajor vectors = RowMajor::Zero(size, padded(size));
  vectors.diagonal().setOnes();
  for (Index first = 0; first < size; ++first) {
    for (int sweeps = 0;; ++sweeps) {
      Index last = first;
      while (last + 1 < size &&
             !negligible(off_diagonal[last], diagonal[last], diagonal[last + 1])) {
        ++last;
      }
      if (last == first) break;
      if (sweeps == max_sweeps_per_value)
        throw ConvergenceError("the QL iteration did not converge");
      sweep(diagonal, off_diagonal, first, last, vectors);
    }
  }
  return vectors;
}

}  // namespace ordinate::detail
