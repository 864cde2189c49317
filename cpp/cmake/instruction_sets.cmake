# Sets ordinate_isas to the instruction sets to build, ordinate_flags_<isa> for each, and
# ordinate_native_isa to the best that this machine runs.
include(CheckCXXSourceCompiles)
include(CheckCXXSourceRuns)

set(ordinate_flags_baseline "")
set(ordinate_flags_avx2 -mavx2 -mfma)
set(ordinate_flags_avx512 -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw
                          -mprefer-vector-width=512)

# The compiler knows its target better than CMAKE_SYSTEM_PROCESSOR does.
check_cxx_source_compiles("int main() { return __x86_64__; }" ordinate_is_x86_64)
set(ordinate_known_isas baseline)
# MinGW's GCC misaligns AVX values on the stack.
if(ordinate_is_x86_64 AND NOT (WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"))
  list(APPEND ordinate_known_isas avx2 avx512)
endif()

set(ordinate_native_isa baseline)
if("avx2" IN_LIST ordinate_known_isas AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
   AND (ORDINATE_ISA STREQUAL "native" OR ORDINATE_TESTS))
  foreach(feature avx2 avx512vl)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"${feature}\"); }"
                          ordinate_host_has_${feature})
    if(ordinate_host_has_${feature})
      string(REPLACE "vl" "" ordinate_native_isa ${feature})
    endif()
  endforeach()
endif()

if(ORDINATE_ISA STREQUAL "" AND APPLE)
  set(ordinate_isas baseline)  # Xcode has no objcopy to keep several apart, and Arm needs one.
elseif(ORDINATE_ISA STREQUAL "")
  set(ordinate_isas ${ordinate_known_isas})
elseif(ORDINATE_ISA STREQUAL "native")
  set(ordinate_isas ${ordinate_native_isa})
elseif(ORDINATE_ISA IN_LIST ordinate_known_isas)
  set(ordinate_isas ${ORDINATE_ISA})
else()
  message(FATAL_ERROR "ORDINATE_ISA must be empty, native or one of: ${ordinate_known_isas}")
endif()
message(STATUS "ordinate: building for ${ordinate_isas}")
