# For projects that use the engine, be it by find_package or as a subproject.

# tandem_add_plugin(NAME sources...): the target NAME, built into the plugins folder of the project
# that this CMakeLists.txt is in.
function(tandem_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE Tandem::Plugin)
    # Without a build type, a plugin should still be quick and debuggable.
    target_compile_options(${name} PRIVATE "$<$<CONFIG:>:-O2;-g>" -Wall)
    # The generator expression keeps a folder for the configuration from being added.
    set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
        CXX_VISIBILITY_PRESET hidden
        LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_SOURCE_DIR}/plugins>")
endfunction()

# tandem_add_game(NAME sources...): a program that holds the engine, with copies of the back ends
# and the engine's other plugins in plugins/ beside it, where it looks for them.
function(tandem_add_game name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE Tandem::Player)
    target_compile_options(${name} PRIVATE "$<$<CONFIG:>:-O2;-g>" -Wall)
    tandem_make_exportable(${name})
    get_property(plugins GLOBAL PROPERTY TANDEM_PLUGIN_FILES)
    add_custom_target(${name}_plugins VERBATIM
        COMMAND ${CMAKE_COMMAND} -E make_directory $<TARGET_FILE_DIR:${name}>/plugins
        COMMAND ${CMAKE_COMMAND} -E copy_if_different ${plugins} $<TARGET_FILE_DIR:${name}>/plugins)
    add_dependencies(${name} ${name}_plugins)
endfunction()

# An exported game is a copy of its program, with libraries in lib/. Unlike the newer RUNPATH, an
# RPATH also serves those libraries' own needs and the plugins'.
function(tandem_make_exportable name)
    if(NOT WIN32)
        set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/lib"
            BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
        target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
    endif()
endfunction()
