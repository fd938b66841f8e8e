#include "runtime/render/forward/painter.h"

enum {
    SHADOW_MAP_BINDING = 5,
    INSTANCES_IN_A_JOB = 4096,
};

// The textures of one shot.
typedef struct Canvas {
    const TdGpuTexture *shadows; // NULL when nothing casts one
    const TdGpuTexture *color, *depth;
} Canvas;

static bool prepare(TdSceneryPainter *painter, TdError *error) {
    if (!TD_RESERVE(&painter->draws, NULL, 1))
        return td_fail_memory(error);
    if (!painter->white) {
        painter->white = td_image_create(2, 2, error);
        if (!painter->white)
            return false;
        memset(painter->white->pixels, UINT8_MAX, sizeof(uint8_t[2][2][4]));
    }
    if (!painter->no_shadows)
        painter->no_shadows = painter->gpu->backend->create_texture(
            painter->gpu, &(TdGpuTexture){TD_GPU_DEPTH32F, 1, 1, .is_target = true}, error);
    return painter->no_shadows != NULL;
}

static bool find_canvas(TdSceneryPainter *painter, const TdShot *shot, Canvas *canvas,
                        TdError *error) {
    const TdScenery *scenery = shot->scenery;
    TdTargets *targets = &painter->targets;
    uint32_t side = scenery->quality.shadow_size;
    TdGpuTexture map = {TD_GPU_DEPTH32F, side * scenery->sight.cascade_count, side, .samples = 1};
    TdGpuTexture color = {TD_SCENERY_FORMAT, (uint32_t)shot->area.width,
                          (uint32_t)shot->area.height, .samples = scenery->quality.samples};
    TdGpuTexture depth = color;
    depth.format = TD_GPU_DEPTH32F;
    depth.is_reversed = true;
    *canvas = (Canvas){NULL, td_targets_find(targets, painter->gpu, color, error),
                       td_targets_find(targets, painter->gpu, depth, error)};
    if (scenery->sight.has_casters)
        canvas->shadows = td_targets_find(targets, painter->gpu, map, error);
    return canvas->color && canvas->depth && (canvas->shadows || !scenery->sight.has_casters);
}

typedef struct InstanceCopy {
    const TdScenery *scenery;
    TdInstanceData *to;
} InstanceCopy;

static void copy_instances(void *user, size_t job) {
    const InstanceCopy *copy = user;
    size_t first = job * INSTANCES_IN_A_JOB, count = copy->scenery->entries.count;
    for (size_t i = first; i < count && i < first + INSTANCES_IN_A_JOB; i++)
        copy->to[i] = copy->scenery->entries.items[i].placed->data;
}

// No range is left empty, since shaders that never read one still need it bound.
static bool stream_instances(TdSceneryPainting *painting, TdGpuRange *poses) {
    const TdScenery *scenery = painting->scenery;
    TdGpu *gpu = painting->painter->gpu;
    size_t count = scenery->entries.count;
    InstanceCopy copy = {scenery, gpu->backend->stream(gpu, (count + 1) * sizeof(TdInstanceData),
                                                       &painting->instances, painting->error)};
    if (!copy.to)
        return false;
    td_jobs_run(painting->painter->store.jobs,
                (count + INSTANCES_IN_A_JOB - 1) / INSTANCES_IN_A_JOB, copy_instances, &copy);
    TdVec4 *to =
        gpu->backend->stream(gpu, (scenery->pose_count + 1) * sizeof *to, poses, painting->error);
    for (uint32_t i = 0; to && i < scenery->lanes_used; i++) {
        const TdMeshes *lane = &scenery->lanes.items[i];
        if (lane->poses.count)
            memcpy(to + lane->first_pose, lane->poses.items, lane->poses.count * sizeof(float));
    }
    return to != NULL;
}

static bool stream_frame(TdSceneryPainting *painting, const Canvas *canvas) {
    const TdScenery *scenery = painting->scenery;
    TdGpu *gpu = painting->painter->gpu;
    TdGpuDraw *base = &painting->bases[0];
    TdFrameUniforms frame = td_frame_uniforms(scenery);
    frame.uses_coverage = painting->uses_coverage;
    if (!stream_instances(painting, &base->storage[0]))
        return false;
    base->storage[1] = base->storage[2] = base->storage[3] = base->storage[0];
    if (scenery->lamps.count) {
        TdLampData *lamps = gpu->backend->stream(gpu, scenery->lamps.count * sizeof *lamps,
                                                 &base->storage[2], painting->error);
        uint32_t *masks =
            gpu->backend->stream(gpu, frame.lamp_words * sizeof(uint32_t[3][TD_LAMP_CELLS]),
                                 &base->storage[3], painting->error);
        if (!lamps || !masks)
            return false;
        td_lamps_write(scenery, &frame, lamps, masks);
    }
    base->textures[SHADOW_MAP_BINDING].texture =
        canvas->shadows ? canvas->shadows : painting->painter->no_shadows;
    base->textures[SHADOW_MAP_BINDING].sampling = TD_GPU_COMPARE;
    for (uint32_t i = 1; i <= frame.cascade_count; i++) {
        painting->bases[i].storage[0] = painting->bases[i].storage[1] = base->storage[0];
        if (!td_stream_bytes(gpu, scenery->sight.vantages[i].clip_from_world, sizeof(float[4][4]),
                             &painting->bases[i].uniforms[0], painting->error))
            return false;
    }
    return td_stream_bytes(gpu, &frame, sizeof frame, &base->uniforms[0], painting->error);
}

