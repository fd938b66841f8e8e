// What a player's executable says of its engine, so that an export can read it without running it.
#pragma once

#include "resources/assets/pack.h"
#include "resources/plugin.h"
#include "runtime/game/instance.h"

typedef struct TdPlayerStamp {
    char magic[16];
    char version[32]; // stays second in every version
    uint32_t simulation, plugin_abi, pack_format;
} TdPlayerStamp;

#define TD_PLAYER_STAMP                                                                            \
    { "\x7fTandem player\x7f", TD_VERSION, TD_SIMULATION_VERSION, TD_PLUGIN_ABI, TD_PACK_FORMAT }
