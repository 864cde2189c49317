cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

find_package(ordinate REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ordinate::ordinate Eigen3::Eigen)
