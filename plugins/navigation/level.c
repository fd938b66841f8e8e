// The triangles of a level, from a model or from a scene's colliders as physics shapes them.
#include "plugins/navigation/navmesh.h"
#include "systems/physics/triangles.h"
#include "systems/scene/asset.h"

typedef struct Gathering {
    NavLevel *level;
    TdAssetLoad *load;
    bool failed; // for want of memory
} Gathering;

static void add_triangle(void *user, const TdVec3 corners[3]) {
    Gathering *gathering = user;
    for (int i = 0; i < 3; i++)
        gathering->failed |= !TD_APPEND(&gathering->level->corners, NULL, corners[i]);
}

static bool find_geometry(TdAssetLoad *load, TdAssetId file, const TdGeometry **geometry,
                          TdError *error) {
    const void *data = td_asset_load_dependency(load, file, NULL, error);
    const char *path =
        data ? td_assets_resolve(load->assets, td_names_text(load->names, file), error) : NULL;
    if (!path)
        return false;
    const TdGeometrySourceDecl *source = td_registry_find(
        load->registry, TD_KIND_GEOMETRY_SOURCE, td_assets_type_of(load->assets, path)->name, NULL);
    if (!source)
        return td_fail(error, "%s has no triangles: use a scene or a model", path);
    *geometry = source->geometry(data, error);
    return *geometry || td_fail_within(error, "%s", path);
}

static bool add_collider(Gathering *gathering, const TdCollider *collider,
                         const TdTransform *transform, TdError *error) {
    NavLevel *level = gathering->level;
    NavBody body = {level->corners.count / 3, .is_convex = collider->shape < TD_SHAPE_MESH};
    const TdGeometry *geometry = NULL;
    bool has_file = collider->file && collider->shape >= TD_SHAPE_HULL;
    if ((has_file && !find_geometry(gathering->load, collider->file, &geometry, error)) ||
        !td_collider_triangles(collider, geometry, transform, add_triangle, gathering, error))
        return false;
    body.count = level->corners.count / 3 - body.first;
    return (!gathering->failed && TD_APPEND(&level->bodies, NULL, body)) || td_fail_memory(error);
}

// Scenes --------------------------------------------------------------------------------------

typedef struct Standing {
    TdTransform transform;
    bool moves;
} Standing;

static void read_standings(const TdSceneAsset *scene, Standing *all) {
    TdAuthoredRows found = td_scene_asset_rows(scene, "transform");
    for (uint32_t row = 0; row < found.count; row++)
        all[found.owners[row]].transform = ((const TdTransform *)found.rows)[row];
    found = td_scene_asset_rows(scene, "body");
    for (uint32_t row = 0; row < found.count; row++)
        all[found.owners[row]].moves = ((const TdBody *)found.rows)[row].type != TD_BODY_STATIC;
    for (const char *const *mover = TD_NAMES("character", "motion"); *mover; mover++) {
        found = td_scene_asset_rows(scene, *mover);
        for (uint32_t row = 0; row < found.count; row++)
            all[found.owners[row]].moves = true;
    }
}

static TdVec3 each_times(TdVec3 a, TdVec3 b) {
    return (TdVec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

// As td_scene_world_transform would give it.
static Standing in_world(const TdSceneAsset *scene, const Standing *all, uint32_t node) {
    Standing world = all[node];
    TdTransform *own = &world.transform;
    uint32_t depth = 0;
    for (uint32_t up = td_scene_asset_entity(scene, node).parent;
         up && depth++ < td_scene_asset_count(scene);
         up = td_scene_asset_entity(scene, up - 1).parent) {
        const TdTransform *above = &all[up - 1].transform;
        own->position =
            td_vec3_add(above->position,
                        td_quat_rotate(above->rotation, each_times(above->scale, own->position)));
        own->rotation = td_quat_multiply(above->rotation, own->rotation);
        own->scale = each_times(above->scale, own->scale);
        world.moves |= all[up - 1].moves;
    }
    return world;
}

static bool add_colliders(Gathering *gathering, const TdSceneAsset *scene, const Standing *all,
                          uint32_t mask, TdError *error) {
    TdAuthoredRows found = td_scene_asset_rows(scene, "collider");
    for (uint32_t row = 0; row < found.count; row++) {
        const TdCollider *collider = (const TdCollider *)found.rows + row;
        Standing standing = in_world(scene, all, found.owners[row]);
        if (standing.moves || collider->trigger || !(collider->layer & mask) ||
            add_collider(gathering, collider, &standing.transform, error))
            continue;
        TdAuthoredEntity entity = td_scene_asset_entity(scene, found.owners[row]);
        td_error_prefix(error, "entity \"%s\"", entity.id);
        return td_fail_there(error, entity.source);
    }
    return true;
}

#define UNMOVED ((TdTransform){.rotation.w = 1, .scale = {1, 1, 1}})

static bool add_scene(Gathering *gathering, const TdSceneAsset *scene, uint32_t mask,
                      TdError *error) {
    TD_ARRAY_OF(Standing) all = {0};
    bool ok = TD_RESIZE(&all, NULL, td_scene_asset_count(scene) + 1) || td_fail_memory(error);
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i].transform = UNMOVED;
    if (ok)
        read_standings(scene, all.items);
    ok = ok && add_colliders(gathering, scene, all.items, mask, error);
    TD_FREE_ARRAY(&all, NULL);
    return ok;
}

bool nav_level_read(NavLevel *level, TdAssetLoad *load, TdAssetId file, uint32_t mask,
                    TdError *error) {
    Gathering gathering = {level, load};
    const char *path = td_assets_resolve(load->assets, td_names_text(load->names, file), error);
    if (!path)
        return false;
    const TdAssetTypeDecl *type = td_assets_type_of(load->assets, path);
    if (!type || strcmp(type->name, TD_ASSET_SCENE) != 0)
        return add_collider(&gathering,
                            &(TdCollider){.shape = TD_SHAPE_MESH, .rotation.w = 1, .file = file},
                            &UNMOVED, error);
    const TdSceneAsset *scene = td_asset_load_dependency(load, file, TD_ASSET_SCENE, error);
    return scene && add_scene(&gathering, scene, mask, error);
}
