# The licence notices of what is linked in or embedded. They go to licenses/OWNER/ beside the
# programs, where `tandem export` and the packages take them from. OWNER is player, editor or the
# name of a plugin. Shared libraries need no line: an export looks theirs up.

set(TANDEM_NOTICE_SOURCES /usr/share/doc CACHE PATH "Holds PACKAGE/copyright for each Debian package")
set(notices ${PROJECT_BINARY_DIR}/licenses)

# tandem_notices(OWNER packages...)
function(tandem_notices owner)
    foreach(package ${ARGN})
        string(REGEX REPLACE "-dev$" "" name ${package})
        set(source ${TANDEM_NOTICE_SOURCES}/${package}/copyright)
        if(EXISTS ${source})
            configure_file(${source} ${PROJECT_BINARY_DIR}/licenses/${owner}/${name}.txt COPYONLY)
        else()
            message(WARNING "There is no ${source}, so exported games will lack that notice")
        endif()
    endforeach()
endfunction()

configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${notices}/player/tandem.txt COPYONLY)
tandem_notices(player fonts-inter libstb-dev)
if(WIN32)
    # There, every library is part of the engine's own files.
    file(GLOB texts ${TANDEM_SYSROOT}/licenses/*.txt)
    list(FILTER texts EXCLUDE REGEX "/(check|imgui)\\.txt$")
    foreach(text ${texts})
        configure_file(${text} ${notices}/player/ COPYONLY)
    endforeach()
    # Whoever ships a library under the LGPL must offer its source, and so must know which it is.
    set(sources "These were built from Debian's source packages, by cmake/windows/libraries in the")
    string(APPEND sources "\nsource of Tandem ${PROJECT_VERSION}.\n\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
        ${PROJECT_SOURCE_DIR}/cmake/windows/pins.txt)
    file(STRINGS ${PROJECT_SOURCE_DIR}/cmake/windows/pins.txt pins REGEX "^[^ #]+ (deb-src|upstream) ")
    foreach(pin ${pins})
        string(REGEX MATCH "^([^ ]+) [^ ]+ ([^ ]+) ([^ ]+)" pin "${pin}")
        if("${TANDEM_SYSROOT}/licenses/${CMAKE_MATCH_1}.txt" IN_LIST texts)
            string(APPEND sources "${CMAKE_MATCH_1} ${CMAKE_MATCH_3}, from ${CMAKE_MATCH_2}\n")
        endif()
    endforeach()
    file(CONFIGURE OUTPUT ${notices}/player/sources.txt CONTENT "@sources@" @ONLY)
else()
    tandem_notices(player liblua5.4-dev libfreetype-dev libpng-dev libbrotli-dev)
endif()
if(TANDEM_EDITOR)
    tandem_notices(editor libimgui-dev fonts-dejavu-core fonts-materialdesignicons-webfont)
endif()

# The texts that Debian's notices refer to.
file(GLOB texts /usr/share/common-licenses/*)
foreach(text ${texts})
    cmake_path(GET text FILENAME name)
    configure_file(${text} ${notices}/common/${name} COPYONLY)
endforeach()
