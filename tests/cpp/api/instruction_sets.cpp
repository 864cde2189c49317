#include <cstdlib>

#include "support/jobs.hpp"

namespace {

TEST_CASE("the best instruction set is chosen, and each gives the same answers") {
  const std::string_view chosen = ordinate::build_info().isa;
  const char* expected = std::getenv("EXPECTED_ISA");
  CHECK(chosen == (expected != nullptr ? expected : ordinate::instruction_sets().back()));
  const Jobs jobs(150);
  for (const auto& [name, job] : jobs.all) {
    ordinate::use_instruction_set(chosen);
    const double answer = job({});
    for (const std::string_view isa : ordinate::instruction_sets()) {
      ordinate::use_instruction_set(isa);
      CHECK(ordinate::build_info().isa == isa);
      CHECK_MESSAGE(job({}) == near(answer, 1e-5), name);
    }
  }
  ordinate::use_instruction_set(chosen);
}

TEST_CASE("one that cannot run is refused") {
  for (const char* isa : {"avx2", "avx512", "sse9"}) {
    if (!ordinate::processor_supports(isa)) {
      CHECK_THROWS_AS(ordinate::use_instruction_set(isa), ordinate::UnsupportedProcessor);
    }
  }
}

}  // namespace
