#pragma once

#include "ordinate/export.hpp"

// For a program that prepares input within the library's limits, as the Python package does.
namespace ordinate {

/// Throws a MemoryError that names the job, its need and the remedy, unless it fits.
ORDINATE_API void require_memory(double bytes, const char* job, const char* remedy);

}  // namespace ordinate
