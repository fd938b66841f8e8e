// What must hold of a model, wherever it came from.
#include "resources/model_import.h"

#include "runtime/base/map.h"

// Far beyond any real model, and small enough that products of a few stay finite.
#define LARGEST 1e12F

static bool are_sane(const void *floats, size_t size) {
    for (size_t i = 0; i < size / sizeof(float); i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        if (!(fabsf(value) <= LARGEST))
            return false;
    }
    return true;
}

#define IS_SANE(floats) are_sane(&(floats), sizeof(floats))
#define NOT_SANE "has a number that is too large or not finite"

static bool is_optional_index(int32_t index, uint32_t count) {
    return index >= TD_MODEL_NONE && index < (int64_t)count;
}

static bool check_nodes(const TdModelDraft *draft, TdError *error) {
    if (draft->nodes.count > TD_MODEL_MOST_NODES)
        return td_fail(error, "it has %u nodes, and the limit is %d", draft->nodes.count,
                       TD_MODEL_MOST_NODES);
    if (draft->weight_names.count != draft->weights.count ||
        !are_sane(draft->weights.items, draft->weights.count * sizeof(float)))
        return td_fail(error, "the weights of its morph targets are damaged");
    for (uint32_t i = 0; i < draft->nodes.count; i++) {
        const TdModelNode *node = &draft->nodes.items[i];
        TdQuat q = node->rest.rotation;
        if (!is_optional_index(node->parent, i) ||
            (uint64_t)node->first_weight + node->weight_count > draft->weights.count)
            return td_fail(error, "node \"%s\" has an index out of range", node->name);
        if (!IS_SANE(node->rest))
            return td_fail(error, "node \"%s\" " NOT_SANE, node->name);
        if (fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) > 0.01F)
            return td_fail(error, "node \"%s\" has a rotation whose length is not 1", node->name);
    }
    return true;
}

static bool check_skins(const TdModelDraft *draft, TdError *error) {
    for (uint32_t i = 0; i < draft->skins.count; i++) {
        const TdModelSkin *skin = &draft->skins.items[i];
        if (!skin->joints.count || skin->joints.count > TD_MESH_MOST_JOINTS)
            return td_fail(error, "skin %u has %u joints, and may have from 1 to %d", i,
                           (unsigned)skin->joints.count, TD_MESH_MOST_JOINTS);
        for (size_t k = 0; k < skin->joints.count; k++) {
            if (skin->joints.items[k].node >= draft->nodes.count)
                return td_fail(error, "skin %u has a joint that is no node", i);
            if (!IS_SANE(skin->joints.items[k].inverse_bind))
                return td_fail(error, "skin %u " NOT_SANE, i);
        }
    }
    return true;
}

static bool check_parts(const TdModelDraft *draft, TdError *error) {
    for (uint32_t i = 0; i < draft->parts.count; i++) {
        const TdModelPart *part = &draft->parts.items[i];
        if (part->node >= draft->nodes.count || part->mesh >= draft->meshes.count ||
            part->material >= draft->materials.count ||
            !is_optional_index(part->skin, draft->skins.count))
            return td_fail(error, "part %u has an index out of range", i);
        const TdMesh *mesh = draft->meshes.items[part->mesh];
        const TdModelNode *node = &draft->nodes.items[part->node];
        size_t joints = part->skin < 0 ? 0 : draft->skins.items[part->skin].joints.count;
        if (mesh->joint_count != joints)
            return td_fail(error, "node \"%s\": its mesh does not fit its skin", node->name);
        if (mesh->target_count != node->weight_count)
            return td_fail(error,
                           "node \"%s\": its meshes differ in how many morph targets they have",
                           node->name);
    }
    return true;
}

static bool check_material(const TdModelDraft *draft, const TdModelMaterial *material,
                           TdError *error) {
    const TdMaterial *m = &material->values;
    float factors[] = {m->metallic, m->roughness, m->normal_scale, m->occlusion_strength,
                       m->alpha_cutoff};
    bool sane = IS_SANE(m->color) && IS_SANE(m->emissive) && IS_SANE(factors);
    bool in_range = (uint32_t)m->alpha_mode <= TD_ALPHA_BLEND;
    for (int i = 0; i < TD_MAP_COUNT; i++) {
        const TdMaterialMap *map = &m->maps[i];
        sane = sane && IS_SANE(map->across) && IS_SANE(map->down) && IS_SANE(map->offset);
        in_range = in_range && map->wrap_u <= TD_WRAP_MIRROR && map->wrap_v <= TD_WRAP_MIRROR &&
                   map->uv_set < 2 && is_optional_index(material->images[i], draft->images.count);
    }
    return (sane && in_range) || td_fail(error, "material \"%s\" %s", material->name,
                                         sane ? "has an index out of range" : NOT_SANE);
}

static bool check_track(const TdModelDraft *draft, const TdModelTrack *track, TdError *error) {
    if (track->node >= draft->nodes.count || (uint32_t)track->target > TD_TRACK_WEIGHTS ||
        (uint32_t)track->interpolation > TD_INTERPOLATION_CUBIC)
        return td_fail(error, "a track has an index out of range");
    const TdModelNode *node = &draft->nodes.items[track->node];
    uint64_t width = track->target == TD_TRACK_WEIGHTS    ? node->weight_count
                     : track->target == TD_TRACK_ROTATION ? 4
                                                          : 3;
    width *= track->interpolation == TD_INTERPOLATION_CUBIC ? 3 : 1;
    if (!track->values.count || track->values.count != width * track->times.count)
        return td_fail(error, "a track of node \"%s\" has %u numbers for its %u keys", node->name,
                       (unsigned)track->values.count, (unsigned)track->times.count);
    if (!are_sane(track->times.items, track->times.count * sizeof(float)) ||
        !are_sane(track->values.items, track->values.count * sizeof(float)))
        return td_fail(error, "a track of node \"%s\" " NOT_SANE, node->name);
    for (size_t i = 1; i < track->times.count; i++)
        if (track->times.items[i] < track->times.items[i - 1])
            return td_fail(error, "the keys of node \"%s\" go back in time", node->name);
    return true;
}

static bool check_clip(const TdModelDraft *draft, const TdModelClip *clip, TdMap *names,
                       TdError *error) {
    TdMapEntry *name = td_map_put(names, NULL, td_name(clip->name) | 1);
    if (!name)
        return td_fail_memory(error);
    if (!*clip->name || name->value++)
        return td_fail(error, "its name is empty or taken");
    for (size_t i = 0; i < clip->tracks.count; i++)
        if (!check_track(draft, &clip->tracks.items[i], error))
            return false;
    return (IS_SANE(clip->duration) && clip->duration >= 0) || td_fail(error, "it " NOT_SANE);
}

bool td_model_draft_check(const TdModelDraft *draft, TdError *error) {
    bool ok = check_nodes(draft, error) && check_skins(draft, error) && check_parts(draft, error);
    for (uint32_t i = 0; ok && i < draft->materials.count; i++)
        ok = check_material(draft, &draft->materials.items[i], error);
    TdMap names = {0};
    for (uint32_t i = 0; ok && i < draft->clips.count; i++)
        ok = check_clip(draft, &draft->clips.items[i], &names, error) ||
             td_fail_within(error, "clip \"%s\"", draft->clips.items[i].name);
    td_map_free(&names, NULL);
    return ok;
}
