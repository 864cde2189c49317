#pragma once

#include <cmath>
#include <cstdint>

namespace ordinate::detail {

/// SplitMix64 (Steele, Lea and Flood 2014). It costs nothing to seed, so each task can have its
/// own.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(result_type seed = 0) : state_(seed) {}
  /// One of a seed's many streams. Nearby seeds share none.
  Random(result_type seed, result_type stream) : state_(Random(Random(seed)() + stream)()) {}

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

  /// From 0 to count - 1. No number is likelier than another by more than count / 2^64.
  std::uint32_t below(std::uint32_t count) {
    const result_type bits = (*this)();
    return static_cast<std::uint32_t>(
        ((bits >> 32U) * count + (((bits & UINT32_MAX) * count) >> 32U)) >> 32U);
  }

  // The standard library's distributions differ from one platform to the next.

  /// By Marsaglia and Bray's (1964) polar method, which gives two at a time.
  double normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    for (;;) {
      const double x = symmetric();
      const double y = symmetric();
      const double radius = x * x + y * y;
      if (radius >= 1) continue;
      const double stretch = std::sqrt(-2 * std::log(radius) / radius);
      spare_ = y * stretch;
      return x * stretch;
    }
  }

  /// With 1 degree of freedom, or at least 2: twice a gamma of Marsaglia and Tsang (2000).
  double chi_squared(double degrees) {
    if (degrees < 2) return std::pow(normal(), 2);
    const double d = degrees / 2 - 1.0 / 3;
    for (;;) {
      const double x = normal();
      const double root = 1 + x / std::sqrt(9 * d);
      const double v = root * root * root;
      if (v > 0 && std::log(std::abs(symmetric())) < x * x / 2 + d * (1 - v + std::log(v)))
        return 2 * d * v;
    }
  }

 private:
  std::uint64_t state_;
  double spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace ordinate::detail
