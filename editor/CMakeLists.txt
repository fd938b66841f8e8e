add_subdirectory(cli)

option(TANDEM_EDITOR "Build the editor" ${PROJECT_IS_TOP_LEVEL})
if(NOT TANDEM_EDITOR)
    return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE ${CMAKE_C_FLAGS_RELEASE})
set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui freetype2)

# Objects, not an archive: nothing refers to a module, so the linker would leave it out of one.
tandem_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/editor/(\\./)?(cli/|main\\.c$)")
file(GLOB bridge CONFIGURE_DEPENDS gui/*.cpp)
add_library(tandem_editor_library OBJECT ${sources} ${bridge})
tandem_configure(tandem_editor_library)
# Callbacks have fixed signatures, and most need only part of theirs.
target_compile_options(tandem_editor_library PRIVATE -Wno-unused-parameter)
target_link_libraries(tandem_editor_library PRIVATE PkgConfig::IMGUI tandem_export_library)
# The engine's headers are C, in which nameless structs are standard.
set_source_files_properties(${bridge} PROPERTIES
    COMPILE_OPTIONS "-fno-exceptions;-fno-rtti;-Wno-pedantic")

tandem_shader(tandem_editor_library gui.vert gui/shaders/gui.vert)
tandem_shader(tandem_editor_library gui_coverage.frag gui/shaders/gui.frag COVERAGE)
tandem_shader(tandem_editor_library gui_picture.frag gui/shaders/gui.frag)

function(tandem_editor_font name file)
    find_file(TANDEM_EDITOR_${name}_FONT ${file} REQUIRED NO_CMAKE_FIND_ROOT_PATH
        PATHS /usr/share/fonts
        PATH_SUFFIXES opentype/inter truetype/dejavu truetype/materialdesignicons-webfont)
    set_property(SOURCE gui/fonts.c APPEND PROPERTY
        COMPILE_DEFINITIONS TD_${name}_FONT="${TANDEM_EDITOR_${name}_FONT}")
endfunction()
tandem_editor_font(PLAIN Inter-Regular.otf)
tandem_editor_font(BOLD Inter-SemiBold.otf)
tandem_editor_font(CODE DejaVuSansMono.ttf)
tandem_editor_font(ICON materialdesignicons-webfont.ttf)

tandem_program(tandem-editor main.c)
target_link_libraries(tandem-editor PRIVATE tandem_editor_library)
set_target_properties(tandem-editor PROPERTIES WIN32_EXECUTABLE ON) # with no console window
add_dependencies(tandem-editor tandem_plugins tandem)
