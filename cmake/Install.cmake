# What `cmake --install` and CPack lay out. The programs stay together in lib/tandem, as they are in
# the build folder, and find all else from there; so the whole may be moved.

set(engine lib/tandem)
set(staged ${PROJECT_BINARY_DIR}/installed)

set(programs tandem tandem-player)
if(TANDEM_EDITOR)
    list(APPEND programs tandem-editor)
endif()
install(TARGETS ${programs} RUNTIME DESTINATION ${engine})
file(MAKE_DIRECTORY ${staged}/bin)
foreach(program ${programs})
    file(CREATE_LINK ../${engine}/${program} ${staged}/bin/${program} SYMBOLIC)
    install(FILES ${staged}/bin/${program} DESTINATION bin)
endforeach()
install(TARGETS ${product_plugins} DESTINATION ${engine}/plugins)
install(DIRECTORY ${PROJECT_BINARY_DIR}/licenses DESTINATION ${engine})

install(FILES ${PROJECT_BINARY_DIR}/libtandem.a DESTINATION lib)
foreach(header ${public_headers})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION include/tandem/${folder})
endforeach()
tandem_write_package(${staged}/cmake .. ../../include/tandem .. windows)
install(DIRECTORY ${staged}/cmake DESTINATION ${engine})
list(JOIN exact_arithmetic " " pc_compile_flags)
list(JOIN link_flags " " pc_link_flags)
configure_file(cmake/tandem.pc.in ${staged}/tandem.pc @ONLY)
install(FILES ${staged}/tandem.pc DESTINATION lib/pkgconfig)

install(FILES README.md DESTINATION share/doc/tandem)
install(DIRECTORY docs DESTINATION share/doc/tandem)
file(READ LICENSE license)
file(CONFIGURE OUTPUT ${staged}/copyright @ONLY CONTENT
    "@license@\nThe notices of the libraries and fonts inside are in @engine@/licenses.\n")
install(FILES ${staged}/copyright DESTINATION share/doc/tandem)
install(DIRECTORY projects DESTINATION share/tandem
    PATTERN embedded EXCLUDE PATTERN ".*" EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN export EXCLUDE)

# What exports for Windows are made of. It is looked for on installing, since it is built apart.
set(TANDEM_WINDOWS_RUNTIME ${PROJECT_SOURCE_DIR}/build-windows CACHE PATH
    "The build folder for Windows, to install with the engine if it is there")
string(CONFIGURE [[
set(from [=[@TANDEM_WINDOWS_RUNTIME@]=])
set(to "${CMAKE_INSTALL_PREFIX}/@engine@/windows")
if(EXISTS "${from}/tandem-player.exe")
    file(GLOB files "${from}/*.dll")
    file(INSTALL ${files} "${from}/tandem-player.exe" "${from}/libtandem.dll.a" "${from}/licenses"
        DESTINATION "${to}")
    file(GLOB files "${from}/plugins/*.dll")
    list(FILTER files EXCLUDE REGEX "/bricks\\.dll$")
    file(INSTALL ${files} DESTINATION "${to}/plugins")
else()
    message(STATUS "No runtime for Windows: run ./dev build windows first to export for it")
endif()
]] install_windows @ONLY)
install(CODE "${install_windows}")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME tandem)
set(CPACK_PACKAGE_FILE_NAME tandem-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Tandem authors")
set(CPACK_PACKAGE_DESCRIPTION "Games are scripted in Lua, with node graphs or in C. This package has the
player, the editor, the tandem tool, and the library with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Opened at run time, and so unseen by dpkg-shlibdeps: by the Vulkan back end, and by GLFW.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, libxcursor1, libxi6, libxinerama1, libxrandr2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gcc, libc6-dev, pkgconf")
include(CPack)
