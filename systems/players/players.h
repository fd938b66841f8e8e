// The players system: who has joined the game, and the pane of the view that each of them has.
// Get it with td_context_system(context, "players"), and use it on the instance's thread.
#pragma once

#include "runtime/render/camera.h"

typedef struct TdPlayers TdPlayers;

// False for a player who has not joined, or is not 1 to 4. `pane` is optional.
TD_API bool td_players_pane(const TdPlayers *players, int player, TdRegion *pane);

// `inner`, given in fractions of `outer`, in fractions of what `outer` is part of.
static inline TdRegion td_region_within(TdRegion outer, TdRegion inner) {
    return (TdRegion){outer.x + inner.x * outer.width, outer.y + inner.y * outer.height,
                      inner.width * outer.width, inner.height * outer.height};
}
