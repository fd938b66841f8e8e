// Keeps the assets that one system of one instance uses from being evicted meanwhile.
// Start one as {.assets = library, .heap = context->presentation}. Any thread may look things up.
#pragma once

#include "resources/assets.h"
#include "runtime/base/map.h"
#include "runtime/base/thread.h"

typedef struct TdAssetSet {
    TdAssets *assets;
    TdHeap *heap;

    // The engine's own.
    TdMutex mutex;
    TdMap recent, older; // by id: one count of an asset
    uint32_t age;
} TdAssetSet;

// An asset's data, valid until the next td_asset_set_age. Loads it if need be, and waits.
TD_API const void *td_asset_set_get(TdAssetSet *set, TdAssetId id, const char *type,
                                    TdError *error);

// The same for drawing, which goes on without what is missing or damaged: that is logged once.
// A hurried view gives `pending`, which is set, with NULL, while the asset loads in the background.
TD_API const void *td_asset_set_find(TdAssetSet *set, TdAssetId id, const char *type,
                                     bool *pending);

// For `derive`: lets go of the assets that were not asked for in the last several hundred calls.
TD_API void td_asset_set_age(TdAssetSet *set);
TD_API void td_asset_set_free(TdAssetSet *set);
