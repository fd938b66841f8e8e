// The life of a library, and what it takes over from its base.
#include "resources/assets/library.h"

#include "resources/assets/slots.h"
#include "runtime/base/text.h"

static void drop_change(TdAssetChange *change) {
    if (change && !--change->holders)
        td_free(NULL, change, sizeof *change + change->size);
}

static bool share_changes(TdAssets *assets, const TdAssets *base) {
    for (uint32_t i = 0; i < base->changes.capacity; i++) {
        const TdMapEntry *entry = &base->changes.entries[i];
        if (!entry->key)
            continue;
        TdMapEntry *copy = td_map_put(&assets->changes, NULL, entry->key);
        if (!copy)
            return false;
        copy->pointer = entry->pointer;
        ((TdAssetChange *)entry->pointer)->holders++;
    }
    return true;
}

static bool join_store(TdAssets *assets, const TdAssets *base) {
    TdAssetStore *store = base ? base->store : td_store_create();
    if (!store)
        return false;
    assets->store = store;
    td_store_lock(store);
    store->holders += base != NULL;
    store->budget = assets->def.budget;
    bool ok = !base || share_changes(assets, base);
    td_store_unlock(store);
    return ok;
}

TdAssets *td_assets_create(const TdAssetsDef *def, TdAssets *base, TdError *error) {
    TdAssets *assets = TD_NEW(NULL, TdAssets);
    if (!assets) {
        (void)td_fail_memory(error);
        return NULL;
    }
    assets->def = *def;
    bool ok = join_store(assets, base) || td_fail_memory(error);
    if (base) {
        memcpy(assets->root, base->root, sizeof assets->root);
        assets->pack = td_pack_retain(base->pack);
    } else if (ok && def->folder && *def->folder) {
        ok = td_path_resolve(def->folder, assets->root, error) &&
             (td_file_info(assets->root).kind != TD_FILE_REGULAR ||
              (assets->pack = td_pack_open(assets->root, error)));
    }
    if (ok)
        return assets;
    td_assets_destroy(assets);
    return NULL;
}

bool td_assets_add_type(TdAssets *assets, const TdAssetTypeDecl *type, TdError *error) {
    if (!type->load || !type->extensions || !type->extensions[0])
        return td_fail(error, "asset type \"%s\" needs a load function and a file extension",
                       type->name);
    for (const char *const *extension = type->extensions; *extension; extension++) {
        if (**extension != '.')
            return td_fail(error, "asset type \"%s\": the extension \"%s\" must begin with a dot",
                           type->name, *extension);
        const TdAssetTypeDecl *other = td_assets_type_of(assets, *extension);
        // A type that takes only the end of this extension, as ".json" does, is no rival.
        if (other && other != td_assets_type_of(assets, *extension + 1))
            return td_fail(error, "asset types \"%s\" and \"%s\" both load \"%s\" files",
                           other->name, type->name, *extension);
    }
    return TD_APPEND(&assets->types, NULL, type) || td_fail_memory(error);
}

const TdAssetTypeDecl *td_assets_type_of(const TdAssets *assets, const char *path) {
    const TdAssetTypeDecl *best = NULL;
    size_t longest = 0;
    for (uint32_t i = 0; i < assets->types.count; i++) {
        const TdAssetTypeDecl *type = assets->types.items[i];
        for (const char *const *extension = type->extensions; *extension; extension++) {
            if (strlen(*extension) > longest && td_text_ends_with(path, *extension)) {
                longest = strlen(*extension);
                best = type;
            }
        }
    }
    return best;
}

static bool name_path(TdAssets *assets, const char *path, TdAssetId *id, TdError *error) {
    char tidy[TD_PROJECT_PATH_SIZE];
    return td_project_path_tidy(path, tidy, error) &&
           td_names_add(assets->def.names, tidy, id, error);
}

bool td_assets_add_alias(TdAssets *assets, const char *name, const char *path, bool preload,
                         TdError *error) {
    TdAssetId from, to;
    if (!name_path(assets, name, &from, error) || !name_path(assets, path, &to, error))
        return false;
    if (preload && !TD_APPEND(&assets->manifest, NULL, to))
        return td_fail_memory(error);
    if (preload && from == to)
        return true;
    if (td_map_find(&assets->aliases, from))
        return td_fail(error, "the name \"%s\" is given twice", name);
    for (const TdMapEntry *next = &(TdMapEntry){.value = to}; next;
         next = td_map_find(&assets->aliases, next->value)) {
        if (next->value == from)
            return td_fail(error, "\"%s\" leads back to itself through \"%s\"", name, path);
    }
    TdMapEntry *entry = td_map_put(&assets->aliases, NULL, from);
    if (!entry)
        return td_fail_memory(error);
    entry->value = to;
    assets->aliases_stamp += td_hash((TdAssetId[]){from, to}, 2 * sizeof from);
    return true;
}

bool td_assets_add_change(TdAssets *assets, const char *path, const void *bytes, size_t size,
                          TdError *error) {
    TdAssetId id;
    if (!name_path(assets, path, &id, error))
        return false;
    size = bytes ? size : 0;
    if (size > TD_ASSET_MOST_BYTES)
        return td_fail_at(error, path, 0, "is larger than %d bytes", TD_ASSET_MOST_BYTES);
    TdAssetChange *change = td_alloc(NULL, sizeof *change + size);
    if (!change)
        return td_fail_memory(error);
    *change = (TdAssetChange){.holders = 1, .on_disk = !bytes, .size = size};
    if (size)
        memcpy(change->bytes, bytes, size);

    td_store_lock(assets->store);
    change->stamp = ++assets->store->last_stamp;
    TdMapEntry *entry = td_map_put(&assets->changes, NULL, id);
    drop_change(entry ? entry->pointer : change);
    if (entry)
        entry->pointer = change;
    td_store_unlock(assets->store);
    return entry || td_fail_memory(error);
}

