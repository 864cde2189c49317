# A toolchain for another system, with Zig's Clang: set ZIG_TARGET, and ZIG to its program.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
if(ZIG_TARGET MATCHES "windows")
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_CROSSCOMPILING_EMULATOR wine)
  set(CMAKE_RC_COMPILER llvm-windres-16)
else()
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-16)
  set(mended -DDBL_EPSILON=__DBL_EPSILON__)  # doctest needs it, and Zig's float.h for macOS lacks it.
endif()
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target ${ZIG_TARGET})
foreach(tool ar ranlib nm objcopy)
  string(TOUPPER ${tool} name)
  find_program(CMAKE_${name} llvm-${tool}-16 REQUIRED)
endforeach()
set(CMAKE_CXX_FLAGS_INIT "-g0 ${mended}")  # Zig adds debugging information unless told not to.
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
