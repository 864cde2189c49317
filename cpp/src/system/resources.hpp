#pragma once

#include <cstddef>

// What the operating system lets this process use.
namespace ordinate::detail {

/// OMP_NUM_THREADS if set, else the processors left by the affinity mask and a container's quota.
int default_threads();

/// Judged against physical memory, or the container's limit if that is lower.
bool fits_in_memory(double bytes);
/// Throws a MemoryError that names the job, its need and the remedy, unless it fits.
void require_memory(double bytes, const char* job, const char* remedy);

/// Asks for a large allocation to be backed by huge pages, which fault in several times faster.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace ordinate::detail
