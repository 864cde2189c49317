cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(ORDINATE_SOURCE)
  add_subdirectory(${ORDINATE_SOURCE} ordinate)
else()
  find_package(ordinate REQUIRED)
endif()
find_package(Eigen3 REQUIRED NO_MODULE)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ordinate::ordinate Eigen3::Eigen)
# A test may give -ffast-math, to see that the library does not take it up.
target_compile_options(consumer PRIVATE -fno-fast-math)
