#include "runtime/render/quad_painter.h"

enum {
    QUADS_IN_A_JOB = 4096,
    RUNS_FETCHED_AHEAD = 8,
    // Enough to fill a card's lanes. llvmpipe cuts an instance at 1,023 indices, and then no longer
    // sees its triangles as rectangles.
    QUADS_IN_AN_INSTANCE = 128,
    QUADS_IN_A_DRAW = 1 << 20, // every device can bind their bytes as one range of storage
    // A mask is made of quads that would cover the area this many times over, which scattered at
    // random leave 1 pixel in 400 bare. It pays only if they are a small part of many quads.
    MASK_LAYERS = 6,
    MASK_PART = 4,
    LEAST_QUADS_TO_MASK = 8192,
};

typedef struct TdQuadCopy {
    const TdQuad *from;
    TdQuad *to;
    uint32_t count;
    uint16_t x, y, shift; // as in their TdPlace
} TdQuadCopy;

// As quad.vert reads them.
typedef struct BatchUniforms {
    float uv_from_place[2], half_texel;
    uint32_t first_part, quads_in_instance, quad_count, unused[2];
} BatchUniforms;

const TdGpuBuffer *td_quad_indices(TdQuadPainter *painter, TdError *error) {
    if (painter->indices)
        return painter->indices;
    uint16_t indices[QUADS_IN_AN_INSTANCE * TD_INDICES_IN_A_QUAD];
    for (uint32_t i = 0; i < TD_COUNT(indices); i++)
        indices[i] = (uint16_t)td_quad_index(i / TD_INDICES_IN_A_QUAD, i % TD_INDICES_IN_A_QUAD);
    return painter->indices =
               painter->gpu->backend->create_buffer(painter->gpu, indices, sizeof indices, error);
}

static TdImage *make_chequers(uint32_t side, const uint8_t colors[2][4], TdError *error) {
    TdImage *image = td_image_create(side, side, error);
    for (uint32_t i = 0; image && i < side * side; i++)
        memcpy(image->pixels + (size_t)i * 4, colors[(i % side / 4 + i / side / 4) % 2], 4);
    return image;
}

static bool prepare(TdQuadPainter *painter, TdError *error) {
    static const uint8_t white[2][4] = {{255, 255, 255, 255}};
    static const uint8_t magenta_and_black[2][4] = {{255, 0, 255, 255}, {0, 0, 0, 255}};
    if (!painter->white)
        painter->white = make_chequers(1, white, error);
    if (!painter->fallback)
        painter->fallback = make_chequers(TD_FALLBACK_SIDE, magenta_and_black, error);
    return painter->white && painter->fallback && td_quad_indices(painter, error);
}

bool td_stream_bytes(TdGpu *gpu, const void *bytes, size_t size, TdGpuRange *range,
                     TdError *error) {
    void *to = gpu->backend->stream(gpu, size, range, error);
    if (to)
        memcpy(to, bytes, size);
    return to != NULL;
}

// The state of one call to paint.
typedef struct Painting {
    TdQuadPainter *painter;
    const TdPaint *paints; // the shot's
    TdQuadPass pass;
    TdGpuDraw draw;     // gathers quads until their page or sampling changes
    TdShading shading;  // of that
    uint32_t gathered;  // its quads
    uint32_t offset;    // of those in the stream's buffer
    TdQuad *next;       // in the stream
    uint32_t fractions; // in a texel of its page
    uint32_t quads_in_job;
} Painting;

