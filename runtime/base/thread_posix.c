#define _GNU_SOURCE
#include "runtime/base/system.h"
#include "runtime/base/thread.h"

#include "runtime/base/memory.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

// Linux's static initialisers for both are all zeros.
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(TdMutex), "TdMutex is too small");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(TdCondition), "TdCondition is too small");

struct TdThread {
    pthread_t handle;
    void (*run)(void *user);
    void *user;
};

enum {
    LOCK_TRIES = 24
};

// Locks are held for less time than it takes to fall asleep and be woken, so a thread tries a
// while.
void td_mutex_lock(TdMutex *mutex) {
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
        if (pthread_mutex_trylock((pthread_mutex_t *)mutex) == 0)
            return;
#ifdef __x86_64__
        for (int i = 0; i <= tries; i++)
            __builtin_ia32_pause();
#endif
    }
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void td_mutex_unlock(TdMutex *mutex) {
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

static struct timespec time_after(double seconds) {
    double when = td_clock() + (seconds > 0 ? fmin(seconds, 1e9) : 0);
    time_t whole = (time_t)when;
    return (struct timespec){whole, (long)((when - (double)whole) * 999999999.0)};
}

void td_condition_wait(TdCondition *condition, TdMutex *mutex) {
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

void td_condition_wait_for(TdCondition *condition, TdMutex *mutex, double seconds) {
    struct timespec until = time_after(seconds);
    pthread_cond_clockwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, CLOCK_MONOTONIC,
                           &until);
}

void td_condition_wake_all(TdCondition *condition) {
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

static void *thread_main(void *user) {
    const TdThread *thread = user;
    thread->run(thread->user);
    return NULL;
}

TdThread *td_thread_start(void (*run)(void *user), void *user) {
    TdThread *thread = TD_NEW(NULL, TdThread);
    if (!thread)
        return NULL;
    thread->run = run;
    thread->user = user;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, TD_THREAD_STACK_BYTES);
    int refusal = pthread_create(&thread->handle, &attributes, thread_main, thread);
    pthread_attr_destroy(&attributes);
    if (refusal) {
        TD_DELETE(NULL, thread);
        return NULL;
    }
    return thread;
}

void td_thread_join(TdThread *thread) {
    if (thread)
        pthread_join(thread->handle, NULL);
    TD_DELETE(NULL, thread);
}

void td_thread_yield(void) {
    sched_yield();
}

int td_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}

double td_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void td_sleep(double seconds) {
    struct timespec until = time_after(seconds);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR) {
    }
}
