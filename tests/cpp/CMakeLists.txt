# Each test is a program that exits with 0 if its checks hold.
function(ordinate_test name)
  add_executable(${name} ${name}.cpp)
  ordinate_configure(${name})
  target_link_libraries(${name} PRIVATE Eigen3::Eigen Threads::Threads ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

ordinate_test(public_api ordinate::ordinate)
ordinate_test(methods ordinate::ordinate)
ordinate_test(threads ordinate::ordinate)

# The example of the manual, as it stands there.
file(READ ${PROJECT_SOURCE_DIR}/docs/cpp.md page)
string(REGEX MATCH "```cpp([^`]*)```" example "${page}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp "${CMAKE_MATCH_1}")
ordinate_test(manual ordinate::ordinate)
set_tests_properties(manual PROPERTIES PASS_REGULAR_EXPRESSION "-0.658129 +1.53122 is -0.658129 1.53122")

# These two reach inside: to run both reductions at any size, and to stand in for malloc.
foreach(test dense_solver allocation)
  ordinate_test(${test})
  target_sources(${test} PRIVATE
                 $<TARGET_OBJECTS:ordinate_front> $<TARGET_OBJECTS:ordinate_core_${ordinate_isas}>)
  # Their Eigen code merges with the core's.
  target_compile_options(${test} PRIVATE ${ordinate_core_options} ${ordinate_flags_${ordinate_isas}})
endforeach()
target_link_options(allocation PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)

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
