// Band to tridiagonal (Lang 1993). Sweep s clears row s, which pushes a bulge down the band; each
// step clears the bulge's first row and leaves the rest to later sweeps.

#include <algorithm>
#include <atomic>
#include <limits>
#include <vector>

#include "kernels/products.hpp"
#include "solver/dense/reduction.hpp"
#include "system/thread_pool.hpp"

namespace ordinate::detail {
namespace {

constexpr Index b = bandwidth;
constexpr Index packets = b / lanes;

// y = u^T block
inline void combine_rows(const double* block, const double* u, double* y) {
  constexpr Index chains = packets < 8 ? 2 : 1;
  Packet sums[chains][packets] = {};
  for (Index i = 0; i < b; i += chains) {
    ORDINATE_UNROLL
    for (Index c = 0; c < chains; ++c) {
      ORDINATE_UNROLL
      for (Index p = 0; p < packets; ++p) {
        sums[c][p] += u[i + c] * load(block + (i + c) * Band::stride + p * lanes);
      }
    }
  }
  ORDINATE_UNROLL
  for (Index p = 0; p < packets; ++p) {
    store(y + p * lanes, chains == 1 ? sums[0][p] : sums[0][p] + sums[chains - 1][p]);
  }
}

// z = block v
inline void combine_columns(const double* block, const double* v, double* z) {
  for (Index top = 0; top < b; top += lanes) {
    Packet sums[lanes] = {};
    ORDINATE_UNROLL
    for (Index p = 0; p < packets; ++p) {
      ORDINATE_UNROLL
      for (Index i = 0; i < lanes; ++i) {
        sums[i] += load(block + (top + i) * Band::stride + p * lanes) * load(v + p * lanes);
      }
    }
    store(z + top, sums_of(sums));
  }
}

// block -= u y^T + z v^T
inline void subtract_rank_two(double* __restrict block, const double* u, const double* y,
                              const double* z, const double* v) {
  constexpr Index held = std::min<Index>(packets, 4);
  for (Index left = 0; left < b; left += held * lanes) {
    Packet y_held[held];
    Packet v_held[held];
    ORDINATE_UNROLL
    for (Index p = 0; p < held; ++p) {
      y_held[p] = load(y + left + p * lanes);
      v_held[p] = load(v + left + p * lanes);
    }
    for (Index i = 0; i < b; ++i) {
      const Packet u_i = broadcast(u[i]);
      const Packet z_i = broadcast(z[i]);
      ORDINATE_UNROLL
      for (Index p = 0; p < held; ++p) {
        double* entries = block + i * Band::stride + left + p * lanes;
        store(entries, load(entries) - u_i * y_held[p] - z_i * v_held[p]);
      }
    }
  }
}

// Applies u to rows and columns [first, first + b), and replaces it by the next step's reflector.
void chase_step(Band& band, Index first, double* u) {
  alignas(64) double y[b];
  alignas(64) double z[b];
  alignas(64) double next[b];

  // Diagonal blocks are kept whole. This one has moved on by a row since the last sweep.
  double* diagonal = &band(first, first);
  for (Index j = 0; j < b - 1; ++j) {
    diagonal[(b - 1) * Band::stride + j] = diagonal[j * Band::stride + b - 1];
  }
  double* bulge = diagonal + b;
  combine_rows(bulge, u, y);
  for (Index j = 0; j < b; j += lanes) store(next + j, load(bulge + j) - u[0] * load(y + j));
  const double image = make_reflector(next, 0, b);

  combine_rows(diagonal, u, z);
  add_multiple(z, -dot(u, z, b) / 2, u, b);
  subtract_rank_two(diagonal, u, z, z, u);

  combine_columns(bulge, next, z);
  add_multiple(z, -dot(y, next, b), u, b);
  subtract_rank_two(bulge, u, y, z, next);
  std::fill_n(bulge, b, 0.0);
  bulge[0] = image;
  std::copy_n(next, b, u);
}

struct alignas(64) WavesDone {
  std::atomic<Index> count{0};
};

// A group's sweeps advance together, each one step behind the one before, so they share the cache.
void chase_group(Band& band, Index group, std::vector<WavesDone>& waves, BandReflectors* kept,
                 Context& context) {
  const Index first_sweep = group * group_size;
  const Index steps = BandReflectors::steps(band.size(), first_sweep);
  alignas(64) double reflectors[group_size][b];
  for (Index wave = 0; wave < steps + group_size - 1; ++wave) {
    // The group before must have taken its last sweep through the step after this one.
    for (long turn = 0;
         group > 0 && waves[group - 1].count.load(std::memory_order_acquire) <= wave + group_size;
         ++turn) {
      back_off(turn);
      if (turn > 1000) context.checkpoint();
    }
    for (Index i = std::max<Index>(0, wave - steps + 1); i <= std::min(wave, group_size - 1); ++i) {
      const Index sweep = first_sweep + i;
      const Index step = wave - i;
      double* u = reflectors[i];
      if (step == 0) {
        std::copy_n(&band(sweep, sweep + 1), b, u);
        band(sweep, sweep + 1) = make_reflector(u, 0, b);
      }
      if (kept != nullptr) kept->keep(sweep, step, u);
      chase_step(band, sweep + 1 + step * b, u);
    }
    waves[group].count.store(wave + 1, std::memory_order_release);
  }
  waves[group].count.store(std::numeric_limits<Index>::max(), std::memory_order_release);
  if (kept != nullptr) kept->finish_group(first_sweep);
}

}  // namespace

Tridiagonal chase_bulges(Band& band, BandReflectors* kept, Context& context) {
  const Index n = band.size();
  for (Index i = 0; i < n; ++i) {
    for (Index j = i + 1; j < i + b; ++j) band(j, i) = band(i, j);
  }
  const Index groups = (n + group_size - 2) / group_size;
  const auto size = static_cast<double>(n);
  // Each group trails the one before by its own length, which limits how many can run at once.
  const Index threads = std::min(context.threads_for(size * size * b), 1 + n / (b * group_size));
  std::vector<WavesDone> waves(groups);
  Stage stage(context, "reducing the band", size * size / 2);
  context.parallel_for(groups, threads, [&](Index group) {
    chase_group(band, group, waves, kept, context);
    stage.advance(static_cast<double>(group_size * (n - group * group_size)));
  });
  stage.finish();

  Tridiagonal result(n);
  for (Index i = 0; i < n; ++i) {
    result.diagonal[i] = band(i, i);
    result.off_diagonal[i] = band(i, i + 1);
  }
  return result;
}

}  // namespace ordinate::detail
