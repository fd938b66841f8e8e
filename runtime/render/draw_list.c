#include "runtime/render/draw_list.h"

#include "runtime/render/scenery/scenery.h"
#include "runtime/render/sort.h"

enum {
    ITEMS_IN_A_LANE = 4096,
    RECENT_PAINT_BITS = 8,
};

bool td_quads_grow(TdQuads *quads) {
    quads->failed |= !TD_RESERVE(&quads->quads, NULL, (size_t)quads->quads.count + 1) ||
                     !TD_RESERVE(&quads->runs, NULL, (size_t)quads->runs.count + 1);
    return !quads->failed;
}

void td_draw_list_reset(TdDrawList *list) {
    for (uint32_t i = 0; i < list->images.capacity; i++)
        if (list->images.entries[i].key)
            td_image_release(list->images.entries[i].pointer);
    td_map_clear(&list->images);
    for (; list->sceneries_used; list->sceneries_used--)
        td_scenery_reset(list->sceneries.items[list->sceneries_used - 1]);
    list->shots.count = list->runs.count = list->paints.count = list->lanes_used = 0;
}

void td_draw_list_free(TdDrawList *list) {
    td_draw_list_reset(list);
    for (uint32_t i = 0; i < list->lanes.count; i++) {
        TD_FREE_ARRAY(&list->lanes.items[i].quads, NULL);
        TD_FREE_ARRAY(&list->lanes.items[i].runs, NULL);
    }
    for (uint32_t i = 0; i < list->sceneries.count; i++) {
        td_scenery_free(list->sceneries.items[i]);
        TD_DELETE(NULL, list->sceneries.items[i]);
    }
    TD_FREE_ARRAY(&list->sceneries, NULL);
    TD_FREE_ARRAY(&list->shots, NULL);
    TD_FREE_ARRAY(&list->lanes, NULL);
    TD_FREE_ARRAY(&list->runs, NULL);
    TD_FREE_ARRAY(&list->scratch, NULL);
    TD_FREE_ARRAY(&list->paints, NULL);
    td_map_free(&list->images, NULL);
}

typedef struct Fill {
    TdQuads *lanes;
    size_t count;
    TdQuadSource *source;
    const void *user;
} Fill;

static void fill_lane(void *user, size_t index) {
    const Fill *fill = user;
    size_t first = index * ITEMS_IN_A_LANE;
    size_t end = fill->count - first < ITEMS_IN_A_LANE ? fill->count : first + ITEMS_IN_A_LANE;
    // Filled in a copy, as neighbouring lanes share a cache line.
    TdQuads lane = fill->lanes[index];
    lane.quads.count = lane.runs.count = 0;
    lane.failed = false;
    fill->source(fill->user, first, end, &lane);
    fill->lanes[index] = lane;
}

bool td_draw_list_add(TdDrawList *list, TdJobs *jobs, size_t count, TdQuadSource *source,
                      const void *user, TdError *error) {
    if (!count)
        return true;
    size_t lane_count = (count + ITEMS_IN_A_LANE - 1) / ITEMS_IN_A_LANE;
    size_t total = list->lanes_used + lane_count;
    if (total > list->lanes.count && !TD_RESIZE(&list->lanes, NULL, total))
        return td_fail_memory(error);
    Fill fill = {list->lanes.items + list->lanes_used, count, source, user};
    td_jobs_run(jobs, lane_count, fill_lane, &fill);
    for (size_t i = 0; i < lane_count; i++)
        if (fill.lanes[i].failed)
            return td_fail_memory(error);
    list->lanes_used = (uint32_t)total;
    return true;
}

// A background that lets something through is a quad over all of clip space, in a shot of its own.
static void add_veil(const void *user, size_t first, size_t end, TdQuads *quads) {
    (void)first;
    (void)end;
    TdQuad quad = {{0}, td_quad_color(*(const TdColor *)user), {1, 0, 0}, {0, 1, 0}, {0, 0, 1, 1}};
    td_quads_add(quads, &(TdPaint){0}, 0, &quad);
}

static bool push_shot(TdDrawList *list, TdShot shot, TdError *error) {
    shot.first_lane = list->lanes_used;
    shot.first_run = list->runs.count;
    shot.first_paint = list->paints.count;
    shot.run_count = shot.paint_count = 0;
    shot.quad_count = 0;
    shot.scenery = NULL;
    return TD_APPEND(&list->shots, NULL, shot) || td_fail_memory(error);
}

