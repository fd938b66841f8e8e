// Sampling clips as glTF defines it, and composing the result.
#include "resources/model.h"

// Where a time falls between two keys of a track.
typedef struct Span {
    size_t from, to;
    float seconds; // from one to the other
    float share;   // of the way; 0 at or beyond an end
} Span;

static Span find_span(const TdModelTrack *track, float seconds) {
    const float *times = track->times.items;
    size_t low = 0, high = track->times.count - 1;
    if (seconds >= times[high])
        return (Span){high, high};
    if (!(seconds > times[0]))
        return (Span){0};
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (times[middle] <= seconds)
            low = middle;
        else
            high = middle;
    }
    float length = times[high] - times[low];
    return (Span){low, high, length, (seconds - times[low]) / length};
}

static void sample_cubic(const float *values, Span span, size_t width, float *out) {
    const float *from = values + (span.from * 3 + 1) * width, *leaving = from + width;
    const float *arriving = values + span.to * 3 * width, *to = arriving + width;
    float t = span.share, t2 = t * t, t3 = t2 * t;
    float of_to = 3 * t2 - 2 * t3;
    float of_leaving = span.seconds * (t3 - 2 * t2 + t), of_arriving = span.seconds * (t3 - t2);
    for (size_t i = 0; i < width; i++)
        out[i] = (1 - of_to) * from[i] + of_leaving * leaving[i] + of_to * to[i] +
                 of_arriving * arriving[i];
}

static void sample_floats(const TdModelTrack *track, Span span, size_t width, float *out) {
    if (track->interpolation == TD_INTERPOLATION_CUBIC) {
        sample_cubic(track->values.items, span, width, out);
        return;
    }
    const float *from = track->values.items + span.from * width;
    const float *to = track->values.items + span.to * width;
    float share = track->interpolation == TD_INTERPOLATION_STEP ? 0 : span.share;
    for (size_t i = 0; i < width; i++)
        out[i] = from[i] + (to[i] - from[i]) * share;
}

// Along the shorter arc at a steady speed, though not to length 1.
static void sample_arc(const float *values, Span span, float out[4]) {
    const float *from = values + span.from * 4, *to = values + span.to * 4;
    float cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    float of_from = 1 - span.share, of_to = span.share;
    // Between keys less than 16 degrees apart, the chord strays by under 0.005 degrees.
    if (fabsf(cosine) < 0.99F) {
        double angle = td_acos(fabsf(cosine));
        of_from = (float)td_sin(angle * of_from);
        of_to = (float)td_sin(angle * of_to);
    }
    of_to = cosine < 0 ? -of_to : of_to;
    for (size_t i = 0; i < 4; i++)
        out[i] = from[i] * of_from + to[i] * of_to;
}

static TdQuat sample_rotation(const TdModelTrack *track, Span span) {
    float q[4];
    if (track->interpolation == TD_INTERPOLATION_LINEAR)
        sample_arc(track->values.items, span, q);
    else
        sample_floats(track, span, 4, q);
    float squared = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    return squared > 1e-20F && squared < 1e30F ? td_quat_normalize((TdQuat){q[0], q[1], q[2], q[3]})
                                               : (TdQuat){.w = 1};
}

static TdVec3 sample_vector(const TdModelTrack *track, Span span) {
    float v[3];
    sample_floats(track, span, 3, v);
    return (TdVec3){v[0], v[1], v[2]};
}

void td_model_sample(const TdModel *model, uint32_t clip, float seconds, TdNodePose *pose,
                     float *weights) {
    const TdModelClip *source = &model->clips.items[clip];
    for (size_t i = 0; i < source->tracks.count; i++) {
        const TdModelTrack *track = &source->tracks.items[i];
        const TdModelNode *node = &model->nodes.items[track->node];
        Span span = find_span(track, seconds);
        if (track->target == TD_TRACK_POSITION)
            pose[track->node].position = sample_vector(track, span);
        else if (track->target == TD_TRACK_ROTATION)
            pose[track->node].rotation = sample_rotation(track, span);
        else if (track->target == TD_TRACK_SCALE)
            pose[track->node].scale = sample_vector(track, span);
        else if (weights)
            sample_floats(track, span, node->weight_count, weights + node->first_weight);
    }
}

void td_model_rest(const TdModel *model, TdNodePose *pose, float *weights) {
    for (size_t i = 0; i < model->nodes.count; i++)
        pose[i] = model->nodes.items[i].rest;
    for (size_t i = 0; weights && i < model->weights.count; i++)
        weights[i] = model->weights.items[i];
}

void td_model_compose(const TdModel *model, const TdNodePose *pose, TdMatrix *world) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        int32_t parent = model->nodes.items[i].parent;
        TdMatrix local = td_matrix_compose(pose[i].position, pose[i].rotation, pose[i].scale);
        world[i] = parent < 0 ? local : td_matrix_multiply(&world[parent], &local);
    }
}

void td_model_palette(const TdModel *model, uint32_t skin, const TdMatrix *world,
                      TdMatrix *palette) {
    const TdModelSkin *source = &model->skins.items[skin];
    for (size_t i = 0; i < source->joints.count; i++) {
        const TdModelJoint *joint = &source->joints.items[i];
        palette[i] = td_matrix_multiply(&world[joint->node], &joint->inverse_bind);
    }
}

int32_t td_model_find_node(const TdModel *model, const char *name) {
    for (size_t i = 0; i < model->nodes.count; i++)
        if (!strcmp(model->nodes.items[i].name, name))
            return (int32_t)i;
    return TD_MODEL_NONE;
}

int32_t td_model_find_clip(const TdModel *model, const char *name) {
    for (size_t i = 0; i < model->clips.count; i++)
        if (!strcmp(model->clips.items[i].name, name))
            return (int32_t)i;
    return TD_MODEL_NONE;
}

int32_t td_model_find_material(const TdModel *model, const char *name) {
    for (size_t i = 0; i < model->materials.count; i++)
        if (!strcmp(model->materials.items[i].name, name))
            return (int32_t)i;
    return TD_MODEL_NONE;
}
