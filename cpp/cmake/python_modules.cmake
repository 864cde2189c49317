# One extension module for each instruction set, as ordinate/_<isa>/_core. The bindings hold no
# Eigen code, so they are built once for all of them.
find_package(pybind11 CONFIG REQUIRED)

file(GLOB ordinate_binding_sources CONFIGURE_DEPENDS ${ordinate_cpp}/bindings/*.cpp)
add_library(ordinate_bindings OBJECT ${ordinate_binding_sources})
ordinate_configure(ordinate_bindings)
set_target_properties(ordinate_bindings PROPERTIES INCLUDE_DIRECTORIES ${ordinate_cpp}/include)
target_link_libraries(ordinate_bindings PRIVATE pybind11::module)

foreach(isa ${ordinate_isas})
  Python_add_library(module_${isa} MODULE WITH_SOABI $<TARGET_OBJECTS:ordinate_bindings>)
  ordinate_link(module_${isa} ${isa} module.map)
  set_target_properties(module_${isa} PROPERTIES
                        OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/_${isa})
  install(TARGETS module_${isa} DESTINATION ordinate/_${isa})
endforeach()
