// From an animator's state to a pose. It reads state and changes none, on any thread.
#include "systems/animator/animator.h"

typedef struct Posture {
    TdNodePose *nodes;
    float *weights; // may be NULL
} Posture;

static TdQuat mix_turns(TdQuat a, TdQuat b, float share) {
    float keep = 1 - share;
    share = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share : share;
    return td_quat_normalize((TdQuat){a.x * keep + b.x * share, a.y * keep + b.y * share,
                                      a.z * keep + b.z * share, a.w * keep + b.w * share});
}

static void mix_in(const TdModel *model, Posture into, Posture other, float share) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        const TdNodePose *a = &into.nodes[i], *b = &other.nodes[i];
        into.nodes[i] = (TdNodePose){td_vec3_lerp(a->position, b->position, share),
                                     mix_turns(a->rotation, b->rotation, share),
                                     td_vec3_lerp(a->scale, b->scale, share)};
    }
    for (size_t i = 0; into.weights && other.weights && i < model->weights.count; i++)
        into.weights[i] += (other.weights[i] - into.weights[i]) * share;
}

// A clip that the model lacks leaves it at rest.
static void sample(const TdModel *model, TdName name, double phase, Posture into) {
    int32_t clip = td_model_index(model, TD_MODEL_CLIPS, name);
    td_model_rest(model, into.nodes, into.weights);
    if (clip != TD_MODEL_NONE)
        td_model_sample(model, (uint32_t)clip, (float)(phase * model->clips.items[clip].duration),
                        into.nodes, into.weights);
}

void td_animator_pose(const TdGameContext *context, const void *row, const TdModel *model,
                      TdNodePose *pose, float *weights, TdNodePose *spare, float *spare_weights) {
    TdRig rig = {.row = (TdAnimator *)row, .model = model};
    if (rig.row->machine)
        rig.machine = td_asset_set_find(&((TdAnimators *)context->system)->models->assets,
                                        rig.row->machine, TD_ASSET_ANIMATOR, NULL);
    Posture result = {pose, weights}, over = {spare, spare_weights};
    Posture second = {spare + model->nodes.count,
                      weights ? spare_weights + model->weights.count : NULL};
    for (uint32_t i = 0; i < rig.row->layers.count; i++) {
        const TdLayer *layer = &rig.row->layers.items[i];
        TdMix mix = td_layer_mix(&rig, layer);
        float fade = layer->fade;
        if (!(fade > 0))
            continue;
        Posture own = fade < 1 ? over : result;
        sample(model, mix.clips[0], td_layer_phase(layer), own);
        if (mix.share > 0) {
            sample(model, mix.clips[1], td_layer_phase(layer), second);
            mix_in(model, own, second, mix.share);
        }
        if (fade < 1)
            mix_in(model, result, own, fade);
    }
}

TdTransform td_bone_place(const TdModel *model, const TdNodePose *pose, int32_t node) {
    TdTransform place = {pose[node].position, pose[node].rotation, {1, 1, 1}};
    while ((node = model->nodes.items[node].parent) != TD_MODEL_NONE) {
        const TdNodePose *above = &pose[node];
        TdMatrix matrix = td_matrix_compose(above->position, above->rotation, above->scale);
        place.position = td_matrix_point(&matrix, place.position);
        place.rotation = td_quat_multiply(above->rotation, place.rotation);
    }
    place.rotation = td_quat_normalize(place.rotation);
    return place;
}
