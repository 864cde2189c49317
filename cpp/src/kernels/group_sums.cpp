// Each lane is one grouping. A few cells of a row have as many subsets as a packet has lanes, so
// one lookup sums those that are in the row's group.

#include "kernels/group_sums.hpp"

#include <bit>

namespace ordinate::detail {
namespace {

using Lanes = PacketOf<float>;
using Bits = std::uint32_t __attribute__((vector_size(sizeof(Lanes))));
constexpr Index width = lanes_of<float>;
constexpr Index word = 64;
constexpr Index half = 32;
constexpr unsigned bits = std::countr_zero(std::uint64_t{width});
constexpr Index steps = (half + bits - 1) / bits;
static_assert(Tile::stride == word);

// By the low bits of each index.
Lanes look_up(const float* table, Bits index) {
#ifdef __AVX512F__
  return _mm512_permutexvar_ps(std::bit_cast<__m512i>(index), load(table));
#elif defined(__AVX2__)
  return _mm256_permutevar8x32_ps(load(table), std::bit_cast<__m256i>(index));
#else
  Lanes found{};
  for (Index i = 0; i < width; ++i) found[i] = table[index[i] % width];
  return found;
#endif
}

// Of the first `count` cells, which are followed by others that must not count.
Lanes subset_sums(const float* cells, Index count) {
  Lanes sums{};
  for (unsigned bit = 0; bit < bits && std::cmp_less(bit, count); ++bit) {
    Lanes chosen{};
    for (unsigned i = 0; i < width; ++i) chosen[i] = static_cast<float>((i >> bit) & 1U);
    sums += cells[bit] * chosen;
  }
  return sums;
}

// Every other half of twice a packet of words.
template <std::size_t First, std::size_t... Lane>
Bits halves(const std::uint64_t* words, std::index_sequence<Lane...> /*lanes*/) {
  Bits both[2];
  std::memcpy(both, words, sizeof(both));
  return __builtin_shufflevector(both[0], both[1], (2 * Lane + First)...);
}

}  // namespace

GroupSums::GroupSums(Index objects, std::span<const Index> sizes, Index count)
    : n_groups_(std::ssize(sizes)),
      count_(count),
      groups_(workspace<std::uint8_t>(round_up(count, width) / width, objects * width)),
      members_(workspace<std::uint64_t>(round_up(objects, word) / word,
                                        round_up(count, width) * n_groups_)) {
  for (Index i = 0; i < n_groups_; ++i) weights_[i] = 1 / static_cast<float>(sizes[i]);
  for (Index idle = count; idle % width != 0; ++idle) set(idle, std::vector<std::uint8_t>(objects));
}

void GroupSums::set(Index which, const std::vector<std::uint8_t>& groups) {
  const std::uint8_t* from = groups.data();
  std::uint8_t* to = &groups_(which / width, which % width);
  for (Index first = 0; first < std::ssize(groups); first += word) {
    std::uint64_t* members =
        &members_(first / word, round_down(which, width) * n_groups_ + which % width);
    for (Index group = 0; group < n_groups_; ++group) members[group * width] = 0;
    const Index end = std::min(first + word, std::ssize(groups));
    std::uint64_t bit = 1;
    for (Index i = first; i < end; ++i, bit <<= 1U)
      members[(to[i * width] = from[i]) * width] |= bit;
  }
}

void GroupSums::add_tile(double* sums, const float* cells, const Rectangle& tile) const {
  alignas(64) float tables[Tile::max_rows][2 * steps][width];
  const Index skipped = tile.col % word;
  for (Index i = 0; i < tile.rows; ++i) {
    alignas(64) float row[word] = {};
    std::copy_n(cells + i * Tile::stride, tile.cols, row + skipped);
    ORDINATE_UNROLL
    for (Index k = 0; k < 2 * steps; ++k) {
      const Index first = k % steps * bits;
      store(tables[i][k], subset_sums(row + k / steps * half + first, half - first));
    }
  }
  for (Index packet = 0; packet < groups_.rows(); ++packet) {
    const std::uint8_t* groups = &groups_(packet, tile.row * width);
    const std::uint64_t* members = &members_(tile.col / word, packet * width * n_groups_);
    alignas(64) std::uint64_t fellows[Tile::max_rows][width];
    for (Index i = 0; i < tile.rows; ++i) {
      ORDINATE_UNROLL
      for (Index lane = 0; lane < width; ++lane) {
        fellows[i][lane] = members[groups[i * width + lane] * width + lane];
      }
    }
    Lanes total{};
    const Index next = packet + 1 < groups_.rows() ? 1 : 0;
    for (Index i = 0; i < tile.rows; ++i) {
      // The next packet's are fetched, a little with each row.
      __builtin_prefetch(groups + next * groups_.cols() + i * width);
      for (Index at = i * pad_width; at < width * n_groups_; at += Tile::max_rows * pad_width) {
        __builtin_prefetch(members + next * width * n_groups_ + at);
      }
      const Bits low = halves<0>(fellows[i], std::make_index_sequence<width>());
      const Bits high = halves<1>(fellows[i], std::make_index_sequence<width>());
      Lanes parts[2] = {};
      ORDINATE_UNROLL
      for (unsigned k = 0; k < steps; ++k) {
        parts[0] += look_up(tables[i][k], low >> (k * bits));
        parts[1] += look_up(tables[i][steps + k], high >> (k * bits));
      }
      Bits own{};
      for (Index lane = 0; lane < width; ++lane) own[lane] = groups[i * width + lane];
      Lanes weight = look_up(weights_, own);
      for (std::uint32_t first = width; std::cmp_less(first, n_groups_); first += width) {
        weight = own >= first ? look_up(weights_ + first, own) : weight;
      }
      total += weight * (parts[0] + parts[1]);
    }
    for (const Packet part : as_doubles(total)) {
      store(sums, load(sums) + part);
      sums += lanes;
    }
  }
}

Array GroupSums::of(const Triangle& triangle, CellReader<float> read, Context& context) const {
  // No tile may cross from one word into the next.
  Shares shares = triangle.shares(static_cast<double>(20 + count_), context);
  const auto snapped = [&](Index at) { return std::min(round_up(at, word), triangle.size()); };
  for (Rectangle& share : shares) {
    share = {.row = snapped(share.row),
             .col = snapped(share.col),
             .rows = snapped(share.row + share.rows) - snapped(share.row),
             .cols = snapped(share.col + share.cols) - snapped(share.col)};
  }
  const auto add = [&](double* sums, const float* cells, const Rectangle& tile) {
    add_tile(sums, cells, tile);
  };
  return sum_over_tiles<float>(triangle, shares, read, count_, add, context);
}

}  // namespace ordinate::detail
