#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace ordinate::detail {

/// The CRC-32 of zlib and PNG, 16 bytes at a step (Kounavis and Berry 2005).
class Crc32 {
 public:
  void add(const void* data, std::size_t count) {
    const auto* bytes = static_cast<const unsigned char*>(data);
    std::uint32_t state = state_;
    for (; count >= step; count -= step, bytes += step) {
      std::uint32_t ahead = 0;  // It does not wait for the step before.
      for (std::size_t i = 4; i < step; ++i) ahead ^= tables[step - 1 - i][bytes[i]];
      for (std::size_t i = 0; i < 4; ++i)
        ahead ^= tables[step - 1 - i][bytes[i] ^ ((state >> (8 * i)) & 0xffU)];
      state = ahead;
    }
    for (; count > 0; --count, ++bytes) state = (state >> 8U) ^ tables[0][(state ^ *bytes) & 0xffU];
    state_ = state;
  }

  [[nodiscard]] std::uint32_t value() const { return ~state_; }

 private:
  static constexpr std::size_t step = 16;
  // Table i has the remainder of each byte, followed by i zeros.
  static constexpr auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, step> all{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t remainder = byte;
      for (auto& table : all) {
        for (int bit = 0; bit < 8; ++bit)
          remainder = (remainder >> 1U) ^ (0xedb88320U * (remainder & 1U));
        table[byte] = remainder;
      }
    }
    return all;
  }();

  std::uint32_t state_ = ~0U;
};

}  // namespace ordinate::detail
