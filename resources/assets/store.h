// The store: every version of every asset that some revision of one game uses, and the budget that
// they share. Private to resources/. Hold the store's lock around each function but the first four.
#pragma once

#include "resources/assets.h"
#include "runtime/base/array.h"
#include "runtime/base/map.h"
#include "runtime/base/thread.h"

#include <stdatomic.h>

typedef struct TdAssetStore {
    TdMutex mutex;
    TdCondition load_ended;
    size_t holders; // libraries and assets
    TdMap versions; // by id: the first of a list of assets
    size_t budget;
    atomic_bool over_budget;
    _Atomic uint64_t clock; // orders uses, for eviction
    uint64_t last_stamp;    // of a change to a file
    uint64_t first_serial;
    TdAssetStatistics stats;
    int clock_stops;    // that have yet to be resumed
    int64_t stopped_at; // the true time of the first of them
    // How far td_assets_clock is behind the true time; while it stands, minus its reading.
    _Atomic int64_t clock_lag;
} TdAssetStore;

// What a load made.
typedef struct TdAssetContent {
    void *data;
    size_t size;
    void (*prepare)(const void *data, TdAssets *assets, TdAssetId id);
    int height;                          // of the longest chain of dependencies below it
    TD_ARRAY_OF(TdAsset *) dependencies; // one count of each
} TdAssetContent;

// One version of a file. Eviction takes its content; the struct stays while a library points at it,
// which is what lets a lookup go without the lock.
struct TdAsset {
    _Atomic uint64_t counts; // see store.c
    _Atomic uint64_t last_used;
    TdAssetStore *store;
    TdAssetId id;
    const char *path;
    const TdAssetTypeDecl *type;
    TdAssetContent content;
    uint64_t serial;
    // By id, the stamp of each file that went into it, however indirectly. A library may share the
    // asset if it has the same stamps. Empty until the first load ends.
    TdMap inputs;
    bool loading;
    atomic_bool prepared; // its content has no `prepare`, or that has run
    TdAsset *waiting_on;  // the dependency that its loader is asking for
    TdAsset *next_version;
};

// The caller is the first holder.
TdAssetStore *td_store_create(void);
void td_store_lock(TdAssetStore *store);

// Frees the store if it has no holder left.
void td_store_unlock(TdAssetStore *store);

// Takes one count if the asset is loaded.
bool td_asset_take(TdAsset *asset);

// A new version, not loaded, with one library pointing at it.
TdAsset *td_store_add(TdAssetStore *store, TdAssetId id, const char *path,
                      const TdAssetTypeDecl *type);

// Counts the libraries that point at an asset. It is freed with the last link or count.
void td_asset_link(TdAsset *asset);
void td_asset_unlink(TdAsset *asset);

// Makes the asset loaded, takes over `content` and `inputs`, and gives the caller one count.
void td_asset_fill(TdAsset *asset, const TdAssetContent *content, const TdMap *inputs);

// Gives back one count, without evicting.
void td_asset_drop(TdAsset *asset);

// Gives back the counts of the dependencies, and frees their list.
void td_asset_content_drop(TdAssetContent *content);

// Evicts what nobody holds, least recently used first, until the budget is met.
void td_store_trim(TdAssetStore *store);
