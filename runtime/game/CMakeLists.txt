pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)

tandem_library(game . tandem_render)
target_link_libraries(tandem_game PRIVATE PkgConfig::ZSTD)
