#pragma once

#include <cstddef>

#include "ordinate/views.hpp"

namespace ordinate::detail {

/// Asks for a rectangle of memory a little at a time, so that it arrives during other arithmetic.
class Prefetcher {
 public:
  Prefetcher() = default;
  Prefetcher(const std::byte* first, Index runs, Index run_bytes, Index step_bytes)
      : run_(first),
        runs_left_(step_bytes == run_bytes ? 1 : runs),
        run_bytes_((step_bytes == run_bytes ? runs : 1) * run_bytes + cache_line - 1),
        step_bytes_(step_bytes),
        slices_(runs_left_ * ((run_bytes_ + cache_line - 1) / cache_line)) {}

  /// Asks for the next share of the whole.
  void fetch(double share) {
    for (auto count = static_cast<Index>(share * static_cast<double>(slices_)) + 1;
         count > 0 && runs_left_ > 0; --count) {
      __builtin_prefetch(run_ + offset_, 0, 2);
      offset_ += cache_line;
      if (offset_ < run_bytes_) continue;
      offset_ = 0;
      run_ += step_bytes_;
      --runs_left_;
    }
  }

 private:
  static constexpr Index cache_line = 64;

  const std::byte* run_ = nullptr;
  Index runs_left_ = 0;
  Index run_bytes_ = 0;
  Index step_bytes_ = 0;
  Index slices_ = 0;
  Index offset_ = 0;
};

}  // namespace ordinate::detail
