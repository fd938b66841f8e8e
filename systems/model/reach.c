// A sphere that holds a model in every pose, by which it is culled before it is posed.
#include "resources/model_derived.h"
#include "systems/model/model_private.h"

#define MOST_MORPH_WEIGHT 2 // that a component can set

// The most that a node is ever moved and scaled: in its parent, and then in the model.
typedef struct Extent {
    float distance, scale;
} Extent;

static float larger(float a, float b) {
    return a > b ? a : b;
}

static float size_of(TdTrackTarget target, TdVec3 v) {
    return target == TD_TRACK_POSITION ? td_vec3_length(v)
                                       : larger(fabsf(v.x), larger(fabsf(v.y), fabsf(v.z)));
}

static float largest_value(const TdModelTrack *track) {
    bool cubic = track->interpolation == TD_INTERPOLATION_CUBIC;
    float value = 0, tangent = 0, gap = 0;
    for (size_t i = 0; i < track->values.count / 3; i++) {
        const float *at = &track->values.items[3 * i];
        float *most = cubic && i % 3 != 1 ? &tangent : &value;
        *most = larger(*most, size_of(track->target, (TdVec3){at[0], at[1], at[2]}));
    }
    for (size_t i = 1; cubic && i < track->times.count; i++)
        gap = larger(gap, track->times.items[i] - track->times.items[i - 1]);
    return value + tangent * gap / 4; // the most that a Hermite curve overshoots
}

static void measure_nodes(const TdModel *model, Extent *extents) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        const TdNodePose *rest = &model->nodes.items[i].rest;
        extents[i] = (Extent){td_vec3_length(rest->position), size_of(TD_TRACK_SCALE, rest->scale)};
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        for (size_t j = 0; j < model->clips.items[i].tracks.count; j++) {
            const TdModelTrack *track = &model->clips.items[i].tracks.items[j];
            Extent *extent = &extents[track->node];
            if (track->target == TD_TRACK_POSITION)
                extent->distance = larger(extent->distance, largest_value(track));
            else if (track->target == TD_TRACK_SCALE)
                extent->scale = larger(extent->scale, largest_value(track));
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        int32_t parent = model->nodes.items[i].parent;
        if (parent != TD_MODEL_NONE)
            extents[i] =
                (Extent){extents[parent].distance + extents[parent].scale * extents[i].distance,
                         extents[parent].scale * extents[i].scale};
    }
}

// Of vertices within `bounds`, which morphs move by `slack` and `bind` brings to a node.
static float reach_of(TdMeshBounds bounds, float slack, const TdMatrix *bind, Extent extent) {
    if (bounds.low.x > bounds.high.x)
        return 0;
    TdVec3 more = {slack, slack, slack};
    bounds = (TdMeshBounds){td_vec3_sub(bounds.low, more), td_vec3_add(bounds.high, more)};
    bounds = bind ? td_mesh_bounds_moved(bounds, bind) : bounds;
    TdVec3 corner = {larger(-bounds.low.x, bounds.high.x), larger(-bounds.low.y, bounds.high.y),
                     larger(-bounds.low.z, bounds.high.z)};
    return extent.distance + extent.scale * td_vec3_length(corner);
}

static float heaviest_weight(const TdModel *model) {
    float most = MOST_MORPH_WEIGHT;
    for (size_t i = 0; i < model->weights.count; i++)
        most = larger(most, fabsf(model->weights.items[i]));
    for (size_t i = 0; i < model->clips.count; i++) {
        for (size_t j = 0; j < model->clips.items[i].tracks.count; j++) {
            const TdModelTrack *track = &model->clips.items[i].tracks.items[j];
            for (size_t k = 0; track->target == TD_TRACK_WEIGHTS && k < track->values.count; k++)
                most = larger(most, fabsf(track->values.items[k]));
        }
    }
    return most;
}

static float part_reach(const TdModel *model, const TdModelPart *part, const Extent *extents,
                        float weight) {
    const TdMesh *mesh = model->meshes.items[part->mesh];
    float slack = 0, reach = 0;
    for (uint32_t i = 0; i < mesh->target_count; i++)
        slack += weight * mesh->target_reach[i];
    if (part->skin == TD_MODEL_NONE)
        return reach_of(mesh->bounds, slack, NULL, extents[part->node]);
    for (uint32_t i = 0; i < mesh->joint_count; i++) {
        const TdModelJoint *joint = &model->skins.items[part->skin].joints.items[i];
        reach = larger(reach, reach_of(mesh->joint_bounds[i], slack, &joint->inverse_bind,
                                       extents[joint->node]));
    }
    return reach;
}

static void *make_reach(const TdModel *model, TdError *error) {
    size_t size = (model->nodes.count + 1) * sizeof(Extent);
    Extent *extents = td_alloc(NULL, size);
    float *reach = extents ? TD_NEW(NULL, float) : NULL, weight = heaviest_weight(model);
    if (reach)
        measure_nodes(model, extents);
    else
        (void)td_fail_memory(error);
    for (size_t i = 0; reach && i < model->parts.count; i++)
        *reach = larger(*reach, part_reach(model, &model->parts.items[i], extents, weight));
    td_free(NULL, extents, size);
    return reach;
}

static void destroy_reach(void *reach) {
    td_free(NULL, reach, sizeof(float));
}

bool td_model_reach(const TdModel *model, float *reach, TdError *error) {
    static const TdModelDerivation derivation = {make_reach, destroy_reach};
    const float *known = td_model_derived(model, &derivation, error);
    *reach = known ? *known : 0;
    return known != NULL;
}
