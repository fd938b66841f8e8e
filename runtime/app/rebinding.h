// The bindings that a player has chosen in place of the project's. They are kept in the profile,
// where the game writes them and the host reads them. One thread at a time.
#pragma once

#include "runtime/app/mapper.h"

// Its value is an object: for each rebound action, a list of bindings as in project.json.
#define TD_PROFILE_BINDINGS "input.bindings"

typedef struct TdBindingList {
    TdBinding items[TD_MOST_BINDINGS];
    size_t count;
} TdBindingList;

// An action's bindings, given the profile's value, which may be NULL or anything at all. A list
// that this version cannot read leaves the project's.
void td_action_bindings(const TdAction *action, const TdValue *chosen, TdBindingList *list);

// The host's side. Start one zeroed.
typedef struct TdRebinding {
    TdBindings *bindings; // that the mapper has; NULL while it has the project's
    TdValue chosen;
} TdRebinding;

// Brings the mapper up to date with the profile's value. False when memory runs out.
bool td_rebinding_follow(TdRebinding *rebinding, TdMapper *mapper, const TdBindings *project,
                         const TdValue *chosen);

// Once the mapper has other bindings, or is gone. It is as new afterwards.
void td_rebinding_free(TdRebinding *rebinding);
