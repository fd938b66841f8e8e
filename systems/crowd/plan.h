// The "crowd" asset type: where a crowd sits and what it wears. Its members follow from that, are
// made when it is first drawn, and are shared by every instance. Any thread may call these.
#pragma once

#include "resources/data_format.h"
#include "resources/model.h"
#include "runtime/render/crowd.h"

#include <stdatomic.h>

#define TD_ASSET_CROWD "crowd"

// Each member is described where it is declared, in plan.c.
typedef struct TdSeatBlock {
    TdVec3 position, column_step, row_step;
    uint32_t columns, rows;
    float facing, jitter, occupancy;
} TdSeatBlock;

typedef struct TdCrowdPalette {
    TdName material;
    TD_ARRAY_OF(TdColor) colors;
} TdCrowdPalette;

typedef TD_ARRAY_OF(TdName) TdClipNames;

// What the renderer draws. `crowd` is NULL for one that is empty or could not be made.
typedef struct TdCrowdBodies {
    const TdCrowd *crowd;
    const TdFigure *figure;
} TdCrowdBodies;

typedef struct TdCrowdPlan {
    TdAssetId model;
    uint32_t seed;
    float occupancy, size_variety;
    bool backdrop;
    TdClipNames clips, excited_clips;
    TD_ARRAY_OF(TdCrowdPalette) palettes;
    TD_ARRAY_OF(TdSeatBlock) blocks;

    const TdModel *figure;
    uint32_t seats;
    _Atomic(TdCrowdBodies *) bodies;
} TdCrowdPlan;

extern const TdAssetTypeDecl td_crowd_asset_type;
extern const TdDataFormatDecl td_crowd_format;

// The clips are numbered through `clips` and then `excited_clips`.
static inline uint32_t td_crowd_clip_count(const TdCrowdPlan *plan) {
    return plan->clips.count + plan->excited_clips.count;
}

static inline TdName td_crowd_clip(const TdCrowdPlan *plan, uint32_t number) {
    return number < plan->clips.count ? plan->clips.items[number]
                                      : plan->excited_clips.items[number - plan->clips.count];
}

// The box around the members of one block.
TdMeshBounds td_seat_block_bounds(const TdCrowdPlan *plan, const TdSeatBlock *block);

// bodies.c ----------------------------------------------------------------------------------------

// Makes them unless that has been done. A failure is logged, and is not tried again.
const TdCrowdBodies *td_crowd_bodies(const TdCrowdPlan *plan, TdAssets *assets, TdAssetId id);
void td_crowd_bodies_free(TdCrowdBodies *bodies);

// A clip's frames in the figure, `seconds` after it began; past the last clip, the rest pose.
TdCrowdMotion td_crowd_motion(const TdCrowdPlan *plan, uint32_t number, double seconds);
