# The engine as other projects see it: its public headers, one library, and a CMake package. The
# build folder has all three, so it serves find_package just as an installed engine does.

include(CMakePackageConfigHelpers)

# The public headers, as links to those in the source.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/public_headers.txt)
file(STRINGS cmake/public_headers.txt public_headers REGEX "^[^#]")
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/include)
foreach(header ${public_headers})
    cmake_path(GET header PARENT_PATH folder)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${PROJECT_BINARY_DIR}/include/${header}
        SYMBOLIC COPY_ON_ERROR)
endforeach()

# The plugins that are part of the product; not those of samples and tests.
get_target_property(plugins tandem_plugins MANUALLY_ADDED_DEPENDENCIES)
if(NOT WIN32)
    list(REMOVE_ITEM plugins tandem_plugin_direct3d12) # on Linux it is there to be tested
endif()
foreach(plugin ${plugins})
    get_target_property(folder ${plugin} SOURCE_DIR)
    cmake_path(GET folder PARENT_PATH folder)
    if(folder STREQUAL "${PROJECT_SOURCE_DIR}/plugins")
        get_target_property(name ${plugin} OUTPUT_NAME)
        list(APPEND product_plugins ${plugin})
        if(name)
            list(APPEND plugin_files ${name}${CMAKE_SHARED_MODULE_SUFFIX})
        else()
            list(APPEND plugin_files ${plugin}) # a program that a plugin starts
        endif()
        set_property(GLOBAL APPEND PROPERTY TANDEM_PLUGIN_FILES $<TARGET_FILE:${plugin}>)
    endif()
endforeach()

# For a project that has this one as a subproject.
add_library(tandem_plugin_interface INTERFACE)
add_library(Tandem::Plugin ALIAS tandem_plugin_interface)
target_include_directories(tandem_plugin_interface INTERFACE ${PROJECT_BINARY_DIR}/include)
target_compile_features(tandem_plugin_interface INTERFACE c_std_11)
target_compile_options(tandem_plugin_interface INTERFACE ${exact_arithmetic})
target_link_libraries(tandem_plugin_interface INTERFACE m $<TARGET_NAME_IF_EXISTS:tandem_dll>)
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

# Sorts what a target links, however deep, into the lists `layers`, `archives` and `link_flags`.
# Shared libraries go by their sonames, so that linking a game needs no development package.
macro(tandem_gather target)
    get_target_property(items ${target} INTERFACE_LINK_LIBRARIES)
    foreach(item ${items})
        string(REGEX REPLACE "^\\$<[A-Z_]+:(.*)>$" "\\1" item ${item})
        if(item IN_LIST seen)
            continue()
        endif()
        list(APPEND seen ${item})
        set(file ${item})
        if(TARGET ${item})
            get_target_property(type ${item} TYPE)
            get_target_property(imported ${item} IMPORTED)
            if(imported AND NOT type STREQUAL INTERFACE_LIBRARY)
                get_target_property(file ${item} LOCATION)
            elseif(type STREQUAL STATIC_LIBRARY)
                list(APPEND layers ${item})
            endif()
        endif()
        if(file MATCHES "\\.a$")
            list(APPEND archives ${file})
        elseif(file MATCHES "\\.so$")
            file(REAL_PATH ${file} file)
            string(REGEX MATCH "[^/]+\\.so(\\.[0-9]+)?" file ${file})
            list(APPEND link_flags -l:${file})
        endif()
        if(TARGET ${item})
            tandem_gather(${item})
        endif()
    endforeach()
endmacro()

# libtandem.a is one object, so a game that uses any of the API has all of it to offer to plugins.
# Lua and the other static libraries are inside, and only the API can be seen from outside.
if(NOT WIN32 AND NOT TANDEM_SANITIZE)
    set(layers tandem_player_library)
    tandem_gather(tandem_player_library)
    list(APPEND link_flags -pthread -ldl)
    list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    add_custom_command(OUTPUT libtandem.a DEPENDS ${layers} COMMAND_EXPAND_LISTS VERBATIM
        COMMENT "Making libtandem.a"
        COMMAND ${CMAKE_LINKER} -r -o tandem.o ${objects} --start-group ${archives} --end-group
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=td_* tandem.o
        COMMAND ${CMAKE_AR} rcsD libtandem.a tandem.o
        COMMAND ${CMAKE_COMMAND} -E rm tandem.o)
    add_custom_target(tandem_archive ALL DEPENDS libtandem.a)
    add_dependencies(tandem_programs tandem_archive)
endif()

# Writes the package's files into `folder`, which is `to_engine` away from the programs. The other
# paths start at the programs.
function(tandem_write_package folder to_engine to_headers to_library to_windows)
    configure_file(cmake/TandemConfig.cmake.in ${folder}/TandemConfig.cmake @ONLY)
    configure_file(cmake/TandemFunctions.cmake ${folder}/TandemFunctions.cmake COPYONLY)
    write_basic_package_version_file(${folder}/TandemConfigVersion.cmake
        COMPATIBILITY AnyNewerVersion)
endfunction()

if(WIN32)
    tandem_write_package(${PROJECT_BINARY_DIR} . include . .)
else()
    tandem_write_package(${PROJECT_BINARY_DIR} . include . ../build-windows)
endif()
if(TARGET tandem_archive)
    include(cmake/Install.cmake)
endif()
