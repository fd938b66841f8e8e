// The pipelines that draw quads, each made when first needed, so that a program waits only for the
// shaders that it uses. Private to the renderer, and on its thread.
#pragma once

#include "runtime/ports/gpu.h"

// Each colour shading does all that the one before does, so a draw takes the highest that its quads
// need. The simpler ones matter to software rasterisers, which run them several pixels at a time in
// integers.
typedef enum TdShading {
    TD_SHADING_PLAIN,
    TD_SHADING_TINTED,
    TD_SHADING_CONFINED,
    TD_SHADING_MASK, // no colour: writes the nearest depth where a quad is opaque
    TD_SHADING_COUNT,
} TdShading;

// The depth target of the pass that quads are drawn in.
typedef enum TdQuadDepth {
    TD_QUADS_FLAT,          // none
    TD_QUADS_MASKED,        // a mask of other quads
    TD_QUADS_AMONG_SCENERY, // reversed, and tested
    TD_QUADS_OVER_SCENERY,  // reversed, and ignored
    TD_QUAD_DEPTH_COUNT,
} TdQuadDepth;

typedef struct TdQuadPass {
    TdGpuFormat color; // 0 for TD_SHADING_MASK
    TdQuadDepth depth;
    bool multisampled;
} TdQuadPass;

// Zeroed, it is empty.
typedef struct TdQuadPipelines {
    const TdGpuPipeline *made[TD_GPU_DEPTH32F * TD_QUAD_DEPTH_COUNT * 2 * TD_SHADING_COUNT];
} TdQuadPipelines;

const TdGpuPipeline *td_quad_pipeline(TdQuadPipelines *pipelines, TdGpu *gpu, TdQuadPass pass,
                                      TdShading shading, TdError *error);
void td_quad_pipelines_free(TdQuadPipelines *pipelines, TdGpu *gpu);
