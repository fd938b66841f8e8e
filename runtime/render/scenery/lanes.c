// Adding meshes to a scenery, in lanes that threads fill side by side.
#include "runtime/render/scenery/scenery.h"

#include <string.h>

enum {
    ITEMS_IN_A_LANE = 256
};

// Kinds ----------------------------------------------------------------------------------------

static bool same_pair(TdVec2 a, TdVec2 b) {
    return a.x == b.x && a.y == b.y;
}

static bool same_map(const TdMaterialMap *a, const TdMaterialMap *b, bool any_offset) {
    return a->image == b->image &&
           (!a->image ||
            (same_pair(a->across, b->across) && same_pair(a->down, b->down) &&
             (any_offset || same_pair(a->offset, b->offset)) && a->wrap_u == b->wrap_u &&
             a->wrap_v == b->wrap_v && a->nearest == b->nearest && a->no_mipmaps == b->no_mipmaps &&
             a->uv_set == b->uv_set));
}

// A kind that is being looked for, without the cost of copying its material.
typedef struct Wanted {
    const TdMesh *mesh;
    bool mirrored, deformed, faded;
    const TdMaterial *material;
    TdAlphaMode alpha_mode;
} Wanted;

static bool is_kind(const TdMeshKind *kind, const Wanted *wanted) {
    const TdMaterial *a = &kind->material, *b = wanted->material;
    bool same = kind->mesh == wanted->mesh && kind->mirrored == wanted->mirrored &&
                kind->deformed == wanted->deformed && kind->faded == wanted->faded &&
                a->alpha_mode == wanted->alpha_mode && a->double_sided == b->double_sided &&
                a->unlit == b->unlit && a->normal_scale == b->normal_scale &&
                a->alpha_cutoff == b->alpha_cutoff &&
                a->occlusion_strength == b->occlusion_strength;
    for (int slot = 0; same && slot < TD_MAP_COUNT; slot++)
        same = same_map(&a->maps[slot], &b->maps[slot], slot == TD_MAP_COLOR);
    return same;
}

// Gives the kind's index, adding it if it is new. False when memory runs out.
static bool find_kind(TdMeshKinds *kinds, const Wanted *wanted, uint32_t *index) {
    const TdMaterialMap *maps = wanted->material->maps;
    uint64_t key = (uintptr_t)wanted->mesh;
    for (int slot = 0; slot < TD_MAP_COUNT; slot++)
        key = key * 0x9e3779b97f4a7c15u + (uintptr_t)maps[slot].image;
    const TdMapEntry *found;
    for (key |= 1; (found = td_map_find(&kinds->places, key)); key += 2) {
        *index = (uint32_t)found->value;
        if (is_kind(&kinds->kinds.items[*index], wanted))
            return true;
    }
    *index = kinds->kinds.count;
    TdMapEntry *entry = TD_RESERVE(&kinds->kinds, NULL, (size_t)*index + 1)
                            ? td_map_put(&kinds->places, NULL, key)
                            : NULL;
    if (!entry)
        return false;
    entry->value = kinds->kinds.count++;
    kinds->kinds.items[*index] = (TdMeshKind){wanted->mesh, wanted->mirrored, wanted->deformed,
                                              wanted->faded, *wanted->material};
    TdMaterial *material = &kinds->kinds.items[*index].material;
    material->alpha_mode = wanted->alpha_mode;
    material->maps[TD_MAP_COLOR].offset = (TdVec2){0};
    return true;
}

static void clear_kinds(TdMeshKinds *kinds) {
    kinds->kinds.count = 0;
    td_map_clear(&kinds->places);
}

void td_mesh_kinds_free(TdMeshKinds *kinds) {
    TD_FREE_ARRAY(&kinds->kinds, NULL);
    td_map_free(&kinds->places, NULL);
}

void td_scenery_release_kinds(TdScenery *scenery) {
    for (uint32_t i = 0; i < scenery->kinds.kinds.count; i++) {
        const TdMeshKind *kind = &scenery->kinds.kinds.items[i];
        td_mesh_release(kind->mesh);
        for (int slot = 0; slot < TD_MAP_COUNT; slot++)
            td_image_release(kind->material.maps[slot].image);
    }
    clear_kinds(&scenery->kinds);
}

// Within a lane --------------------------------------------------------------------------------

