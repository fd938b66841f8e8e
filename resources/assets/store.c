#include "resources/assets/store.h"

// An asset's `counts` holds three things in one word, so that taking a count and evicting cannot
// cross: its users, the libraries that point at it, and whether it is loaded. The last user of an
// asset without a library leaves under the lock, so whoever holds that can still revive one.
#define ONE_LINK ((uint64_t)1 << 32)
#define LOADED ((uint64_t)1 << 63)
#define USERS (ONE_LINK - 1)

TdAssetStore *td_store_create(void) {
    TdAssetStore *store = TD_NEW(NULL, TdAssetStore);
    if (!store)
        return NULL;
    store->holders = 1;
    // A cache may outlive a game, so two games must not count through the same serials.
    uint64_t birth[] = {(uintptr_t)store, (uint64_t)(td_clock() * 1e9)};
    store->first_serial = td_hash(birth, sizeof birth) >> 1;
    return store;
}

void td_store_lock(TdAssetStore *store) {
    td_mutex_lock(&store->mutex);
}

void td_store_unlock(TdAssetStore *store) {
    bool abandoned = !store->holders;
    td_mutex_unlock(&store->mutex);
    if (abandoned) {
        td_map_free(&store->versions, NULL);
        TD_DELETE(NULL, store);
    }
}

bool td_asset_take(TdAsset *asset) {
    uint64_t counts = atomic_load_explicit(&asset->counts, memory_order_relaxed);
    while (counts & LOADED) {
        if (atomic_compare_exchange_weak(&asset->counts, &counts, counts + 1))
            return true;
    }
    return false;
}

TdAsset *td_store_add(TdAssetStore *store, TdAssetId id, const char *path,
                      const TdAssetTypeDecl *type) {
    TdAsset *asset = TD_NEW(NULL, TdAsset);
    TdMapEntry *first = asset ? td_map_put(&store->versions, NULL, id) : NULL;
    if (!first) {
        TD_DELETE(NULL, asset);
        return NULL;
    }
    *asset = (TdAsset){.counts = ONE_LINK,
                       .store = store,
                       .id = id,
                       .path = path,
                       .type = type,
                       .next_version = first->pointer};
    first->pointer = asset;
    store->holders++;
    return asset;
}

void td_asset_content_drop(TdAssetContent *content) {
    for (uint32_t i = 0; i < content->dependencies.count; i++)
        td_asset_drop(content->dependencies.items[i]);
    TD_FREE_ARRAY(&content->dependencies, NULL);
    *content = (TdAssetContent){0};
}

static void unload(TdAsset *asset) {
    if (asset->type->unload)
        asset->type->unload(asset->content.data);
    asset->store->stats.bytes -= asset->content.size;
    asset->store->stats.loaded--;
    td_asset_content_drop(&asset->content);
}

static void forget_version(TdAsset *asset) {
    TdMap *versions = &asset->store->versions;
    TdMapEntry *first = td_map_find(versions, asset->id);
    TdAsset *before = first->pointer;
    if (before != asset) {
        while (before->next_version != asset)
            before = before->next_version;
        before->next_version = asset->next_version;
    } else if (asset->next_version) {
        first->pointer = asset->next_version;
    } else {
        td_map_remove(versions, asset->id);
    }
}

static void subtract(TdAsset *asset, uint64_t amount) {
    uint64_t left = atomic_fetch_sub(&asset->counts, amount) - amount;
    if (left & ~LOADED)
        return;
    if (left)
        unload(asset);
    forget_version(asset);
    asset->store->holders--;
    td_map_free(&asset->inputs, NULL);
    TD_DELETE(NULL, asset);
}

void td_asset_link(TdAsset *asset) {
    atomic_fetch_add(&asset->counts, ONE_LINK);
}

void td_asset_unlink(TdAsset *asset) {
    subtract(asset, ONE_LINK);
}

void td_asset_drop(TdAsset *asset) {
    subtract(asset, 1);
}

// Writes only when the order changes, so that threads which share one asset do not fight over it.
static void mark_used(TdAsset *asset) {
    _Atomic uint64_t *clock = &asset->store->clock;
    if (atomic_load_explicit(&asset->last_used, memory_order_relaxed) !=
        atomic_load_explicit(clock, memory_order_relaxed))
        atomic_store_explicit(&asset->last_used, atomic_fetch_add(clock, 1) + 1,
                              memory_order_relaxed);
}

void td_asset_fill(TdAsset *asset, const TdAssetContent *content, const TdMap *inputs) {
    TdAssetStore *store = asset->store;
    td_map_free(&asset->inputs, NULL);
    asset->inputs = *inputs;
    asset->content = *content;
    asset->prepared = !content->prepare;
    asset->serial = store->first_serial + ++store->stats.loads;
    store->stats.bytes += content->size;
    store->stats.loaded++;
    atomic_store(&asset->last_used, atomic_fetch_add(&store->clock, 1) + 1);
    atomic_fetch_add(&asset->counts, LOADED + 1);
}

static TdAsset *least_recently_used(const TdAssetStore *store) {
    TdAsset *oldest = NULL;
    for (uint32_t i = 0; i < store->versions.capacity; i++) {
        const TdMapEntry *entry = &store->versions.entries[i];
        for (TdAsset *asset = entry->key ? entry->pointer : NULL; asset;
             asset = asset->next_version) {
            bool idle = (atomic_load(&asset->counts) & (LOADED | USERS)) == LOADED;
            if (idle && (!oldest || asset->last_used < oldest->last_used))
                oldest = asset;
        }
    }
    return oldest;
}

void td_store_trim(TdAssetStore *store) {
    while (store->stats.bytes > store->budget) {
        TdAsset *asset = least_recently_used(store);
        if (!asset)
            break;
        uint64_t idle = atomic_load(&asset->counts) & ~USERS;
        if (atomic_compare_exchange_strong(&asset->counts, &idle, idle & ~LOADED)) {
            unload(asset);
            store->stats.evictions++;
        }
    }
    atomic_store(&store->over_budget, store->stats.bytes > store->budget);
}

TdAsset *td_asset_retain(TdAsset *asset) {
    atomic_fetch_add(&asset->counts, 1);
    return asset;
}

void td_asset_release(TdAsset *asset) {
    if (!asset)
        return;
    TdAssetStore *store = asset->store;
    uint64_t counts = atomic_load_explicit(&asset->counts, memory_order_relaxed);
    for (;;) {
        if ((counts & USERS) == 1) {
            mark_used(asset);
            if (counts == LOADED + 1 || atomic_load(&store->over_budget))
                break;
        }
        if (atomic_compare_exchange_weak(&asset->counts, &counts, counts - 1))
            return;
    }
    td_store_lock(store);
    td_asset_drop(asset);
    td_store_trim(store);
    td_store_unlock(store);
}

const void *td_asset_data(const TdAsset *asset) {
    return asset->content.data;
}

const char *td_asset_path(const TdAsset *asset) {
    return asset->path;
}

const TdAssetTypeDecl *td_asset_type(const TdAsset *asset) {
    return asset->type;
}

uint64_t td_asset_serial(const TdAsset *asset) {
    return asset->serial;
}
