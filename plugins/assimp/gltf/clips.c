// Animations, with the file's own keys and interpolation.
#include "plugins/assimp/gltf/gltf.h"

// The position of a word in a list, or its count.
static uint32_t find_word(const char *const *words, const char *word) {
    uint32_t i = 0;
    while (words[i] && strcmp(words[i], word) != 0)
        i++;
    return i;
}

static const float *keep(Gltf *gltf, GltfNumbers numbers, size_t *count) {
    float *kept = import_alloc(gltf->import, (size_t)numbers.count * numbers.width, sizeof *kept);
    *count = kept ? (size_t)numbers.count * numbers.width : 0;
    return *count ? memcpy(kept, numbers.floats, *count * sizeof *kept) : NULL;
}

static void read_keys(Gltf *gltf, const TdValue *sampler, TdModelTrack *track) {
    const char *mode = gltf_text(gltf, sampler, "interpolation", "LINEAR");
    track->interpolation = find_word(TD_NAMES("STEP", "LINEAR", "CUBICSPLINE"), mode);
    if (track->interpolation > TD_INTERPOLATION_CUBIC)
        gltf_fail(gltf, sampler, "interpolation is \"%s\", not STEP, LINEAR or CUBICSPLINE", mode);
    uint32_t width = track->target == TD_TRACK_WEIGHTS    ? 1
                     : track->target == TD_TRACK_ROTATION ? 4
                                                          : 3;
    td_arena_reset(&gltf->scratch);
    GltfNumbers times = gltf_numbers(gltf, td_value_find(sampler, "input"), (GltfWanted){1, 1});
    GltfNumbers values =
        gltf_numbers(gltf, td_value_find(sampler, "output"), (GltfWanted){width, width});
    track->times.items = keep(gltf, times, &track->times.count);
    track->values.items = keep(gltf, values, &track->values.count);
}

// False for a channel that moves nothing in the model.
static bool read_channel(Gltf *gltf, const TdValue *animation, const TdValue *channel,
                         TdModelTrack *track) {
    const TdValue *target = gltf_object(gltf, channel, "target");
    const TdValue *node = gltf_pick(gltf, "nodes", td_value_find(target, "node"));
    const TdValue *sampler = gltf_pick_from(gltf, gltf_list(gltf, animation, "samplers"),
                                            td_value_find(channel, "sampler"));
    const char *path = gltf_text(gltf, target, "path", "");
    track->target = find_word(TD_NAMES("translation", "rotation", "scale", "weights"), path);
    if (!sampler)
        return gltf_fail(gltf, channel, "a channel of an animation has no sampler");
    if (!node || track->target > TD_TRACK_WEIGHTS) {
        import_remark(gltf->import, TD_LOG_WARNING,
                      "a channel that animates \"%s\" is left out: only a node's translation, "
                      "rotation, scale and weights are supported",
                      path);
        return false;
    }
    track->node = (uint32_t)gltf->node_indices[gltf_index(gltf, "nodes", node)];
    if (track->target == TD_TRACK_WEIGHTS &&
        !gltf->import->draft.nodes.items[track->node].weight_count)
        return false;
    read_keys(gltf, sampler, track);
    return true;
}

void gltf_add_clips(Gltf *gltf) {
    const TdValue *animations = gltf_list(gltf, &gltf->root, "animations");
    for (uint32_t i = 0; !gltf->import->failed && i < animations->count; i++) {
        const TdValue *animation = &animations->items[i];
        const TdValue *channels = gltf_list(gltf, animation, "channels");
        TdModelTrack *tracks = import_alloc(gltf->import, channels->count, sizeof *tracks);
        TdModelClip clip = {gltf_text(gltf, animation, "name", ""), .tracks.items = tracks};
        for (uint32_t k = 0; !gltf->import->failed && k < channels->count; k++)
            clip.tracks.count +=
                read_channel(gltf, animation, &channels->items[k], &tracks[clip.tracks.count]);
        import_add_clip(gltf->import, clip);
    }
}
