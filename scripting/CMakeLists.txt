pkg_check_modules(LUA REQUIRED lua5.4)
find_library(TANDEM_LUA_ARCHIVE NAMES liblua5.4.a HINTS ${LUA_LIBDIR} REQUIRED)

# Lua calls the C library for `^` and math.*, whose last bits differ between systems. The engine
# links a copy of the archive in which those calls go to runtime/base/scalar.h. Unlike the linker's
# --wrap, this leaves the rest of a program with the C library's own functions.
set(renames pow=td_pow sin=td_sin cos=td_cos tan=td_tan asin=td_asin acos=td_acos atan2=td_atan2
    exp=td_exp log=td_log_e log2=td_log_2 log10=td_log_10)
list(TRANSFORM renames PREPEND --redefine-sym=)
set(archive ${CMAKE_CURRENT_BINARY_DIR}/libtandem_lua.a)
add_custom_command(OUTPUT ${archive} DEPENDS ${TANDEM_LUA_ARCHIVE}
    COMMAND ${CMAKE_OBJCOPY} ${renames} ${TANDEM_LUA_ARCHIVE} ${archive})

add_library(tandem_lua STATIC IMPORTED GLOBAL)
set_target_properties(tandem_lua PROPERTIES
    IMPORTED_LOCATION ${archive} INTERFACE_LINK_LIBRARIES tandem_base)

tandem_library(scripting . tandem_resources)
target_sources(tandem_scripting PRIVATE ${archive})
target_include_directories(tandem_scripting SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(tandem_scripting PRIVATE tandem_lua)
if(NOT WIN32) # it is no part of the API, and a plugin may bring a Lua of its own
    target_link_options(tandem_scripting INTERFACE LINKER:--exclude-libs,libtandem_lua.a)
endif()
