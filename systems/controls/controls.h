// The controls system: the player's own bindings, and what the game wants of the devices besides
// its actions. Get it with td_context_system(context, "controls"), on the instance's thread.
#pragma once

#include "runtime/app/rebinding.h"

typedef struct TdControls TdControls;

// The names of its events, both for everyone. The data of the first is a TdText.
#define TD_EVENT_CONTROL "control"
#define TD_EVENT_BINDINGS_CHANGED "bindings_changed"

// An action's bindings as they are now. Fails for an action that the game lacks.
bool td_controls_bindings(TdControls *controls, const char *action, TdBindingList *list,
                          TdError *error);

// Keeps new bindings in the profile, from where the host takes them. A NULL list restores the
// project's; a NULL action too, those of every action.
bool td_controls_rebind(TdControls *controls, const char *action, const TdBindingList *list,
                        TdError *error);

// Has the next control that is pressed raise TD_EVENT_CONTROL, and drive no action.
void td_controls_listen(TdControls *controls, bool listening);

// Has the keyboard type. This is not state: say it as each tick ends.
void td_controls_set_typing(TdControls *controls, bool typing);

bool td_controls_register(TdRegistry *registry, TdError *error);
