// Sorts a scenery's instances and gathers them into draws. Where surfaces lie in one plane the
// later one shows, so the order depends on no address, and as little as can be on what was culled.
#include "runtime/render/quads.h"
#include "runtime/render/scenery/scenery.h"
#include "runtime/render/sort.h"

// An entry's order. Under these bits comes its remoteness; one that blends has only its nearness.
enum {
    LEVEL_SHIFT = 8,
    TURN_SHIFT = 11,
    BLEND_SHIFT = 56,
    VANTAGE_SHIFT = 57,
};

static bool sort_entries(TdScenery *scenery) {
    uint32_t count = scenery->entries.count;
    uint64_t varying = td_orders_unsorted(scenery->entries.items, count, sizeof(TdMeshEntry));
    if (varying && !TD_RESERVE(&scenery->entry_scratch, NULL, count))
        return false;
    if (varying)
        td_orders_sort(scenery->entries.items, scenery->entry_scratch.items, count,
                       sizeof(TdMeshEntry), varying);
    return true;
}

// Masks come last, since they spoil early depth tests. Characters and detailed meshes come first,
// since they mostly stand in front of simple ones such as floors.
static bool give_turns(TdScenery *scenery) {
    TdMeshKind *kinds = scenery->kinds.kinds.items;
    uint32_t count = scenery->kinds.kinds.count;
    if (!TD_RESIZE(&scenery->entries, NULL, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        scenery->entries.items[i].order =
            (uint64_t)(kinds[i].material.alpha_mode != TD_ALPHA_OPAQUE) << 63 |
            (uint64_t)!kinds[i].deformed << 62 |
            (uint64_t)(TD_MESH_MOST_INDICES - kinds[i].mesh->index_count) << 32 | i;
    if (!sort_entries(scenery))
        return false;
    for (uint32_t turn = 0; turn < count; turn++)
        kinds[(uint32_t)scenery->entries.items[turn].order].number = turn;
    scenery->entries.count = 0;
    return true;
}

// As td_draw_order gives for a quad in layer 0.
static uint64_t blend_order(const TdScenery *scenery, const TdPlacedMesh *placed) {
    return td_quad_order(0, -td_vec3_dot(scenery->sight.forward, td_bounds_center(placed->bounds)));
}

static bool add_entries(TdScenery *scenery, const TdPlacedMesh *placed) {
    const TdMeshKind *kind = &scenery->kinds.kinds.items[placed->kind];
    td_sight_mark(&scenery->sight, placed->bounds, placed->vantages);
    for (uint32_t vantage = 0; placed->vantages >> vantage; vantage++) {
        if (!(placed->vantages >> vantage & 1))
            continue;
        uint64_t order = (uint64_t)vantage << VANTAGE_SHIFT | (uint64_t)kind->number << TURN_SHIFT |
                         (uint64_t)placed->levels[vantage] << LEVEL_SHIFT |
                         (vantage ? 0 : td_scenery_remoteness(scenery, placed->bounds));
        if (kind->material.alpha_mode == TD_ALPHA_BLEND)
            order = (uint64_t)1 << BLEND_SHIFT | (uint32_t)blend_order(scenery, placed);
        if (!TD_APPEND(&scenery->entries, NULL, (TdMeshEntry){order, placed}))
            return false;
    }
    return true;
}

static bool can_join(const TdScenery *scenery, const TdMeshBatch *batch, const TdMeshBatch *next) {
    if (batch->vantage != next->vantage || batch->level != next->level)
        return false;
    const TdMeshKind *a = &scenery->kinds.kinds.items[batch->kind];
    const TdMeshKind *b = &scenery->kinds.kinds.items[next->kind];
    // A shadow knows nothing of an opaque material.
    return a == b ||
           (batch->vantage && a->mesh == b->mesh && a->deformed == b->deformed &&
            a->material.alpha_mode == TD_ALPHA_OPAQUE && b->material.alpha_mode == TD_ALPHA_OPAQUE);
}

bool td_scenery_batch_meshes(TdScenery *scenery) {
    if (!give_turns(scenery))
        return false;
    for (uint32_t index = 0; index < scenery->lanes_used; index++) {
        const TdMeshes *lane = &scenery->lanes.items[index];
        for (uint32_t i = 0; i < lane->placed.count; i++)
            if (!add_entries(scenery, &lane->placed.items[i]))
                return false;
    }
    if (!sort_entries(scenery))
        return false;
    for (uint32_t i = 0; i < scenery->entries.count; i++) {
        const TdMeshEntry *entry = &scenery->entries.items[i];
        uint32_t vantage = (uint32_t)(entry->order >> VANTAGE_SHIFT);
        TdMeshBatch next = {entry->placed->kind, vantage, entry->placed->levels[vantage], i, 1};
        TdMeshBatch *last = i ? &scenery->batches.items[scenery->batches.count - 1] : NULL;
        // Those that blend stay apart, for the painter to join where no quad comes between.
        if (entry->order >> BLEND_SHIFT & 1)
            next.order = blend_order(scenery, entry->placed);
        if (last && !next.order && can_join(scenery, last, &next))
            last->count++;
        else if (!TD_APPEND(&scenery->batches, NULL, next))
            return false;
    }
    return true;
}
