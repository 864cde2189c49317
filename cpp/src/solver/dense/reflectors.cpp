#include "solver/dense/reflectors.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

// Callers scale their matrices to a norm within 1e-50 to 1e50. Far below that, a tail is dropped
// before its square can underflow.
constexpr double negligible_square = 1e-200;

constexpr Index overlap_count = group_size * group_size;
constexpr Index band_group_length = padded(bandwidth + group_size - 1);
constexpr Index record_length = overlap_count + group_size * band_group_length;

// overlaps[i * group_size + j] = u_i . u_j, for i < j.
void find_overlaps(Input group, double* overlaps) {
  for (Index i = 0; i < group_size; ++i) {
    for (Index j = i + 1; j < group_size; ++j) {
      overlaps[i * group_size + j] = dot(&group(i, 0), &group(j, 0), group.cols);
    }
  }
}

// Calls visit(row, first, last) with the reflectors [first, last) that reach each row. The bounds
// are constants after unrolling, so the zero corners of the group cost nothing.
template <bool Banded>
[[gnu::always_inline]] inline void for_each_row(Index length, const auto& visit) {
  constexpr Index corner = Banded ? group_size - 1 : 0;
  ORDINATE_UNROLL
  for (Index row = 0; row < corner; ++row) visit(row, 0, row + 1);
  for (Index row = corner; row < length; ++row) visit(row, 0, group_size);
  ORDINATE_UNROLL
  for (Index row = 0; row < corner; ++row) visit(length + row, row + 1, group_size);
}

// x = H_0 H_1 ... H_g x. All the products u_i . x are taken in one read of x and corrected by the
// overlaps for the reflectors applied before, then x is updated once. `next(row)` prefetches.
template <Index Packets, bool Banded>
void apply_group(const double* u, Index stride, Index length, const double* overlaps, double* x,
                 const auto& next) {
  constexpr Index width = Packets * lanes;
  Packet w[group_size][Packets] = {};
  for_each_row<Banded>(length, [&](Index row, Index first, Index last) ORDINATE_INLINE {
    Packet values[Packets];
    ORDINATE_UNROLL
    for (Index p = 0; p < Packets; ++p) values[p] = load(x + row * width + p * lanes);
    if constexpr (Banded) next(row);
    ORDINATE_UNROLL
    for (Index i = 0; i < group_size; ++i) {
      if (i < first || i >= last) continue;
      const Packet entry = broadcast(u[i * stride + row]);
      ORDINATE_UNROLL
      for (Index p = 0; p < Packets; ++p) w[i][p] += entry * values[p];
    }
  });
  ORDINATE_UNROLL
  for (Index j = group_size - 1; j > 0; --j) {
    ORDINATE_UNROLL
    for (Index i = 0; i < j; ++i) {
      const Packet overlap = broadcast(overlaps[i * group_size + j]);
      ORDINATE_UNROLL
      for (Index p = 0; p < Packets; ++p) w[i][p] -= overlap * w[j][p];
    }
  }
  for_each_row<Banded>(length, [&](Index row, Index first, Index last) ORDINATE_INLINE {
    Packet values[Packets];
    ORDINATE_UNROLL
    for (Index p = 0; p < Packets; ++p) values[p] = load(x + row * width + p * lanes);
    next(Banded ? row + band_group_length - 1 : row);
    ORDINATE_UNROLL
    for (Index i = 0; i < group_size; ++i) {
      if (i < first || i >= last) continue;
      const Packet entry = broadcast(u[i * stride + row]);
      ORDINATE_UNROLL
      for (Index p = 0; p < Packets; ++p) values[p] -= entry * w[i][p];
    }
    ORDINATE_UNROLL
    for (Index p = 0; p < Packets; ++p) store(x + row * width + p * lanes, values[p]);
  });
}

template <bool Banded>
void apply_to_slab(const double* u, Index stride, Index length, const double* overlaps,
                   const Output& slab, Index first_row, const auto& next) {
  double* x = &slab(first_row, 0);
  if (slab.cols == lanes) {
    apply_group<1, Banded>(u, stride, length, overlaps, x, next);
  } else if (slab.cols == 2 * lanes) {
    apply_group<2, Banded>(u, stride, length, overlaps, x, next);
  } else {
    apply_group<3, Banded>(u, stride, length, overlaps, x, next);
  }
}

}  // namespace

