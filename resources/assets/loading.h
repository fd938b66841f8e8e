// A loader's call in progress, and cooking within one. Private to resources/assets.
#pragma once

#include "resources/assets/slots.h"

typedef struct TdLoading {
    TdAssetLoad load; // all that the loader sees
    TdAsset *asset;
    int depth;
    TdAssetContent content;
    TdMap inputs; // see TdAsset
    TdMap read;   // the set of those inputs whose contents matter, and not just that they are there
} TdLoading;

TdLoading td_loading_begin(TdAssetSlot *slot, TdAsset *asset, int depth);
bool td_loading_note(TdLoading *loading, TdAssetId id, bool is_read, TdError *error);

// Shows these bytes to the type's function, and makes ready for its refusal.
bool td_loading_show(TdLoading *loading, const TdAssetSlot *slot, TdBuffer *bytes, size_t from,
                     TdError *error);

// Counts what the loaded asset with this id and data has made since towards the budget: `size`
// bytes of its own, and a `dependency` or NULL, whose count it takes over.
void td_assets_charge(TdAssets *assets, TdAssetId id, const void *data, size_t size,
                      TdAsset *dependency);

// Loads an asset whose type cooks, given its file: as it is if that is cooked already, else from
// the cache, else by cooking it.
bool td_loading_cooked(TdLoading *loading, TdAssetSlot *slot, TdBuffer *file, TdError *error);
