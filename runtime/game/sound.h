// What an instance sounds like, as plain data. The host asks the one instance that is heard after
// each tick; no other is ever asked, which is why forks, previews and rewinds are silent.
#pragma once

#include "runtime/base/array.h"
#include "runtime/base/error.h"
#include "runtime/base/maths.h"

typedef struct TdSound TdSound;
typedef struct TdSoundStream TdSoundStream; // a decoder's own

// Immutable and counted. A short sound has `samples`; a long one is decoded as it plays.
struct TdSound {
    TD_ATOMIC(int) holders;
    uint64_t frames;
    uint32_t rate, channels;
    const float *samples; // interleaved

    TdSoundStream *(*open)(const TdSound *sound); // NULL when memory runs out
    // Decodes frames from `first` on, and says how many there were.
    size_t (*read)(TdSoundStream *stream, uint64_t first, float *samples, size_t frames);
    void (*close)(TdSoundStream *stream);
    void (*destroy)(TdSound *sound);
};

// Any thread may call these.
static inline const TdSound *td_sound_retain(const TdSound *sound) {
    ((TdSound *)sound)->holders++;
    return sound;
}

static inline void td_sound_release(const TdSound *sound) {
    if (sound && !--((TdSound *)sound)->holders)
        sound->destroy((TdSound *)sound);
}

static inline double td_sound_seconds(const TdSound *sound) {
    return (double)sound->frames / sound->rate;
}

typedef struct TdPlayingSound {
    uint64_t key;         // the same from tick to tick while it is the same playing of the sound
    const TdSound *sound; // the list holds one count
    double seconds;       // into the sound
    float gain, pitch;
    bool loop;
    bool important; // outranks louder sounds at the limit of voices
    bool placed;    // comes from `direction`, for a listener who looks down -Z with Y up
    TdVec3 direction;
} TdPlayingSound;

typedef struct TdSoundList {
    TD_ARRAY_OF(TdPlayingSound) sounds; // on the system allocator
    uint32_t most_voices;               // 0 for as many as the device has
} TdSoundList;

// From a system's `sound` callback. Takes a count of the sound.
static inline bool td_sound_list_add(TdSoundList *list, TdPlayingSound playing, TdError *error) {
    if (!TD_APPEND(&list->sounds, NULL, playing))
        return td_fail_memory(error);
    td_sound_retain(playing.sound);
    return true;
}
