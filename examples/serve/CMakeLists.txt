cmake_minimum_required(VERSION 3.21)
project(serve LANGUAGES CXX)

find_package(ordinate REQUIRED)

add_executable(project project.cpp)
target_link_libraries(project PRIVATE ordinate::ordinate)