void td_meshes_free(TdMeshes *meshes) {
    td_mesh_kinds_free(&meshes->kinds);
    TD_FREE_ARRAY(&meshes->placed, NULL);
    TD_FREE_ARRAY(&meshes->poses, NULL);
    TD_FREE_ARRAY(&meshes->scratch, NULL);
}

bool td_meshes_wanted(const TdMeshes *meshes, TdVec3 center, float radius, uint32_t flags) {
    TdVec3 half = {radius, radius, radius};
    return td_sight_vantages(meshes->sight,
                             (TdMeshBounds){td_vec3_sub(center, half), td_vec3_add(center, half)},
                             flags & TD_MESH_NO_SHADOW ? TD_FROM_CAMERA : TD_FROM_ANYWHERE);
}

TdMatrix *td_meshes_scratch(TdMeshes *meshes, size_t count) {
    if (TD_RESERVE(&meshes->scratch, NULL, count ? count : 1))
        return meshes->scratch.items;
    meshes->failed = true;
    return NULL;
}

// Gives where the floats start, in fours. The parts of a model often share a pose, and one copy.
static float add_pose(TdMeshes *meshes, const void *floats, uint32_t count) {
    uint32_t first = meshes->poses.count, padded = (count + 3) / 4 * 4;
    if (first >= padded &&
        memcmp(meshes->poses.items + first - padded, floats, count * sizeof(float)) == 0)
        first -= padded;
    else if (TD_RESIZE(&meshes->poses, NULL, (size_t)first + padded))
        memcpy(meshes->poses.items + first, floats, count * sizeof(float));
    else
        meshes->failed = true;
    return (float)(first >> 2);
}

// Joints that move nothing, for a mesh that is only morphed.
static float add_rest_pose(TdMeshes *meshes, uint32_t count) {
    const TdMatrix identity = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const size_t floats = sizeof identity / sizeof(float);
    uint32_t first = meshes->poses.count;
    meshes->failed |= !TD_RESIZE(&meshes->poses, NULL, first + count * floats);
    for (size_t i = 0; !meshes->failed && i < count; i++)
        memcpy(meshes->poses.items + first + i * floats, &identity, sizeof identity);
    return (float)(first >> 2);
}

static TdInstanceData data_of(const TdMeshInstance *instance, const TdMaterial *material) {
    TdVec3 tint = instance->tint ? td_color_linear(*instance->tint) : (TdVec3){1, 1, 1};
    const float *color = material->color, *glow = material->emissive;
    float alpha = material->alpha_mode == TD_ALPHA_OPAQUE ? 1 : color[3];
    return (TdInstanceData){instance->matrix,
                            {color[0] * tint.x, color[1] * tint.y, color[2] * tint.z,
                             alpha * (instance->tint ? instance->tint->a : 1)},
                            {glow[0], glow[1], glow[2]},
                            !(instance->flags & TD_MESH_UNSHADOWED),
                            material->metallic,
                            material->roughness,
                            .weights = -1,
                            material->maps[TD_MAP_COLOR].offset};
}

// The instance's matrix, after that of a joint: a skeleton may scale or mirror the mesh too.
static TdMatrix typical_matrix(const TdMeshInstance *instance, const TdMatrix *joints) {
    return joints ? td_matrix_multiply(&instance->matrix, td_largest_joint(instance->mesh, joints))
                  : instance->matrix;
}

