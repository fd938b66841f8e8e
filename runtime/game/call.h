// Calling from C what scripts call: any function of docs/reference.md that a system declares.
// For the instance's thread, wherever a script could make the same call.
#pragma once

#include "runtime/game/context.h"

// `name` is as in the reference: "camera.screen_to_world", or "entity:position" with the entity as
// the first argument. Arguments at the end may be left out, as in Lua. `results` is optional, and
// gets a list in `arena`, whose text lasts until the game next changes. Functions of Lua's own
// values and of handles are refused.
//
// It looks the name up each time, so prefer a system's own header in a hot loop.
TD_API bool td_call(const TdGameContext *context, const char *name, const TdValue *arguments,
                    size_t count, TdArena *arena, TdValue *results, TdError *error);
