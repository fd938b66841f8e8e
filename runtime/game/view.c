#include "runtime/game/view.h"

#include "runtime/game/draw.h"
#include "runtime/render/draw_list.h"
#include "runtime/render/stamps.h"

enum {
    MOST_HIDERS = 16 // cameras that are tried for hiding an earlier one
};

// What one camera sees, so that cameras can be recorded on different threads. The last part also
// has the overlays.
typedef struct Part {
    TdDrawList list;
    TdStampMemo stamps;
    bool ok;
    TdError error;
} Part;

typedef struct TdViewRecording {
    TD_ARRAY_OF(Part) parts;
    uint32_t parts_used;
    TD_ARRAY_OF(TdCamera) cameras;
    TD_ARRAY_OF(TdInset) insets;
    const TdGameView *view; // while it records
    size_t deriver;         // the first view of the same instance
    bool derived, ok;
    TdError error;
} TdViewRecording;

void td_view_free(TdGameView *view) {
    if (!view->recording)
        return;
    for (uint32_t i = 0; i < view->recording->parts.count; i++) {
        td_draw_list_free(&view->recording->parts.items[i].list);
        td_stamp_memo_free(&view->recording->parts.items[i].stamps);
    }
    TD_FREE_ARRAY(&view->recording->parts, NULL);
    TD_FREE_ARRAY(&view->recording->cameras, NULL);
    TD_FREE_ARRAY(&view->recording->insets, NULL);
    TD_DELETE(NULL, view->recording);
    view->recording = NULL;
}

bool td_draw_add_camera(TdDraw *draw, const TdCamera *camera, TdError *error) {
    return TD_APPEND(&draw->recording->cameras, NULL, *camera) || td_fail_memory(error);
}

bool td_draw_quads(TdDraw *draw, size_t count, TdQuadSource *source, const void *user,
                   TdError *error) {
    return td_draw_list_add(draw->list, draw->jobs, count, source, user, error);
}

const TdGpuTexture *td_draw_inset(TdDraw *draw, const TdInset *inset) {
    const TdGameView *view = draw->recording->view;
    if (!TD_APPEND(&draw->recording->insets, NULL, *inset))
        return NULL;
    for (size_t i = 0; i < view->pictures.count; i++)
        if (view->pictures.items[i].key == inset->key)
            return view->pictures.items[i].texture;
    return NULL;
}

const TdInset *td_view_inset(const TdGameView *view, size_t index) {
    const TdViewRecording *recording = view->recording;
    return recording && index < recording->insets.count ? &recording->insets.items[index] : NULL;
}

void td_draw_line(const TdDraw *draw, TdQuads *quads, TdVec3 from, TdVec3 to, TdColor color) {
    TdQuad quad = {td_vec3_lerp(from, to, 0.5f), td_quad_color(color),
                   td_vec3_scale(td_vec3_sub(to, from), 0.5f), .texels = {0, 0, 1, 1}};
    TdVec3 sight = draw->frustum.forward;
    if (draw->camera->projection == TD_PERSPECTIVE)
        sight = td_vec3_sub(quad.center, draw->camera->pose.origin);
    TdVec3 across = td_vec3_cross(quad.right, sight);
    float length = td_vec3_length(across);
    if (!(length > 0))
        return;
    quad.up = td_vec3_scale(across, 0.75f * td_draw_pixel_size(draw, quad.center) / length);
    if (td_frustum_sees(&draw->frustum, quad.center, quad.right, quad.up))
        td_quads_add(quads, &(TdPaint){0}, UINT64_MAX, &quad);
}

static int32_t edge_at(float fraction, int32_t size) {
    return (int32_t)(td_clamp_unit(fraction) * (double)size + 0.5);
}

// Each edge is rounded by itself, so neighbouring viewports neither overlap nor leave a gap.
static TdRect area_of(TdRegion region, TdRect whole) {
    int32_t left = edge_at(region.x, whole.width), top = edge_at(region.y, whole.height);
    return (TdRect){whole.x + left, whole.y + top,
                    edge_at(region.x + region.width, whole.width) - left,
                    edge_at(region.y + region.height, whole.height) - top};
}

static bool gather_cameras(const TdGameView *view, TdDraw *draw, TdRect whole, TdError *error) {
    view->recording->cameras.count = 0;
    if (view->camera)
        return td_draw_add_camera(draw, view->camera, error);
    const TdGameContext *context;
    for (size_t i = 0; (context = td_instance_context_at(view->instance, i)); i++)
        if (context->decl->cameras && !context->decl->cameras(context, draw, error))
            return false;
    TdCamera plain = td_camera_default((float)whole.height);
    return view->recording->cameras.count || td_draw_add_camera(draw, &plain, error);
}

