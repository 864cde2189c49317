find_package(doctest REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})  # Beside the DLL, on Windows.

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

add_library(test_reference OBJECT support/reference.cpp)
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

ordinate_test(public_api api/*.cpp methods/*.cpp models/*.cpp remote/*.cpp)
target_link_libraries(public_api PRIVATE ordinate::ordinate)
target_compile_definitions(public_api PRIVATE STORED_MODELS="${PROJECT_SOURCE_DIR}/tests/python/stored/models_1")
target_precompile_headers(public_api PRIVATE ${common_headers} <ordinate/ordinate.hpp>)

# It counts the threads of its process, so it needs its own.
ordinate_test(threads system/threads.cpp)
target_link_libraries(threads PRIVATE ordinate::ordinate)

# It calls each kernel and solver directly, in one build of the core.
set(isa ${ordinate_native_isa})
if(NOT isa IN_LIST ordinate_isas)
  list(GET ordinate_isas 0 isa)
endif()
ordinate_test(internals kernels/*.cpp solver/*.cpp support/internals.cpp)
target_precompile_headers(internals PRIVATE ${common_headers} support/internals.hpp)
target_sources(internals PRIVATE $<TARGET_OBJECTS:ordinate_system> $<TARGET_OBJECTS:ordinate_core_${isa}>)
target_compile_options(internals PRIVATE ${ordinate_core_options} ${ordinate_flags_${isa}})
target_compile_definitions(internals PRIVATE $<TARGET_PROPERTY:ordinate_core_${isa},COMPILE_DEFINITIONS>)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # It stands in for malloc.
  ordinate_test(allocation system/allocation.cpp)
  ordinate_link(allocation)
  target_link_options(allocation PRIVATE
                      LINKER:--wrap=malloc,--wrap=calloc,--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)
endif()

if(ORDINATE_SANITIZE MATCHES "fuzzer")
  add_executable(fuzz_models ${PROJECT_SOURCE_DIR}/tests/fuzz/models.cpp)
  ordinate_configure_test(fuzz_models)
  target_link_libraries(fuzz_models PRIVATE ordinate::ordinate -fsanitize=fuzzer)
endif()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The choice of instruction set, on processors that lack some.
list(LENGTH ordinate_isas count)
if(count GREATER 1)
  find_program(QEMU qemu-x86_64)
  foreach(isa_and_processor "baseline;core2duo" "avx2;Haswell")
    list(POP_FRONT isa_and_processor isa processor)
    if(QEMU AND NOT ORDINATE_SANITIZE)
      add_test(NAME on_${processor} COMMAND ${QEMU} -cpu ${processor} $<TARGET_FILE:public_api>)
      set_tests_properties(on_${processor} PROPERTIES ENVIRONMENT EXPECTED_ISA=${isa})
    endif()
  endforeach()
  add_test(NAME isa_from_environment COMMAND public_api)
  set_tests_properties(isa_from_environment PROPERTIES ENVIRONMENT "ORDINATE_ISA=baseline;EXPECTED_ISA=baseline")
endif()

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
ordinate_project_test(find_package tests/consumer
  "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} -march=native" --test-command consumer)

option(ORDINATE_TEST_EMBEDDING "Also test add_subdirectory, which builds the library again" OFF)
if(ORDINATE_TEST_EMBEDDING)
  ordinate_project_test(add_subdirectory tests/consumer -DORDINATE_SOURCE=${PROJECT_SOURCE_DIR}
    -DORDINATE_ISA=${ORDINATE_ISA} -DCMAKE_CXX_FLAGS=-ffast-math --test-command consumer)
endif()
