// The steps of `one_stage.cpp` and `implicit_ql.cpp`, with masks in place of branches.

#include "solver/lane_eigen.hpp"

#include <bit>
#include <cstdint>

namespace ordinate::detail {
namespace {

constexpr int max_sweeps = 60;

Packet with_sign_of(Packet size, Packet sign) { return sign < 0 ? -size : size; }

Packet power_of_two_below(Packet size) {
  using Bits = std::uint64_t __attribute__((vector_size(sizeof(Packet))));
  const auto power = std::bit_cast<Packet>(std::bit_cast<Bits>(size) & 0x7ff0'0000'0000'0000U);
  return power > 0 ? power : broadcast(1);
}

Packet dot(const Packet* a, const Packet* b, Index first, Index end) {
  Packet sum{};
  for (Index j = first; j < end; ++j) sum += a[j] * b[j];
  return sum;
}

void rotate(Packet& a, Packet& b, Packet cosine, Packet sine) {
  const Packet first = a;
  const Packet second = b;
  a = cosine * first - sine * second;
  b = sine * first + cosine * second;
}

void rotate(Packet* a, Packet* b, Packet cosine, Packet sine, Index length) {
  for (Index j = 0; j < length; ++j) rotate(a[j], b[j], cosine, sine);
}

}  // namespace

// Row k keeps its reflector.
void LaneEigen::tridiagonalise() {
  const Index n = size_;
  Packet* couplings = work_[0];
  Packet* w = work_[1];
  for (Index k = 0; k < n; ++k) {
    Packet* u = matrix[k];
    values[0][k] = u[k];
    couplings[k] = k + 1 < n ? u[k + 1] : Packet{};
    if (k + 2 >= n) continue;
    const Packet head = u[k + 1];
    const Packet tail = dot(u, u, k + 2, n);
    const auto reflects = tail > 1e-200;
    const Packet norm = square_root(head * head + tail);
    couplings[k] = reflects ? -with_sign_of(norm, head) : head;
    const Packet factor = reflects ? 1.0 / square_root(norm * (norm + magnitude(head))) : Packet{};
    u[k + 1] -= couplings[k];
    for (Index j = k + 1; j < n; ++j) {
      u[j] *= factor;
      w[j] = Packet{};
    }
    for (Index i = k + 1; i < n; ++i) {
      const Packet* row = matrix[i];
      const Packet own = u[i];
      Packet sum = row[i] * own;
      for (Index j = i + 1; j < n; ++j) {
        sum += row[j] * u[j];
        w[j] += row[j] * own;
      }
      w[i] += sum;
    }
    const Packet half = dot(u, w, k + 1, n) / 2.0;
    for (Index j = k + 1; j < n; ++j) w[j] -= half * u[j];
    for (Index i = k + 1; i < n; ++i) {
      Packet* row = matrix[i];
      const Packet u_i = u[i];
      const Packet w_i = w[i];
      for (Index j = i; j < n; ++j) row[j] = row[j] - u_i * w[j] - w_i * u[j];
    }
  }
}

void LaneEigen::form_vectors() {
  const Index n = size_;
  vectors.cells().setZero();
  for (Index i = 0; i < n; ++i) vectors[i][i] = broadcast(1);
  for (Index k = n - 3; k >= 0; --k) {
    const Packet* u = matrix[k];
    for (Index i = k + 1; i < n; ++i) {
      Packet* row = vectors[i];
      const Packet along = dot(row, u, k + 1, n);
      for (Index j = k + 1; j < n; ++j) row[j] -= along * u[j];
    }
  }
}

// Each lane joins at its own `last`, and does not if that is `first`.
void LaneEigen::sweep(Index first, Packet last) {
  Packet* d = values[0];
  Packet* e = work_[0];
  const Packet one = broadcast(1);
  const Packet half_gap = (d[first + 1] - d[first]) / 2.0;
  const Packet square = e[first] * e[first];
  const Packet shift =
      d[first] -
      square / (half_gap + with_sign_of(square_root(half_gap * half_gap + square), half_gap));
  const auto top = static_cast<Index>(max_of(last));
  Packet pivot = d[top] - shift;
  Packet sine = one;
  Packet cosine = one;
  Packet moved{};
  for (Index i = top - 1; i >= first; --i) {
    const auto active = last > static_cast<double>(i);
    const Packet bulge = sine * e[i];
    const Packet coupling = cosine * e[i];
    const Packet squared = bulge * bulge + pivot * pivot;
    const Packet radius = square_root(squared < 1e-280 ? broadcast(not_a_number) : squared);
    const Packet inverse = radius * (1.0 / squared);
    e[i + 1] = last > static_cast<double>(i + 1) ? radius : e[i + 1];
    sine = active ? bulge * inverse : one;
    cosine = active ? pivot * inverse : one;
    const Packet below = d[i + 1] - moved;
    const Packet mixed = ((d[i] - below) * bulge + 2.0 * pivot * coupling) * inverse;
    moved = active ? sine * mixed : Packet{};
    d[i + 1] = below + moved;
    pivot = active ? cosine * mixed - coupling : d[i] - shift;
    rotate(vectors[i], vectors[i + 1], cosine, active ? sine : Packet{}, size_);
  }
  d[first] -= moved;
  e[first] = last > static_cast<double>(first) ? pivot : e[first];
}

void LaneEigen::solve() {
  const Index n = size_;
  Packet largest{};
  for (Index i = 0; i < n; ++i) {
    for (Index j = i; j < n; ++j) largest = maximum(largest, magnitude(matrix[i][j]));
  }
  const Packet unit = power_of_two_below(largest);
  const Packet inverse = 1.0 / unit;
  for (Index i = 0; i < n; ++i) {
    for (Index j = i; j < n; ++j) matrix[i][j] *= inverse;
  }
  tridiagonalise();
  form_vectors();
  Packet* d = values[0];
  Packet* e = work_[0];
  for (Index first = 0; first + 1 < n; ++first) {
    for (int sweeps = 0; sweeps <= max_sweeps; ++sweeps) {
      Packet last = broadcast(static_cast<double>(n - 1));
      for (Index i = n - 2; i >= first; --i) {
        const auto is_coupled =
            magnitude(e[i]) > epsilon / 2 * (magnitude(d[i]) + magnitude(d[i + 1]) + 1e-3);
        e[i] = is_coupled ? e[i] : Packet{};
        last = is_coupled ? last : broadcast(static_cast<double>(i));
      }
      if (max_of(last) == static_cast<double>(first)) break;
      sweep(first, last);
      if (sweeps < max_sweeps) continue;
      d[first] = last > static_cast<double>(first) ? broadcast(not_a_number) : d[first];
    }
  }
  for (Index i = 0; i < n; ++i) d[i] *= unit;
}

// Jacobi's method, with the relative criterion of Demmel and Veselic (1992).
void LaneEigen::refine(Packet wanted, Packet zero) {
  const Index n = size_;
  bool turned = true;
  for (int sweeps = 0; turned && sweeps < max_sweeps; ++sweeps) {
    turned = false;
    for (Index i = 0; i < n; ++i) {
      for (Index j = i + 1; j < n; ++j) {
        const Packet a = matrix[i][i];
        const Packet b = matrix[j][j];
        const Packet off = matrix[i][j];
        const Packet matters = maximum(a, b) > zero / static_cast<double>(n) ? wanted : Packet{};
        const Packet level = epsilon * square_root(maximum(a, zero) * maximum(b, zero));
        const Packet turns = magnitude(off) > level ? matters : Packet{};
        if (max_of(turns) == 0) continue;
        turned = true;
        const Packet half_gap = (b - a) / 2.0;
        const Packet radical = with_sign_of(square_root(half_gap * half_gap + off * off), half_gap);
        const Packet tangent = turns > 0 ? off / (half_gap + radical) : Packet{};
        const Packet cosine = 1.0 / square_root(1.0 + tangent * tangent);
        const Packet sine = tangent * cosine;
        rotate(matrix[i], matrix[j], cosine, sine, n);
        rotate(vectors[i], vectors[j], cosine, sine, n);
        matrix[i][i] = a - tangent * off;
        matrix[j][j] = b + tangent * off;
        matrix[i][j] = matrix[j][i] = turns > 0 ? Packet{} : off;
        for (Index k = 0; k < n; ++k) {
          matrix[k][i] = matrix[i][k];
          matrix[k][j] = matrix[j][k];
        }
      }
    }
  }
  for (Index i = 0; i < n; ++i) values[0][i] = wanted > 0 ? matrix[i][i] : values[0][i];
}

}  // namespace ordinate::detail