// Those that are solid, or else the impostors of backdrops.
static bool paint_crowds(TdSceneryPainting *painting, uint32_t vantage, bool solid) {
    const TdScenery *scenery = painting->scenery;
    for (uint32_t i = 0; i < scenery->crowd_batches.count; i++) {
        const TdCrowdBatch *batch = &scenery->crowd_batches.items[i];
        if (batch->vantage == vantage && solid == !batch->seat_count &&
            !td_paint_crowd(painting, batch))
            return false;
    }
    return true;
}

// Crowds come first, as they hide most of what they stand on.
static bool paint_solids(TdSceneryPainting *painting, uint32_t vantage) {
    const TdScenery *scenery = painting->scenery;
    if (!paint_crowds(painting, vantage, true))
        return false;
    for (uint32_t i = 0; i < scenery->batches.count; i++) {
        const TdMeshBatch *batch = &scenery->batches.items[i];
        if (batch->vantage == vantage && !batch->order && !td_paint_meshes(painting, batch))
            return false;
    }
    return true;
}

static bool paint_sky(TdSceneryPainting *painting) {
    TdSceneryPainter *painter = painting->painter;
    bool cloudy = painting->scenery->environment.clouds > 0;
    if (cloudy && !painter->noise)
        painter->noise = td_cloud_noise_create(painting->error);
    const TdImage *image = cloudy ? painter->noise : painter->white;
    const TdStored *noise =
        image ? td_store_find(&painter->store, image, TD_STORED_DATA, painting->error) : NULL;
    if (!noise)
        return false;
    TdGpuDraw draw = {.textures = {{noise->textures[0], TD_GPU_REPEAT}},
                      .uniforms = {painting->bases[0].uniforms[0]},
                      .count = 3};
    return td_paint_draw(
        painting, &draw,
        (TdPipelineKey){TD_PROGRAM_SKY, .samples = (uint8_t)painting->scenery->quality.samples});
}

// Draws the shot's runs from `*next` on that come before `order`, or with `on_top` all the rest.
static bool paint_quads(TdSceneryPainting *painting, const TdDrawList *list, const TdShot *shot,
                        uint32_t *next, uint64_t order, bool on_top) {
    TdSceneryPainter *painter = painting->painter;
    TdQuadPass pass = {TD_SCENERY_FORMAT, on_top ? TD_QUADS_OVER_SCENERY : TD_QUADS_AMONG_SCENERY,
                       painting->scenery->quality.samples > 1};
    TdQuadPart part = {*next, 0, pass, painting->bases[0].uniforms[0]};
    for (; *next < shot->run_count &&
           (on_top || list->runs.items[shot->first_run + *next].order < order);
         ++*next)
        part.run_count++;
    if (!part.run_count)
        return true;
    if (!td_quad_painter_draws(painter->quads, list, shot, &part, painting->error))
        return false;
    for (uint32_t i = 0; i < painter->quads->draws.count; i++)
        if (!TD_APPEND(&painter->draws, NULL, painter->quads->draws.items[i]))
            return td_fail_memory(painting->error);
    return true;
}

static bool paint_blends(TdSceneryPainting *painting, const TdDrawList *list, const TdShot *shot) {
    const TdScenery *scenery = painting->scenery;
    const TdMeshBatch *batches = scenery->batches.items;
    uint32_t run = 0;
    for (uint32_t i = 0; i < scenery->batches.count; i++) {
        TdMeshBatch batch = batches[i];
        if (!batch.order)
            continue;
        if (!paint_quads(painting, list, shot, &run, batch.order, false))
            return false;
        uint64_t next_quad =
            run < shot->run_count ? list->runs.items[shot->first_run + run].order : UINT64_MAX;
        // Two-sided ones each draw their inside and then their outside.
        while (!scenery->kinds.kinds.items[batch.kind].material.double_sided &&
               i + 1 < scenery->batches.count && batches[i + 1].kind == batch.kind &&
               batches[i + 1].level == batch.level && batches[i + 1].order <= next_quad)
            batch.count += batches[++i].count;
        if (!td_paint_meshes(painting, &batch))
            return false;
    }
    return paint_quads(painting, list, shot, &run, UINT64_MAX, false) &&
           paint_quads(painting, list, shot, &run, UINT64_MAX, true);
}

