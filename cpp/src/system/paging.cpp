#include "system/paging.hpp"

#include "system/platform.hpp"
#include "system/resources.hpp"

namespace ordinate::detail {

Residence residence_of(const void* first, double bytes) {
  if (bytes < 128e6 || !is_in_a_file(first)) return Residence::memory;
  return fits_in_memory(1.2 * bytes) ? Residence::cached_file : Residence::streamed_file;
}

void touch_pages(const std::byte* first, std::ptrdiff_t bytes) {
  // A fault maps the pages around it too.
  constexpr std::ptrdiff_t step = 1 << 16;
  for (std::ptrdiff_t offset = 0; offset < bytes; offset += step) {
    [[maybe_unused]] const std::byte seen = static_cast<const volatile std::byte*>(first)[offset];
  }
}

}  // namespace ordinate::detail
