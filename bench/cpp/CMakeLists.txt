cmake_minimum_required(VERSION 3.21)
project(time_call LANGUAGES CXX)

find_package(ordinate REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

add_executable(time_call time_call.cpp)
target_link_libraries(time_call PRIVATE ordinate::ordinate Eigen3::Eigen)
# For the bare product that it times. The library's speed does not depend on these.
target_compile_options(time_call PRIVATE -O3 -DNDEBUG -march=native)

find_package(Threads REQUIRED)
add_executable(many_cores many_cores.cpp)
target_link_libraries(many_cores PRIVATE ordinate::ordinate Threads::Threads)
target_compile_options(many_cores PRIVATE -O2)
