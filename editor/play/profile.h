// A profile: the time and memory of an instance's last ticks, by system. The thread that steps the
// instance fills it, and anyone may read it between steps.
#pragma once

#include "runtime/game/probe.h"

enum {
    PROFILE_TICKS = 600,
    PROFILE_NAME_SIZE = 48
};

// One callback.
typedef struct ProfileSpan {
    uint32_t system;
    float start, seconds; // from the start of its tick
    int64_t grown;        // the instance's heap meanwhile, in bytes
} ProfileSpan;

typedef struct ProfileTick {
    uint64_t tick;
    double start; // on td_clock
    float seconds;
    size_t heap_bytes;
    TD_ARRAY_OF(ProfileSpan) spans;
    TD_ARRAY_OF(size_t) state_bytes; // of each system in a snapshot; measured twice a second
} ProfileTick;

typedef struct ProfileSystem {
    char name[PROFILE_NAME_SIZE];
    size_t state_bytes;
} ProfileSystem;

// Zeroed, it is empty.
typedef struct Profile {
    TD_ARRAY_OF(ProfileSystem) systems;
    ProfileTick ticks[PROFILE_TICKS]; // a ring
    uint64_t recorded;

    TdSystemProbe probe;
    TdGameInstance *instance; // during a tick
    ProfileSpan open;
    TdBuffer snapshot;
} Profile;

// Put these around one step of the instance.
void profile_begin(Profile *profile, TdGameInstance *instance);
void profile_end(Profile *profile, uint64_t tick);
void profile_clear(Profile *profile);

// The ticks that are held, oldest first.
size_t profile_count(const Profile *profile);
const ProfileTick *profile_at(const Profile *profile, size_t index);

float profile_system_seconds(const ProfileTick *tick, size_t system);

// Adds the profile to a list of events in Chrome's Trace Event format, as one process.
void profile_add_trace(const Profile *profile, const char *name, uint32_t process, TdArena *arena,
                       TdValue *events);
