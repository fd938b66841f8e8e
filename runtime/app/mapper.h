// The mapper turns device events into lines of an input log, on the host's side. Instances get
// only those lines, so every run can be recorded. One thread at a time.
//
// Changes wait in a queue, in the order they happened. A tick takes them from the front until it
// meets a second edge of the same action, so a tap that fits inside one frame is still down for
// one whole tick, and nothing is lost or doubled however many ticks a frame runs.
#pragma once

#include "runtime/app/bindings.h"

typedef struct TdMapper TdMapper;

// NULL when memory runs out. `bindings` must last until it is replaced or the mapper destroyed.
// `view` is the logical view size that an instance starts with.
TdMapper *td_mapper_create(const TdBindings *bindings, TdVec2 view);
void td_mapper_destroy(TdMapper *mapper);

// Takes other bindings, keeping what is held and who has which gamepad, and then resends. False
// when memory runs out; the mapper is then unchanged.
bool td_mapper_rebind(TdMapper *mapper, const TdBindings *bindings);

// Queues every action's value and the view size, for an instance whose state is from elsewhere.
void td_mapper_resend(TdMapper *mapper);

// A pointer's position must be in the logical view by now.
void td_mapper_receive(TdMapper *mapper, const TdInputEvent *event);
void td_mapper_set_view(TdMapper *mapper, TdVec2 view);

// What a game wants of the devices besides its actions. The struct of the `controls` system begins
// with one.
typedef struct TdMapperMode {
    bool listening; // the next press becomes a line {"control": binding}, and drives no action
    bool
        typing; // keys become lines {"typed": text} and {"edit": key}, but those that leave a field
} TdMapperMode;

typedef enum TdEditKey {
    TD_EDIT_BACKSPACE,
    TD_EDIT_DELETE,
    TD_EDIT_LEFT,
    TD_EDIT_RIGHT,
    TD_EDIT_HOME,
    TD_EDIT_END,
} TdEditKey;

#define TD_EDIT_KEY_NAMES "backspace", "delete", "left", "right", "home", "end"

// Call it after each tick.
void td_mapper_set_mode(TdMapper *mapper, TdMapperMode mode);

// The list of lines for the next tick, without their "tick" key. Check `arena->failed` afterwards.
TdValue td_mapper_take(TdMapper *mapper, TdArena *arena);