void td_meshes_add(TdMeshes *meshes, const TdMeshInstance *instance) {
    const TdMesh *mesh = instance->mesh;
    const TdMatrix *joints = mesh->skin ? instance->joints : NULL;
    const float *weights = mesh->morphs ? instance->weights : NULL;
    TdMaterial plain;
    if (!instance->material)
        plain = td_material_default();
    const TdMaterial *material = instance->material ? instance->material : &plain;
    bool blends =
        material->alpha_mode == TD_ALPHA_BLEND || (instance->tint && instance->tint->a < 1);
    TdMeshBounds bounds =
        td_mesh_bounds_moved(td_mesh_posed_bounds(mesh, joints, weights), &instance->matrix);
    uint32_t vantages = td_sight_vantages(
        meshes->sight, bounds,
        blends || instance->flags & TD_MESH_NO_SHADOW ? TD_FROM_CAMERA : TD_FROM_ANYWHERE);
    meshes->culled += !(vantages & TD_FROM_CAMERA);
    if (!vantages)
        return;

    TdMatrix typical = typical_matrix(instance, joints);
    TdPlacedMesh placed = {data_of(instance, material), bounds, .vantages = (uint8_t)vantages,
                           .occluder = instance->flags & TD_MESH_OCCLUDER};
    float stretch = mesh->level_count > 1 ? td_matrix_stretch(&typical) : 0;
    for (uint32_t i = 0; stretch > 0 && vantages >> i; i++) {
        uint32_t level =
            td_sight_level(meshes->sight, mesh, td_sight_grain(meshes->sight, i, bounds) / stretch);
        // A finer level than the camera sees would stand out from that, and shade it.
        placed.levels[i] = (uint8_t)(level > placed.levels[0] ? level : placed.levels[0]);
    }
    if (joints)
        placed.data.joints = add_pose(meshes, joints, mesh->joint_count * 12);
    else if (weights)
        placed.data.joints = add_rest_pose(meshes, mesh->skin ? mesh->joint_count : 1);
    if (weights)
        placed.data.weights = add_pose(meshes, weights, mesh->target_count);
    Wanted wanted = {mesh,
                     td_matrix_determinant(&typical) < 0,
                     joints || weights,
                     blends && material->alpha_mode == TD_ALPHA_OPAQUE,
                     material,
                     blends ? TD_ALPHA_BLEND : material->alpha_mode};
    meshes->failed |= !find_kind(&meshes->kinds, &wanted, &placed.kind) ||
                      !TD_APPEND(&meshes->placed, NULL, placed);
}

// All lanes ------------------------------------------------------------------------------------

typedef struct Fill {
    TdMeshes *lanes;
    const TdSight *sight;
    size_t count;
    TdMeshSource *source;
    const void *user;
} Fill;

static void fill_lane(void *user, size_t index) {
    const Fill *fill = user;
    size_t first = index * ITEMS_IN_A_LANE;
    size_t end = fill->count - first < ITEMS_IN_A_LANE ? fill->count : first + ITEMS_IN_A_LANE;
    // Filled in a copy, as neighbouring lanes share a cache line.
    TdMeshes lane = fill->lanes[index];
    clear_kinds(&lane.kinds);
    lane.sight = fill->sight;
    lane.placed.count = lane.poses.count = lane.culled = 0;
    lane.failed = false;
    fill->source(fill->user, first, end, &lane);
    fill->lanes[index] = lane;
}

// Makes a lane's kinds and poses the scenery's, which holds what the new kinds use.
static bool merge_lane(TdScenery *scenery, TdMeshes *lane) {
    for (uint32_t i = 0; i < lane->kinds.kinds.count; i++) {
        TdMeshKind *kind = &lane->kinds.kinds.items[i];
        Wanted wanted = {kind->mesh,  kind->mirrored,  kind->deformed,
                         kind->faded, &kind->material, kind->material.alpha_mode};
        uint32_t known = scenery->kinds.kinds.count;
        if (!find_kind(&scenery->kinds, &wanted, &kind->number))
            return false;
        if (kind->number < known)
            continue;
        td_mesh_retain(kind->mesh);
        for (int slot = 0; slot < TD_MAP_COUNT; slot++)
            if (kind->material.maps[slot].image)
                td_image_retain(kind->material.maps[slot].image);
    }
    lane->first_pose = scenery->pose_count;
    for (uint32_t i = 0; i < lane->placed.count; i++) {
        TdPlacedMesh *placed = &lane->placed.items[i];
        placed->kind = lane->kinds.kinds.items[placed->kind].number;
        placed->data.joints += (float)lane->first_pose;
        placed->data.weights += placed->data.weights < 0 ? 0 : (float)lane->first_pose;
    }
    scenery->pose_count += lane->poses.count / 4;
    scenery->culled += lane->culled;
    return true;
}

bool td_scenery_add_meshes(TdScenery *scenery, TdJobs *jobs, size_t count, TdMeshSource *source,
                           const void *user) {
    size_t lane_count = (count + ITEMS_IN_A_LANE - 1) / ITEMS_IN_A_LANE;
    size_t total = scenery->lanes_used + lane_count;
    if (total > scenery->lanes.count && !TD_RESIZE(&scenery->lanes, NULL, total))
        return false;
    Fill fill = {scenery->lanes.items + scenery->lanes_used, td_scenery_sight(scenery), count,
                 source, user};
    td_jobs_run(jobs, lane_count, fill_lane, &fill);
    for (size_t i = 0; i < lane_count; i++)
        if (fill.lanes[i].failed || !merge_lane(scenery, &fill.lanes[i]))
            return false;
    scenery->lanes_used = (uint32_t)total;
    return true;
}