bool td_draw_list_begin(TdDrawList *list, const TdShot *shot, TdError *error) {
    TdShot plain = *shot;
    plain.replaces |= shot->background.a >= 1;
    if (!plain.replaces && shot->background.a > 0) {
        TdCamera flat = td_camera_default(2);
        if (!push_shot(list, (TdShot){shot->area, td_camera_frustum(&flat, 1)}, error) ||
            !td_draw_list_add(list, NULL, 1, add_veil, &shot->background, error) ||
            !td_draw_list_end(list, error))
            return false;
    }
    return push_shot(list, plain, error);
}

static bool order_runs(TdDrawList *list, const TdShot *shot) {
    if (shot->run_count < 2)
        return true;
    TdListedRun *runs = list->runs.items + shot->first_run;
    uint64_t varying = td_orders_unsorted(runs, shot->run_count, sizeof *runs);
    if (varying && !TD_RESERVE(&list->scratch, NULL, shot->run_count))
        return false;
    if (varying)
        td_orders_sort(runs, list->scratch.items, shot->run_count, sizeof *runs, varying);
    return true;
}

TdScenery *td_draw_list_scenery(TdDrawList *list, const TdCamera *camera,
                                const TdQuality *quality) {
    TdShot *shot = &list->shots.items[list->shots.count - 1];
    if (shot->scenery)
        return shot->scenery;
    if (list->sceneries_used == list->sceneries.count) {
        TdScenery *made = TD_NEW(NULL, TdScenery);
        if (!made || !TD_APPEND(&list->sceneries, NULL, made)) {
            TD_DELETE(NULL, made);
            return NULL;
        }
    }
    shot->scenery = list->sceneries.items[list->sceneries_used++];
    td_scenery_start(shot->scenery, camera,
                     (TdVec2){(float)shot->area.width, (float)shot->area.height}, quality);
    return shot->scenery;
}

// Until the list is reset. False when memory runs out.
static bool hold_image(TdDrawList *list, const TdImage *image) {
    TdMapEntry *entry = td_map_put(&list->images, NULL, (uintptr_t)image);
    if (entry && !entry->pointer)
        entry->pointer = (void *)td_image_retain(image);
    return entry != NULL;
}

// Gives a paint's index in the list, adding it unless `recent` has it (as 1 + its index).
static bool list_paint(TdDrawList *list, uint32_t *recent, const TdPaint *paint, uint32_t *index) {
    uint64_t mix = (uintptr_t)paint->image + (uintptr_t)paint->target + paint->level +
                   ((uint64_t)paint->flags << 32);
    recent += mix * 0x9e3779b97f4a7c15u >> (64 - RECENT_PAINT_BITS);
    if (!*recent || memcmp(&list->paints.items[*recent - 1], paint, sizeof *paint) != 0) {
        if ((paint->image && !hold_image(list, paint->image)) ||
            !TD_APPEND(&list->paints, NULL, *paint))
            return false;
        *recent = list->paints.count;
    }
    *index = *recent - 1;
    return true;
}

bool td_draw_list_end(TdDrawList *list, TdError *error) {
    TdShot *shot = &list->shots.items[list->shots.count - 1];
    uint32_t recent[1 << RECENT_PAINT_BITS] = {0};
    for (uint32_t index = shot->first_lane; index < list->lanes_used; index++) {
        const TdQuads *lane = &list->lanes.items[index];
        if (!TD_RESERVE(&list->runs, NULL, (size_t)list->runs.count + lane->runs.count))
            return td_fail_memory(error);
        for (uint32_t i = 0; i < lane->runs.count; i++) {
            const TdQuadRun *run = &lane->runs.items[i];
            uint32_t paint;
            if (!list_paint(list, recent, &run->paint, &paint))
                return td_fail_memory(error);
            list->runs.items[list->runs.count++] = (TdListedRun){
                run->order, lane->quads.items + run->first, run->count, paint - shot->first_paint};
        }
        shot->quad_count += lane->quads.count;
    }
    shot->run_count = list->runs.count - shot->first_run;
    shot->paint_count = list->paints.count - shot->first_paint;
    return (order_runs(list, shot) && (!shot->scenery || td_scenery_finish(shot->scenery))) ||
           td_fail_memory(error);
}
