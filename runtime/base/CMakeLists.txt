pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

tandem_library(base . Threads::Threads m ${CMAKE_DL_LIBS})
target_link_libraries(tandem_base PRIVATE PkgConfig::CJSON PkgConfig::XXHASH)
