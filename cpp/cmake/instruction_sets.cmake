# Sets ordinate_isas to the instruction sets to build, and ordinate_flags_<isa> for each.
include(CheckCXXSourceRuns)

set(ordinate_flags_baseline "")
set(ordinate_flags_avx2 -mavx2 -mfma)
set(ordinate_flags_avx512 -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw
                          -mprefer-vector-width=512)

set(ordinate_known_isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND ordinate_known_isas avx2 avx512)
endif()

if(ORDINATE_ISA STREQUAL "" AND ORDINATE_PYTHON)
  set(ordinate_isas ${ordinate_known_isas})
elseif(ORDINATE_ISA STREQUAL "" OR ORDINATE_ISA STREQUAL "native")
  set(ordinate_isas baseline)
  if("avx2" IN_LIST ordinate_known_isas AND NOT CMAKE_CROSSCOMPILING)
    foreach(feature avx2 avx512vl)
      check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"${feature}\"); }"
                            ordinate_host_has_${feature})
      if(ordinate_host_has_${feature})
        string(REPLACE "vl" "" ordinate_isas ${feature})
      endif()
    endforeach()
  endif()
elseif(ORDINATE_ISA IN_LIST ordinate_known_isas)
  set(ordinate_isas ${ORDINATE_ISA})
else()
  message(FATAL_ERROR "ORDINATE_ISA must be native or one of: ${ordinate_known_isas}")
endif()
message(STATUS "ordinate: building for ${ordinate_isas}")
