find_package(doctest REQUIRED)

# The tests' own code is quick to run, so it is optimised only lightly, to be quick to build.
function(ordinate_configure_test target)
  ordinate_configure(${target})
  target_include_directories(${target} PRIVATE .)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  target_compile_definitions(${target} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  target_link_libraries(${target} PRIVATE doctest::doctest Eigen3::Eigen Threads::Threads)
  # GCC 12 warns falsely inside Eigen 5.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endfunction()

add_library(test_main OBJECT support/main.cpp)
ordinate_configure_test(test_main)

# Shared, so that its Eigen code stays apart from that of programs built with other flags.
add_library(test_reference SHARED support/reference.cpp)
ordinate_configure_test(test_reference)

# A doctest program, from the files that match these patterns in any folder below theirs.
function(ordinate_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  ordinate_configure_test(${name})
  target_link_libraries(${name} PRIVATE test_main test_reference)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

set(common_headers <doctest/doctest.h> <Eigen/Core>)

ordinate_test(public_api api/*.cpp methods/*.cpp remote/*.cpp)
target_link_libraries(public_api PRIVATE ordinate::ordinate)
target_precompile_headers(public_api PRIVATE ${common_headers} <ordinate/ordinate.hpp>)

# It counts the threads of its process, so it needs its own.
ordinate_test(threads system/threads.cpp)
target_link_libraries(threads PRIVATE ordinate::ordinate)

# These two reach inside: to call each kernel and solver directly, and to stand in for malloc.
ordinate_test(internals kernels/*.cpp solver/*.cpp support/internals.cpp)
target_precompile_headers(internals PRIVATE ${common_headers} support/internals.hpp)
ordinate_test(allocation system/allocation.cpp)
target_link_options(allocation PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)
set(core ordinate_core_${ordinate_isas})
foreach(test internals allocation)
  target_sources(${test} PRIVATE $<TARGET_OBJECTS:ordinate_front> $<TARGET_OBJECTS:${core}>)
  # Their Eigen code merges with the core's.
  target_compile_options(${test} PRIVATE ${ordinate_core_options} ${ordinate_flags_${ordinate_isas}})
  target_compile_definitions(${test} PRIVATE $<TARGET_PROPERTY:${core},COMPILE_DEFINITIONS>)
endforeach()

# The example of the manual, as it stands there.
file(READ ${PROJECT_SOURCE_DIR}/docs/cpp.md page)
string(REGEX MATCH "```cpp([^`]*)```" example "${page}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp "${CMAKE_MATCH_1}")
add_executable(manual ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp)
ordinate_configure_test(manual)
target_link_libraries(manual PRIVATE ordinate::ordinate)
add_test(NAME manual COMMAND manual)
set_tests_properties(manual PROPERTIES PASS_REGULAR_EXPRESSION "-0.658129 +1.53122 is -0.658129 1.53122")

# A project of its own, which is built with other flags than the library.
function(ordinate_project_test name source)
  add_test(NAME ${name} COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${PROJECT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${name}
    --build-generator ${CMAKE_GENERATOR} --build-noclean
    --build-options -DCMAKE_PREFIX_PATH=${prefix} -DEigen3_DIR=${Eigen3_DIR}
                    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED installed)
endfunction()

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
if(ordinate_isas STREQUAL "baseline")
  set(other_flags -march=native)
endif()
ordinate_project_test(find_package tests/consumer
  "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${other_flags}" --test-command consumer)

option(ORDINATE_TEST_EMBEDDING "Also test add_subdirectory, which builds the library again" OFF)
if(ORDINATE_TEST_EMBEDDING)
  ordinate_project_test(add_subdirectory tests/consumer
    -DORDINATE_SOURCE=${PROJECT_SOURCE_DIR} -DCMAKE_CXX_FLAGS=-ffast-math --test-command consumer)
endif()
