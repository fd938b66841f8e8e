// Cooking an asset, and knowing when that can be spared. An entry of the cache has a recipe: the
// engine's version, and each file that went into it with a hash of its contents.
#include "resources/assets/clock.h"
#include "resources/assets/cooked.h"
#include "resources/assets/loading.h"
#include "runtime/base/text.h"

#include <stdlib.h>

typedef enum Use {
    USE_MISSING,
    USE_FOUND,
    USE_READ,
} Use;

// How an input stands now. `is_read` says whether its contents matter.
static Use weigh(TdAssetSlot *slot, bool is_read, uint64_t *hash) {
    TdError ignored;
    TdBuffer file = {0};
    Use use = USE_MISSING;
    if (td_slot_check(slot, NULL, &ignored))
        use = is_read && td_slot_read(slot, &file, &ignored) ? USE_READ : USE_FOUND;
    *hash = use == USE_READ ? td_hash(file.bytes, file.size) : 0;
    td_buffer_free(&file);
    return use;
}

static uint64_t setting(const TdAssets *assets, bool follows_aliases) {
    return td_name(TD_VERSION) + (follows_aliases ? assets->aliases_stamp : 0);
}

static int by_id(const void *a, const void *b) {
    TdAssetId left = *(const TdAssetId *)a, right = *(const TdAssetId *)b;
    return (left > right) - (left < right);
}

// The hashes are taken after cooking, so a file that has changed meanwhile must spoil the recipe.
static bool is_as_first_seen(const TdAssetSlot *slot) {
    char path[TD_PATH_SIZE];
    if (!td_path_join(slot->assets->root, slot->path, path))
        return false;
    TdFileInfo now = td_file_info(path);
    return now.kind == slot->seen.kind && now.size == slot->seen.size &&
           now.modified == slot->seen.modified;
}

static bool write_input(const TdLoading *cooking, TdAssetId id, TdBuffer *recipe) {
    TdError ignored;
    TdAssetSlot *slot = td_assets_slot(cooking->load.assets, id, &ignored);
    if (!slot)
        return false;
    uint64_t hash;
    bool is_read = td_map_find(&cooking->read, id);
    Use use = weigh(slot, is_read, &hash);
    td_buffer_u8(recipe, (uint8_t)use);
    td_buffer_u64(recipe, hash);
    td_buffer_write(recipe, slot->path, strlen(slot->path) + 1);
    return !(is_read && use == USE_FOUND) && is_as_first_seen(slot);
}

// False if the result should not be kept.
static bool write_recipe(const TdLoading *cooking, uint64_t file_hash, TdBuffer *recipe) {
    TD_ARRAY_OF(TdAssetId) ids = {0};
    bool ok = true, follows_aliases = td_map_find(&cooking->inputs, TD_ALIASES_INPUT);
    for (uint32_t i = 0; ok && i < cooking->inputs.capacity; i++) {
        TdAssetId id = cooking->inputs.entries[i].key;
        ok = !id || id == TD_ALIASES_INPUT || TD_APPEND(&ids, NULL, id);
    }
    if (ids.count)
        qsort(ids.items, ids.count, sizeof *ids.items, by_id);
    td_buffer_u8(recipe, follows_aliases);
    td_buffer_u64(recipe, setting(cooking->load.assets, follows_aliases));
    td_buffer_u64(recipe, file_hash);
    for (uint32_t i = 0; ok && i < ids.count; i++)
        ok = write_input(cooking, ids.items[i], recipe);
    TD_FREE_ARRAY(&ids, NULL);
    return ok && !recipe->failed;
}

// Whether cooking would give the same again. Notes the inputs as it goes.
static bool follow_recipe(TdLoading *loading, TdReader recipe, uint64_t file_hash) {
    TdAssets *assets = loading->load.assets;
    TdError ignored;
    bool follows_aliases = td_reader_u8(&recipe);
    if (td_reader_u64(&recipe) != setting(assets, follows_aliases) ||
        td_reader_u64(&recipe) != file_hash ||
        (follows_aliases && !td_loading_note(loading, TD_ALIASES_INPUT, false, &ignored)))
        return false;
    while (recipe.left) {
        Use use = td_reader_u8(&recipe);
        uint64_t hash = td_reader_u64(&recipe), present;
        if (!recipe.left || !memchr(recipe.at, 0, recipe.left))
            return false;
        const char *path = (const char *)recipe.at;
        td_reader_take(&recipe, strlen(path) + 1);
        TdAssetSlot *slot = td_assets_slot_of_path(assets, path, &ignored);
        if (!slot || weigh(slot, use == USE_READ, &present) != use || present != hash ||
            !td_loading_note(loading, slot->id, use == USE_READ, &ignored))
            return false;
    }
    return !recipe.failed;
}

