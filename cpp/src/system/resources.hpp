#pragma once

#include "ordinate/errors.hpp"

// What the operating system lets this process use.
namespace ordinate::detail {

/// Those left by the affinity mask and a container's quota.
int available_processors();
/// OMP_NUM_THREADS if set, else those.
int default_threads();

/// Judged against physical memory, or the limit of a container, job or `ulimit` if that is lower.
bool fits_in_memory(double bytes);
/// Throws a MemoryError that names the job, its need and the remedy, unless it fits.
void require_memory(double bytes, const char* job, const char* remedy);
void require_memory(double bytes, const char* job, Remedy remedy);

}  // namespace ordinate::detail
