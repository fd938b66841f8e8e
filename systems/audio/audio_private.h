// What the files of the audio system share.
#pragma once

#include "resources/sound.h"
#include "systems/audio/audio.h"
#include "systems/input/input.h"
#include "systems/scene/scene.h"

typedef struct TdAudioSettings {
    uint32_t voices;
    TD_ARRAY_OF(TdName) buses;
} TdAudioSettings;

// A sound that a script or a system started.
typedef struct TdPlaying {
    TdSoundId id;
    TdPlayDef def;
    double seconds, duration;
    float level, level_change; // of its fade: from 0 to 1, and by how much a tick
} TdPlaying;

typedef struct TdEmitter {
    TdAssetId file;
    TdName bus;
    float volume, pitch, range;
    bool loop, playing;
    double seconds, duration;
} TdEmitter;

typedef struct TdListener {
    bool active;
} TdListener;

typedef struct TdBusVolume {
    TdName bus;
    float volume;
} TdBusVolume;

struct TdAudio {
    TD_ARRAY_OF(TdPlaying) sounds;    // oldest first
    TD_ARRAY_OF(TdBusVolume) volumes; // of the buses that were ever set
    TdSoundId last_id;

    TdGameContext *context;
    const TdAudioSettings *settings;
    TdScene *scene;
    const TdInput *input;                     // may be NULL
    TdColumn *emitters, *listeners, *cameras; // `cameras` may be NULL
    const struct TdPlayers *players;          // NULL only then
};

#define TD_MASTER_BUS "master"

// playing.c
bool td_audio_duration(const TdAudio *audio, TdAssetId file, double *seconds, TdError *error);
bool td_audio_check_bus(const TdAudio *audio, const char *bus, TdError *error);
float td_audio_bus_volume(const TdAudio *audio, TdName bus);
bool td_audio_advance(TdGameContext *context, TdError *error);
bool td_audio_follow_entities(TdGameContext *context, TdError *error);

// hearing.c
bool td_audio_list_sounds(const TdGameContext *context, TdSoundList *list, TdError *error);