// Adds a draw for the next `count` of the gathered quads.
static bool add_draw(Painting *painting, uint32_t count, TdError *error) {
    TdQuadPainter *painter = painting->painter;
    TdGpuDraw *draw = &painting->draw;
    const TdGpuTexture *page = draw->textures[0].texture;
    float fractions = (float)painting->fractions;
    uint32_t skipped = painting->offset % TD_GPU_ALIGNMENT, size = count * (uint32_t)sizeof(TdQuad);
    draw->storage[0].offset = painting->offset - skipped;
    draw->storage[0].size = skipped + size;
    draw->instances = (count + QUADS_IN_AN_INSTANCE - 1) / QUADS_IN_AN_INSTANCE;
    BatchUniforms uniforms = {
        {1 / (fractions * (float)page->width), 1 / (fractions * (float)page->height)},
        fractions / 2,
        skipped / (uint32_t)sizeof(uint32_t[4]),
        (count + draw->instances - 1) / draw->instances,
        count};
    draw->count = uniforms.quads_in_instance * TD_INDICES_IN_A_QUAD;
    draw->indices = (TdGpuRange){painter->indices, 0, draw->count * (uint32_t)sizeof(uint16_t)};
    draw->pipeline = td_quad_pipeline(&painter->pipelines, painter->gpu, painting->pass,
                                      painting->shading, error);
    painting->offset += size;
    painting->gathered -= count;
    return draw->pipeline &&
           td_stream_bytes(painter->gpu, &uniforms, sizeof uniforms, &draw->uniforms[1], error) &&
           (TD_APPEND(&painter->draws, NULL, *draw) || td_fail_memory(error));
}

static bool finish_draw(Painting *painting, TdError *error) {
    for (uint32_t count; (count = painting->gathered);)
        if (!add_draw(painting, count < QUADS_IN_A_DRAW ? count : QUADS_IN_A_DRAW, error))
            return false;
    painting->shading = TD_SHADING_PLAIN;
    return true;
}

static bool place_paints(TdQuadPainter *painter, const TdPaint *paints, uint32_t count,
                         TdError *error) {
    if (!TD_RESIZE(&painter->places, NULL, count))
        return td_fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        const TdPaint *paint = &paints[i];
        const TdImage *image = paint->flags & TD_PAINT_MISSING ? painter->fallback
                               : paint->image                  ? paint->image
                                                               : painter->white;
        TdPlace *place = &painter->places.items[i];
        if (paint->target)
            *place = (TdPlace){paint->target, 1};
        else if (!td_texture_cache_find(&painter->textures, image, paint->level, place, error))
            return false;
    }
    return true;
}

static bool add_run(Painting *painting, const TdListedRun *run, TdError *error) {
    TdQuadPainter *painter = painting->painter;
    TdGpuDraw *draw = &painting->draw;
    TdPlace place = painter->places.items[run->paint];
    uint32_t flags = painting->paints[run->paint].flags;
    uint32_t sampling = flags & TD_PAINT_NEAREST ? TD_GPU_NEAREST : 0;
    if ((place.texture != draw->textures[0].texture || sampling != draw->textures[0].sampling) &&
        !finish_draw(painting, error))
        return false;
    draw->textures[0].texture = place.texture;
    draw->textures[0].sampling = sampling;
    painting->fractions = place.fractions;
    painting->gathered += run->count;
    TdShading shading = flags & TD_PAINT_PART     ? TD_SHADING_CONFINED
                        : flags & TD_PAINT_TINTED ? TD_SHADING_TINTED
                                                  : TD_SHADING_PLAIN;
    painting->shading = shading > painting->shading ? shading : painting->shading;

    if (!painting->quads_in_job && !TD_APPEND(&painter->job_starts, NULL, painter->copies.count))
        return td_fail_memory(error);
    painting->quads_in_job += run->count;
    if (painting->quads_in_job >= QUADS_IN_A_JOB)
        painting->quads_in_job = 0;
    TdQuadCopy copy = {run->quads, painting->next, run->count,
                       place.x,    place.y,        (uint16_t)place.shift};
    painting->next += run->count;
    return TD_APPEND(&painter->copies, NULL, copy) || td_fail_memory(error);
}

static void copy_quads(void *user, size_t job) {
    const TdQuadPainter *painter = user;
    const uint32_t *starts = painter->job_starts.items;
    uint32_t end = job + 1 < painter->job_starts.count ? starts[job + 1] : painter->copies.count;
    for (uint32_t index = starts[job]; index < end; index++) {
        TdQuadCopy copy = painter->copies.items[index];
        if (index + RUNS_FETCHED_AHEAD < end)
            __builtin_prefetch(painter->copies.items[index + RUNS_FETCHED_AHEAD].from);
        // All four edges move at once; none carries, as every place on a page fits 16 bits.
        uint64_t origin = copy.x * 0x100000001u + copy.y * 0x1000000010000u, texels;
        for (uint32_t i = 0; i < copy.count; i++) {
            memcpy(&copy.to[i], &copy.from[i], offsetof(TdQuad, texels));
            memcpy(&texels, copy.from[i].texels, sizeof texels);
            texels = (texels << copy.shift) + origin;
            memcpy(copy.to[i].texels, &texels, sizeof texels);
        }
    }
}

