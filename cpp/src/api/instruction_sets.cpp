// The choice among the builds of the core.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include "api/core.hpp"
#include "build_settings.hpp"
#include "system/message.hpp"

#define ORDINATE_DECLARE(isa) extern "C" const ordinate::detail::Core ordinate_core_##isa;
ORDINATE_EACH_ISA(ORDINATE_DECLARE)

namespace ordinate {
namespace {

struct Build {
  std::string_view isa;
  const detail::Core* core;
};

#define ORDINATE_BUILD(isa) Build{#isa, &ordinate_core_##isa},
constexpr std::array builds{ORDINATE_EACH_ISA(ORDINATE_BUILD)};  // The slowest first.

// Not a guarded static: a child forked while another thread held the guard would wait for ever.
constinit std::atomic<const Build*> in_use{nullptr};

// An empty name asks for the best.
const Build& build_for(std::string_view isa) {
  const std::vector<std::string_view> usable = instruction_sets();
  if (usable.empty()) {
    throw UnsupportedProcessor(
        detail::message("this processor lacks ", builds[0].isa,
                        ", which ordinate was built for: build it again without ORDINATE_ISA"));
  }
  if (isa.empty()) isa = usable.back();
  if (std::ranges::find(usable, isa) == usable.end()) {
    std::string offered;
    for (const std::string_view name : usable)
      offered.append(offered.empty() ? "" : ", ").append(name);
    throw UnsupportedProcessor(detail::message(
        "ORDINATE_ISA=", isa, " is refused: this processor and installation offer ", offered));
  }
  return *std::ranges::find(builds, isa, &Build::isa);
}

const Build& chosen_build() {
  if (const Build* build = in_use.load(std::memory_order_relaxed)) return *build;
  const char* asked = std::getenv("ORDINATE_ISA");
  const Build* none = nullptr;
  in_use.compare_exchange_strong(none, &build_for(asked == nullptr ? "" : asked));
  return *in_use;
}

}  // namespace

const detail::Core& detail::chosen_core() { return *chosen_build().core; }

std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> usable;
  for (const Build& build : builds) {
    if (processor_supports(build.isa)) usable.push_back(build.isa);
  }
  return usable;
}

void use_instruction_set(std::string_view isa) { in_use = &build_for(isa); }

BuildInfo build_info() {
  const Build& build = chosen_build();
  return {.version = ORDINATE_VERSION,
          .isa = build.isa,
          .default_threads = default_threads(),
          .compiler = ORDINATE_COMPILER,
          .eigen = build.core->eigen_version};
}

}  // namespace ordinate