// Whether the opaque ones among some cameras hide all of an area. What the first leaves of it is
// at most four strips, for the others to hide.
static bool hide(const TdCamera *cameras, size_t count, TdRect area, TdRect whole) {
    if (area.width <= 0 || area.height <= 0)
        return true;
    for (size_t i = 0; i < count; i++) {
        TdRect cut = td_rect_cut(area, area_of(cameras[i].viewport, whole));
        if (cameras[i].background.a < 1 || td_rect_is_zero(cut))
            continue;
        int32_t right = cut.x + cut.width, bottom = cut.y + cut.height;
        const TdRect rest[] = {
            {area.x, area.y, area.width, cut.y - area.y},
            {area.x, bottom, area.width, area.y + area.height - bottom},
            {area.x, cut.y, cut.x - area.x, cut.height},
            {right, cut.y, area.x + area.width - right, cut.height},
        };
        bool hidden = true;
        for (size_t side = 0; hidden && side < TD_COUNT(rest); side++)
            hidden = hide(cameras + i + 1, count - i - 1, rest[side], whole);
        return hidden;
    }
    return false;
}

static bool hide_with_few(const TdCamera *cameras, size_t count, TdRect area, TdRect whole) {
    return hide(cameras, count < MOST_HIDERS ? count : MOST_HIDERS, area, whole);
}

static bool record_black(TdDrawList *list, TdRect area, TdError *error) {
    return td_draw_list_begin(list, &(TdShot){area, .background.a = 1}, error) &&
           td_draw_list_end(list, error);
}

static bool record_camera(const TdGameView *view, TdDraw *draw, TdRect whole, bool first,
                          TdError *error) {
    draw->area = area_of(draw->camera->viewport, whole);
    draw->frustum =
        td_camera_frustum(draw->camera, (float)draw->area.width / (float)draw->area.height);
    draw->pixel_size = 2 * draw->frustum.half_height / (float)draw->area.height;
    // Nothing of an earlier frame may show, beside the first camera or through it.
    bool covers = draw->area.width == whole.width && draw->area.height == whole.height;
    const TdViewRecording *recording = view->recording;
    if (first && !covers &&
        !hide_with_few(recording->cameras.items, recording->cameras.count, whole, whole) &&
        !record_black(draw->list, whole, error))
        return false;
    TdShot shot = {draw->area, draw->frustum, draw->camera->background, first && covers};
    if (!td_draw_list_begin(draw->list, &shot, error))
        return false;
    const TdGameContext *context;
    for (size_t i = 0; (context = td_instance_context_at(view->instance, i)); i++)
        if (context->decl->lights && !context->decl->lights(context, draw, error))
            return false;
    for (size_t i = 0; (context = td_instance_context_at(view->instance, i)); i++)
        if (context->decl->draw && !context->decl->draw(context, draw, error))
            return false;
    return (!view->draw_more || view->draw_more(view->user, draw, error)) &&
           td_draw_list_end(draw->list, error);
}

static void drop_unseen_cameras(TdViewRecording *recording, TdRect whole) {
    TdCamera *cameras = recording->cameras.items;
    uint32_t count = recording->cameras.count, kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!hide_with_few(cameras + i + 1, count - i - 1, area_of(cameras[i].viewport, whole),
                           whole))
            cameras[kept++] = cameras[i];
    recording->cameras.count = kept;
}

// Puts the camera's bottom left corner on the grid of the target's pixels.
static void snap_to_pixels(TdCamera *camera, TdRect whole) {
    TdRect area = area_of(camera->viewport, whole);
    if (!camera->pixel_perfect || camera->projection != TD_ORTHOGRAPHIC)
        return;
    float pixel = camera->height / (float)area.height;
    TdVec2 half = {(float)area.width / 2, (float)area.height / 2};
    TdVec3 *at = &camera->pose.origin;
    at->x = (floorf(at->x / pixel - half.x + 0.5f) + half.x) * pixel;
    at->y = (floorf(at->y / pixel - half.y + 0.5f) + half.y) * pixel;
}

// Its world has a unit to a pixel, with the origin at the top left corner.
static bool record_overlays(const TdGameView *view, TdDraw *draw, TdRect whole, TdError *error) {
    TdDrawList *list = draw->list;
    TdCamera camera = td_camera_default((float)whole.height);
    camera.pose.origin = (TdVec3){(float)whole.width / 2, (float)whole.height / -2, 0};
    draw->camera = &camera;
    draw->area = whole;
    draw->frustum = td_camera_frustum(&camera, (float)whole.width / (float)whole.height);
    draw->pixel_size = 1;
    bool ok = td_draw_list_begin(list, &(TdShot){whole, draw->frustum}, error);
    const TdGameContext *context;
    for (size_t i = 0; ok && (context = td_instance_context_at(view->instance, i)); i++)
        ok = !context->decl->overlay || context->decl->overlay(context, draw, error);
    draw->camera = NULL;
    ok = ok && td_draw_list_end(list, error);
    if (ok && !list->shots.items[list->shots.count - 1].quad_count)
        list->shots.count--; // an empty pass still costs
    return ok;
}

typedef struct Shooting {
    const TdGameView *view;
    TdDraw draw;
    TdRect whole;
} Shooting;

