// How the playing sounds reach the listener: their loudness and direction. Changes no state.
#include "resources/project.h"
#include "systems/audio/audio_private.h"
#include "systems/camera/camera.h"

enum {
    MOST_EARS = 8
};

// A placed sound is at full volume within this part of its range.
#define NEAR_PART 0.2F
#define DEFAULT_RANGE 60.0F

typedef struct Ear {
    TdTransform place;
    float height; // of an orthographic view, whose depth does not count; otherwise 0
} Ear;

typedef struct Hearing {
    const TdAudio *audio;
    Ear ears[MOST_EARS];
    int ear_count;
    TdSoundList *list;
} Hearing;

static void add_ear(Hearing *hearing, uint32_t index, float height) {
    TdEntity entity = td_entity_at(hearing->audio->context->world, index);
    if (index && hearing->ear_count < MOST_EARS)
        hearing->ears[hearing->ear_count++] =
            (Ear){td_scene_world_transform(hearing->audio->scene, entity), height};
}

// The listeners, or without any the cameras, or without any what a view then sees through.
static void find_ears(Hearing *hearing) {
    const TdColumn *cameras = hearing->audio->cameras, *listeners = hearing->audio->listeners;
    float view_height = hearing->audio->input ? td_input_view(hearing->audio->input).y : 0;
    // Once people have panes, they hear from those alone.
    for (int of_players = 1; cameras && of_players >= 0 && !hearing->ear_count; of_players--) {
        for (uint32_t row = 0; row < cameras->count; row++) {
            TdCameraComponent camera;
            if (!td_camera_place(td_column_row(cameras, row), hearing->audio->players, &camera) ||
                (camera.player != 0) != of_players)
                continue;
            float height = td_camera_from_row(&camera, (TdMatrix){0}, view_height).height;
            add_ear(hearing, cameras->slots[row],
                    camera.projection == TD_ORTHOGRAPHIC ? height : 0);
        }
    }
    int camera_count = hearing->ear_count;
    float height = camera_count ? hearing->ears[0].height : view_height;
    hearing->ear_count = 0;
    for (uint32_t row = 0; row < listeners->count; row++)
        if (((const TdListener *)td_column_row(listeners, row))->active)
            add_ear(hearing, listeners->slots[row], height);
    if (!hearing->ear_count)
        hearing->ear_count = camera_count;
    if (!hearing->ear_count)
        hearing->ears[hearing->ear_count++] = (Ear){.place.rotation.w = 1, .height = height};
}

// A sound plays once however many panes hear it: as the ear that hears it best does.
static float hear_from(const Hearing *hearing, TdVec3 position, float range, TdVec3 *direction) {
    float loudest = 0;
    for (int i = 0; i < hearing->ear_count; i++) {
        const Ear *ear = &hearing->ears[i];
        TdVec3 offset = td_quat_rotate(td_quat_inverse(ear->place.rotation),
                                       td_vec3_sub(position, ear->place.position));
        float reach = ear->height > 0 ? 2 * ear->height : DEFAULT_RANGE;
        offset.z = ear->height > 0 ? 0 : offset.z;
        float nearness =
            (1 - td_vec3_length(offset) / (range > 0 ? range : reach)) / (1 - NEAR_PART);
        nearness = nearness < 1 ? nearness : 1;
        if (nearness > loudest) {
            loudest = nearness;
            // A flat world is heard from in front of the screen, so sounds cross it smoothly.
            *direction = ear->height > 0 ? (TdVec3){offset.x, 0, -ear->height} : offset;
        }
    }
    return loudest * loudest;
}

static bool add(const Hearing *hearing, const TdPlayDef *def, uint64_t key, double seconds,
                float gain, TdError *error) {
    const TdAudio *audio = hearing->audio;
    TdName master = td_name(TD_MASTER_BUS);
    TdPlayingSound playing = {.key = key,
                              .seconds = seconds,
                              .gain = gain * def->sound.volume * td_audio_bus_volume(audio, master),
                              .pitch = def->sound.pitch,
                              .loop = def->sound.loop,
                              .important = def->important,
                              .placed = def->placed};
    if (def->sound.bus != master)
        playing.gain *= td_audio_bus_volume(audio, def->sound.bus);
    if (def->placed)
        playing.gain *= hear_from(hearing, def->position, def->sound.range, &playing.direction);
    if (!(playing.gain > 0) || !(seconds >= 0 && seconds < 1e6))
        return true;
    TdAssets *assets = td_resource_assets(audio->context->resource);
    TdAsset *asset = td_assets_acquire(assets, def->sound.file, TD_ASSET_SOUND, error);
    if (!asset) { // a save may name a file that the game no longer has
        td_assets_warn(assets, def->sound.file, error);
        return true;
    }
    playing.sound = td_asset_data(asset);
    bool ok = td_sound_list_add(hearing->list, playing, error);
    td_asset_release(asset);
    return ok;
}

static bool add_emitter(const Hearing *hearing, uint32_t row, TdError *error) {
    const TdColumn *emitters = hearing->audio->emitters;
    const TdEmitter *emitter = td_column_row(emitters, row);
    if (!emitter->playing || !emitter->file || !emitters->slots[row] ||
        td_entity_paused(hearing->audio->context->world, emitters->slots[row]))
        return true;
    TdEntity entity = td_entity_at(hearing->audio->context->world, emitters->slots[row]);
    uint64_t identity[] = {entity.index, entity.generation, 0};
    for (const void *other = td_component(emitters, entity); other != emitter; identity[2]++)
        other = td_component_next(emitters, other);
    TdPlayDef def = {{emitter->file, emitter->bus, emitter->volume, emitter->pitch, emitter->range,
                      emitter->loop},
                     .position = td_scene_world_transform(hearing->audio->scene, entity).position,
                     .placed = true};
    return add(hearing, &def, td_hash(identity, sizeof identity), emitter->seconds, 1, error);
}

bool td_audio_list_sounds(const TdGameContext *context, TdSoundList *list, TdError *error) {
    const TdAudio *audio = context->system;
    if (!audio->sounds.count && !audio->emitters->count)
        return true;
    Hearing hearing = {.audio = audio, .list = list};
    list->most_voices = audio->settings->voices;
    find_ears(&hearing);
    for (uint32_t i = 0; i < audio->sounds.count; i++) {
        // The root keeps the power of two cross-fading sounds constant.
        const TdPlaying *sound = &audio->sounds.items[i];
        if (!add(&hearing, &sound->def, sound->id, sound->seconds, sqrtf(sound->level), error))
            return false;
    }
    for (uint32_t row = 0; row < audio->emitters->count; row++)
        if (!add_emitter(&hearing, row, error))
            return false;
    return true;
}
