#include "runtime/base/system.h"
#include "runtime/base/thread.h"

#include "runtime/base/memory.h"
#include "runtime/base/system_windows.h"

#include <math.h>
#include <process.h>

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

// Both are ready when zeroed.
_Static_assert(sizeof(SRWLOCK) <= sizeof(TdMutex), "TdMutex is too small");
_Static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(TdCondition), "TdCondition is too small");

struct TdThread {
    HANDLE handle;
    void (*run)(void *user);
    void *user;
};

// It spins a while by itself before it sleeps.
void td_mutex_lock(TdMutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void td_mutex_unlock(TdMutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

static DWORD milliseconds(double seconds) {
    return seconds > 0 ? (DWORD)fmin(ceil(seconds * 1000), INFINITE - 1) : 0;
}

void td_condition_wait(TdCondition *condition, TdMutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void td_condition_wait_for(TdCondition *condition, TdMutex *mutex, double seconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex,
                              milliseconds(seconds), 0);
}

void td_condition_wake_all(TdCondition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall thread_main(void *user) {
    const TdThread *thread = user;
    thread->run(thread->user);
    return 0;
}

TdThread *td_thread_start(void (*run)(void *user), void *user) {
    TdThread *thread = TD_NEW(NULL, TdThread);
    if (!thread)
        return NULL;
    thread->run = run;
    thread->user = user;
    thread->handle = (HANDLE)_beginthreadex(NULL, TD_THREAD_STACK_BYTES, thread_main, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread->handle) {
        TD_DELETE(NULL, thread);
        return NULL;
    }
    return thread;
}

void td_thread_join(TdThread *thread) {
    if (thread) {
        WaitForSingleObject(thread->handle, INFINITE);
        CloseHandle(thread->handle);
    }
    TD_DELETE(NULL, thread);
}

void td_thread_yield(void) {
    SwitchToThread();
}

int td_core_count(void) {
    DWORD_PTR ours = 0, all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &ours, &all) && ours)
        return __builtin_popcountll(ours);
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double td_clock(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

// Sleep alone wakes at the next tick of a 64 Hz clock, which is too coarse to pace frames by.
void td_sleep(double seconds) {
    if (!(seconds > 0))
        return;
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER due = {.QuadPart = -(LONGLONG)ceil(fmin(seconds, 1e9) * 1e7)};
    if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep(milliseconds(seconds));
    if (timer)
        CloseHandle(timer);
}
