// An inset: another instance of the game that is only to be seen, such as a save's preview. An
// overlay describes one as data; the host builds it, owns it and draws it into a texture. Nothing
// of it ever reaches the simulation that asked.
#pragma once

#include "runtime/game/instance.h"
#include "runtime/render/camera.h"

typedef enum TdInsetKind {
    TD_INSET_SLOT,
    TD_INSET_SCENE,
    TD_INSET_PAST, // of the instance that asks
} TdInsetKind;

typedef struct TdInsetSource {
    TdInsetKind kind;
    uint32_t edition;    // another number has it built anew, as when the slot was written
    TdName name;         // of the slot, or the scene's path
    int64_t first, last; // ticks of the past, as the instance counts them
} TdInsetSource;

typedef struct TdInset {
    uint64_t key; // the same from frame to frame, and for no other inset of the instance
    TdInsetSource source;
    uint64_t ticks; // how far it has run from its start
    float offset;   // in ticks, from there to the moment that is drawn
    bool loops;     // the past starts over at its end
    bool overlays;  // shows its own widgets
    uint32_t width, height;

    // Optional: gives a camera in place of the instance's own, or returns false to keep those.
    bool (*aim)(const struct TdInset *inset, TdGameInstance *shown, TdCamera *camera);
    TdName subject; // these two are for `aim`
    float extent;
} TdInset;

// What the host has ready for a key. The texture must live until the view has been drawn.
typedef struct TdInsetPicture {
    uint64_t key;
    const struct TdGpuTexture *texture;
} TdInsetPicture;
