# Every build has the targets, for test_fuzz_targets. The preset `fuzz` also links them to libFuzzer.

if(WIN32)
    return()
endif()

tandem_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(tandem_fuzz_targets STATIC ${sources})
tandem_configure(tandem_fuzz_targets)
target_link_libraries(tandem_fuzz_targets PUBLIC tandem_stress)
target_link_libraries(test_fuzz_targets PRIVATE tandem_fuzz_targets)

if(TANDEM_SANITIZE MATCHES fuzzer)
    tandem_executable(tandem-fuzz main.c)
    target_link_libraries(tandem-fuzz PRIVATE tandem_fuzz_targets)
    target_link_options(tandem-fuzz PRIVATE -fsanitize=fuzzer)
    set_target_properties(tandem-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(tandem-fuzz tandem_stress_plugins)
endif()
