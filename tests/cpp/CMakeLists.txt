# Each test is a program that exits with 0 if its checks hold.
function(ordinate_test name)
  add_executable(${name} ${name}.cpp)
  ordinate_configure(${name})
  target_link_libraries(${name} PRIVATE Eigen3::Eigen Threads::Threads)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

ordinate_test(public_api)
target_link_libraries(public_api PRIVATE ordinate::ordinate)

# This one reaches inside, to run both reductions at sizes where the solver would pick only one.
ordinate_test(dense_solver)
target_sources(dense_solver PRIVATE
               $<TARGET_OBJECTS:ordinate_front> $<TARGET_OBJECTS:ordinate_core_${ordinate_isas}>)
target_compile_options(dense_solver PRIVATE ${ordinate_core_options} ${ordinate_flags_${ordinate_isas}})

# The installed package, used by a project that is built with other flags than the library.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
if(ordinate_isas STREQUAL "baseline")
  set(other_flags -march=native)
else()
  set(other_flags -march=x86-64)
endif()
add_test(NAME consumer COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${PROJECT_SOURCE_DIR}/tests/consumer ${CMAKE_CURRENT_BINARY_DIR}/consumer
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DCMAKE_PREFIX_PATH=${prefix} -DEigen3_DIR=${Eigen3_DIR}
                  -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                  "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${other_flags}"
  --test-command consumer)
set_tests_properties(consumer PROPERTIES FIXTURES_REQUIRED installed)
