# Cross-compiles for 64-bit Windows with Debian's MinGW-w64. `./dev build windows` uses this, after
# ./sysroot has put the libraries in the build folder.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/wine)

# CMake's own trials of the compiler have another build folder, but share the environment.
get_property(is_trial GLOBAL PROPERTY IN_TRY_COMPILE)
if(is_trial)
    return()
endif()

set(TANDEM_SYSROOT ${CMAKE_BINARY_DIR}/sysroot)
set(CMAKE_FIND_ROOT_PATH ${TANDEM_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_PREFIX_PATH /)
set(ENV{PKG_CONFIG_LIBDIR} ${TANDEM_SYSROOT}/lib/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")
