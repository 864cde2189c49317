# The library ordinate::ordinate and its installed package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON)  # Not in the cache, where it would change a parent project.
endif()
add_library(ordinate)
add_library(ordinate::ordinate ALIAS ordinate)
ordinate_link(ordinate)
if(BUILD_SHARED_LIBS)
  ordinate_export_only(ordinate library.map)
  target_compile_definitions(ordinate_front PRIVATE ORDINATE_EXPORTS)
  target_compile_definitions(ordinate_system PRIVATE ORDINATE_EXPORTS)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(ordinate INTERFACE LINKER:-z,nodelete)
endif()
target_compile_features(ordinate PUBLIC cxx_std_20)
target_include_directories(ordinate PUBLIC
  $<BUILD_INTERFACE:${ordinate_cpp}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(ordinate PROPERTIES LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ordinate)
install(TARGETS ordinate EXPORT ordinate)
install(DIRECTORY ${ordinate_cpp}/include/ordinate TYPE INCLUDE)
install(EXPORT ordinate NAMESPACE ordinate:: FILE ordinateTargets.cmake DESTINATION ${package_dir})
install(FILES ${ordinate_cpp}/cmake/ordinateConfig.cmake DESTINATION ${package_dir})
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR})
write_basic_package_version_file(ordinateConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ordinateConfigVersion.cmake DESTINATION ${package_dir})
