#pragma once

#include <string_view>
#include <vector>

#include "ordinate/export.hpp"

namespace ordinate {

struct BuildInfo {
  std::string_view version;
  std::string_view isa;  ///< The one in use: "baseline", "avx2" or "avx512".
  int default_threads = 1;
  std::string_view compiler;
  std::string_view eigen;
};

ORDINATE_API BuildInfo build_info();

/// Whether this processor can run a build for "baseline", "avx2" or "avx512".
ORDINATE_API bool processor_supports(std::string_view isa);

/// Those that the library holds and this processor can run, the slowest first.
ORDINATE_API std::vector<std::string_view> instruction_sets();

/// Sets the one for all later calls. Default: ORDINATE_ISA in the environment, else the fastest.
ORDINATE_API void use_instruction_set(std::string_view isa);

}  // namespace ordinate
