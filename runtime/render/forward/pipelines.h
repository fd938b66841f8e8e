// The pipelines of the forward renderer, each made when first needed.
#pragma once

#include "runtime/base/map.h"
#include "runtime/ports/gpu.h"
#include "runtime/render/mesh.h"

// The format of the targets that a scenery is drawn in.
#define TD_SCENERY_FORMAT TD_GPU_BGRA8

// A vertex of a mesh that is not rigid.
typedef struct TdSkinnedVertex {
    TdVertex vertex;
    TdVertexSkin skin;
} TdSkinnedVertex;

typedef enum TdProgram {
    TD_PROGRAM_RIGID,
    TD_PROGRAM_DEFORMED, // by joints or morph targets
    TD_PROGRAM_CROWD,
    TD_PROGRAM_IMPOSTOR,
    TD_PROGRAM_SKY,
    TD_PROGRAM_COPY,
} TdProgram;

// What a mesh's shaders do. A material takes the simplest that serves.
typedef enum TdMeshStyle {
    TD_STYLE_DEPTH,    // for shadows
    TD_STYLE_PLAIN,    // no maps
    TD_STYLE_TEXTURED, // a colour map
    TD_STYLE_MAPPED,   // all five
} TdMeshStyle;

typedef struct TdPipelineKey {
    uint8_t program;    // TdProgram
    uint8_t style;      // TdMeshStyle
    uint8_t alpha_mode; // TdAlphaMode
    uint8_t cull;       // TdGpuCull
    uint8_t samples;    // of the target, or of what a copy reads
    bool uses_coverage; // for a mask
    uint8_t format;     // of a copy's target
} TdPipelineKey;

// `pipelines` starts zeroed.
const TdGpuPipeline *td_forward_pipeline(TdMap *pipelines, TdGpu *gpu, TdPipelineKey key,
                                         TdError *error);
void td_forward_pipelines_free(TdMap *pipelines, TdGpu *gpu);
