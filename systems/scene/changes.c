// Changing scenes: what survives, what is destroyed, and what is kept for a return.
#include "resources/project.h"
#include "systems/scene/scene_private.h"
#include "systems/scene/template.h"

typedef TD_ARRAY_OF(TdEntity) Entities;

TdAssetId td_scene_current(const TdScene *scene) {
    return scene->file;
}

bool td_scene_change(TdScene *scene, TdAssetId file, bool keep, TdError *error) {
    // Loading it now blames a faulty file on the caller's line, while the game can still go on.
    TdAsset *asset = td_assets_acquire(td_resource_assets(scene->context->resource), file,
                                       TD_ASSET_SCENE, error);
    if (!asset)
        return false;
    td_asset_release(asset);
    scene->next_file = file;
    scene->keeps = keep;
    return true;
}

static bool is_persistent(const TdScene *scene, TdEntity entity) {
    const TdPersistent *persistent = td_component(scene->persistents, entity);
    return persistent && persistent->enabled;
}

// Makes each persistent entity whose ancestors will go a root, where it stands.
static void detach_survivors(TdScene *scene) {
    for (uint32_t row = 0; row < scene->persistents->count; row++) {
        TdEntity entity = td_entity_at(scene->world, scene->persistents->slots[row]);
        TdEntity above = td_scene_parent(scene, entity);
        if (!above.index || !is_persistent(scene, entity))
            continue;
        while (above.index && !is_persistent(scene, above))
            above = td_scene_parent(scene, above);
        if (!above.index) {
            td_scene_transforms(scene)[entity.index] = td_scene_world_transform(scene, entity);
            td_scene_unlink(scene, entity);
        }
    }
}

static bool is_leaving_root(const TdScene *scene, TdEntity entity) {
    return td_entity_alive(scene->world, entity) && !td_scene_parent(scene, entity).index &&
           !is_persistent(scene, entity) && !td_entity_dormant(scene->world, entity.index);
}

// Entities that `on_destroy` makes, such as debris, go with the old scene too.
static bool clear(TdScene *scene, TdError *error) {
    enum {
        MOST_ROUNDS = 100
    };
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool found = false;
        for (uint32_t index = 1, count = scene->world->generations.count; index < count; index++) {
            TdEntity entity = td_entity_at(scene->world, index);
            if (!is_leaving_root(scene, entity))
                continue;
            found = true;
            if (!td_entity_destroy(scene->world, entity, error))
                return false;
        }
        if (!found)
            return true;
    }
    return td_fail(error, "cannot leave the scene: destroying its entities keeps making new ones");
}

static bool keep_current(TdScene *scene, TdError *error) {
    TdWorld *world = scene->world;
    Entities leaving = {0};
    bool ok = TD_APPEND(&scene->kept, world->heap, scene->file);
    for (uint32_t index = 1; ok && index < world->generations.count; index++) {
        TdEntity root = td_entity_at(world, index);
        if (is_leaving_root(scene, root))
            for (TdEntity at = root; ok && at.index; at = td_scene_walk(scene, root, at))
                ok = TD_APPEND(&leaving, world->heap, at);
    }
    scene->ids_built = false;
    ok = ok ? td_entities_shelve(world, leaving.items, leaving.count, &(TdDormant){scene->file},
                                 error)
            : td_fail_memory(error);
    TD_FREE_ARRAY(&leaving, world->heap);
    return ok;
}

// The name under which a scene is kept, which may be another for the same file; or 0.
static TdAssetId kept_as(const TdScene *scene, TdAssetId file) {
    TdAssets *assets = td_resource_assets(scene->context->resource);
    TdNames *names = scene->context->names;
    TdError unused;
    const char *wanted = td_assets_resolve(assets, td_names_text(names, file), &unused);
    for (uint32_t i = 0; wanted && i < scene->kept.count; i++) {
        TdAssetId kept = scene->kept.items[i];
        const char *path = td_assets_resolve(assets, td_names_text(names, kept), &unused);
        if (path && !strcmp(path, wanted))
            return kept;
    }
    return 0;
}

// Takes a scene, or with 0 every scene, off the list of those kept, and gives its entities.
static bool take_kept(TdScene *scene, TdAssetId file, Entities *entities, TdError *error) {
    const TdColumn *dormant = scene->world->dormant;
    for (uint32_t row = 0; row < dormant->count; row++) {
        const TdDormant *mark = td_column_row(dormant, row);
        if (dormant->slots[row] && (!file || mark->scene == file) &&
            !TD_APPEND(entities, scene->world->heap,
                       td_entity_at(scene->world, dormant->slots[row])))
            return td_fail_memory(error);
    }
    uint32_t left = 0;
    for (uint32_t i = 0; file && i < scene->kept.count; i++)
        if (scene->kept.items[i] != file)
            scene->kept.items[left++] = scene->kept.items[i];
    scene->kept.count = left;
    return true;
}

bool td_scene_forget(TdScene *scene, TdAssetId file, TdError *error) {
    if (file && !(file = kept_as(scene, file)))
        return true;
    Entities kept = {0};
    bool taken = take_kept(scene, file, &kept, error), ok = taken;
    TdError later;
    for (uint32_t i = 0; taken && i < kept.count; i++)
        ok &= td_entity_destroy(scene->world, kept.items[i], ok ? error : &later);
    TD_FREE_ARRAY(&kept, scene->world->heap);
    return ok;
}

static bool bring_back(TdScene *scene, TdError *error) {
    Entities kept = {0};
    bool ok = take_kept(scene, scene->file, &kept, error);
    // As when a file is loaded, a survivor takes the place of the entity with its id.
    for (uint32_t i = 0; ok && i < kept.count; i++) {
        const TdIdentity *identity = td_component(scene->identities, kept.items[i]);
        if (!identity->scope.index &&
            td_scene_find_in(scene, identity->scope, identity->name).index)
            ok = td_entity_destroy(scene->world, kept.items[i], error);
    }
    scene->ids_built = false;
    ok = ok && td_entities_unshelve(scene->world, kept.items, kept.count, error);
    TD_FREE_ARRAY(&kept, scene->world->heap);
    return ok;
}

bool td_scene_swap(TdScene *scene, TdAssetId kept, TdError *error) {
    if (!keep_current(scene, error))
        return false;
    scene->file = kept;
    return bring_back(scene, error);
}

bool td_scene_replace(TdScene *scene, TdError *error) {
    TdAssetId file = scene->next_file;
    bool keeps = scene->keeps && scene->file;
    scene->next_file = 0;
    scene->keeps = false;
    detach_survivors(scene);
    if (!(keeps ? keep_current(scene, error) : clear(scene, error)))
        return false;
    TdAssetId kept = kept_as(scene, file);
    scene->file = kept ? kept : file;
    return kept ? bring_back(scene, error) : td_scene_load(scene, file, error);
}
