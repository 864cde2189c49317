#pragma once

#include <cstdint>

namespace ordinate::detail {

/// SplitMix64 (Steele, Lea and Flood 2014). Unlike the standard distributions, it gives the same
/// numbers on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  /// Uniform on (-1, 1).
  double symmetric() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    bits ^= bits >> 31U;
    return (static_cast<double>(static_cast<std::int64_t>(bits >> 12U)) + 0.5) * 0x1p-51 - 1;
  }

 private:
  std::uint64_t state_;
};

}  // namespace ordinate::detail