// Runs the type's `cook` as a loading of its own, so that what it asked for is known apart.
static bool cook(TdLoading *loading, TdAssetSlot *slot, TdBuffer *file, uint64_t file_hash,
                 TdBuffer *payload, TdError *error) {
    TdLoading cooking = td_loading_begin(slot, loading->asset, loading->depth);
    bool ok = (!slot->type->is_text || td_text_decode(file, slot->path, error)) &&
              td_loading_show(&cooking, slot, file, 0, error) &&
              slot->type->cook(&cooking.load, payload, error) &&
              (!payload->failed || td_fail_memory(error));
    TdBuffer recipe = {0}, entry = {0};
    TdError unwritten;
    if (ok && write_recipe(&cooking, file_hash, &recipe)) {
        // A renamed file is cooked anew, so this is when its old entry goes.
        if (!atomic_exchange(&slot->assets->has_cooked, true))
            td_cache_sweep(slot->assets->root);
        td_cooked_write(slot->type,
                        (TdCooked){{recipe.bytes, recipe.size}, {payload->bytes, payload->size}},
                        &entry);
        if (!entry.failed && !td_cache_write(slot->assets->root, slot->path, &entry, &unwritten))
            td_log(loading->load.log, TD_LOG_INFO, "%s: will be cooked at each start: %s",
                   slot->path, td_error_text(&unwritten, (char[TD_ERROR_TEXT_SIZE]){0}));
    }
    for (uint32_t i = 0; ok && i < cooking.inputs.capacity; i++) {
        TdAssetId id = cooking.inputs.entries[i].key;
        ok = !id || td_loading_note(loading, id, true, error);
    }
    for (uint32_t i = 0; i < cooking.content.dependencies.count; i++)
        td_asset_release(cooking.content.dependencies.items[i]);
    TD_FREE_ARRAY(&cooking.content.dependencies, NULL);
    td_map_free(&cooking.inputs, NULL);
    td_map_free(&cooking.read, NULL);
    td_buffer_free(&recipe);
    td_buffer_free(&entry);
    return ok;
}

// The payload is the end of `bytes`. With an `exported`, also appends its cooked file there.
static bool load_payload(TdLoading *loading, TdAssetSlot *slot, TdBuffer *bytes, size_t size,
                         TdBuffer *exported, TdError *error) {
    if (!td_loading_show(loading, slot, bytes, bytes->size - size, error) ||
        !slot->type->load(&loading->load, error))
        return false;
    if (exported)
        td_cooked_write(slot->type, (TdCooked){.payload = {loading->load.bytes, size}}, exported);
    return true;
}

// An entry that is stale or damaged in any way counts as none.
static bool load_cached(TdLoading *loading, TdAssetSlot *slot, uint64_t file_hash, int place,
                        TdBuffer *exported) {
    TdBuffer entry = {0};
    TdCooked cooked;
    TdError ignored;
    bool ok = td_cache_read(slot->assets->root, slot->path, place, &entry) &&
              td_cooked_read(slot->type, &entry, &cooked, &ignored) &&
              follow_recipe(loading, cooked.recipe, file_hash) &&
              load_payload(loading, slot, &entry, cooked.payload.left, exported, &ignored);
    td_buffer_free(&entry);
    return ok;
}

static bool load_any_form(TdLoading *loading, TdAssetSlot *slot, TdBuffer *file, TdBuffer *exported,
                          TdError *error) {
    TdCooked cooked;
    if (td_cooked_is(file))
        return td_cooked_read(slot->type, file, &cooked, error) &&
               load_payload(loading, slot, file, cooked.payload.left, exported, error);
    uint64_t file_hash = td_hash(file->bytes, file->size);
    for (int place = 0; place < TD_CACHE_PLACES; place++)
        if (load_cached(loading, slot, file_hash, place, exported))
            return true;
    TdBuffer payload = {0};
    bool ok = cook(loading, slot, file, file_hash, &payload, error) &&
              load_payload(loading, slot, &payload, payload.size, exported, error);
    td_buffer_free(&payload);
    return ok;
}

bool td_loading_cooked(TdLoading *loading, TdAssetSlot *slot, TdBuffer *file, TdError *error) {
    return load_any_form(loading, slot, file, NULL, error);
}

// The result is loaded and dropped, so that nothing is handed out that would not load.
bool td_assets_cook(TdAssets *assets, const char *path, TdBuffer *out, TdError *error) {
    TdAssetSlot *slot = td_assets_slot_of_path(assets, path, error);
    if (!slot || !td_slot_check(slot, NULL, error))
        return false;
    if (!slot->type || !slot->type->cook)
        return td_fail_at(error, slot->path, 0, "files of this type are not cooked");
    TdAsset stand_in = {.path = slot->path};
    TdLoading loading = td_loading_begin(slot, &stand_in, 0);
    TdBuffer file = {0};
    td_assets_stop_clock(assets);
    bool ok = td_slot_read(slot, &file, error) && load_any_form(&loading, slot, &file, out, error);
    td_assets_resume_clock(assets);
    if (ok && slot->type->unload)
        slot->type->unload(loading.load.data);
    td_store_lock(assets->store);
    td_asset_content_drop(&loading.content);
    td_store_unlock(assets->store);
    td_map_free(&loading.inputs, NULL);
    td_map_free(&loading.read, NULL);
    td_buffer_free(&file);
    ok = ok && (!out->failed || td_fail_memory(error));
    if (!ok)
        td_error_locate(error, slot->path, 0);
    return ok;
}
