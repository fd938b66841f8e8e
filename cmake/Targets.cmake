# How each kind of target is made: libraries, programs and plugins.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Asserts guard against misuse of the API, and are cheap enough to keep in every build.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

# With paths kept out of objects, all checkouts and worktrees share what ccache has compiled.
find_program(CCACHE_PROGRAM ccache)
if(PROJECT_IS_TOP_LEVEL AND CCACHE_PROGRAM AND CMAKE_HOST_UNIX
   AND "${CMAKE_C_COMPILER_LAUNCHER}" MATCHES "^(ccache)?$")
    set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE_PROGRAM})
    add_compile_options(-fdebug-prefix-map=${PROJECT_SOURCE_DIR}=.)
endif()

# What all code that includes the engine needs. Fused multiply-adds would round differently from
# one processor to the next.
add_library(tandem_options INTERFACE)
target_include_directories(tandem_options INTERFACE ${PROJECT_SOURCE_DIR})
set(exact_arithmetic -ffp-contract=off -fno-math-errno)
target_compile_options(tandem_options INTERFACE ${exact_arithmetic})
if(TANDEM_SANITIZE)
    target_compile_options(tandem_options INTERFACE
        -fsanitize=${TANDEM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(tandem_options INTERFACE -fsanitize=${TANDEM_SANITIZE})
endif()
# With UBSAN_OPTIONS=halt_on_error=0, one run of a fuzzer lists all that it finds. Tracing
# comparisons would halve its speed, and its mutators know the telling numbers already.
if(TANDEM_SANITIZE MATCHES fuzzer)
    target_compile_options(tandem_options INTERFACE
        -fsanitize-recover=undefined -fno-sanitize-coverage=trace-cmp)
    # A C program lacks the runtime for these, which a plugin with some C++ would look for there.
    target_compile_options(tandem_options INTERFACE
        $<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=function,vptr>)
endif()
# GCC leaves this out of "undefined", though its result differs between processors.
if(TANDEM_SANITIZE MATCHES undefined)
    target_compile_options(tandem_options INTERFACE -fsanitize=float-cast-overflow)
endif()

function(tandem_configure target)
    target_link_libraries(${target} PUBLIC tandem_options)
    target_compile_definitions(${target} PRIVATE TD_VERSION="${PROJECT_VERSION}")
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wvla -Wundef
        -Wno-missing-field-initializers
        $<$<BOOL:${MINGW}>:-Wno-float-conversion> # MinGW's isnan and its kind set it off
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
        $<$<BOOL:${TANDEM_WERROR}>:-Werror>)
endfunction()

# The C files below a folder, less those for another operating system.
function(tandem_sources out folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    if(WIN32)
        list(FILTER sources EXCLUDE REGEX "_posix\\.c$")
    else()
        list(FILTER sources EXCLUDE REGEX "_windows\\.c$")
    endif()
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

# The whole engine, for programs to link.
add_library(tandem_engine INTERFACE)
add_library(Tandem::Engine ALIAS tandem_engine)
if(WIN32)
    include(${CMAKE_CURRENT_LIST_DIR}/windows/Engine.cmake)
else()
    target_link_options(tandem_engine INTERFACE -rdynamic) # offers the API to plugins
endif()

# tandem_library(NAME FOLDER libraries...): the layer tandem_NAME.
function(tandem_library name folder)
    tandem_sources(sources ${folder})
    add_library(tandem_${name} STATIC ${sources})
    tandem_configure(tandem_${name})
    target_link_libraries(tandem_${name} PUBLIC ${ARGN})
    # Plugins may call parts of the API that the program itself does not.
    set_target_properties(tandem_${name} PROPERTIES INTERFACE_LINK_LIBRARIES_DIRECT
        "$<TARGET_OBJECTS:tandem_${name}>")
    if(WIN32)
        target_link_libraries(tandem_dll PRIVATE tandem_${name})
    else()
        target_link_libraries(tandem_engine INTERFACE tandem_${name})
    endif()
    set_property(GLOBAL APPEND PROPERTY TANDEM_OBJECTS "$<TARGET_OBJECTS:tandem_${name}>")
endfunction()

if(TANDEM_SANITIZE)
    add_library(tandem_sanitizer_defaults OBJECT cmake/sanitizer_defaults.c)
    tandem_configure(tandem_sanitizer_defaults)
    target_sources(tandem_engine INTERFACE $<TARGET_OBJECTS:tandem_sanitizer_defaults>)
endif()

# These build every plugin; and that with every program, but no test.
add_custom_target(tandem_plugins)
add_custom_target(tandem_programs)
add_dependencies(tandem_programs tandem_plugins)

# tandem_executable(NAME sources...): holds the engine and offers its API to plugins.
function(tandem_executable name)
    add_executable(${name} ${ARGN})
    tandem_configure(${name})
    target_link_libraries(${name} PRIVATE tandem_engine)
endfunction()

# tandem_program(NAME sources...): the same for one that users run, at the top of the build folder.
function(tandem_program name)
    tandem_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(tandem_programs ${name})
endfunction()

# tandem_plugin(NAME libraries...): this folder as plugins/NAME.so or .dll beside the programs.
function(tandem_plugin name)
    tandem_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
    add_library(tandem_plugin_${name} MODULE ${sources})
    tandem_configure(tandem_plugin_${name})
    target_link_libraries(tandem_plugin_${name} PRIVATE ${ARGN} $<TARGET_NAME_IF_EXISTS:tandem_dll>)
    set_target_properties(tandem_plugin_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
    add_dependencies(tandem_plugins tandem_plugin_${name})
    set_property(GLOBAL APPEND PROPERTY TANDEM_OBJECTS "$<TARGET_OBJECTS:tandem_plugin_${name}>")
endfunction()

# Adds each folder that matches a pattern and has a CMakeLists.txt.
function(tandem_add_subdirectories)
    foreach(pattern ${ARGN})
        file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${pattern}/CMakeLists.txt)
        foreach(list ${lists})
            cmake_path(GET list PARENT_PATH folder)
            add_subdirectory(${folder})
        endforeach()
    endforeach()
endfunction()