// How much of the shot's area a quad covers, if its colour is opaque.
static float opaque_share(const TdFrustum *frustum, const TdQuad *quad) {
    const float(*m)[4] = frustum->clip_from_world;
    TdVec3 x = {m[0][0], m[1][0], m[2][0]}, y = {m[0][1], m[1][1], m[2][1]};
    float w = td_vec3_dot((TdVec3){m[0][3], m[1][3], m[2][3]}, quad->center) + m[3][3];
    float area = td_vec3_dot(x, quad->right) * td_vec3_dot(y, quad->up) -
                 td_vec3_dot(y, quad->right) * td_vec3_dot(x, quad->up);
    return quad->color >> 24 == 255 ? td_clamp_unit(fabsf(area) / (w * w)) : 0;
}

// How many runs, from the bottom, to draw under a mask of the rest; 0 for no mask. One quad stands
// for each run, since a bad guess costs only time.
static uint32_t count_masked_runs(const TdQuadPainter *painter, const TdShot *shot,
                                  const TdListedRun *runs) {
    // A software rasteriser loses more to the depth test than it is spared.
    if (shot->quad_count < LEAST_QUADS_TO_MASK || painter->gpu->is_software)
        return 0;
    float layers = 0;
    size_t quads = 0;
    for (uint32_t i = shot->run_count; i-- > 0;) {
        quads += runs[i].count;
        if (quads > shot->quad_count / MASK_PART)
            break;
        if (i >= RUNS_FETCHED_AHEAD)
            __builtin_prefetch(runs[i - RUNS_FETCHED_AHEAD].quads);
        layers += opaque_share(&shot->frustum, runs[i].quads) *
                  painter->places.items[runs[i].paint].opaque_share * (float)runs[i].count;
        if (layers >= MASK_LAYERS)
            return i;
    }
    return 0;
}

static bool add_runs(Painting *painting, const TdListedRun *runs, uint32_t count, TdError *error) {
    for (uint32_t i = 0; i < count; i++)
        if (!add_run(painting, &runs[i], error))
            return false;
    return finish_draw(painting, error);
}

static bool fit_mask(TdQuadPainter *painter, const TdGpuTexture *target, TdError *error) {
    const TdGpuBackend *port = painter->gpu->backend;
    const TdGpuTexture *old = painter->mask;
    if (old && old->width == target->width && old->height == target->height)
        return true;
    port->destroy_texture(painter->gpu, old);
    painter->mask = port->create_texture(
        painter->gpu, &(TdGpuTexture){TD_GPU_DEPTH32F, target->width, target->height, 1, true},
        error);
    return painter->mask != NULL;
}

// Queues the mask, the first `under` of the painter's draws beneath it, and the rest on top.
static bool queue_masked(TdQuadPainter *painter, TdGpuPass pass, uint32_t under, TdError *error) {
    TdGpu *gpu = painter->gpu;
    const TdGpuPipeline *pipeline = td_quad_pipeline(
        &painter->pipelines, gpu, (TdQuadPass){0, TD_QUADS_MASKED}, TD_SHADING_MASK, error);
    if (!pipeline || !fit_mask(painter, pass.color, error))
        return false;
    uint32_t count = painter->draws.count, over = count - under;
    if (!TD_RESIZE(&painter->draws, NULL, (size_t)count + over))
        return td_fail_memory(error);
    TdGpuDraw *draws = painter->draws.items;
    for (uint32_t i = 0; i < over; i++) {
        draws[count + i] = draws[under + i];
        draws[count + i].pipeline = pipeline;
    }
    TdGpuPass mask = {NULL, painter->mask, pass.area, .clear_depth = true, .draws = draws + count,
                      over};
    TdGpuPass top = {pass.color, NULL, pass.area, .draws = draws + under, over};
    pass.depth = painter->mask;
    pass.draws = draws;
    pass.draw_count = under;
    return gpu->backend->pass(gpu, &mask, error) && gpu->backend->pass(gpu, &pass, error) &&
           gpu->backend->pass(gpu, &top, error);
}

