#pragma once

#include <functional>

#include "ordinate/execution.hpp"
#include "ordinate/export.hpp"
#include "ordinate/views.hpp"

// For a program that prepares input within the library's limits, as the Python package does.
namespace ordinate {

/// Throws a MemoryError that names the job, its need and the remedy, unless it fits.
ORDINATE_API void require_memory(double bytes, const char* job, const char* remedy);

/// Runs task(0) to task(count - 1) on the library's threads, and rethrows the first exception.
ORDINATE_API void parallel_for(Index count, const std::function<void(Index)>& task,
                               const Execution& execution = {});

}  // namespace ordinate
