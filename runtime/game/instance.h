// A GameInstance: a running game as a value. It owns its heap, systems, entities and random
// stream, and shares nothing mutable. One thread at a time may use an instance, and different
// instances run on different threads freely.
#pragma once

#include "runtime/game/context.h"

// Raised whenever a change to the engine alters what a recording replays to.
enum {
    TD_SIMULATION_VERSION = 1
};

typedef struct TdInstanceDef {
    uint64_t seed;
    const TdLog *log; // copied; NULL for the resource's
    // Made to ask a question or to be looked at: it skips `plan`, is silent and writes no saves.
    bool detached;
    // The instance whose memory cap this one counts against. It must outlive this one, and both
    // stay on one thread.
    TdGameInstance *owner;
    // Only these systems and what they need; NULL for all of the game's.
    const char *const *systems;
} TdInstanceDef;

// Makes the systems and runs their `init`. Pins the resource. `def` may be NULL.
TD_API TdGameInstance *td_instance_create(const TdGameResource *resource, const TdInstanceDef *def,
                                          TdError *error);
TD_API void td_instance_destroy(TdGameInstance *instance);

// Runs each system's `start`, which loads the first scene. Once, and not after a restore.
TD_API bool td_instance_start(TdGameInstance *instance, TdError *error);

// Runs one tick. `inputs` is a list of objects shaped as lines of an input log, or NULL; the next
// state depends on nothing but this one, them and the answers from outside. A failure is a fault:
// the instance stops, and gives the same error until it is restored.
TD_API bool td_instance_step(TdGameInstance *instance, const TdValue *inputs, TdError *error);

// Steps each instance that has not faulted `ticks` times, without input, on all threads. Returns
// how many are faulted afterwards.
TD_API size_t td_instances_step(TdJobs *jobs, TdGameInstance *const *instances, size_t count,
                                uint64_t ticks);

// Call after changing an instance between ticks (a console command, an edit): delivers the events
// that were raised, closes gaps in columns, and marks what is derived as stale.
TD_API bool td_instance_settle(TdGameInstance *instance, TdError *error);

// Runs each system's `derive`, unless nothing has changed since. Needed before drawing.
TD_API bool td_instance_derive(TdGameInstance *instance, TdError *error);

// What stopped the instance, or NULL.
TD_API const TdError *td_instance_fault(const TdGameInstance *instance);

typedef enum TdActivity {
    TD_IDLE,     // between ticks
    TD_STARTING, // in `start`
    TD_TICKING,  // in a tick, before `plan`
    TD_PLANNING, // in `plan`
} TdActivity;

TD_API TdActivity td_instance_activity(const TdGameInstance *instance);
TD_API bool td_instance_detached(const TdGameInstance *instance);
TD_API uint64_t td_instance_tick(const TdGameInstance *instance);
TD_API uint64_t td_instance_seed(const TdGameInstance *instance);
TD_API size_t td_instance_bytes(const TdGameInstance *instance);
TD_API const TdGameResource *td_instance_resource(const TdGameInstance *instance);
TD_API TdWorld *td_instance_world(TdGameInstance *instance);

// Who answers the instance's questions (runtime/game/outside.h), or NULL; borrowed. A fork has
// none, and an instance with an owner asks through that.
typedef struct TdOutside TdOutside;
TD_API void td_instance_set_outside(TdGameInstance *instance, const TdOutside *outside);
TD_API const TdOutside *td_instance_outside(const TdGameInstance *instance);
TD_API TdGameInstance *td_instance_owner(const TdGameInstance *instance);

// Runs each system's `loaded`, as `start` is run, and settles. A failure is a fault.
bool td_instance_loaded(TdGameInstance *instance, const TdLoaded *loaded, TdError *error);

// For a `restore` hook: whether the state is from a save of an older version of the game.
bool td_instance_migrating(const TdGameInstance *instance);

// A system's context by name, or by place in the order of init; NULL if there is none.
TD_API TdGameContext *td_instance_context(const TdGameInstance *instance, const char *system);
TD_API TdGameContext *td_instance_context_at(const TdGameInstance *instance, size_t index);
