#include "resources/assets/slots.h"

#include "resources/assets/clock.h"

// Open addressing that readers probe without the lock. Slots are never removed, and a table that
// was outgrown stays until the library goes, since a reader may still be in it.
typedef struct TdSlotTable {
    struct TdSlotTable *outgrown;
    size_t capacity; // a power of two
    _Atomic(TdAssetSlot *) slots[];
} TdSlotTable;

static size_t table_bytes(size_t capacity) {
    return sizeof(TdSlotTable) + capacity * sizeof(TdAssetSlot *);
}

static TdAssetSlot *find(TdAssets *assets, TdAssetId id) {
    TdSlotTable *table = atomic_load_explicit(&assets->table, memory_order_acquire);
    for (size_t i = id; table; i++) {
        TdAssetSlot *slot =
            atomic_load_explicit(&table->slots[i & (table->capacity - 1)], memory_order_acquire);
        if (!slot)
            break;
        if (slot->id == id)
            return slot->target;
    }
    return NULL;
}

static void place(TdSlotTable *table, TdAssetSlot *slot) {
    size_t i = slot->id;
    while (table->slots[i & (table->capacity - 1)])
        i++;
    table->slots[i & (table->capacity - 1)] = slot;
}

static bool make_room(TdAssets *assets) {
    TdSlotTable *old = assets->table;
    if (old && assets->slots.count < old->capacity / 2)
        return true;
    size_t capacity = old ? old->capacity * 2 : 64;
    TdSlotTable *table = td_alloc_zeroed(NULL, table_bytes(capacity));
    if (!table)
        return false;
    table->outgrown = old;
    table->capacity = capacity;
    for (uint32_t i = 0; i < assets->slots.count; i++)
        place(table, assets->slots.items[i]);
    assets->table = table;
    return true;
}

static TdAssetSlot *add(TdAssets *assets, TdAssetId id, TdAssetSlot *target, TdError *error) {
    TdAssetSlot *slot = make_room(assets) ? TD_NEW(NULL, TdAssetSlot) : NULL;
    if (!slot || !TD_APPEND(&assets->slots, NULL, slot)) {
        TD_DELETE(NULL, slot);
        (void)td_fail_memory(error);
        return NULL;
    }
    slot->assets = assets;
    slot->id = id;
    slot->path = td_names_text(assets->def.names, id);
    slot->target = target ? target : slot;
    slot->type = td_assets_type_of(assets, slot->path);
    place(assets->table, slot);
    return slot->target;
}

static bool find_file_id(TdAssets *assets, TdAssetId id, TdAssetId *file, TdError *error) {
    const char *path = td_names_text(assets->def.names, id);
    if (!*path)
        return td_fail(error, "%s",
                       id ? "no path is known for the asset's id" : "no file is named");
    char tidy[TD_PROJECT_PATH_SIZE];
    if (!td_project_path_tidy(path, tidy, error) ||
        !td_names_add(assets->def.names, tidy, file, error))
        return false;
    for (const TdMapEntry *alias; (alias = td_map_find(&assets->aliases, *file));)
        *file = alias->value;
    return true;
}

TdAssetSlot *td_slots_put(TdAssets *assets, TdAssetId id, TdError *error) {
    TdAssetSlot *slot = find(assets, id);
    TdAssetId file;
    if (slot || !find_file_id(assets, id, &file, error))
        return slot;
    slot = find(assets, file);
    if (!slot)
        slot = add(assets, file, NULL, error);
    return slot && file != id ? add(assets, id, slot, error) : slot;
}

TdAssetSlot *td_assets_slot(TdAssets *assets, TdAssetId id, TdError *error) {
    TdAssetSlot *slot = find(assets, id);
    if (!slot) {
        td_store_lock(assets->store);
        slot = td_slots_put(assets, id, error);
        td_store_unlock(assets->store);
    }
    return slot;
}

TdAssetSlot *td_assets_slot_of_path(TdAssets *assets, const char *path, TdError *error) {
    TdAssetId id = td_name(path);
    TdAssetSlot *slot = find(assets, id);
    char tidy[TD_PROJECT_PATH_SIZE];
    if (slot || !td_project_path_tidy(path, tidy, error) ||
        !td_names_add(assets->def.names, path, &id, error))
        return slot;
    return td_assets_slot(assets, id, error);
}

static void free_error(TdError *error) {
    if (error)
        TD_DELETE(NULL, error);
}

void td_slots_free(TdAssets *assets) {
    for (uint32_t i = 0; i < assets->slots.count; i++) {
        TdAssetSlot *slot = assets->slots.items[i];
        free_error(slot->absence);
        free_error(slot->failure);
        TD_DELETE(NULL, slot);
    }
    TD_FREE_ARRAY(&assets->slots, NULL);
    for (TdSlotTable *table = assets->table, *next; table; table = next) {
        next = table->outgrown;
        td_free(NULL, table, table_bytes(table->capacity));
    }
}

void td_slot_remember(_Atomic(TdError *) *place, const TdError *error) {
    if (*place || strstr(error->message, TD_OUT_OF_MEMORY))
        return;
    TdError *copy = TD_NEW(NULL, TdError);
    if (copy) {
        *copy = *error;
        *place = copy;
    }
}

