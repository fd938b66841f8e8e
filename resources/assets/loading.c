// Running loaders: on the caller's thread or in the background, with their dependencies.
#include "resources/assets/loading.h"

#include "resources/assets/clock.h"
#include "runtime/base/text.h"

#include <stdio.h>

TdLoading td_loading_begin(TdAssetSlot *slot, TdAsset *asset, int depth) {
    TdAssets *assets = slot->assets;
    return (TdLoading){.load = {.assets = assets,
                                .path = slot->path,
                                .names = assets->def.names,
                                .log = assets->def.log,
                                .registry = assets->def.registry},
                       .asset = asset,
                       .depth = depth};
}

bool td_loading_note(TdLoading *loading, TdAssetId id, bool is_read, TdError *error) {
    TdMapEntry *entry = td_map_put(&loading->inputs, NULL, id);
    if (!entry || (is_read && !td_map_put(&loading->read, NULL, id)))
        return td_fail_memory(error);
    entry->value = td_assets_stamp(loading->load.assets, id);
    return true;
}

bool td_loading_show(TdLoading *loading, const TdAssetSlot *slot, TdBuffer *bytes, size_t from,
                     TdError *error) {
    const char *text = td_buffer_text(bytes);
    if (bytes->failed)
        return td_fail_memory(error);
    loading->load.bytes = (const uint8_t *)text + from;
    loading->load.size = bytes->size - from;
    td_error_set(error, NULL, 0, "the %s loader refused it", slot->type->name);
    return true;
}

static bool run_loader(TdAssetSlot *slot, TdLoading *loading, TdError *error) {
    TdBuffer file = {0};
    bool ok = td_loading_note(loading, slot->id, true, error) && td_slot_read(slot, &file, error);
    if (ok && slot->type->cook)
        ok = td_loading_cooked(loading, slot, &file, error);
    else if (ok)
        ok = (!slot->type->is_text || td_text_decode(&file, slot->path, error)) &&
             td_loading_show(loading, slot, &file, 0, error) &&
             slot->type->load(&loading->load, error);
    td_map_free(&loading->read, NULL);
    td_buffer_free(&file);
    loading->content.data = loading->load.data;
    loading->content.size = loading->load.data_size;
    loading->content.prepare = loading->load.prepare;
    if (!ok)
        td_error_locate(error, slot->path, 0);
    return ok;
}

// Called and left with the lock held, which it gives up meanwhile.
static bool load(TdAssetSlot *slot, TdAsset *asset, int depth, TdError *error) {
    TdAssets *assets = slot->assets;
    TdLoading loading = td_loading_begin(slot, asset, depth);
    asset->loading = true;
    td_store_unlock(assets->store);
    bool ok = run_loader(slot, &loading, error);
    td_store_lock(assets->store);
    asset->loading = false;
    if (ok) {
        td_asset_fill(asset, &loading.content, &loading.inputs);
    } else {
        td_asset_content_drop(&loading.content);
        td_map_free(&loading.inputs, NULL);
        // How a dependency fails can depend on who asked, as in a cycle, so it is tried anew.
        if (!depth)
            td_slot_remember(&slot->failure, error);
    }
    td_store_trim(assets->store);
    td_condition_wake_all(&assets->store->load_ended);
    return ok;
}

// Follows who waits for whom, so it finds a cycle that several threads are loading as well.
static bool check_no_cycle(const TdAsset *asker, const TdAsset *wanted, TdError *error) {
    const TdAsset *link = wanted;
    while (link && link != asker)
        link = link->waiting_on;
    if (!link)
        return true;
    td_error_set(error, NULL, 0, "files need each other in a cycle: ");
    for (link = wanted; link; link = link->waiting_on)
        td_error_append(error, "%s -> ", link->path);
    td_error_append(error, "%s", wanted->path);
    return false;
}

static bool take_or_load(TdAssetSlot *slot, TdAsset *asset, int depth, TdError *error) {
    TdAssetStore *store = slot->assets->store;
    while (asset->loading)
        td_condition_wait(&store->load_ended, &store->mutex);
    if (slot->failure && !depth) {
        *error = *slot->failure;
        return false;
    }
    return td_asset_take(asset) || load(slot, asset, depth, error);
}

static TdAsset *acquire_slowly(TdAssetSlot *slot, const TdLoading *asker, TdError *error) {
    td_store_lock(slot->assets->store);
    TdAsset *asset = td_slot_asset(slot);
    bool ok = asset || td_fail_memory(error);
    if (ok && !asker) {
        ok = take_or_load(slot, asset, 0, error);
    } else if (ok && (ok = check_no_cycle(asker->asset, asset, error))) {
        asker->asset->waiting_on = asset;
        ok = take_or_load(slot, asset, asker->depth + 1, error);
        asker->asset->waiting_on = NULL;
    }
    td_store_unlock(slot->assets->store);
    return ok ? asset : NULL;
}

