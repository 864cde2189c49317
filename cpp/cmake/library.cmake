# The shared library ordinate::ordinate and its installed package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(ordinate SHARED)
add_library(ordinate::ordinate ALIAS ordinate)
ordinate_link(ordinate ${ordinate_isas} library.map)
target_compile_features(ordinate PUBLIC cxx_std_20)
target_include_directories(ordinate PUBLIC
  $<BUILD_INTERFACE:${ordinate_cpp}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(ordinate PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ordinate)
install(TARGETS ordinate EXPORT ordinate)
install(DIRECTORY ${ordinate_cpp}/include/ordinate TYPE INCLUDE)
install(EXPORT ordinate NAMESPACE ordinate:: FILE ordinateConfig.cmake DESTINATION ${package_dir})
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR})
write_basic_package_version_file(ordinateConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ordinateConfigVersion.cmake DESTINATION ${package_dir})
