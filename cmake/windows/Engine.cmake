# The engine on Windows. A DLL names the file from which it imports, so for one plugin to serve the
# player, the editor and a game of any name, the engine's layers are all in tandem.dll.

enable_language(RC)

# No program or plugin needs a DLL of the compiler's.
add_link_options(-static LINKER:--exclude-libs,ALL,--no-insert-timestamp)

include(CheckCCompilerFlag)
check_c_compiler_flag(-Wa,-muse-unaligned-vector-move TANDEM_UNALIGNED_VECTOR_MOVES)
if(TANDEM_UNALIGNED_VECTOR_MOVES)
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wa,-muse-unaligned-vector-move>)
    add_compile_definitions(TD_UNALIGNED_VECTOR_MOVES)
endif()

if(TANDEM_SYSROOT)
    include_directories(SYSTEM ${TANDEM_SYSROOT}/include)
    link_directories(${TANDEM_SYSROOT}/lib)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${TANDEM_SYSROOT}/contents.txt)
    file(GLOB TANDEM_DLLS ${TANDEM_SYSROOT}/bin/*.dll)
    foreach(dll ${TANDEM_DLLS})
        configure_file(${dll} ${PROJECT_BINARY_DIR} COPYONLY)
    endforeach()
endif()

file(CONFIGURE OUTPUT generated/empty.c CONTENT "")
add_library(tandem_dll SHARED ${PROJECT_BINARY_DIR}/generated/empty.c)
target_link_options(tandem_dll PRIVATE LINKER:--export-all-symbols)
set_target_properties(tandem_dll PROPERTIES PREFIX "" OUTPUT_NAME tandem
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(tandem_start OBJECT
    ${CMAKE_CURRENT_LIST_DIR}/start_windows.c ${CMAKE_CURRENT_LIST_DIR}/program.rc)
target_link_libraries(tandem_start PRIVATE tandem_options)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/program.rc PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/program.manifest)

target_link_libraries(tandem_engine INTERFACE tandem_dll tandem_options)
set_target_properties(tandem_engine PROPERTIES
    INTERFACE_LINK_LIBRARIES_DIRECT "$<TARGET_OBJECTS:tandem_start>")
target_link_libraries(tandem_engine INTERFACE tandem_start)
# The stack is as large as on Linux.
target_link_options(tandem_engine INTERFACE LINKER:--wrap=main,--stack,8388608)