uint64_t td_assets_stamp(const TdAssets *assets, TdAssetId id) {
    if (id == TD_ALIASES_INPUT)
        return assets->aliases_stamp;
    const TdMapEntry *entry = td_map_find(&assets->changes, id);
    return entry ? ((const TdAssetChange *)entry->pointer)->stamp : 0;
}

static bool fits(const TdAssets *assets, const TdAsset *asset) {
    for (uint32_t i = 0; i < asset->inputs.capacity; i++) {
        const TdMapEntry *input = &asset->inputs.entries[i];
        if (input->key && input->value != td_assets_stamp(assets, input->key))
            return false;
    }
    return asset->inputs.count > 0;
}

TdAsset *td_slot_asset(TdAssetSlot *slot) {
    TdAsset *asset = slot->asset;
    if (asset)
        return asset;
    TdAssetStore *store = slot->assets->store;
    const TdMapEntry *first = td_map_find(&store->versions, slot->id);
    asset = first ? first->pointer : NULL;
    while (asset && !fits(slot->assets, asset))
        asset = asset->next_version;
    if (asset)
        td_asset_link(asset);
    else
        asset = td_store_add(store, slot->id, slot->path, slot->type);
    slot->asset = asset;
    return asset;
}

bool td_slot_hold(TdAssetSlot *slot) {
    TdAsset *asset = slot->asset;
    slot->held = slot->held || (asset && td_asset_take(asset));
    return slot->held;
}

static bool inherit_slot(TdAssets *assets, TdAssetSlot *old, TdError *error) {
    TdAsset *asset = old->asset;
    if (!asset)
        return true;
    if (!fits(assets, asset)) {
        // The disk may no longer hold this version, so the base must never evict it.
        if (td_slot_hold(old))
            old->kept = true;
        return true;
    }
    TdAssetSlot *slot = td_slots_put(assets, old->id, error);
    if (slot && slot->id == old->id && !slot->asset) {
        td_asset_link(asset);
        slot->asset = asset;
        slot->seen = old->seen;
        slot->found = true;
    }
    return slot != NULL;
}

bool td_assets_inherit(TdAssets *assets, TdAssets *base, TdError *error) {
    bool ok = true;
    td_store_lock(assets->store);
    for (uint32_t i = 0; ok && i < base->slots.count; i++)
        ok = inherit_slot(assets, base->slots.items[i], error);
    td_store_trim(assets->store);
    td_store_unlock(assets->store);
    return ok;
}

// A load that is running may add slots, but only the library's user starts tasks.
static void finish_tasks(TdAssets *assets) {
    assets->closing = true;
    for (uint32_t i = 0;; i++) {
        td_store_lock(assets->store);
        TdAssetSlot *slot = i < assets->slots.count ? assets->slots.items[i] : NULL;
        td_store_unlock(assets->store);
        if (!slot)
            return;
        if (slot->task.run)
            td_jobs_wait(assets->def.jobs, &slot->task);
    }
}

static void leave_store(TdAssets *assets) {
    finish_tasks(assets);
    td_store_lock(assets->store);
    for (uint32_t i = 0; i < assets->slots.count; i++) {
        TdAssetSlot *slot = assets->slots.items[i];
        if (slot->held)
            td_asset_drop(slot->asset);
        if (slot->asset)
            td_asset_unlink(slot->asset);
    }
    for (uint32_t i = 0; i < assets->changes.capacity; i++) {
        if (assets->changes.entries[i].key)
            drop_change(assets->changes.entries[i].pointer);
    }
    td_store_trim(assets->store);
    assets->store->holders--;
    td_store_unlock(assets->store);
}

void td_assets_destroy(TdAssets *assets) {
    if (!assets)
        return;
    if (assets->store)
        leave_store(assets);
    td_slots_free(assets);
    td_pack_release(assets->pack);
    td_map_free(&assets->changes, NULL);
    td_map_free(&assets->spellings.paths, NULL);
    td_map_free(&assets->warned, NULL);
    td_map_free(&assets->aliases, NULL);
    TD_FREE_ARRAY(&assets->manifest, NULL);
    TD_FREE_ARRAY(&assets->types, NULL);
    TD_DELETE(NULL, assets);
}

bool td_assets_list(TdAssets *assets, TdArena *arena, TdValue *paths, TdError *error) {
    return assets->pack ? td_pack_list(assets->pack, arena, paths, error)
                        : td_project_file_list(assets->root, arena, paths, error);
}

bool td_assets_has_cooked_from(TdAssets *assets, TdAssetId file) {
    bool found = false;
    td_store_lock(assets->store);
    for (uint32_t i = 0; !found && i < assets->slots.count; i++) {
        const TdAssetSlot *slot = assets->slots.items[i];
        const TdAsset *asset = slot->asset;
        found = slot->type && slot->type->cook &&
                (slot->queued || (asset && td_map_find(&asset->inputs, file)));
    }
    td_store_unlock(assets->store);
    return found;
}

TdAssetStatistics td_assets_statistics(TdAssets *assets) {
    td_store_lock(assets->store);
    TdAssetStatistics stats = assets->store->stats;
    td_store_unlock(assets->store);
    return stats;
}

void td_assets_warn(TdAssets *assets, TdAssetId id, const TdError *error) {
    if (!id) // a field that names no file lacks none
        return;
    td_store_lock(assets->store);
    bool first = !td_map_find(&assets->warned, id) && td_map_put(&assets->warned, NULL, id);
    td_store_unlock(assets->store);
    if (first)
        td_log_error(assets->def.log, TD_LOG_WARNING, error);
}