static TdAsset *take_loaded(TdAssetSlot *slot) {
    TdAsset *asset = slot->asset;
    return asset && td_asset_take(asset) ? asset : NULL;
}

// Whether there is any hope of loading the slot as that type.
static bool check_loadable(TdAssetSlot *slot, const char *type, TdError *error) {
    if (!td_slot_check(slot, type, error))
        return false;
    return slot->type ||
           td_fail(error, "no asset type loads files like \"%s\"; is a plugin missing?",
                   slot->path);
}

static bool check_no_failure(const TdAssetSlot *slot, TdError *error) {
    const TdError *failure = slot->failure;
    if (failure)
        *error = *failure;
    return !failure;
}

static TdAsset *acquire(TdAssetSlot *slot, const char *type, const TdLoading *asker,
                        TdError *error) {
    if (!slot || !check_loadable(slot, type, error) || (!asker && !check_no_failure(slot, error)))
        return NULL;
    TdAsset *asset = take_loaded(slot);
    if (asset)
        return asset;
    td_assets_stop_clock(slot->assets);
    asset = acquire_slowly(slot, asker, error);
    td_assets_resume_clock(slot->assets);
    return asset;
}

TdAsset *td_assets_acquire(TdAssets *assets, TdAssetId id, const char *type, TdError *error) {
    return acquire(td_assets_slot(assets, id, error), type, NULL, error);
}

void td_error_asked_by(TdError *error, const char *file, int line) {
    if (!error->file[0] || !file) {
        td_error_locate(error, file, line);
        return;
    }
    // The library names a loader's file, and the loader may then add the line.
    char said[sizeof error->message];
    (void)snprintf(said, sizeof said, " (asked for by %s)", file);
    if (td_text_ends_with(error->message, said))
        error->message[strlen(error->message) - strlen(said)] = 0;
    if (line)
        td_error_append(error, " (asked for by %s:%d)", file, line);
    else
        td_error_append(error, "%s", said);
}

// Dependencies --------------------------------------------------------------------------------

// Notes the file even if it turns out to be missing: a loader may carry on without it, and must run
// again when it appears.
static TdAssetSlot *input_slot(TdLoading *loading, TdAssetId id, bool is_read, TdError *error) {
    TdAssetSlot *slot = td_assets_slot(loading->load.assets, id, error);
    bool ok = slot && td_loading_note(loading, slot->id, is_read, error) &&
              td_loading_note(loading, TD_ALIASES_INPUT, false, error);
    return ok ? slot : NULL;
}

static bool check_depth(int depth, TdError *error) {
    return depth < TD_ASSET_MOST_DEPTH ||
           td_fail(error, "files need each other more than %d deep", TD_ASSET_MOST_DEPTH);
}

static bool adopt(TdLoading *loading, TdAsset *dependency, TdError *error) {
    TdAssetContent *content = &loading->content;
    if (!TD_APPEND(&content->dependencies, NULL, dependency)) {
        td_asset_release(dependency);
        return td_fail_memory(error);
    }
    if (content->height <= dependency->content.height)
        content->height = dependency->content.height + 1;
    for (uint32_t i = 0; i < dependency->inputs.capacity; i++) {
        TdAssetId input = dependency->inputs.entries[i].key;
        if (input && !td_loading_note(loading, input, true, error))
            return false;
    }
    return check_depth(content->height, error);
}

const void *td_asset_load_dependency(TdAssetLoad *load, TdAssetId id, const char *type,
                                     TdError *error) {
    TdLoading *loading = (TdLoading *)load;
    if (!check_depth(loading->depth + 1, error))
        return NULL;
    TdAsset *dependency = acquire(input_slot(loading, id, true, error), type, loading, error);
    if (dependency)
        return adopt(loading, dependency, error) ? dependency->content.data : NULL;
    if (error->file[0] && !strstr(error->message, "need each other"))
        td_error_asked_by(error, load->path, 0);
    return NULL;
}

bool td_asset_load_file(TdAssetLoad *load, TdAssetId id, TdBuffer *out, TdError *error) {
    TdAssetSlot *slot = input_slot((TdLoading *)load, id, true, error);
    return slot && td_slot_check(slot, NULL, error) && td_slot_read(slot, out, error);
}

bool td_asset_load_find(TdAssetLoad *load, TdAssetId id, TdError *error) {
    TdAssetSlot *slot = input_slot((TdLoading *)load, id, false, error);
    return slot && td_slot_check(slot, NULL, error);
}

