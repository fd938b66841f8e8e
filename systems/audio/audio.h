// The audio system: what is playing, as simulation state. A sound ends by its duration, whether or
// not anybody hears it. Get the system with td_context_system(context, "audio").
#pragma once

#include "runtime/base/maths.h"
#include "runtime/game/context.h"

typedef struct TdAudio TdAudio;

// One playing of a sound. 0 is none, and an id is never used again.
typedef uint64_t TdSoundId;

// How a file is to sound.
typedef struct TdSoundDef {
    TdAssetId file;
    TdName bus;
    float volume, pitch;
    float range; // at which a placed sound falls silent; 0 to go by the camera
    bool loop;
} TdSoundDef;

typedef struct TdPlayDef {
    TdSoundDef sound;
    TdEntity entity; // the sound follows it, and stays where it was last
    TdVec3 position;
    bool placed;    // at `position`; implied by an entity
    bool important; // is never cut off to make room for others
    float fade_in;  // seconds
} TdPlayDef;

// Loads the file if need be, and waits for that.
TD_API bool td_audio_play(TdAudio *audio, const TdPlayDef *def, TdSoundId *id, TdError *error);

// These do nothing to a sound that has ended. One that is fading out is no longer playing.
TD_API bool td_audio_playing(const TdAudio *audio, TdSoundId id);
TD_API void td_audio_stop(TdAudio *audio, TdSoundId id, float fade_seconds);
TD_API void td_audio_set_volume(TdAudio *audio, TdSoundId id, float volume);

// The most that a volume may be, and an error that says so.
#define TD_MOST_VOLUME 4
bool td_audio_check_volume(double volume, TdError *error);

bool td_audio_register(TdRegistry *registry, TdError *error);
