// The watchdog: one thread that interrupts the Lua VMs whose time has run out. A count hook would
// slow all Lua code, so a VM runs without one until its deadline has passed.
//
// Any thread may use a watchdog. A watch belongs to the thread that runs its VM, which takes a lock
// only to join, to leave, and once its deadline has passed.
#pragma once

#include "resources/assets.h"

#include <stdatomic.h>

typedef struct TdWatchdog TdWatchdog;

enum {
    TD_WATCH_RESTING = 0,
    TD_WATCH_EXPIRED = 1
};

typedef struct TdWatch {
    _Atomic uint64_t deadline; // a td_watch_now, or one of the two states above
    _Atomic(void *) target;    // what `interrupt` is given
    // Called on the watchdog's thread, again and again, while the watch is expired.
    void (*interrupt)(void *target);
    const TdAssets *assets; // whose clock it goes by; set before it joins

    TdWatchdog *watchdog;
    struct TdWatch *next, *previous;
    uint64_t expired_at;
} TdWatch;

// Its thread starts with the first watch. It keeps deadlines of about `budget_ms` best.
TdWatchdog *td_watchdog_create(int budget_ms);
void td_watchdog_destroy(TdWatchdog *watchdog);

bool td_watch_join(TdWatch *watch, TdWatchdog *watchdog, TdError *error);
void td_watch_leave(TdWatch *watch);

// Microseconds. Only a fault may depend on them.
uint64_t td_watch_now(const TdWatch *watch);

static inline bool td_watch_expired(TdWatch *watch) {
    return atomic_load_explicit(&watch->deadline, memory_order_relaxed) == TD_WATCH_EXPIRED;
}

// Returns once no call of `interrupt` that began earlier is still running. While a watch is
// expired, its thread calls this before freeing anything that `interrupt` may be looking at.
void td_watch_wait(TdWatch *watch);

// Takes the deadline away; no interruption follows. True if the watch had expired.
bool td_watch_rest(TdWatch *watch);
