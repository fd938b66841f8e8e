// assimp's animations. It gives the keys of FBX's curves without their tangents, so all are linear.
#include "plugins/assimp/reader/reader.h"

typedef struct Clip {
    Reader *reader;
    double ticks_per_second;
    TdModelTrack *tracks;
    size_t count;
} Clip;

// A new track's arrays, to be filled. NULL when there is nothing to fill.
typedef struct Keys {
    float *times, *values;
} Keys;

static Keys add_track(Clip *clip, int32_t node, TdTrackTarget target, size_t count, size_t width) {
    Import *import = &clip->reader->import;
    if (node == TD_MODEL_NONE || !count || !width)
        return (Keys){0};
    Keys keys = {import_alloc(import, count, sizeof(float)),
                 import_alloc(import, count * width, sizeof(float))};
    if (!keys.times || !keys.values)
        return (Keys){0};
    clip->tracks[clip->count++] = (TdModelTrack){(uint32_t)node,
                                                 target,
                                                 TD_INTERPOLATION_LINEAR,
                                                 {keys.times, count},
                                                 {keys.values, count * width}};
    return keys;
}

static float seconds(const Clip *clip, double ticks) {
    double result = ticks / clip->ticks_per_second;
    return fabs(result) < 1e30 ? (float)result : INFINITY;
}

static void add_vectors(Clip *clip, int32_t node, TdTrackTarget target,
                        const struct aiVectorKey *source, unsigned count) {
    Keys keys = add_track(clip, node, target, count, 3);
    for (size_t i = 0; keys.times && i < count; i++) {
        TdVec3 value =
            reader_vector(source[i].mValue, target == TD_TRACK_POSITION ? clip->reader->metres : 1);
        keys.times[i] = seconds(clip, source[i].mTime);
        memcpy(keys.values + i * 3, &value, sizeof value);
    }
}

static void add_node_tracks(Clip *clip, const struct aiNodeAnim *source) {
    int32_t node = reader_node(clip->reader, source->mNodeName.data);
    add_vectors(clip, node, TD_TRACK_POSITION, source->mPositionKeys, source->mNumPositionKeys);
    add_vectors(clip, node, TD_TRACK_SCALE, source->mScalingKeys, source->mNumScalingKeys);
    Keys keys = add_track(clip, node, TD_TRACK_ROTATION, source->mNumRotationKeys, 4);
    for (size_t i = 0; keys.times && i < source->mNumRotationKeys; i++) {
        struct aiQuaternion q = source->mRotationKeys[i].mValue;
        keys.times[i] = seconds(clip, source->mRotationKeys[i].mTime);
        memcpy(keys.values + i * 4, (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof(float));
    }
}

// Each key holds only the targets whose own curves have a key at that time.
static void fill_target(const struct aiMeshMorphAnim *source, Keys keys, size_t width,
                        unsigned target) {
    float *values = keys.values + target;
    size_t filled = 0;
    for (size_t i = 0; i < source->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &source->mKeys[i];
        unsigned at = 0;
        while (at < key->mNumValuesAndWeights && key->mValues[at] != target)
            at++;
        if (at == key->mNumValuesAndWeights)
            continue;
        float to = (float)key->mWeights[at], from = filled ? values[(filled - 1) * width] : to;
        float start = keys.times[filled ? filled - 1 : 0], length = keys.times[i] - start;
        for (; filled <= i; filled++)
            values[filled * width] =
                length > 0 ? from + (to - from) * (keys.times[filled] - start) / length : to;
    }
    for (; filled && filled < source->mNumKeys; filled++)
        values[filled * width] = values[(filled - 1) * width];
}

static void add_weight_track(Clip *clip, const struct aiMeshMorphAnim *source) {
    const char *name = source->mName.data, *star = strrchr(name, '*'); // "node*0"
    int length = (int)(star ? (size_t)(star - name) : strlen(name));
    int32_t node =
        reader_node(clip->reader, import_text(&clip->reader->import, "%.*s", length, name));
    size_t width = node < 0 ? 0 : clip->reader->import.draft.nodes.items[node].weight_count;
    Keys keys = add_track(clip, node, TD_TRACK_WEIGHTS, source->mNumKeys, width);
    for (size_t i = 0; keys.times && i < source->mNumKeys; i++)
        keys.times[i] = seconds(clip, source->mKeys[i].mTime);
    for (unsigned target = 0; keys.times && target < width; target++)
        fill_target(source, keys, width, target);
}

void reader_add_clip(Reader *reader, const struct aiAnimation *source) {
    size_t most = (size_t)source->mNumChannels * 3 + source->mNumMorphMeshChannels;
    Clip clip = {reader, source->mTicksPerSecond > 0 ? source->mTicksPerSecond : 1,
                 import_alloc(&reader->import, most, sizeof(TdModelTrack))};
    for (unsigned i = 0; clip.tracks && i < source->mNumChannels; i++)
        add_node_tracks(&clip, source->mChannels[i]);
    for (unsigned i = 0; clip.tracks && i < source->mNumMorphMeshChannels; i++)
        add_weight_track(&clip, source->mMorphMeshChannels[i]);
    import_add_clip(&reader->import,
                    (TdModelClip){source->mName.data, .tracks = {clip.tracks, clip.count}});
}
