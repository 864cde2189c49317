#pragma once

#include <cstddef>
#include <cstdint>

// Input that is a mapped file, which the system reads from disk as it is touched.
namespace ordinate::detail {

enum class Residence : std::uint8_t {
  memory,
  cached_file,    ///< The first pass reads it, and then it stays in memory.
  streamed_file,  ///< It does not fit, so every pass reads it.
};

/// Where a range of memory lies. A small one counts as `memory`, since asking takes 0.1 ms.
Residence residence_of(const void* first, double bytes);

/// Reads a run of a file in order, which lets the system read ahead.
void touch_pages(const std::byte* first, std::ptrdiff_t bytes);
/// Starts to read a run of a file, and nothing around it.
void request_pages(const std::byte* first, std::ptrdiff_t bytes);

/// Asks for huge pages: new memory faults in several times faster, and a file is read in long runs.
void prefer_huge_pages(const void* memory, std::size_t bytes);

}  // namespace ordinate::detail