static void record_part(void *user, size_t index) {
    const Shooting *shooting = user;
    const TdGameView *view = shooting->view;
    TdViewRecording *recording = view->recording;
    Part *part = &recording->parts.items[index];
    TdDraw draw = shooting->draw;
    draw.list = &part->list;
    draw.stamps = &part->stamps;
    td_stamp_memo_age(&part->stamps);
    draw.camera = &recording->cameras.items[index];
    snap_to_pixels(&recording->cameras.items[index], shooting->whole);
    bool overlaid = index + 1 == recording->cameras.count && !view->bare;
    part->ok = record_camera(view, &draw, shooting->whole, index == 0, &part->error) &&
               (!overlaid || record_overlays(view, &draw, shooting->whole, &part->error));
}

// Leaves this many empty parts.
static bool use_parts(TdViewRecording *recording, uint32_t count, TdError *error) {
    for (uint32_t i = 0; i < recording->parts_used; i++)
        td_draw_list_reset(&recording->parts.items[i].list);
    bool ok = count <= recording->parts.count || TD_RESIZE(&recording->parts, NULL, count);
    recording->parts_used = ok ? count : 0;
    return ok || td_fail_memory(error);
}

static bool record_instance(const TdGameView *view, TdJobs *jobs, TdRect whole, TdError *error) {
    TdViewRecording *recording = view->recording;
    Shooting shooting = {view,
                         {td_clamp_unit(view->lag), view->debug, view->hurried, .jobs = jobs,
                          .recording = recording},
                         whole};
    if (!gather_cameras(view, &shooting.draw, whole, error))
        return false;
    drop_unseen_cameras(recording, whole);
    if (!use_parts(recording, recording->cameras.count, error))
        return false;
    td_jobs_run(jobs, recording->parts_used, record_part, &shooting);
    for (uint32_t i = 0; i < recording->parts_used; i++) {
        if (!recording->parts.items[i].ok) {
            *error = recording->parts.items[i].error;
            return false;
        }
    }
    return true;
}

typedef struct Batch {
    TdJobs *jobs;
    TdGameView *views;
} Batch;

static void derive_view(void *user, size_t index) {
    const TdGameView *views = ((const Batch *)user)->views, *view = &views[index];
    TdViewRecording *recording = view->recording;
    if (!view->instance || !view->target)
        return;
    size_t first = 0;
    while (views[first].instance != view->instance || !views[first].target)
        first++;
    recording->deriver = first;
    recording->derived = first == index && td_instance_derive(view->instance, &recording->error);
}

static void record_view(void *user, size_t index) {
    const Batch *batch = user;
    const TdGameView *view = &batch->views[index];
    TdViewRecording *recording = view->recording;
    recording->insets.count = 0;
    recording->view = view;
    if (!view->target) {
        recording->ok = use_parts(recording, 0, &recording->error);
        return;
    }
    recording->ok = true;
    TdRect whole = td_rect_is_zero(view->area) ? td_gpu_texture_rect(view->target) : view->area;
    bool derived = view->instance && batch->views[recording->deriver].recording->derived;
    if (derived)
        recording->ok = record_instance(view, batch->jobs, whole, &recording->error);
    else if (view->instance)
        recording->ok = recording->deriver != index; // the view that derived has the error
    if (!derived || !recording->ok || !recording->parts_used)
        recording->ok &= use_parts(recording, 1, &recording->error) &&
                         record_black(&recording->parts.items[0].list, whole, &recording->error);
}

bool td_views_record(TdJobs *jobs, TdGameView *views, size_t count, TdError *error) {
    for (size_t i = 0; i < count; i++) {
        if (!views[i].recording)
            views[i].recording = TD_NEW(NULL, TdViewRecording);
        if (!views[i].recording)
            return td_fail_memory(error);
    }
    Batch batch = {jobs, views};
    td_jobs_run(jobs, count, derive_view, &batch);
    td_jobs_run(jobs, count, record_view, &batch);
    for (size_t i = 0; i < count; i++) {
        if (!views[i].recording->ok) {
            *error = views[i].recording->error;
            return false;
        }
    }
    return true;
}

bool td_views_draw(TdRenderer *renderer, const TdGameView *views, size_t count, TdError *error) {
    for (const TdGameView *view = views; view < views + count; view++)
        for (uint32_t i = 0; view->target && view->recording && i < view->recording->parts_used;
             i++)
            if (!td_renderer_draw(renderer, &view->recording->parts.items[i].list, view->target,
                                  error))
                return false;
    return true;
}

// The start of cell `index` among `count` along `size` pixels, as if each had a gap after it.
static int32_t cell_start(uint32_t size, size_t index, size_t count, int gap) {
    return (int32_t)((size + (uint64_t)gap) * index / count);
}

TdRect td_view_tile(const TdGpuTexture *target, size_t index, size_t count, int gap) {
    size_t columns = 1;
    while (columns * columns < count)
        columns++;
    size_t rows = count > columns ? (count + columns - 1) / columns : 1;
    size_t column = index % columns, row = index / columns;
    int32_t x = cell_start(target->width, column, columns, gap);
    int32_t y = cell_start(target->height, row, rows, gap);
    int32_t width = cell_start(target->width, column + 1, columns, gap) - gap - x;
    int32_t height = cell_start(target->height, row + 1, rows, gap) - gap - y;
    return (TdRect){x, y, width > 0 ? width : 1, height > 0 ? height : 1};
}
