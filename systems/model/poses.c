// The stances of models: worked out on demand, and kept for the pictures of this tick and the next.
#include "systems/model/model_private.h"

#include <stdatomic.h>

typedef enum Progress {
    UNPOSED,
    POSING,
    POSED,
} Progress;

// One for each row of the poser's column.
typedef struct Slot {
    TdEntity entity;
    TdAssetId file;
    size_t start; // of its stance
    float reach;
    atomic_int progress;
} Slot;

typedef struct Generation {
    TD_ARRAY_OF(Slot) slots;
    TD_ARRAY_OF(TdMatrix) stances;
    uint64_t tick;
} Generation;

typedef struct TdPoseCache {
    Generation current, previous;
} TdPoseCache;

// Stances -----------------------------------------------------------------------------------------

static size_t matrices_for(size_t bytes) {
    return (bytes + sizeof(TdMatrix) - 1) / sizeof(TdMatrix);
}

static size_t palette_start(const TdModel *model, size_t skin) {
    size_t start = model->nodes.count;
    for (size_t i = 0; i < skin; i++)
        start += model->skins.items[i].joints.count;
    return start;
}

TdStanceLayout td_stance_layout(const TdModel *model) {
    size_t start = palette_start(model, model->skins.count);
    size_t weights = model->weights.count * sizeof(float);
    return (TdStanceLayout){
        start, start + matrices_for(weights),
        1 + matrices_for(3 * model->nodes.count * sizeof(TdNodePose) + 2 * weights)};
}

const TdMatrix *td_stance_palette(const TdModel *model, const TdMatrix *stance, int32_t skin) {
    return stance + palette_start(model, (size_t)skin);
}

static TdNodePose *pose_nodes(const TdModels *models, TdEntity entity, const TdModel *model,
                              float *weights, void *spare) {
    TdNodePose *pose = spare;
    const TdPoser *poser = models ? &models->poser : NULL;
    const void *row = poser && poser->column ? td_component(poser->column, entity) : NULL;
    td_model_rest(model, pose, weights);
    if (row)
        poser->pose(poser->context, row, model, pose, weights, pose + model->nodes.count,
                    weights ? (float *)(pose + 3 * model->nodes.count) : NULL);
    return pose;
}

void td_stance_compute(const TdModels *models, TdEntity entity, const TdModel *model,
                       TdMatrix *stance, TdMatrix *spare) {
    float *weights = (float *)(stance + td_stance_layout(model).weights);
    td_model_compose(model, pose_nodes(models, entity, model, weights, spare), stance);
    for (uint32_t i = 0; i < model->skins.count; i++)
        td_model_palette(model, i, stance, stance + palette_start(model, i));
    const TdModelComponent *row = models ? td_component(models->column, entity) : NULL;
    for (uint32_t i = 0; row && i < row->morphs.count; i++)
        for (size_t j = 0; j < model->weight_names.count; j++)
            if (row->morphs.items[i].name &&
                td_name(model->weight_names.items[j]) == row->morphs.items[i].name)
                weights[j] = row->morphs.items[i].weight;
}

const TdMatrix *td_stance_now(TdModels *models, TdEntity entity, const TdModel *model) {
    TdStanceLayout layout = td_stance_layout(model);
    if (!TD_RESERVE(&models->spare, models->context->presentation, layout.size + layout.spare))
        return NULL;
    td_stance_compute(models, entity, model, models->spare.items,
                      models->spare.items + layout.size);
    return models->spare.items;
}

const TdNodePose *td_models_pose(TdModels *models, TdEntity entity, const TdModel *model,
                                 TdError *error) {
    if (TD_RESERVE(&models->spare, models->context->presentation, td_stance_layout(model).spare))
        return pose_nodes(models, entity, model, NULL, models->spare.items);
    (void)td_fail_memory(error);
    return NULL;
}

// The cache ---------------------------------------------------------------------------------------

static bool fill_slots(TdModels *models, Generation *generation, TdError *error) {
    const TdColumn *column = models->poser.column;
    TdHeap *heap = models->context->presentation;
    generation->slots.count = 0;
    if (!TD_RESIZE(&generation->slots, heap, column->count))
        return td_fail_memory(error);
    size_t size = 0;
    for (uint32_t i = 0; i < column->count; i++) {
        Slot *slot = &generation->slots.items[i];
        TdEntity entity = td_entity_at(models->context->world, column->slots[i]);
        const TdModelComponent *row = td_component(models->column, entity);
        const TdModel *model =
            row && row->file && row->visible
                ? td_asset_set_find(&models->assets, row->file, TD_ASSET_MODEL, NULL)
                : NULL;
        if (!model)
            continue;
        *slot = (Slot){entity, row->file, size};
        size += td_stance_layout(model).size;
        if (!td_model_reach(model, &slot->reach, error))
            return false;
    }
    return TD_RESERVE(&generation->stances, heap, size) || td_fail_memory(error);
}

