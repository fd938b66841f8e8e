# What the tests need on Windows. tests/CMakeLists.txt includes this once it has listed them.

# Programs that are wholly about Linux or about the source. docs/windows.md gives the reasons.
set(left_out import_fbx_obj import_samples include_order install simulation_symbols
    steady_allocation vulkan
    failing_allocations file_variants fuzz_targets isolation limits soak wrong_calls)
list(TRANSFORM left_out PREPEND test_)

# Some tests read or make files with the engine's libraries, which tandem.dll keeps to itself.
pkg_check_modules(TEST_LIBRARIES REQUIRED IMPORTED_TARGET libzstd sndfile zlib)
target_link_libraries(tandem_test_support PUBLIC PkgConfig::TEST_LIBRARIES)

# tests/support/posix_for_windows.h stands in for it.
file(CONFIGURE OUTPUT generated/sys/wait.h CONTENT "")
target_include_directories(tandem_test_support PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Windows looks for DLLs beside the program.
add_custom_command(OUTPUT tandem.dll DEPENDS tandem_dll COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:tandem_dll> ${TANDEM_DLLS} .)
add_custom_target(tandem_test_dlls DEPENDS tandem.dll)
add_dependencies(tandem_test_support tandem_test_dlls)

# What shell commands find on their PATH.
foreach(program tandem tandem-editor tandem-embedded tandem-player)
    file(GENERATE OUTPUT commands/${program} CONTENT
        "#!/bin/sh\nexec '${CMAKE_CROSSCOMPILING_EMULATOR}' '${PROJECT_BINARY_DIR}/${program}.exe' \"$@\"\n"
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
