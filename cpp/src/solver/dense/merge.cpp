#include "solver/dense/merge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/products.hpp"
#include "solver/dense/implicit_ql.hpp"

namespace ordinate::detail {
namespace {

// The matrix has a norm of about 1.
constexpr double deflation_tolerance = 2 * epsilon;

}  // namespace

Merge::Merge(Eigenpairs& pairs, Index begin, Index middle, Index end, double coupling,
             Context& context) {
  // The joined block is diag(values) + strength z z^T, with |z| = 1.
  const double strength = 2 * std::abs(coupling);
  auto inner_left = pairs.last_entries.segment(begin, middle - begin);
  auto inner_right = pairs.first_entries.segment(middle, end - middle);
  Array z(end - begin);
  z.head(middle - begin) = std::sqrt(0.5) * inner_left;
  z.tail(end - middle) = std::copysign(std::sqrt(0.5), coupling) * inner_right;
  inner_left.setZero();
  inner_right.setZero();

  deflate(pairs, begin, z, strength);
  secular_.size = std::ssize(slots_);
  secular_.poles.setConstant(padded(secular_.size), Secular::distant_pole);
  secular_.z.setZero(padded(secular_.size));
  for (Index i = 0; i < secular_.size; ++i) {
    secular_.poles[i] = pairs.values[slots_[i]];
    secular_.z[i] = std::sqrt(strength) * z[slots_[i] - begin];
  }
  secular_.solve(context);
  update_pairs(pairs, context);
}

// A pair stays as it is if its z is negligible, or can be made so by a rotation with a neighbour of
// nearly the same value (Dongarra and Sorensen 1987). The others become poles.
void Merge::deflate(Eigenpairs& pairs, Index begin, Array& z, double strength) {
  Array& values = pairs.values;
  std::vector<Index> order(z.size());
  std::iota(order.begin(), order.end(), begin);
  std::ranges::sort(order, {}, [&](Index slot) { return values[slot]; });
  slots_.reserve(order.size());
  for (const Index slot : order) {
    double& z_here = z[slot - begin];
    if (strength * std::abs(z_here) <= deflation_tolerance) continue;
    if (!slots_.empty()) {
      const Index before = slots_.back();
      const double z_before = z[before - begin];
      const double square = z_before * z_before + z_here * z_here;
      const double gap = values[slot] - values[before];
      if (gap * std::abs(z_before * z_here) <= deflation_tolerance * square) {
        const double radius = std::sqrt(square);
        const double cosine = z_here / radius;
        const double sine = z_before / radius;
        z_here = radius;
        values[before] += gap * sine * sine;
        values[slot] -= gap * sine * sine;
        for (Array* ends : {&pairs.first_entries, &pairs.last_entries}) {
          const double old = (*ends)[before];
          (*ends)[before] = cosine * old - sine * (*ends)[slot];
          (*ends)[slot] = sine * old + cosine * (*ends)[slot];
        }
        rotations_.push_back({.deflated = before, .kept = slot, .cosine = cosine, .sine = sine});
        slots_.pop_back();
      }
    }
    slots_.push_back(slot);
  }
}

void Merge::update_pairs(Eigenpairs& pairs, Context& context) {
  const Index size = secular_.size;
  RowMajor ends = RowMajor::Zero(2, padded(size));
  for (Index i = 0; i < size; ++i) {
    ends(0, i) = pairs.first_entries[slots_[i]];
    ends(1, i) = pairs.last_entries[slots_[i]];
  }
  inverse_norms_.resize(size);
  context.for_pieces(size, 64, 12 * static_cast<double>(size), [&](Index from, Index count) {
    for (Index j = from; j < from + count; ++j) {
      Packet squares{};
      Packet first{};
      Packet last{};
      for (Index i = 0; i < size; i += lanes) {
        const Packet entries = secular_.entries(i, j);
        squares += entries * entries;
        first += entries * load(&ends(0, i));
        last += entries * load(&ends(1, i));
      }
      inverse_norms_[j] = 1 / std::sqrt(sum_of(squares));
      pairs.values[slots_[j]] = secular_.origins[j] + secular_.offsets[j];
      pairs.first_entries[slots_[j]] = sum_of(first) * inverse_norms_[j];
      pairs.last_entries[slots_[j]] = sum_of(last) * inverse_norms_[j];
    }
  });
}

void Merge::apply(Output x, Index first_slot, Context& context) const {
  // Only roots that some column uses take part: at the top of the tree, one for each column.
  const Index size = secular_.size;
  std::vector<Index> roots;
  roots.reserve(size);
  RowMajor weights(size, x.cols);
  for (Index j = 0; j < size; ++j) {
    const auto row = array(&x(slots_[j] - first_slot, 0), x.cols);
    if ((row == 0).all()) continue;
    weights.row(std::ssize(roots)) = inverse_norms_[j] * row.matrix().transpose();
    roots.push_back(j);
  }

  // The eigenvectors of the secular problem are made a block at a time, and never stored.
  constexpr Index block_rows = 96;
  constexpr Index block_roots = 128;
  const Index used = std::ssize(roots);
  RowMajor block(std::min(block_roots, used), padded_stride(std::min(block_rows, size)));
  RowMajor product(std::min(block_rows, size), x.cols);
  for (Index top = 0; top < size && used > 0; top += block_rows) {
    const Index height = std::min(block_rows, size - top);
    for (Index first = 0; first < used; first += block_roots) {
      const Index depth = std::min(block_roots, used - first);
      for (Index j = 0; j < depth; ++j) {
        for (Index i = 0; i < height; i += lanes) {
          store(&block(j, i), secular_.entries(top + i, roots[first + j]));
        }
      }
      multiply(product.topRows(height), first == 0 ? Update::assign : Update::add,
               block.topLeftCorner(depth, height).transpose(), weights.middleRows(first, depth));
    }
    for (Index i = 0; i < height; ++i)
      std::copy_n(&product(i, 0), x.cols, &x(slots_[top + i] - first_slot, 0));
    if (top > 0) context.checkpoint();
  }

  for (Index r = std::ssize(rotations_) - 1; r >= 0; --r) {
    const Rotation& turn = rotations_[r];
    rotate_rows(&x(turn.deflated - first_slot, 0), &x(turn.kept - first_slot, 0), turn.cosine,
                -turn.sine, x.cols);
  }
}

}  // namespace ordinate::detail
