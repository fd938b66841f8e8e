find_library(MESHOPTIMIZER_LIBRARY meshoptimizer)
if(NOT MESHOPTIMIZER_LIBRARY)
    message(STATUS "No model importer: this build loads only models that are already cooked")
    return()
endif()

tandem_plugin(assimp ${MESHOPTIMIZER_LIBRARY} m $<$<BOOL:${WIN32}>:stdc++>)
get_target_property(sources tandem_plugin_assimp SOURCES)
list(FILTER sources EXCLUDE REGEX "/assimp/reader/[^/]*$")
set_target_properties(tandem_plugin_assimp PROPERTIES SOURCES "${sources}")

find_library(ASSIMP_LIBRARY assimp)
if(NOT ASSIMP_LIBRARY OR WIN32)
    message(STATUS "No assimp: the model importer reads only glTF")
    return()
endif()

# It takes from the engine's archives only the few objects that it uses.
tandem_sources(reader_sources reader)
add_executable(tandem-assimp ${reader_sources} draft.c meshes.c wire_posix.c)
tandem_configure(tandem-assimp)
target_link_libraries(tandem-assimp PRIVATE $<TARGET_FILE:tandem_resources>
    $<TARGET_FILE:tandem_render> tandem_base ${ASSIMP_LIBRARY} ${MESHOPTIMIZER_LIBRARY} m)
add_dependencies(tandem-assimp tandem_resources tandem_render)
if(TANDEM_SANITIZE)
    target_compile_definitions(tandem-assimp PRIVATE READER_IS_SANITIZED)
endif()
set_target_properties(tandem-assimp PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
add_dependencies(tandem_plugins tandem-assimp)
