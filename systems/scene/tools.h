// What a system may declare so that tools can offer its names and preview its assets. Tools call
// the hooks between ticks, on the instance's thread, with the context of the component's system.
#pragma once

#include "runtime/game/context.h"

// The names that a TD_NAME field, or a list of them, can take:
// td_registry_add(registry, TD_KIND_NAME_LIST, "animator.state", &decl, error)
#define TD_KIND_NAME_LIST "name list"

typedef struct TdNameListDecl {
    const TdComponentDecl *component;
    const TdField *field; // the component's own, or one within it
    // Adds strings to the list `names`.
    void (*list)(TdGameContext *context, TdEntity entity, TdArena *arena, TdValue *names);
} TdNameListDecl;

// The controls of a preview. Each shows one, and is true when the user has worked it.
typedef struct TdKnobs {
    TdArena *arena; // lasts while the controls are shown
    bool (*choice)(const struct TdKnobs *knobs, const char *name, const TdValue *choices,
                   const char **chosen);
    bool (*slider)(const struct TdKnobs *knobs, const char *name, double *value, double low,
                   double high);
    bool (*flag)(const struct TdKnobs *knobs, const char *name, bool *value);
    bool (*button)(const struct TdKnobs *knobs, const char *name);
} TdKnobs;

// How an asset is previewed, under the name of its type. Without this, it is shown by a component
// that has bounds and a field for that type.
#define TD_KIND_PREVIEW "preview"

typedef struct TdPreviewDecl {
    const TdComponentDecl *component;
    // The components of an entity that shows the asset, shaped as in a scene file.
    TdValue (*components)(const char *path, const void *asset_data, TdNames *names, TdArena *arena);
    // Shows controls for that entity, in a started instance of its own, and applies them.
    bool (*controls)(TdGameContext *context, TdEntity entity, const TdKnobs *knobs, TdError *error);
} TdPreviewDecl;
