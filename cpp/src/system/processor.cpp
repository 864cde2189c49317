#include "ordinate/build_info.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace ordinate {

// By CPUID, since not every toolchain has the library behind __builtin_cpu_supports.
bool processor_supports(std::string_view isa) {
  if (isa == "baseline") return true;
#ifdef __x86_64__
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  if (__get_cpuid(1, &a, &b, &c, &d) == 0 || !has(c, bit_OSXSAVE | bit_AVX | bit_FMA)) return false;
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d) == 0 || !has(b, bit_AVX2)) return false;
  // The system must save the wider registers too.
  constexpr unsigned avx_state = 0x06;
  constexpr unsigned avx512_state = 0xe6;
  unsigned saved = 0;  // NOLINT(misc-const-correctness): the instruction sets it.
  asm volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (isa == "avx2") return has(saved, avx_state);
  return isa == "avx512" && has(saved, avx512_state) &&
         has(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512VL | bit_AVX512BW);
#else
  return false;
#endif
}

}  // namespace ordinate
