// A probe hears when each of an instance's callbacks begins and ends, so that a host can time them
// while the simulation reads no clock. It is called on the thread that steps the instance, and may
// change nothing in it.
#pragma once

#include "runtime/game/instance.h"

typedef struct TdSystemProbe {
    void *user;
    // `system` is a place in the order of init. The events that a callback raises count as its own.
    void (*enter)(void *user, size_t system);
    void (*leave)(void *user, size_t system);
} TdSystemProbe;

// Borrows the probe; NULL takes it away. A fork has none.
TD_API void td_instance_set_probe(TdGameInstance *instance, const TdSystemProbe *probe);
