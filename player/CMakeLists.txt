# The player is a library too, so that a C game's main gets all its flags from one call.
tandem_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(tandem_player_library STATIC ${sources})
add_library(Tandem::Player ALIAS tandem_player_library)
tandem_configure(tandem_player_library)
target_link_libraries(tandem_player_library PUBLIC tandem_engine)

tandem_program(tandem-player main.c)
target_link_libraries(tandem-player PRIVATE Tandem::Player)
add_dependencies(tandem-player tandem_plugins)
tandem_make_exportable(tandem-player)
