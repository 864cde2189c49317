cmake_minimum_required(VERSION 3.21)
project(ordinate VERSION 0.1.0 LANGUAGES CXX)

set(ORDINATE_ISA "" CACHE STRING
    "baseline, avx2, avx512 or native. Default: all of them, with the choice made at run time")
option(ORDINATE_PYTHON "Build the Python module instead of the C++ library" OFF)
option(ORDINATE_TESTS "Build the C++ tests" OFF)
set(ORDINATE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
option(ORDINATE_WERROR "Treat compiler warnings as errors" OFF)

if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
  message(FATAL_ERROR "On Windows, build ordinate with Clang for MinGW, such as MSYS2's CLANG64")
endif()
if(SKBUILD)
  set(ORDINATE_PYTHON ON)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(ORDINATE_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  # The cmeel-eigen wheel puts Eigen under cmeel.prefix, where CMake does not look by itself.
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
            "from importlib.metadata import distribution as d; print(d('cmeel-eigen').locate_file('cmeel.prefix'))"
    OUTPUT_VARIABLE eigen_prefix OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  list(PREPEND CMAKE_PREFIX_PATH ${eigen_prefix})
endif()

if(ORDINATE_SANITIZE)
  string(APPEND CMAKE_CXX_FLAGS " -g1 -fsanitize=${ORDINATE_SANITIZE} -fno-sanitize-recover=all")
endif()

include(cpp/cmake/instruction_sets.cmake)
include(cpp/cmake/core.cmake)
if(ORDINATE_PYTHON)
  include(cpp/cmake/python_module.cmake)
else()
  include(cpp/cmake/library.cmake)
  if(ORDINATE_TESTS)
    enable_testing()
    add_subdirectory(tests/cpp)
  endif()
endif()
