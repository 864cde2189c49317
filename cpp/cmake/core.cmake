# Object libraries: ordinate_front and ordinate_system, built once for the baseline, and
# ordinate_core_<isa>. ordinate_link() puts them all in a target.
find_package(Threads REQUIRED)
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()

# The settings of a project that includes this one must not make it slow, or drop its NaN checks.
set(ordinate_options -Wall -Wextra $<$<BOOL:${ORDINATE_WERROR}>:-Werror> -fno-fast-math -fno-lto)
if(ORDINATE_SANITIZE)
  list(APPEND ordinate_options -O1 -UNDEBUG)
elseif(NOT (PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL "Debug"))
  list(APPEND ordinate_options -O3 -DNDEBUG)
endif()

set(ordinate_cpp ${PROJECT_SOURCE_DIR}/cpp)

function(ordinate_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE ${ordinate_cpp}/include ${ordinate_cpp}/src)
  target_compile_options(${target} PRIVATE ${ordinate_options})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    CXX_SCAN_FOR_MODULES OFF INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
endfunction()

set(ordinate_table ${ordinate_cpp}/src/api/core_table.cpp)
file(GLOB ordinate_front_sources CONFIGURE_DEPENDS ${ordinate_cpp}/src/api/*.cpp ${ordinate_cpp}/src/models/*.cpp)
list(REMOVE_ITEM ordinate_front_sources ${ordinate_table})
add_library(ordinate_front OBJECT ${ordinate_front_sources})
ordinate_configure(ordinate_front)
list(TRANSFORM ordinate_isas REPLACE "^(.+)$" "X(\\1)" OUTPUT_VARIABLE ordinate_each_isa)
list(JOIN ordinate_each_isa " " ordinate_each_isa)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/build_settings.hpp CONTENT [[
#define ORDINATE_VERSION "@PROJECT_VERSION@"
#define ORDINATE_COMPILER "@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@"
#define ORDINATE_EACH_ISA(X) @ordinate_each_isa@
]] @ONLY)
target_include_directories(ordinate_front PRIVATE ${PROJECT_BINARY_DIR}/generated)

file(GLOB ordinate_system_sources CONFIGURE_DEPENDS ${ordinate_cpp}/src/system/*.cpp)
if(WIN32)
  list(FILTER ordinate_system_sources EXCLUDE REGEX "_posix.cpp$")
else()
  list(FILTER ordinate_system_sources EXCLUDE REGEX "_windows.cpp$")
endif()
add_library(ordinate_system OBJECT ${ordinate_system_sources})
ordinate_configure(ordinate_system)

file(GLOB_RECURSE ordinate_core_sources CONFIGURE_DEPENDS
     ${ordinate_cpp}/src/kernels/*.cpp ${ordinate_cpp}/src/solver/*.cpp ${ordinate_cpp}/src/tables/*.cpp
     ${ordinate_cpp}/src/pairs/*.cpp ${ordinate_cpp}/src/methods/*.cpp ${ordinate_cpp}/src/remote/*.cpp)
# Neither flag reorders arithmetic: one lets square roots vectorise, the other fuses a * b + c.
set(ordinate_core_options -fno-math-errno -ffp-contract=fast
    # GCC 12 warns falsely inside its own AVX-512 headers.
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized;-Wno-ignored-attributes>")
if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Else Eigen 3.4 takes it for an old GCC, and wraps its vectors in a way that AVX-512 cannot use.
  list(APPEND ordinate_core_options -U__GXX_ABI_VERSION -D__GXX_ABI_VERSION=1004)
endif()
set(ordinate_objects $<TARGET_OBJECTS:ordinate_front> $<TARGET_OBJECTS:ordinate_system>)
foreach(isa ${ordinate_isas})
  set(core ordinate_core_${isa})
  add_library(${core} OBJECT ${ordinate_core_sources} ${ordinate_table})
  ordinate_configure(${core})
  target_link_libraries(${core} PRIVATE Eigen3::Eigen)
  target_precompile_headers(${core} PRIVATE <Eigen/Core>)
  target_compile_options(${core} PRIVATE ${ordinate_core_options} ${ordinate_flags_${isa}})
  # Under another name, our Eigen cannot merge with that of a host which links us statically.
  target_compile_definitions(${core} PRIVATE EIGEN_DONT_PARALLELIZE EIGEN_FAST_MATH=0
    Eigen=ordinate_eigen ORDINATE_CORE=ordinate_core_${isa})
  if(isa STREQUAL "baseline" OR APPLE)
    list(APPEND ordinate_objects $<TARGET_OBJECTS:${core}>)
    continue()
  endif()

  set(folder ${PROJECT_BINARY_DIR}/renamed/${isa})
  set(renamed "")
  foreach(source ${ordinate_core_sources} ${ordinate_table})
    list(LENGTH renamed number)
    math(EXPR number "${number} + 1")
    list(APPEND renamed ${folder}/${number}.o)
  endforeach()
  set(objects "$<FILTER:$<TARGET_OBJECTS:${core}>,EXCLUDE,cmake_pch>")
  file(GENERATE OUTPUT ${folder}/$<CONFIG>.cmake CONTENT "set(OBJECTS [[${objects}]])
include([[${ordinate_cpp}/cmake/rename_symbols.cmake]])\n")
  add_custom_command(OUTPUT ${renamed}
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DISA=${isa} -DFOLDER=${folder}
            -P ${folder}/$<CONFIG>.cmake
    DEPENDS ${core} "${objects}" ${ordinate_cpp}/cmake/rename_symbols.cmake
    COMMENT "Giving the ${isa} code its own symbols" VERBATIM)
  add_custom_target(ordinate_rename_${isa} DEPENDS ${renamed})
  list(APPEND ordinate_objects ${renamed})
  list(APPEND ordinate_renamings ordinate_rename_${isa})
endforeach()

function(ordinate_link target)
  target_sources(${target} PRIVATE ${ordinate_objects})
  target_link_libraries(${target} PRIVATE Threads::Threads)
  foreach(renaming ${ordinate_renamings})
    add_dependencies(${target} ${renaming})
  endforeach()
endfunction()

# For a shared object. Idle workers sleep in its code, so it must never be unloaded.
function(ordinate_export_only target exports)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE
                        LINKER:--version-script=${ordinate_cpp}/cmake/${exports} LINKER:-z,nodelete)
  endif()
endfunction()
