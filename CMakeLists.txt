cmake_minimum_required(VERSION 3.25)
project(Tandem VERSION 0.1.0 LANGUAGES C
    DESCRIPTION "Game engine in which a running game can be forked, rewound and replayed")

option(TANDEM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TANDEM_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})
set(TANDEM_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/Targets.cmake)
include(cmake/TandemFunctions.cmake)
include(cmake/Shaders.cmake)

add_subdirectory(runtime)
add_subdirectory(resources)
tandem_add_subdirectories(scripting systems plugins/* player editor)
if(PROJECT_IS_TOP_LEVEL OR TANDEM_TESTS)
    tandem_add_subdirectories(projects/*)
endif()
include(cmake/Notices.cmake)
include(cmake/Package.cmake)

if(TANDEM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
