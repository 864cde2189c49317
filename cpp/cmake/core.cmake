# Object libraries: ordinate_front, built once for the baseline, and ordinate_core_<isa>.
find_package(Threads REQUIRED)
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()

# The settings of a project that includes this one must not make it slow, or drop its NaN checks.
set(ordinate_options -Wall -Wextra $<$<BOOL:${ORDINATE_WERROR}>:-Werror> -fno-fast-math)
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

file(GLOB ordinate_front_sources CONFIGURE_DEPENDS
     ${ordinate_cpp}/src/api/*.cpp ${ordinate_cpp}/src/system/*.cpp)
add_library(ordinate_front OBJECT ${ordinate_front_sources})
ordinate_configure(ordinate_front)
target_compile_definitions(ordinate_front PRIVATE
  ORDINATE_VERSION="${PROJECT_VERSION}"
  ORDINATE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

file(GLOB_RECURSE ordinate_core_sources CONFIGURE_DEPENDS
     ${ordinate_cpp}/src/kernels/*.cpp ${ordinate_cpp}/src/solver/*.cpp ${ordinate_cpp}/src/tables/*.cpp
     ${ordinate_cpp}/src/pairs/*.cpp ${ordinate_cpp}/src/methods/*.cpp ${ordinate_cpp}/src/remote/*.cpp)
# Neither flag reorders arithmetic: one lets square roots vectorise, the other fuses a * b + c.
set(ordinate_core_options -fno-math-errno -ffp-contract=fast
    # GCC 12 warns falsely inside its own AVX-512 headers.
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized;-Wno-ignored-attributes>")
foreach(isa ${ordinate_isas})
  set(core ordinate_core_${isa})
  add_library(${core} OBJECT ${ordinate_core_sources})
  ordinate_configure(${core})
  target_link_libraries(${core} PRIVATE Eigen3::Eigen)
  target_precompile_headers(${core} PRIVATE <Eigen/Core>)
  target_compile_options(${core} PRIVATE ${ordinate_core_options} ${ordinate_flags_${isa}})
  target_compile_definitions(${core} PRIVATE EIGEN_DONT_PARALLELIZE EIGEN_FAST_MATH=0
    ORDINATE_ISA_NAME="${isa}")
endforeach()

# The front goes first: of an inline function that both use, the linker keeps the first copy.
function(ordinate_link target isa exports)
  target_sources(${target} PRIVATE
                 $<TARGET_OBJECTS:ordinate_front> $<TARGET_OBJECTS:ordinate_core_${isa}>)
  target_link_libraries(${target} PRIVATE Threads::Threads)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Idle workers sleep in this code, so it must never be unloaded.
    target_link_options(${target} PRIVATE
                        LINKER:--version-script=${ordinate_cpp}/cmake/${exports} LINKER:-z,nodelete)
  endif()
endfunction()