// Clears only the part of a cascade that is looked up.
static bool queue_cascade(TdSceneryPainting *painting, uint32_t vantage, TdGpuPass pass) {
    TdGpu *gpu = painting->painter->gpu;
    uint32_t side = painting->scenery->quality.shadow_size;
    pass.area = (TdRect){(int32_t)((vantage - 1) * side), 0, (int32_t)side, (int32_t)side};
    TdGpuPass clear = {NULL, pass.depth, td_sight_marked(&painting->scenery->sight, vantage, side),
                       .clear_depth = true};
    clear.area.x += pass.area.x;
    return !pass.draw_count || (gpu->backend->pass(gpu, &clear, painting->error) &&
                                gpu->backend->pass(gpu, &pass, painting->error));
}

// `ends` has where each vantage's draws end among the painter's. Whatever was uploaded for them is
// queued by now, so the passes follow each other closely.
static bool queue_passes(TdSceneryPainting *painting, const Canvas *canvas, TdGpuPass pass,
                         const uint32_t ends[TD_VANTAGES]) {
    TdGpu *gpu = painting->painter->gpu;
    const TdGpuDraw *draws = painting->painter->draws.items;
    for (uint32_t i = 1; i <= painting->scenery->sight.cascade_count; i++) {
        TdGpuPass cascade = {NULL, canvas->shadows, .draws = draws + ends[i - 1],
                             ends[i] - ends[i - 1]};
        if (!queue_cascade(painting, i, cascade))
            return false;
    }
    pass.color = canvas->color;
    pass.depth = canvas->depth;
    pass.area = (TdRect){0};
    pass.clear_color = !painting->scenery->environment.shows_sky; // which fills what is left
    pass.clear_depth = true;
    pass.draws = draws;
    pass.draw_count = ends[0];
    return gpu->backend->pass(gpu, &pass, painting->error);
}

static bool queue_copy(TdSceneryPainting *painting, const Canvas *canvas, TdGpuPass pass,
                       bool opaque) {
    TdSceneryPainter *painter = painting->painter;
    TdGpuDraw draw = {.textures = {{canvas->color, TD_GPU_NEAREST}}, .count = 3};
    const float uniforms[2][4] = {{0, 0, 0, opaque},
                                  {(float)canvas->color->width, (float)canvas->color->height}};
    TdPipelineKey key = {
        TD_PROGRAM_COPY, .alpha_mode = pass.clear_color ? TD_ALPHA_OPAQUE : TD_ALPHA_BLEND,
        .samples = (uint8_t)canvas->color->samples, .format = (uint8_t)pass.color->format};
    TdGpuPass copy = {pass.color, NULL, pass.area, .draws = &draw, 1};
    return td_stream_bytes(painter->gpu, uniforms, sizeof uniforms, &draw.uniforms[1],
                           painting->error) &&
           td_paint_draw(painting, &draw, key) &&
           painter->gpu->backend->pass(painter->gpu, &copy, painting->error);
}

bool td_scenery_painter_paint(TdSceneryPainter *painter, const TdDrawList *list, const TdShot *shot,
                              TdGpuPass pass, TdRenderStatistics *statistics, TdError *error) {
    const TdScenery *scenery = shot->scenery;
    bool sky = scenery->environment.shows_sky, opaque = sky || pass.background[3] == 1;
    TdSceneryPainting painting = {painter, scenery, statistics,
                                  opaque && scenery->quality.samples > 1, .error = error};
    painter->draws.count = 0;
    Canvas canvas;
    if (!prepare(painter, error) || !find_canvas(painter, shot, &canvas, error) ||
        !stream_frame(&painting, &canvas) || !paint_solids(&painting, 0) ||
        (sky && !paint_sky(&painting)) || !paint_crowds(&painting, 0, false) ||
        !paint_blends(&painting, list, shot))
        return false;
    uint32_t ends[TD_VANTAGES] = {painter->draws.count};
    for (uint32_t i = 1; i <= scenery->sight.cascade_count; i++) {
        if (!paint_solids(&painting, i))
            return false;
        ends[i] = painter->draws.count;
    }
    statistics->shadow_draws += painter->draws.count - ends[0];
    if (!queue_passes(&painting, &canvas, pass, ends) ||
        !queue_copy(&painting, &canvas, pass, opaque))
        return false;
    statistics->draws += painter->draws.count;
    statistics->quads += (uint32_t)shot->quad_count;
    statistics->culled += scenery->culled;
    statistics->occluded += scenery->occluded;
    statistics->lights += scenery->sun_count + scenery->lamps.count;
    return true;
}

void td_scenery_painter_end_frame(TdSceneryPainter *painter) {
    td_store_end_frame(&painter->store, &painter->quads->textures);
    td_targets_end_frame(&painter->targets, painter->gpu);
}

void td_scenery_painter_free(TdSceneryPainter *painter) {
    TdGpu *gpu = painter->gpu;
    td_store_free(&painter->store);
    td_targets_free(&painter->targets, gpu);
    td_forward_pipelines_free(&painter->pipelines, gpu);
    gpu->backend->destroy_texture(gpu, painter->no_shadows);
    td_image_release(painter->white);
    td_image_release(painter->noise);
    TD_FREE_ARRAY(&painter->draws, NULL);
}
