// The forward renderer: turns a shot that has scenery into passes. Private to the renderer, and on
// its thread.
//
// The sun's shadow map comes first. One multisampled pass then draws the crowds, what is opaque and
// the sky, then backdrops, and last the quads and the meshes that blend, in one order. It is
// resolved as it is copied into the shot's area.
#pragma once

#include "runtime/render/forward/pipelines.h"
#include "runtime/render/forward/store.h"
#include "runtime/render/forward/targets.h"
#include "runtime/render/forward/uniforms.h"
#include "runtime/render/quad_painter.h"

// Start one as {.gpu, .quads, .store = {.gpu, .jobs, .budget}}. It makes nothing until it paints.
typedef struct TdSceneryPainter {
    TdGpu *gpu;
    TdQuadPainter *quads;
    TdStore store;
    TdTargets targets;
    TdMap pipelines;
    TdImage *white, *noise;
    const TdGpuTexture *no_shadows;
    TD_ARRAY_OF(TdGpuDraw) draws; // of the last shot
} TdSceneryPainter;

// Queues the shot in place of `pass`, which has no draws or depth, and adds to the statistics.
bool td_scenery_painter_paint(TdSceneryPainter *painter, const TdDrawList *list, const TdShot *shot,
                              TdGpuPass pass, TdRenderStatistics *statistics, TdError *error);
void td_scenery_painter_end_frame(TdSceneryPainter *painter);
void td_scenery_painter_free(TdSceneryPainter *painter);

// Between the files of this folder ---------------------------------------------------------------

// The state of one call to paint.
typedef struct TdSceneryPainting {
    TdSceneryPainter *painter;
    const TdScenery *scenery;
    TdRenderStatistics *statistics;
    bool uses_coverage;
    TdGpuRange instances;                       // for each of the scenery's entries
    TdGpuDraw bases[TD_VANTAGES];               // what all the draws from a vantage share
    uint8_t surface[sizeof(TdSurfaceUniforms)]; // what was last streamed
    TdGpuRange surface_range;
    TdError *error;
} TdSceneryPainting;

// These add to the painter's draws.
bool td_paint_draw(TdSceneryPainting *painting, TdGpuDraw *draw, TdPipelineKey key);
bool td_paint_meshes(TdSceneryPainting *painting, const TdMeshBatch *batch);
bool td_paint_crowd(TdSceneryPainting *painting, const TdCrowdBatch *batch);

// A picture that tiles, in which each brightness is as common as any other.
TdImage *td_cloud_noise_create(TdError *error);
