# Checking and exporting, which the editor does too.
file(GLOB shared CONFIGURE_DEPENDS checker.c graph_file.c script_paths.c export/*.c)
add_library(tandem_export_library STATIC ${shared})
tandem_configure(tandem_export_library)
target_link_libraries(tandem_export_library PRIVATE $<TARGET_NAME_IF_EXISTS:tandem_dll>)

file(GLOB sources CONFIGURE_DEPENDS *.c api/*.c test/*.c)
list(REMOVE_ITEM sources ${shared})
tandem_program(tandem ${sources})
target_link_libraries(tandem PRIVATE tandem_export_library)

# The templates go into the program, as the list that templates.c includes.
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/templates
    templates/*)
set(rows "")
foreach(template ${templates})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS templates/${template})
    file(READ templates/${template} bytes HEX)
    string(REGEX REPLACE ".." "'\\\\x\\0'," bytes ${bytes})
    string(REPLACE "/dot-" "/." path ${template})
    string(APPEND rows "{\"${path}\", (const char[]){${bytes}0}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/template_rows.h CONTENT "@rows@" @ONLY)
target_include_directories(tandem PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Built only so that the example stays free of warnings.
add_library(tandem_plugin_template OBJECT templates/plugin/spin.c)
tandem_configure(tandem_plugin_template)