bool td_asset_load_relative(TdAssetLoad *load, const char *path, TdAssetId *id, TdError *error) {
    const char *slash = strrchr(load->path, '/');
    bool absolute = path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
    int folder = slash && !absolute ? (int)(slash - load->path) + 1 : 0;
    char joined[TD_PATH_SIZE], tidy[TD_PROJECT_PATH_SIZE];
    (void)snprintf(joined, sizeof joined, "%.*s%s", folder, load->path, path);
    return td_project_path_tidy(joined, tidy, error) && td_names_add(load->names, tidy, id, error);
}

void td_assets_charge(TdAssets *assets, TdAssetId id, const void *data, size_t size,
                      TdAsset *dependency) {
    TdAssetStore *store = assets->store;
    td_store_lock(store);
    const TdMapEntry *versions = td_map_find(&store->versions, id);
    TdAsset *asset = versions ? versions->pointer : NULL;
    while (asset && asset->content.data != data)
        asset = asset->next_version;
    if (asset) {
        asset->content.size += size;
        store->stats.bytes += size;
    }
    if (dependency && !(asset && TD_APPEND(&asset->content.dependencies, NULL, dependency)))
        td_asset_drop(dependency);
    td_store_trim(store);
    td_store_unlock(store);
}

// In the background ---------------------------------------------------------------------------

static void fetch(void *user) {
    TdAssetSlot *slot = user;
    TdAssets *assets = slot->assets;
    TdError error;
    TdAsset *asset = assets->closing ? NULL : acquire(slot, NULL, NULL, &error);
    // Whoever awaits an asset reports its failure; nobody else would hear of it.
    if (!asset && !assets->closing && !slot->awaited) {
        td_error_prefix(&error, "cannot preload");
        td_log_error(assets->def.log, TD_LOG_WARNING, &error);
    }
    if (asset && slot->awaited && !asset->prepared) {
        asset->content.prepare(asset->content.data, assets, slot->id);
        asset->prepared = true;
    }
    td_store_lock(assets->store);
    if (slot->kept || slot->awaited)
        td_slot_hold(slot);
    slot->fetched = true;
    slot->queued = false;
    td_store_unlock(assets->store);
    td_asset_release(asset);
}

static void start_fetch(TdAssetSlot *slot) {
    TdJobs *jobs = slot->assets->def.jobs;
    if (atomic_exchange(&slot->queued, true))
        return;
    if (slot->task.run)
        td_jobs_wait(jobs, &slot->task); // its last run has only to return
    slot->task = (TdTask){.run = fetch, .user = slot};
    td_jobs_submit(jobs, &slot->task);
}

static void collect(TdAssetSlot *slot) {
    td_store_lock(slot->assets->store);
    slot->awaited = false;
    if (slot->held && !slot->kept) {
        slot->held = false;
        td_asset_drop(slot->asset);
    }
    td_store_unlock(slot->assets->store);
}

static TdAsset *take_prepared(TdAssetSlot *slot) {
    TdAsset *asset = take_loaded(slot);
    if (!asset || asset->prepared)
        return asset;
    td_asset_release(asset);
    return NULL;
}

TdAsset *td_assets_try_acquire(TdAssets *assets, TdAssetId id, const char *type, bool *pending,
                               TdError *error) {
    *pending = false;
    TdAssetSlot *slot = td_assets_slot(assets, id, error);
    if (!slot || !check_loadable(slot, type, error) || !check_no_failure(slot, error))
        return NULL;
    TdAsset *asset = take_prepared(slot);
    if (!asset) {
        // Without this hold, an asset beyond the budget would be evicted before it was seen.
        slot->awaited = true;
        start_fetch(slot);
        asset = take_prepared(slot);
        *pending = !asset && check_no_failure(slot, error);
        assets->deferrals += *pending;
    }
    if (asset && slot->awaited)
        collect(slot);
    return asset;
}

static bool prefetch(TdAssets *assets, TdAssetId id, bool keep) {
    TdError error;
    TdAssetSlot *slot = td_assets_slot(assets, id, &error);
    if (!slot)
        return true;
    if (keep && !slot->kept) {
        td_store_lock(assets->store);
        slot->kept = true;
        slot->fetched = td_slot_hold(slot);
        td_store_unlock(assets->store);
    }
    if (slot->fetched)
        return true;
    TdAsset *asset = take_loaded(slot);
    td_asset_release(asset);
    if (asset)
        slot->fetched = true;
    else
        start_fetch(slot);
    return asset || !assets->def.jobs; // without jobs the task has run by now
}

bool td_assets_prefetch(TdAssets *assets, TdAssetId id) {
    return prefetch(assets, id, false);
}

TdAssetProgress td_assets_preload(TdAssets *assets) {
    TdAssetProgress progress = {.total = assets->manifest.count};
    for (uint32_t i = 0; i < assets->manifest.count; i++)
        progress.done += prefetch(assets, assets->manifest.items[i], true);
    return progress;
}
