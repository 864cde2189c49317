#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "ordinate/views.hpp"

// The vector type that all kernels are written on. Its width follows the compiler's flags.
namespace ordinate::detail {

template <class T>
using PacketOf = Eigen::internal::packet_traits<T>::type;
template <class T>
inline constexpr Index lanes_of = sizeof(PacketOf<T>) / sizeof(T);
using Packet = PacketOf<double>;
inline constexpr Index lanes = lanes_of<double>;
/// The floats that stand for one packet of doubles.
using HalfPacket = float __attribute__((vector_size(sizeof(Packet) / 2)));

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr bool has_32_registers = true;
#else
inline constexpr bool has_32_registers = false;
#endif

/// Doubles in a cache line. Rows are padded to a multiple of it, so loops have no remainders.
inline constexpr Index pad_width = 8;
/// The narrowest block of vectors, whose rows each fill one cache line.
inline constexpr Index block_width = pad_width;

constexpr Index round_up(Index value, Index step) { return (value + step - 1) / step * step; }
constexpr Index round_down(Index value, Index step) { return value / step * step; }
constexpr Index padded(Index length) { return round_up(length, pad_width); }

/// The same two for either element type.
template <class T>
inline constexpr Index pad_width_of = pad_width * sizeof(double) / sizeof(T);
template <class T>
constexpr Index padded_for(Index length) {
  return round_up(length, pad_width_of<T>);
}
/// One of `parts` equal shares of [0, total). Each starts on a cache line.
constexpr std::pair<Index, Index> share(Index total, Index part, Index parts) {
  const auto start = [=](Index i) { return std::min(total, padded(total * i / parts)); };
  return {start(part), start(part + 1)};
}

/// A padded row length of an odd number of cache lines, so that a column does not crowd one cache
/// set.
template <class T = double>
constexpr Index padded_stride(Index length) {
  return padded_for<T>(length) | pad_width_of<T>;
}

template <class T>
PacketOf<T> load(const T* from) {
  return Eigen::internal::ploadu<PacketOf<T>>(from);
}
/// Fewer than a packet's worth, and zeros after them.
inline Packet load_first(const double* from, Index count) {
  Packet values{};
  for (Index i = 0; i < count; ++i) values[i] = from[i];
  return values;
}
/// What follows the whole packets of a run, among zeros. Its lanes depend on `count` alone.
inline Packet load_rest(const double* run, Index count) {
  if (count < lanes) return load_first(run, count);
  const Packet places = Eigen::internal::plset<Packet>(static_cast<double>(count % lanes));
  return places < static_cast<double>(lanes) ? Packet{} : load(run + count - lanes);
}
template <class T>
void store(T* to, PacketOf<T> value) {
  Eigen::internal::pstoreu(to, value);
}
inline Packet widened(HalfPacket floats) {
#ifdef __AVX512F__
  return _mm512_cvtps_pd(floats);  // GCC 12 would convert it in two halves.
#elif defined(__AVX__)
  return _mm256_cvtps_pd(floats);
#else
  return __builtin_convertvector(floats, Packet);
#endif
}
/// A packet of either type as those of doubles.
inline std::array<Packet, 1> as_doubles(Packet values) { return {values}; }
inline std::array<Packet, 2> as_doubles(PacketOf<float> values) {
  // With a cast to an array of halves, GCC would keep the caller's sums in memory.
  return [=]<int... Lane>(std::integer_sequence<int, Lane...> /*lanes*/) {
    return std::array<Packet, 2>{widened(HalfPacket{values[Lane]...}),
                                 widened(HalfPacket{values[lanes + Lane]...})};
  }(std::make_integer_sequence<int, lanes>());
}
inline void store_rounded(double* to, Packet value) { store(to, value); }
inline void store_rounded(float* to, Packet value) {
  const auto rounded = __builtin_convertvector(value, HalfPacket);
  std::memcpy(to, &rounded, sizeof(rounded));
}
inline Packet broadcast(double value) { return Eigen::internal::pset1<Packet>(value); }
// These two ignore a NaN in b on every processor, as Eigen's do not.
inline Packet minimum(Packet a, Packet b) { return b < a ? b : a; }
inline Packet maximum(Packet a, Packet b) { return b > a ? b : a; }
inline auto is_nan(Packet a) { return a != a; }  // NOLINT(misc-redundant-expression)
inline Packet magnitude(Packet a) { return Eigen::internal::pabs(a); }
/// sum + value in the lanes where a = b, and sum in the others.
template <class Lanes>
Lanes add_where_equal(Lanes sum, Lanes value, Lanes a, Lanes b) {
#ifdef __AVX512F__  // GCC 12 would make it three instructions.
  if constexpr (sizeof(sum[0]) == sizeof(float)) {
    return _mm512_mask_add_ps(sum, _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ), sum, value);
  } else {
    return _mm512_mask_add_pd(sum, _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ), sum, value);
  }
#else
  return sum + (a == b ? value : Lanes{});
#endif
}
/// Exact, as Eigen's is not on every instruction set. The loop becomes one instruction.
inline Packet square_root(Packet a) {
  for (Index i = 0; i < lanes; ++i) a[i] = __builtin_sqrt(a[i]);
  return a;
}
inline double sum_of(Packet a) { return Eigen::internal::predux(a); }
inline double min_of(Packet a) { return Eigen::internal::predux_min(a); }
inline double max_of(Packet a) { return Eigen::internal::predux_max(a); }

/// Loads a square of lanes x lanes, transposed.
inline Eigen::internal::PacketBlock<Packet, lanes> load_transposed(const double* from,
                                                                   Index stride) {
  Eigen::internal::PacketBlock<Packet, lanes> square;
  for (Index i = 0; i < lanes; ++i) square.packet[i] = load(from + i * stride);
  Eigen::internal::ptranspose(square);
  return square;
}

/// Lane i of the result is the sum of packets[i].
inline Packet sums_of(const Packet* packets) {
  Eigen::internal::PacketBlock<Packet, lanes> square;
  for (Index i = 0; i < lanes; ++i) square.packet[i] = packets[i];
  Eigen::internal::ptranspose(square);
  for (Index half = lanes / 2; half > 0; half /= 2) {
    for (Index i = 0; i < half; ++i) square.packet[i] += square.packet[i + half];
  }
  return square.packet[0];
}

}  // namespace ordinate::detail

// Arrays of packets stay in registers only if the loops over them are unrolled.
#define ORDINATE_UNROLL _Pragma("GCC unroll 32")
#define ORDINATE_INLINE __attribute__((always_inline))
