// The processor and the memory of the machine.

#include "ordinate/host.hpp"

#include <atomic>

#include "api/entry.hpp"
#include "kernels/instruction_set.hpp"
#include "ordinate/build_info.hpp"
#include "system/resources.hpp"

namespace ordinate {

void check_processor() {
  // Not a guarded static: a child forked while another thread held the guard would wait for ever.
  static constinit std::atomic<bool> supported{false};
  if (!supported) supported = processor_supports(detail::compiled_isa);
  if (!supported) {
    throw UnsupportedProcessor(std::string("this processor lacks ") + detail::compiled_isa +
                               ", which ordinate was built for: rebuild with a lower ORDINATE_ISA");
  }
}

bool processor_supports(std::string_view isa) {
#ifdef __x86_64__
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == "avx2") return avx2;
  if (isa == "avx512") {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  }
#endif
  return isa == "baseline";
}

BuildInfo build_info() {
  return {.version = ORDINATE_VERSION,
          .isa = detail::compiled_isa,
          .default_threads = detail::default_threads(),
          .compiler = ORDINATE_COMPILER,
          .eigen = detail::eigen_version};
}

void require_memory(double bytes, const char* job, const char* remedy) {
  detail::require_memory(bytes, job, remedy);
}

}  // namespace ordinate
