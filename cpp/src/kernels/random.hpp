#pragma once

#include <cstdint>

namespace ordinate::detail {

/// SplitMix64 (Steele, Lea and Flood 2014). It costs nothing to seed, so each task can have its
/// own.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(result_type seed = 0) : state_(seed) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }

  result_type operator()() {
    result_type bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  /// Uniform on (-1, 1).
  double symmetric() {
    return (static_cast<double>(static_cast<std::int64_t>((*this)() >> 12U)) + 0.5) * 0x1p-51 - 1;
  }

 private:
  std::uint64_t state_;
};

}  // namespace ordinate::detail
