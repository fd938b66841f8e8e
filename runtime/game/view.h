// A GameView: an instance, seen through its cameras or another, in a target or part of one.
//
// Recording reads the instance and leaves a draw list in the view. Drawing reads only that list, so
// by then the instance may be running its next tick, or be gone.
#pragma once

#include "runtime/game/inset.h"
#include "runtime/render/renderer.h"

// The caller owns a view and may change its settings between frames. Start one zeroed.
typedef struct TdGameView {
    TdGameInstance *instance;   // NULL shows black
    const TdGpuTexture *target; // NULL records and draws nothing
    TdRect area;                // of the target; all zero for the whole of it
    const TdCamera *camera;     // in place of the instance's cameras; optional
    // How far back toward the tick before to draw, from 0 to 1. A loop that is a fraction f of the
    // way to its next tick passes 1 - f.
    float lag;
    bool debug;   // asks systems to draw what players never see, such as colliders
    bool hurried; // leaves out what is still loading, instead of waiting for it
    bool bare;    // leaves out overlays, such as the game's menus
    TD_LIST_OF(TdInsetPicture) pictures; // of the insets that the instance asks for
    // Optional: adds the caller's own things to each camera's picture, as a system's `draw` does.
    bool (*draw_more)(const void *user, TdDraw *draw, TdError *error);
    const void *user;

    struct TdViewRecording
        *recording; // the view's own, kept so that steady frames allocate nothing
} TdGameView;

// Frees the recording. The view may be used again.
TD_API void td_view_free(TdGameView *view);

// Derives the instances and records the views, on all threads; `jobs` may be NULL. Several views
// may show one instance, and a faulted one shows as it stopped. No other thread may use those
// instances meanwhile. When a view fails the rest are still recorded, and the first error is given.
TD_API bool td_views_record(TdJobs *jobs, TdGameView *views, size_t count, TdError *error);

// The insets that the view's last recording asked for; NULL past the last.
const TdInset *td_view_inset(const TdGameView *view, size_t index);

// Queues what the views last recorded, in order, on the renderer's thread.
TD_API bool td_views_draw(TdRenderer *renderer, const TdGameView *views, size_t count,
                          TdError *error);

// The area of view `index` among `count` in a grid over a target, with `gap` pixels between them.
TD_API TdRect td_view_tile(const TdGpuTexture *target, size_t index, size_t count, int gap);
