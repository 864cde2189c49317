#include "system/paging.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <memory>
#include <sstream>
#include <string>

#include "system/resources.hpp"

namespace ordinate::detail {
namespace {

// Each line of the map is "start-end permissions offset device inode path".
bool is_in_a_file(const void* memory) {
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  std::ifstream maps("/proc/self/maps");
  for (std::string text; std::getline(maps, text);) {
    if (address >= std::stoull(text.substr(text.find('-') + 1, 16), nullptr, 16)) continue;
    std::string skipped;
    std::uint64_t inode = 0;
    std::istringstream(text) >> skipped >> skipped >> skipped >> skipped >> inode;
    return inode != 0;
  }
  return false;
}

}  // namespace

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

void request_pages(const std::byte* first, std::ptrdiff_t bytes) {
  const auto into_page = reinterpret_cast<std::uintptr_t>(first) % sysconf(_SC_PAGESIZE);
  madvise(const_cast<std::byte*>(first) - into_page, bytes + into_page, MADV_WILLNEED);
}

void prefer_huge_pages([[maybe_unused]] const void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  void* first = const_cast<void*>(memory);
  if (std::align(huge_page, huge_page, first, bytes) != nullptr) {
    madvise(first, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace ordinate::detail