bool td_poses_derive(TdModels *models, TdError *error) {
    if (!models->poser.column || !models->poser.column->count)
        return true;
    if (!models->poses && !(models->poses = TD_NEW(models->context->presentation, TdPoseCache)))
        return td_fail_memory(error);
    TdPoseCache *cache = models->poses;
    uint64_t tick = td_context_tick(models->context);
    if (tick == cache->current.tick + 1) {
        Generation older = cache->previous;
        cache->previous = cache->current;
        cache->current = older;
    } else if (tick != cache->current.tick) {
        cache->previous.slots.count = 0;
    }
    cache->current.tick = tick;
    return fill_slots(models, &cache->current, error);
}

static bool is_wanted(TdMeshes *meshes, const TdMatrix *pose, float reach, uint32_t flags) {
    // Whatever the shear, a matrix stretches by no more than this.
    float xy = fabsf(td_vec3_dot(pose->x, pose->y)), xz = fabsf(td_vec3_dot(pose->x, pose->z));
    float yz = fabsf(td_vec3_dot(pose->y, pose->z)), most = td_vec3_dot(pose->x, pose->x) + xy + xz;
    float y = td_vec3_dot(pose->y, pose->y) + xy + yz, z = td_vec3_dot(pose->z, pose->z) + xz + yz;
    most = y > most ? y : most;
    return td_meshes_wanted(meshes, pose->origin, reach * sqrtf(z > most ? z : most), flags);
}

// The same entity's stance a tick ago, if it was drawn then.
static const TdMatrix *earlier_stance(const TdPoseCache *cache, const Slot *slot) {
    size_t index = (size_t)(slot - cache->current.slots.items);
    Slot *old = index < cache->previous.slots.count ? &cache->previous.slots.items[index] : NULL;
    return old && td_entity_equal(old->entity, slot->entity) && old->file == slot->file &&
                   atomic_load(&old->progress) == POSED
               ? cache->previous.stances.items + old->start
               : NULL;
}

static void go_back(const TdDraw *draw, const TdModel *model, const TdMatrix *earlier,
                    const TdMatrix *stance, TdMatrix *out) {
    size_t count = td_stance_layout(model).weights;
    for (size_t i = 0; i < count; i++)
        out[i] = td_draw_pose(draw, &earlier[i], &stance[i]);
    const float *from = (const float *)(earlier + count), *to = (const float *)(stance + count);
    for (size_t i = 0; i < model->weights.count; i++)
        ((float *)(out + count))[i] = to[i] + (from[i] - to[i]) * draw->lag;
}

const TdMatrix *td_poses_draw(const TdModels *models, const TdDraw *draw, TdMeshes *meshes,
                              TdEntity entity, const TdModel *model, const TdMatrix *pose,
                              uint32_t flags) {
    const TdColumn *column = models->poser.column;
    Slot *slot = td_column_holds(column, entity.index)
                     ? &models->poses->current.slots.items[column->first_of.items[entity.index] - 1]
                     : NULL;
    slot = slot && slot->file ? slot : NULL;
    if (slot && !is_wanted(meshes, pose, slot->reach, flags))
        return NULL;
    TdStanceLayout layout = td_stance_layout(model);
    TdMatrix *own = td_meshes_scratch(meshes, layout.size + layout.spare);
    if (!own)
        return NULL;
    // A picture that finds another at work on the stance makes its own, and does not wait.
    int found = UNPOSED;
    bool claimed = slot && atomic_compare_exchange_strong(&slot->progress, &found, POSING);
    TdMatrix *stance =
        claimed || found == POSED ? models->poses->current.stances.items + slot->start : own;
    if (found != POSED)
        td_stance_compute(models, entity, model, stance, own + layout.size);
    if (claimed)
        atomic_store(&slot->progress, POSED);
    const TdMatrix *earlier = slot && draw->lag > 0 ? earlier_stance(models->poses, slot) : NULL;
    if (!earlier)
        return stance;
    go_back(draw, model, earlier, stance, own);
    return own;
}
