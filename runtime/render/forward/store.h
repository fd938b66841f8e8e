// What the forward renderer keeps on the GPU for meshes, images, crowds and figures: made when
// first drawn, and dropped when nobody else holds the original or the budget is passed.
#pragma once

#include "runtime/base/jobs.h"
#include "runtime/render/crowd.h"
#include "runtime/render/texture_cache.h"

// What an original is kept as. One original may be kept in several ways.
typedef enum TdStoredAs {
    TD_STORED_DATA, // images, in the order of TdTexels
    TD_STORED_COLOR,
    TD_STORED_CUTOUT,
    TD_STORED_MASK,
    TD_STORED_RIGID,     // a mesh: vertices and indices
    TD_STORED_DEFORMED,  // a mesh: vertices with their skin, indices and morph targets
    TD_STORED_SEATS,     // a crowd
    TD_STORED_FRAMES,    // a figure
    TD_STORED_IMPOSTORS, // a figure: its two atlases, and what is filled of each cell
    TD_STORED_WAYS,
} TdStoredAs;

typedef struct TdStored {
    TdGpuRange vertices, indices, data;
    bool wide_indices;
    const TdGpuTexture *textures[2];

    const void *original; // holds one count of it
    TdStoredAs way;
    size_t bytes;
    uint64_t last_drawn;
} TdStored;

// Start one as {.gpu, .jobs, .budget}.
typedef struct TdStore {
    TdGpu *gpu;
    TdJobs *jobs;
    size_t budget, bytes;
    uint64_t frame;
    TD_ARRAY_OF(TdStored *) items;
    TdMap places;
} TdStore;

// Valid until the frame ends.
const TdStored *td_store_find(TdStore *store, const void *original, TdStoredAs way, TdError *error);

// `sprites` may hold the same images, which is no reason to keep them.
void td_store_end_frame(TdStore *store, const TdTextureCache *sprites);
void td_store_free(TdStore *store);
