// A TdAssetSet has two generations: an asset that is asked for moves to the recent one, and the
// older one is dropped whole.
#include "resources/asset_set.h"

#include "resources/assets/store.h"

enum {
    CALLS_IN_A_GENERATION = 300
};

// The sets of one instance share its heap, and panes that record at once may each be growing one.
static TdMutex growing;

// Under the lock: records an asset as recent, taking over its count, and gives its data.
static const void *keep(TdAssetSet *set, TdAssetId id, TdAsset *asset) {
    // Both generations make room now, so that swapping them allocates nothing later.
    td_mutex_lock(&growing);
    (void)td_map_put(&set->older, set->heap, id);
    TdMapEntry *entry = td_map_put(&set->recent, set->heap, id);
    td_mutex_unlock(&growing);
    if (entry && !entry->pointer)
        entry->pointer = asset;
    else
        td_asset_release(asset);
    return entry ? td_asset_data(entry->pointer) : NULL;
}

// Waits unless it is given `pending`.
static const void *get(TdAssetSet *set, TdAssetId id, const char *type, bool *pending,
                       TdError *error) {
    td_mutex_lock(&set->mutex);
    const TdMapEntry *entry = td_map_find(&set->recent, id);
    TdAsset *asset = entry ? entry->pointer : NULL;
    td_mutex_unlock(&set->mutex);
    if (asset && !strcmp(td_asset_type(asset)->name, type) && (!pending || asset->prepared))
        return td_asset_data(asset);

    // Outside the lock, so that threads decode different files at once.
    asset = pending ? td_assets_try_acquire(set->assets, id, type, pending, error)
                    : td_assets_acquire(set->assets, id, type, error);
    if (!asset)
        return NULL;
    td_mutex_lock(&set->mutex);
    const void *data = keep(set, id, asset);
    td_mutex_unlock(&set->mutex);
    if (!data)
        (void)td_fail_memory(error);
    return data;
}

const void *td_asset_set_get(TdAssetSet *set, TdAssetId id, const char *type, TdError *error) {
    if (set->assets)
        return get(set, id, type, NULL, error);
    td_fail(error, "this game has no files");
    return NULL;
}

const void *td_asset_set_find(TdAssetSet *set, TdAssetId id, const char *type, bool *pending) {
    if (pending)
        *pending = false;
    TdError error;
    const void *data = set->assets ? get(set, id, type, pending, &error) : NULL;
    if (!data && set->assets && !(pending && *pending))
        td_assets_warn(set->assets, id, &error);
    return data;
}

static void release_all(TdMap *generation) {
    for (uint32_t i = 0; i < generation->capacity; i++)
        if (generation->entries[i].key)
            td_asset_release(generation->entries[i].pointer);
    td_map_clear(generation);
}

void td_asset_set_age(TdAssetSet *set) {
    if (++set->age % CALLS_IN_A_GENERATION)
        return;
    release_all(&set->older);
    TdMap emptied = set->older;
    set->older = set->recent;
    set->recent = emptied;
}

void td_asset_set_free(TdAssetSet *set) {
    release_all(&set->recent);
    release_all(&set->older);
    td_map_free(&set->recent, set->heap);
    td_map_free(&set->older, set->heap);
}
