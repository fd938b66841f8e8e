// The textures that sceneries are drawn in. Shots of one size take turns in the same ones, which go
// when they have not been used for a while.
#pragma once

#include "runtime/base/array.h"
#include "runtime/ports/gpu.h"

// Zeroed, it is empty.
typedef struct TdTargets {
    TD_ARRAY_OF(struct TdTarget) items;
    bool grown; // in this frame
} TdTargets;

// One that is like `def`. What it held before is of no use.
const TdGpuTexture *td_targets_find(TdTargets *targets, TdGpu *gpu, TdGpuTexture def,
                                    TdError *error);
void td_targets_end_frame(TdTargets *targets, TdGpu *gpu);
void td_targets_free(TdTargets *targets, TdGpu *gpu);
