#include "systems/scene/census.h"

#include "runtime/base/json.h"
#include "runtime/base/map.h"
#include "runtime/base/project_path.h"
#include "systems/scene/document.h"

typedef struct Census {
    TdAssetLoad *load;
    TdMap counts; // by file; 0 while it is being counted, which ends a cycle
    int depth;
    TdError ignored;
} Census;

static uint64_t count_entries(Census *census, const TdValue *entries, const TdValue **excess);

static uint64_t count_file(Census *census, TdAssetId file) {
    TdBuffer text = {0};
    TdArena arena = {0};
    TdValue scene;
    const TdValue *excess;
    bool is_read = td_asset_load_file(census->load, file, &text, &census->ignored) &&
                   td_json_parse(text.bytes, text.size, NULL, 1, &arena, &scene, &census->ignored);
    td_buffer_free(&text);
    uint64_t count =
        is_read ? count_entries(census, td_value_find(&scene, "entities"), &excess) : 0;
    td_arena_free(&arena);
    return count;
}

static uint64_t count_prefab(Census *census, const TdValue *path) {
    TdAssetId file;
    if (!path || path->kind != TD_VALUE_STRING || !path->count ||
        census->depth == TD_ASSET_MOST_DEPTH ||
        !td_project_path_name(census->load->names, path->text, &file, &census->ignored))
        return 0;
    const TdMapEntry *known = td_map_find(&census->counts, file);
    if (known || !td_map_put(&census->counts, NULL, file))
        return known ? known->value : 0;
    census->depth++;
    uint64_t count = count_file(census, file);
    census->depth--;
    return td_map_find(&census->counts, file)->value = count;
}

// Stops past the limit, so the count cannot overflow.
static uint64_t count_entries(Census *census, const TdValue *entries, const TdValue **excess) {
    uint64_t count = 0;
    *excess = NULL;
    if (!entries || entries->kind != TD_VALUE_LIST)
        return 0;
    for (uint32_t i = 0; !*excess && i < entries->count; i++) {
        uint64_t copied = count_prefab(census, td_value_find(&entries->items[i], "prefab"));
        count += copied ? copied : 1;
        if (count > TD_SCENE_MOST_ENTITIES)
            *excess = &entries->items[i];
    }
    return count;
}

static bool has_two_copies(const TdValue *entries) {
    int copies = 0;
    for (uint32_t i = 0; copies < 2 && i < entries->count; i++)
        copies += td_value_find(&entries->items[i], "prefab") != NULL;
    return copies == 2;
}

const TdValue *td_scene_first_excess(TdAssetLoad *load, const TdValue *entries) {
    Census census = {load};
    const TdValue *excess = NULL;
    // One copy multiplies nothing, and its prefab has a census of its own.
    if (has_two_copies(entries))
        count_entries(&census, entries, &excess);
    td_map_free(&census.counts, NULL);
    return excess;
}
