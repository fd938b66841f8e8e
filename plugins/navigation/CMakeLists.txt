find_library(RECAST_LIBRARY Recast)
find_library(DETOUR_LIBRARY Detour)
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
if(NOT RECAST_LIBRARY OR NOT DETOUR_LIBRARY OR NOT RECAST_INCLUDE_DIR)
    message(STATUS "No Recast and Detour: the navigation plugin is left out")
    return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE ${CMAKE_C_FLAGS_RELEASE})
set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})

tandem_plugin(navigation ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
target_sources(tandem_plugin_navigation PRIVATE detour.cpp recast.cpp)
target_include_directories(tandem_plugin_navigation SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
set_source_files_properties(detour.cpp recast.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-exceptions;-fno-rtti")
