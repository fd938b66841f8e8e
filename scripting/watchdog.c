#include "scripting/watchdog.h"

#include "resources/assets/clock.h"
#include "runtime/base/memory.h"
#include "runtime/base/thread.h"

enum {
    // Between expiring a watch and interrupting it: ample for its thread to see that it expired.
    NOTICE_MICROSECONDS = 1000,
    LONGEST_NAP_MICROSECONDS = 250000
};

struct TdWatchdog {
    TdMutex mutex;
    TdCondition wake;
    TdThread *thread;
    TdWatch *watches;
    uint64_t nap; // short enough to learn of a new deadline before it comes
    bool dormant, ending;
};

uint64_t td_watch_now(const TdWatch *watch) {
    return td_assets_clock(watch->assets) + TD_WATCH_EXPIRED + 1;
}

// Returns how long the watch can go without another look.
static uint64_t inspect(TdWatch *watch) {
    uint64_t deadline = atomic_load(&watch->deadline);
    if (deadline == TD_WATCH_RESTING)
        return UINT64_MAX;
    uint64_t now = td_watch_now(watch);
    if (deadline > now)
        return deadline - now;
    if (deadline != TD_WATCH_EXPIRED) {
        if (atomic_compare_exchange_strong(&watch->deadline, &deadline, TD_WATCH_EXPIRED))
            watch->expired_at = td_watch_now(watch);
    } else if (now >= watch->expired_at + NOTICE_MICROSECONDS) {
        watch->interrupt(atomic_load(&watch->target));
    }
    return NOTICE_MICROSECONDS;
}

static void patrol(void *user) {
    TdWatchdog *watchdog = user;
    td_mutex_lock(&watchdog->mutex);
    while (!watchdog->ending) {
        uint64_t nap = watchdog->nap;
        for (TdWatch *watch = watchdog->watches; watch; watch = watch->next) {
            uint64_t wait = inspect(watch);
            nap = wait < nap ? wait : nap;
        }
        watchdog->dormant = !watchdog->watches;
        if (watchdog->dormant)
            td_condition_wait(&watchdog->wake, &watchdog->mutex);
        else
            td_condition_wait_for(&watchdog->wake, &watchdog->mutex, (double)nap * 1e-6);
    }
    td_mutex_unlock(&watchdog->mutex);
}

TdWatchdog *td_watchdog_create(int budget_ms) {
    TdWatchdog *watchdog = TD_NEW(NULL, TdWatchdog);
    if (!watchdog)
        return NULL;
    uint64_t nap = NOTICE_MICROSECONDS + (uint64_t)budget_ms * 1000 / 8;
    watchdog->nap = nap < LONGEST_NAP_MICROSECONDS ? nap : LONGEST_NAP_MICROSECONDS;
    return watchdog;
}

void td_watchdog_destroy(TdWatchdog *watchdog) {
    if (!watchdog)
        return;
    td_mutex_lock(&watchdog->mutex);
    watchdog->ending = true;
    td_condition_wake_all(&watchdog->wake);
    td_mutex_unlock(&watchdog->mutex);
    if (watchdog->thread)
        td_thread_join(watchdog->thread);
    TD_DELETE(NULL, watchdog);
}

bool td_watch_join(TdWatch *watch, TdWatchdog *watchdog, TdError *error) {
    td_mutex_lock(&watchdog->mutex);
    if (!watchdog->thread)
        watchdog->thread = td_thread_start(patrol, watchdog);
    bool running = watchdog->thread != NULL;
    if (running) {
        watch->watchdog = watchdog;
        watch->previous = NULL;
        watch->next = watchdog->watches;
        if (watch->next)
            watch->next->previous = watch;
        watchdog->watches = watch;
        if (watchdog->dormant)
            td_condition_wake_all(&watchdog->wake);
    }
    td_mutex_unlock(&watchdog->mutex);
    return running || td_fail(error, "cannot start the thread that times scripts "
                                     "(set script.budget_ms to 0 to run without it)");
}

void td_watch_leave(TdWatch *watch) {
    TdWatchdog *watchdog = watch->watchdog;
    if (!watchdog)
        return;
    td_mutex_lock(&watchdog->mutex);
    *(watch->previous ? &watch->previous->next : &watchdog->watches) = watch->next;
    if (watch->next)
        watch->next->previous = watch->previous;
    td_mutex_unlock(&watchdog->mutex);
    watch->watchdog = NULL;
}

void td_watch_wait(TdWatch *watch) {
    if (!watch->watchdog)
        return;
    td_mutex_lock(&watch->watchdog->mutex);
    td_mutex_unlock(&watch->watchdog->mutex);
}

bool td_watch_rest(TdWatch *watch) {
    bool expired = atomic_exchange(&watch->deadline, TD_WATCH_RESTING) == TD_WATCH_EXPIRED;
    if (expired)
        td_watch_wait(watch);
    return expired;
}
