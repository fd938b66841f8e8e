// The `input` extension: a game's actions and the controls that drive them. Immutable once open,
// so any thread may read it.
#pragma once

#include "runtime/game/resource.h"
#include "runtime/ports/input.h"

enum {
    TD_MOST_PLAYERS = 4,
    TD_MOST_ACTIONS = 1024,
    TD_MOST_BINDINGS = 64 // of one action
};

// An action is down while its value is at least this far from zero.
#define TD_ACTION_THRESHOLD 0.5f

// 1 or -1 for the way in which an action is down, and 0 when it is not.
static inline int td_action_direction(float value) {
    return (value >= TD_ACTION_THRESHOLD) - (value <= -TD_ACTION_THRESHOLD);
}

typedef struct TdBinding {
    TdControl control;
    int half;      // 1 or -1 to take only that side of a stick's axis, as 0 to 1
    bool inverted; // pushes the action below zero
    int player;    // who has this key or mouse button, from 1; a gamepad's player is its slot
} TdBinding;

typedef struct TdAction {
    const char *text;
    TdName name;
    TD_LIST_OF(TdBinding) bindings;
} TdAction;

typedef struct TdBindings {
    TdData actions; // as written
    float dead_zone;
    float trigger_dead_zone;
    int32_t first_pad;
    bool menu_actions;

    TD_LIST_OF(TdAction) parsed;
    TdArena arena;
} TdBindings;

extern const TdExtensionDecl td_input_extension;

// Reads a binding such as "key:space", "-key:left@2" or "pad:left_x". The error has no place.
bool td_binding_parse(const char *text, TdBinding *binding, TdError *error);

enum {
    TD_BINDING_TEXT_SIZE = 48
};

// Write a binding as td_binding_parse reads it; and its control for people, such as "Left Shift".
void td_binding_spell(const TdBinding *binding, char *text);
void td_binding_label(const TdBinding *binding, char *text);

// The action of this name, or NULL with an error that has no place and suggests the nearest.
const TdAction *td_bindings_find(const TdBindings *bindings, const char *name, TdError *error);