// Makes room in the stream for `quad_count` of the shot's quads.
static bool start_painting(Painting *painting, TdQuadPainter *painter, const TdDrawList *list,
                           const TdShot *shot, size_t quad_count, TdError *error) {
    const TdPaint *paints = list->paints.items + shot->first_paint;
    if (!prepare(painter, error) || !place_paints(painter, paints, shot->paint_count, error))
        return false;
    *painting = (Painting){painter, paints};
    painting->next = painter->gpu->backend->stream(painter->gpu, quad_count * sizeof(TdQuad),
                                                   &painting->draw.storage[0], error);
    painting->offset = painting->draw.storage[0].offset;
    return painting->next != NULL;
}

// Streams the quads and fills the painter's draws, of which the first `*under` are for a mask.
static bool make_draws(TdQuadPainter *painter, const TdDrawList *list, const TdShot *shot,
                       TdGpuFormat format, uint32_t *under, TdError *error) {
    Painting painting;
    if (!start_painting(&painting, painter, list, shot, shot->quad_count, error))
        return false;
    painting.pass = (TdQuadPass){format, TD_QUADS_MASKED};
    const TdListedRun *runs = list->runs.items + shot->first_run;
    uint32_t masked = count_masked_runs(painter, shot, runs);
    if (!td_stream_bytes(painter->gpu, shot->frustum.clip_from_world,
                         sizeof shot->frustum.clip_from_world, &painting.draw.uniforms[0], error) ||
        !add_runs(&painting, runs, masked, error))
        return false;
    *under = painter->draws.count;
    painting.pass.depth = TD_QUADS_FLAT;
    if (!add_runs(&painting, runs + masked, shot->run_count - masked, error))
        return false;
    td_jobs_run(painter->jobs, painter->job_starts.count, copy_quads, painter);
    return true;
}

bool td_quad_painter_draws(TdQuadPainter *painter, const TdDrawList *list, const TdShot *shot,
                           const TdQuadPart *part, TdError *error) {
    painter->draws.count = painter->copies.count = painter->job_starts.count = 0;
    const TdListedRun *runs = list->runs.items + shot->first_run + part->first_run;
    size_t quad_count = 0;
    for (uint32_t i = 0; i < part->run_count; i++)
        quad_count += runs[i].count;
    Painting painting;
    if (!start_painting(&painting, painter, list, shot, quad_count, error))
        return false;
    painting.pass = part->pass;
    painting.draw.uniforms[0] = part->camera;
    if (!add_runs(&painting, runs, part->run_count, error))
        return false;
    td_jobs_run(painter->jobs, painter->job_starts.count, copy_quads, painter);
    return true;
}

bool td_quad_painter_paint(TdQuadPainter *painter, const TdDrawList *list, const TdShot *shot,
                           TdGpuPass pass, TdRenderStatistics *statistics, TdError *error) {
    painter->draws.count = painter->copies.count = painter->job_starts.count = 0;
    uint32_t under = 0;
    if (shot->run_count && !make_draws(painter, list, shot, pass.color->format, &under, error))
        return false;
    pass.draws = painter->draws.items;
    pass.draw_count = painter->draws.count;
    bool ok = under ? queue_masked(painter, pass, under, error)
                    : painter->gpu->backend->pass(painter->gpu, &pass, error);
    statistics->draws += painter->draws.count;
    statistics->quads += (uint32_t)shot->quad_count;
    return ok;
}

void td_quad_painter_free(TdQuadPainter *painter) {
    TdGpu *gpu = painter->gpu;
    td_quad_pipelines_free(&painter->pipelines, gpu);
    gpu->backend->destroy_texture(gpu, painter->mask);
    gpu->backend->destroy_buffer(gpu, painter->indices);
    td_texture_cache_free(&painter->textures);
    td_image_release(painter->white);
    td_image_release(painter->fallback);
    TD_FREE_ARRAY(&painter->draws, NULL);
    TD_FREE_ARRAY(&painter->places, NULL);
    TD_FREE_ARRAY(&painter->copies, NULL);
    TD_FREE_ARRAY(&painter->job_starts, NULL);
}
