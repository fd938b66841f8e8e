// The player as a function: a whole program, from its arguments to its exit status.
// Call it once, from `main`. It handles the signals that ask a program to end.
#pragma once

#include "runtime/game/registry.h"

typedef struct TdPlayerDef {
    const char *program; // its name in messages; NULL for that of its file
    const char *project; // played if no argument names one and no pack is beside it; optional
    // Adds the game's own declarations to the built-in ones; optional.
    bool (*declare)(TdRegistry *registry, TdError *error);
} TdPlayerDef;

// Returns 0, 1 for a fault in the project, a file or a script, or 2 for wrong usage.
// `def` may be NULL.
TD_API int td_player_main(int argc, char **argv, const TdPlayerDef *def);
