// Turns the quads of a shot into draws. Private to the renderer, and on its thread.
//
// Where quads lie many deep, the topmost are first drawn into a depth mask wherever they are
// opaque, and the GPU then skips the pixels of the rest that would be hidden. No pixel changes.
#pragma once

#include "runtime/render/draw_list.h"
#include "runtime/render/quad_pipelines.h"
#include "runtime/render/renderer.h"
#include "runtime/render/texture_cache.h"

// Start one as {.gpu, .jobs, .textures = {.gpu, .budget}}.
typedef struct TdQuadPainter {
    TdGpu *gpu;
    TdJobs *jobs;
    TdTextureCache textures;
    const TdGpuBuffer *indices;
    TdQuadPipelines pipelines;
    const TdGpuTexture *mask;
    TdImage *white, *fallback;

    TD_ARRAY_OF(TdGpuDraw) draws; // of the last shot
    TD_ARRAY_OF(TdPlace) places;  // of its paints
    TD_ARRAY_OF(struct TdQuadCopy) copies;
    TD_ARRAY_OF(uint32_t) job_starts; // indices of copies
} TdQuadPainter;

// Queues the shot's quads as `pass`, which has no draws or depth, and adds to the statistics.
bool td_quad_painter_paint(TdQuadPainter *painter, const TdDrawList *list, const TdShot *shot,
                           TdGpuPass pass, TdRenderStatistics *statistics, TdError *error);
void td_quad_painter_free(TdQuadPainter *painter);

// Some of a shot's runs, for a pass that draws other things too.
typedef struct TdQuadPart {
    uint32_t first_run, run_count;
    TdQuadPass pass;
    TdGpuRange camera; // uniforms that begin with its matrix
} TdQuadPart;

// Leaves their draws in the painter's, and queues nothing.
bool td_quad_painter_draws(TdQuadPainter *painter, const TdDrawList *list, const TdShot *shot,
                           const TdQuadPart *part, TdError *error);

enum {
    TD_INDICES_IN_A_QUAD = 6
};

// A quad has four vertices: its top corners and then its bottom ones, the left first.
static inline uint32_t td_quad_index(uint32_t quad, uint32_t index) {
    static const uint8_t corners[TD_INDICES_IN_A_QUAD] = {0, 1, 2, 2, 1, 3};
    return 4 * quad + corners[index];
}

// Those of the first 128 quads, in 16 bits each.
const TdGpuBuffer *td_quad_indices(TdQuadPainter *painter, TdError *error);

// Copies data that this frame's draws read.
bool td_stream_bytes(TdGpu *gpu, const void *bytes, size_t size, TdGpuRange *range, TdError *error);
