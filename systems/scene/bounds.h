// Bounds: the room that an entity's components take up, by which tools pick, outline and frame it.
// Use them on the instance's thread, and never in a tick: they may load what only drawing needs.
#pragma once

#include "runtime/game/context.h"
#include "runtime/render/camera.h"

// A box in the entity's own space.
typedef struct TdEntityBounds {
    TdVec3 low, high;
    int32_t layer; // a higher one is picked first, whatever its depth
} TdEntityBounds;

// The layer of what players do not see. It counts only for an entity that has no other bounds.
#define TD_BOUNDS_UNSEEN (INT32_MIN + 1)

// Gives a component bounds, under its name:
// td_registry_add(registry, TD_KIND_BOUNDS, "sprite", &decl, error)
#define TD_KIND_BOUNDS "bounds"

// Draws lines in the entity's own space, with its scale left out.
typedef struct TdOutliner {
    void (*line)(const struct TdOutliner *outliner, TdVec3 from, TdVec3 to);
    float handy; // a length that is some tens of pixels there, for what has no size of its own
} TdOutliner;

typedef struct TdBoundsDecl {
    const TdComponentDecl *component;
    // Gets the context of the component's system. False when this row shows nothing.
    // Without it, the entity is an icon.
    bool (*measure)(const TdGameContext *context, const void *row, TdEntityBounds *bounds);
    // Optional, for what does not fill its box: how many times its direction a ray in the entity's
    // space goes before it first meets the thing. False if it misses.
    bool (*meet)(const TdGameContext *context, const void *row, TdRay ray, float *distance);
    // Optional: shows the reach of a selected one, such as the cone of a light.
    void (*outline)(const TdGameContext *context, const void *row, const TdOutliner *outliner);
    bool is_solid; // it is best seen in 3D
} TdBoundsDecl;
