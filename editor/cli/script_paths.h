// Finding the files that a script names, without running it.
#pragma once

#include "runtime/game/registry.h"

// Calls `visit` with each whole string literal that Lua source hands to a declared function, by
// itself or inside a table: the "orb.scene.json" of scene.spawn("orb.scene.json"). A literal that
// is joined to other text or has an escape in it is passed over. Without a registry, it visits
// every quoted string.
void td_script_visit_literals(const char *source, const TdRegistry *registry,
                              void (*visit)(void *user, const char *text, int line), void *user);

// The same for the whole string that follows each `require`.
void td_script_visit_modules(const char *source,
                             void (*visit)(void *user, const char *text, int line), void *user);

// What stands between the quotes of a string, in the source itself.
typedef struct TdLuaString {
    const char *start;
    size_t length;
    bool is_module; // it is all that a `require` is given
    bool is_joined; // to other text, by `..`
} TdLuaString;

void td_script_visit_strings(const char *source,
                             void (*visit)(void *user, const TdLuaString *string), void *user);