// The file's contents when this revision does not take them from the disk.
static const TdAssetChange *unsaved_contents(const TdAssetSlot *slot) {
    const TdMapEntry *entry = td_map_find(&slot->assets->changes, slot->id);
    const TdAssetChange *change = entry ? entry->pointer : NULL;
    return change && !change->on_disk ? change : NULL;
}

static bool look_for_file(TdAssetSlot *slot, TdError *error) {
    if (slot->found)
        return true;
    if (!slot->absence) {
        TdFileInfo info = {0};
        const TdPack *pack = slot->assets->pack;
        td_assets_stop_clock(slot->assets);
        bool found = unsaved_contents(slot) ||
                     (pack ? td_pack_find(pack, slot->path, &info, error)
                           : td_project_file_find(slot->assets->root, slot->path,
                                                  &slot->assets->spellings, &info, error));
        td_assets_resume_clock(slot->assets);
        td_store_lock(slot->assets->store);
        if (!slot->found && !slot->absence) {
            slot->seen = info;
            slot->found = found;
            if (!found)
                td_slot_remember(&slot->absence, error);
        }
        td_store_unlock(slot->assets->store);
    }
    if (slot->absence)
        *error = *slot->absence;
    return slot->found;
}

static bool fail_type(const TdAssetSlot *slot, const char *wanted, TdError *error) {
    td_error_set(error, NULL, 0, "\"%s\" is not a file of type %s", slot->path, wanted);
    const TdAssets *assets = slot->assets;
    for (uint32_t i = 0; i < assets->types.count; i++) {
        const TdAssetTypeDecl *type = assets->types.items[i];
        if (strcmp(type->name, wanted) != 0)
            continue;
        for (const char *const *extension = type->extensions; *extension; extension++)
            td_error_append(error, "%s%s", extension == type->extensions ? " (" : ", ", *extension);
        td_error_append(error, ")");
        return false;
    }
    td_error_append(error, ", and no plugin of this project loads that type; add one to "
                           "\"plugins\" in project.json, such as \"tiled\" for maps");
    return false;
}

bool td_slot_check(TdAssetSlot *slot, const char *type, TdError *error) {
    if (!look_for_file(slot, error))
        return false;
    return !type || (slot->type && !strcmp(slot->type->name, type)) || fail_type(slot, type, error);
}

bool td_slot_read(TdAssetSlot *slot, TdBuffer *out, TdError *error) {
    const TdAssetChange *change = unsaved_contents(slot);
    if (!change && slot->assets->pack)
        return td_pack_read(slot->assets->pack, slot->path, out, error);
    if (!change)
        return td_project_file_read(slot->assets->root, slot->path, TD_ASSET_MOST_BYTES, out,
                                    error);
    td_buffer_write(out, change->bytes, change->size);
    return !out->failed || td_fail_memory(error);
}

void td_assets_visit_seen(TdAssets *assets,
                          void (*visit)(void *user, const char *path, const TdFileInfo *seen),
                          void *user) {
    td_store_lock(assets->store);
    for (uint32_t i = 0; i < assets->slots.count; i++) {
        const TdAssetSlot *slot = assets->slots.items[i];
        if ((slot->found || slot->absence) && !unsaved_contents(slot))
            visit(user, slot->path, &slot->seen);
    }
    td_store_unlock(assets->store);
}

static bool has_loaded(const TdAssetSlot *slot) {
    const TdAsset *asset = slot ? slot->asset : NULL;
    return asset && asset->inputs.count;
}

TdValue td_assets_loaded_paths(TdAssets *assets, TdArena *arena) {
    TdValue paths = td_list();
    td_store_lock(assets->store);
    for (uint32_t i = 0; i < assets->slots.count; i++) {
        if (has_loaded(assets->slots.items[i]))
            td_value_add(arena, &paths, NULL, td_string(assets->slots.items[i]->path));
    }
    td_store_unlock(assets->store);
    return paths;
}

bool td_assets_shares(TdAssets *assets, TdAssetId id) {
    td_store_lock(assets->store);
    bool shares = has_loaded(find(assets, id));
    td_store_unlock(assets->store);
    return shares;
}

bool td_assets_check_path(TdAssets *assets, const char *path, const char *type, TdError *error) {
    TdAssetSlot *slot = td_assets_slot_of_path(assets, path, error);
    return slot && td_slot_check(slot, type, error);
}

bool td_assets_has_fallback(TdAssets *assets, const char *path, const char *type) {
    const TdAssetTypeDecl *found = td_assets_type_of(assets, path);
    return found && found->has_fallback && (!type || !strcmp(found->name, type));
}

const char *td_assets_resolve(TdAssets *assets, const char *path, TdError *error) {
    const TdAssetSlot *slot = td_assets_slot_of_path(assets, path, error);
    return slot ? slot->path : NULL;
}

bool td_assets_read(TdAssets *assets, const char *path, TdBuffer *out, TdError *error) {
    TdAssetSlot *slot = td_assets_slot_of_path(assets, path, error);
    td_assets_stop_clock(assets);
    bool ok = slot && td_slot_check(slot, NULL, error) && td_slot_read(slot, out, error);
    td_assets_resume_clock(assets);
    return ok;
}
