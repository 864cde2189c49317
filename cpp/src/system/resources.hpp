#pragma once

#include "ordinate/errors.hpp"
#include "ordinate/host.hpp"

// What the operating system lets this process use.
namespace ordinate::detail {

/// Those left by the affinity mask and a container's quota.
int available_processors();
void check_threads(int count);

/// Judged against physical memory, or the limit of a container, job or `ulimit` if that is lower.
bool fits_in_memory(double bytes);
/// Throws a MemoryError that names the job, its need and the remedy, unless it fits.
void require_memory(double bytes, const char* job, Remedy remedy);
using ordinate::require_memory;

}  // namespace ordinate::detail
