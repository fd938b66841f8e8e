find_package(ZLIB REQUIRED GLOBAL)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET GLOBAL sndfile)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)

tandem_library(resources . tandem_game)
target_include_directories(tandem_resources SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(tandem_resources PRIVATE ZLIB::ZLIB PkgConfig::SNDFILE PkgConfig::ZSTD)

# FreeType and what it needs are linked statically where they can be: four more shared libraries
# would slow the start of every game, whether it has text or not.
pkg_check_modules(FREETYPE REQUIRED freetype2)
target_include_directories(tandem_resources SYSTEM PRIVATE ${FREETYPE_INCLUDE_DIRS})
set(font_libraries ${FREETYPE_STATIC_LIBRARIES})
list(REMOVE_ITEM font_libraries m z)
foreach(name ${font_libraries})
    find_library(FONT_LIBRARY_${name} NAMES lib${name}.a ${name} REQUIRED
        HINTS ${FREETYPE_STATIC_LIBRARY_DIRS})
    target_link_libraries(tandem_resources PRIVATE ${FONT_LIBRARY_${name}})
    if(NOT WIN32) # a plugin or a driver may bring another version
        target_link_options(tandem_resources INTERFACE LINKER:--exclude-libs,lib${name}.a)
    endif()
endforeach()
target_link_libraries(tandem_resources PRIVATE z m)

set(font_folders /usr/share/fonts/opentype/inter /usr/share/fonts/truetype/inter)
find_file(TANDEM_REGULAR_FONT NAMES Inter-Regular.otf Inter-Regular.ttf PATHS ${font_folders}
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_file(TANDEM_BOLD_FONT NAMES Inter-SemiBold.otf Inter-SemiBold.ttf PATHS ${font_folders}
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set_source_files_properties(font.c PROPERTIES
    COMPILE_DEFINITIONS "TD_REGULAR_FONT=\"${TANDEM_REGULAR_FONT}\";TD_BOLD_FONT=\"${TANDEM_BOLD_FONT}\""
    OBJECT_DEPENDS "${TANDEM_REGULAR_FONT};${TANDEM_BOLD_FONT}")
