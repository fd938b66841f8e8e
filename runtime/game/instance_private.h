// The inside of an instance, for the files of this layer that implement it.
#pragma once

#include "runtime/game/instance.h"
#include "runtime/game/schedule.h"

typedef struct TdQueuedEvent TdQueuedEvent;

typedef struct TdSystemSlot {
    TdGameContext context;
    TdName name;
    TdColumn *columns; // its own, among the world's
} TdSystemSlot;

struct TdGameInstance {
    uint64_t tick, seed;
    TdRandom random;
    TdWorld world;

    TdSystemSlot *systems; // in the order of init
    uint32_t system_count;
    uint32_t initialised; // how many have had `init` tried

    TdQueuedEvent *first_event, *last_event;
    TdArena event_arena, input_arena;
    bool delivering;

    TdGameResource *resource;
    TdHeap *presentation;
    TdLog log;
    TdGameInstance *owner;
    const TdOutside *outside;
    const struct TdSystemProbe *probe;
    TdActivity activity;
    bool detached, started, derived, faulted, migrating;
    TdError fault;
};

// An instance of the systems that `chosen` marks in the resource's schedule.
TdGameInstance *td_instance_create_chosen(const TdGameResource *resource, const TdInstanceDef *def,
                                          const bool *chosen, TdError *error);

// Stops the instance with this error, and returns false.
bool td_instance_set_fault(TdGameInstance *instance, TdError *error);

// Hands each queued event to every system; or, after a failure or a restore, to none.
bool td_events_deliver(TdGameInstance *instance, TdError *error);
void td_events_discard(TdGameInstance *instance);

// The parts of a snapshot, for saves, which put them together differently. The expected size
// leaves out what rows own and what hooks write.
size_t td_snapshot_expected_size(const TdGameInstance *instance);
void td_snapshot_world(const TdGameInstance *instance, TdBuffer *out);
bool td_snapshot_system(TdSystemSlot *slot, bool canonical, TdBuffer *out, TdError *error);

bool td_inputs_apply(TdGameInstance *instance, const TdValue *inputs, TdError *error);
