# What the fuzzers and the tests in integration/strength share.

if(WIN32) # the zoo needs the importer
    return()
endif()

# Game plugins are those that a project can list, unlike back ends.
file(GLOB plugin_sources RELATIVE ${PROJECT_SOURCE_DIR}/plugins ${PROJECT_SOURCE_DIR}/plugins/*/*.c)
foreach(source ${plugin_sources})
    cmake_path(GET source PARENT_PATH name)
    file(STRINGS ${PROJECT_SOURCE_DIR}/plugins/${source} entry REGEX "^TD_PLUGIN\\(")
    if(entry AND TARGET tandem_plugin_${name})
        list(APPEND game_plugins ${name})
    endif()
endforeach()
list(JOIN game_plugins "\",\"" quoted)

tandem_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(tandem_stress STATIC ${sources})
tandem_configure(tandem_stress)
target_link_libraries(tandem_stress PUBLIC tandem_test_support)
target_compile_definitions(tandem_stress PRIVATE TEST_GAME_PLUGINS="${quoted}")

add_custom_target(tandem_stress_plugins)
file(GLOB sample_plugins ${PROJECT_SOURCE_DIR}/projects/*/*/CMakeLists.txt)
list(TRANSFORM sample_plugins REPLACE "^.*/([^/]+)/CMakeLists.txt$" "\\1")
foreach(name ${game_plugins} ${sample_plugins} assimp)
    if(TARGET tandem_plugin_${name})
        add_dependencies(tandem_stress_plugins tandem_plugin_${name})
    endif()
endforeach()

file(GLOB strength_tests ${PROJECT_SOURCE_DIR}/tests/integration/strength/test_*.c)
foreach(file ${strength_tests})
    cmake_path(GET file STEM name)
    target_link_libraries(${name} PRIVATE tandem_stress)
    add_dependencies(${name} tandem_stress_plugins)
endforeach()
foreach(name test_isolation test_limits test_file_variants)
    add_dependencies(${name} tandem-player)
endforeach()
add_dependencies(test_file_variants tandem)

set(wrapped td_alloc td_alloc_zeroed td_resize td_heap_create malloc calloc realloc free)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(test_failing_allocations PRIVATE ${wrapped})