double make_reflector(double* x, Index head, Index length) {
  const double first = x[head];
  // Masked whole packets: single stores just before the loads below would stall them.
  const Packet position = Eigen::internal::plset<Packet>(0);
  for (Index i = 0; i <= head; i += lanes) {
    store(x + i, position > static_cast<double>(head - i) ? load(x + i) : Packet{});
  }
  const double tail = dot(x, x, length);
  if (tail < negligible_square) {
    std::fill_n(x, length, 0.0);
    return first;
  }
  const double norm = std::sqrt(first * first + tail);
  const double image = -std::copysign(norm, first);
  const double factor = 1 / std::sqrt(norm * (norm + std::abs(first)));
  for (Index i = 0; i < length; i += lanes) {
    const auto at_head = position == static_cast<double>(head - i);
    store(x + i, factor * (at_head ? broadcast(first - image) : load(x + i)));
  }
  return image;
}

RowReflectors::RowReflectors(PackedSymmetric& matrix, Index offset, Context& context)
    : offset_(round_down(offset, pad_width)) {
  groups_.reserve(matrix.padded_size() / group_size);
  for (Index row = 0; row + offset + 1 < matrix.size(); row += group_size) {
    groups_.push_back(matrix.rows_from(row, row + offset_, group_size));
  }
  overlaps_.resize(std::ssize(groups_), overlap_count);
  context.for_pieces(std::ssize(groups_), 8, static_cast<double>(overlap_count * matrix.size()),
                     [&](Index first, Index count) {
                       for (Index g = first; g < first + count; ++g) {
                         find_overlaps(groups_[g], &overlaps_(g, 0));
                       }
                     });
}

void RowReflectors::apply(Output slab, Context& context) const {
  for (Index g = std::ssize(groups_) - 1; g >= 0; --g) {
    const Input& group = groups_[g];
    const Input& next = groups_[std::max<Index>(g - 1, 0)];
    apply_to_slab<false>(group.data, group.row_stride, group.cols, &overlaps_(g, 0), slab,
                         g * group_size + offset_, [&next](Index row) ORDINATE_INLINE {
                           const auto i =
                               static_cast<Index>(static_cast<std::size_t>(row) % group_size);
                           __builtin_prefetch(next.data + i * next.row_stride + row, 0, 2);
                         });
    if (g % 64 == 63) context.checkpoint();
  }
}

BandReflectors::BandReflectors(Index size)
    : size_(size), first_record_((size + group_size - 2) / group_size) {
  Index count = 0;
  for (Index g = std::ssize(first_record_) - 1; g >= 0; --g) {
    first_record_[g] = count;
    count += steps(size, g * group_size);
  }
  records_ = workspace(count, record_length);
}

void BandReflectors::keep(Index sweep, Index step, const double* reflector) {
  const Index i = sweep % group_size;
  double* record = &records_(first_record_[sweep / group_size] + step, 0);
  double* row = record + overlap_count + i * band_group_length;
  std::fill_n(row, band_group_length, 0.0);
  std::copy_n(reflector, bandwidth, row + i);
}

void BandReflectors::finish_group(Index first_sweep) {
  for (Index step = 0; step < steps(size_, first_sweep); ++step) {
    double* record = &records_(first_record_[first_sweep / group_size] + step, 0);
    find_overlaps({record + overlap_count, group_size, band_group_length, band_group_length},
                  record);
  }
}

// A reflector overlaps only those of later sweeps at its own step or an earlier one. So each group
// of sweeps, last first, can run down the slab in one go.
void BandReflectors::apply(Output slab, Context& context) const {
  const double* record = records_.data();
  for (Index g = std::ssize(first_record_) - 1; g >= 0; --g) {
    for (Index step = 0; step < steps(size_, g * group_size); ++step, record += record_length) {
      apply_to_slab<true>(record + overlap_count, band_group_length, bandwidth, record, slab,
                          g * group_size + 1 + step * bandwidth,
                          [record](Index turn) ORDINATE_INLINE {
                            constexpr Index pace = record_length / (2 * band_group_length) + 1;
                            __builtin_prefetch(record + 2 * record_length + turn * pace);
                          });
    }
    if (g % 64 == 63) context.checkpoint();
  }
}

}  // namespace ordinate::detail
