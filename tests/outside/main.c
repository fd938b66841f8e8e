// A game in C, built outside the engine's tree: the player, with a plugin of its own linked in.
#include "player/player.h"
#include "resources/plugin.h"

TD_DECLARE_PLUGIN(spin);

static bool declare(TdRegistry *registry, TdError *error) {
    return td_plugin_register(registry, td_plugin_spin(), error);
}

int main(int argc, char **argv) {
    return td_player_main(argc, argv, &(TdPlayerDef){.declare = declare});
}
