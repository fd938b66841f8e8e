// The host's side of insets (runtime/game/inset.h): it builds, runs and draws the instances that
// one view asks to show, and drops each when it is no longer asked for. On the renderer's thread.
//
//   td_views_record(jobs, &view, 1, error)
//   td_insets_update(&insets, renderer, run, &view, &again, error)
//   if (again) td_views_record(jobs, &view, 1, error)
//   td_views_draw(renderer, &view, 1, error)
#pragma once

#include "runtime/app/run.h"
#include "runtime/game/view.h"

// Start one zeroed. Its members are the engine's own.
typedef struct TdInsets {
    TD_ARRAY_OF(struct TdShownInset *) shown;
    TD_ARRAY_OF(TdInsetPicture) pictures;
} TdInsets;

// Serves what the view asked for when it was last recorded, and queues the drawing of pictures that
// have changed. `run` has the slots and the past, and may be NULL. With `again`, the view's
// pictures are others now, and it must be recorded anew before it is drawn. A source that cannot be
// shown is no failure: it gets no picture.
TD_API bool td_insets_update(TdInsets *insets, TdRenderer *renderer, TdRun *run, TdGameView *view,
                             bool *again, TdError *error);

// Before the renderer is destroyed.
TD_API void td_insets_free(TdInsets *insets, TdRenderer *renderer);
