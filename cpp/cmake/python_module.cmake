# The extension module ordinate._core.
find_package(pybind11 CONFIG REQUIRED)

file(GLOB ordinate_binding_sources CONFIGURE_DEPENDS ${ordinate_cpp}/bindings/*.cpp)
Python_add_library(_core MODULE WITH_SOABI ${ordinate_binding_sources})
ordinate_configure(_core)
set_target_properties(_core PROPERTIES INCLUDE_DIRECTORIES ${ordinate_cpp}/include)
target_link_libraries(_core PRIVATE pybind11::headers)
ordinate_link(_core)
ordinate_export_only(_core module.map)
if(WIN32)
  # A user has none of the compiler's own libraries.
  target_link_options(_core PRIVATE
    "$<IF:$<CXX_COMPILER_ID:GNU>,-static,-static-libstdc++;-static-libgcc>")
endif()
install(TARGETS _core DESTINATION ordinate)
