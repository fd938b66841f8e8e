// A draw list: a picture as plain data, complete in itself, so that it can be drawn while the game
// that it shows moves on. It is made of shots, each what one camera sees, drawn in turn.
//
// One thread at a time builds a list: reset, then for each shot begin, add quads and end. A zeroed
// list is empty. A list keeps its memory, so building a like one again allocates nothing.
#pragma once

#include "runtime/base/jobs.h"
#include "runtime/base/map.h"
#include "runtime/render/camera.h"
#include "runtime/render/lighting.h"
#include "runtime/render/quads.h"

typedef struct TdScenery TdScenery; // runtime/render/scenery/scenery.h

// A run in the order of drawing. It repeats what the renderer needs, since following sorted runs
// back to their lanes would miss the cache each time.
typedef struct TdListedRun {
    uint64_t order;
    const TdQuad *quads;
    uint32_t count;
    uint32_t paint; // among the shot's
} TdListedRun;

typedef struct TdShot {
    TdRect area; // of the target
    TdFrustum frustum;
    TdColor background;
    bool replaces; // the background takes the place of what was there, and is not laid over it

    uint32_t first_lane, first_run, run_count, first_paint, paint_count; // the list's own
    size_t quad_count;
    TdScenery *scenery; // NULL in 2D
} TdShot;

typedef struct TdDrawList {
    TD_ARRAY_OF(TdShot) shots;
    TD_ARRAY_OF(TdQuads) lanes; // each is filled by one thread
    uint32_t lanes_used;
    TD_ARRAY_OF(TdListedRun) runs, scratch;
    TD_ARRAY_OF(TdPaint) paints;
    TdMap images; // one count of each
    TD_ARRAY_OF(TdScenery *) sceneries;
    uint32_t sceneries_used;
} TdDrawList;

void td_draw_list_reset(TdDrawList *list);
void td_draw_list_free(TdDrawList *list);

bool td_draw_list_begin(TdDrawList *list, const TdShot *shot, TdError *error);

// Adds the quads of `count` items to the shot, sharing many items among the threads of `jobs`,
// which may be NULL. The result is the same on any number of threads.
bool td_draw_list_add(TdDrawList *list, TdJobs *jobs, size_t count, TdQuadSource *source,
                      const void *user, TdError *error);

// The shot's meshes, lights and sky, started by the first call. `quality` may be NULL. Gives NULL
// when memory runs out.
TdScenery *td_draw_list_scenery(TdDrawList *list, const TdCamera *camera, const TdQuality *quality);

// Sorts the shot's quads and takes hold of their images.
bool td_draw_list_end(TdDrawList *list, TdError *error);
