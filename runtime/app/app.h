// TdApp: runs instances of one game at a fixed step, in a window or without one, on the back ends
// and the clock that it is given. Use it on the program's main thread.
//
//   TdAppDef def = {.resource = game};
//   TdApp *app = (def.window = td_window_backend_load(NULL, &error)) &&
//                (def.gpu = td_gpu_backend_load(NULL, &error)) ? td_app_create(&def, &error) :
//                NULL;
//   bool ok = app && td_app_run(app, &error);
//   td_app_destroy(app);
//
// It steps on the resource's job system and writes to the resource's log. An instance that faults
// stops alone: the app logs the error once, marks its tile and counts it, and no call fails for it.
#pragma once

#include "runtime/app/backends.h"
#include "runtime/app/run.h"
#include "runtime/app/speakers.h"

typedef struct TdApp TdApp;

enum {
    TD_MOST_INSTANCES = 65536
};

// Zeroed, it is the system's.
typedef struct TdClock {
    double (*now)(void *user); // seconds
    void (*sleep)(void *user, double seconds);
    void *user;
} TdClock;

// What it points to must outlive the app, except the resource, of which the app takes a count.
typedef struct TdAppDef {
    const TdGameResource *resource;
    const TdWindowBackend *window; // NULL runs without a window, as fast as it can
    const TdGpuBackend *gpu;       // NULL draws nothing
    TdSpeakers *speakers;          // for instance 0; NULL is silent
    TdClock clock;
    int32_t size[2]; // of the window and of screenshots; zero for `window.size`

    size_t instances; // 0 means 1
    uint64_t seed;    // instance i gets seed + i
    bool limited;     // end after `ticks` ticks
    uint64_t ticks;
    bool unpaced;                     // in a window: one tick a frame, and no vsync
    const TdInputLog *input;          // played to every instance in place of the devices; optional
    const TD_ATOMIC(int) * interrupt; // ends the run once it is not zero; optional
    bool outlives_faults;             // a window stays open although every instance has faulted

    // Optional: adds lines of the host's own to those from the devices, before each live tick and
    // on the instance's thread. td_assets_report_progress is one.
    void (*add_inputs)(TdGameInstance *instance, TdArena *arena, TdValue *lines);

    // Saves, recording, verifying and the timeline of each instance. The app fills in the resource,
    // seed, log, index and input, and without a window it waits for saves.
    TdRunDef run;
    TdSave *const *saves; // optional: for each instance, one in place of `run.from`, or NULL
} TdAppDef;

// Makes and starts the instances, then opens the window and the GPU.
TD_API TdApp *td_app_create(const TdAppDef *def, TdError *error);
TD_API void td_app_destroy(TdApp *app);

// False once the ticks are used up, the window is closed, the run is interrupted, or every
// instance has quit or faulted.
TD_API bool td_app_running(const TdApp *app);

// In a window: waits for the frame's time, reads the devices, runs the ticks that are due and
// records a frame, which another thread draws during the next call's ticks. Without one: runs up to
// a second of game time. Fails only when drawing does.
TD_API bool td_app_frame(TdApp *app, TdError *error);

// Runs to the end, and in a window draws at least one frame. Without a window, each instance runs
// all its ticks as one job.
TD_API bool td_app_run(TdApp *app, TdError *error);

// Draws the instances as they are now into a PNG file.
TD_API bool td_app_screenshot(TdApp *app, const char *path, TdError *error);

// The functions below are for use between frames.

TD_API size_t td_app_instance_count(const TdApp *app);

// NULL, here and in a visit, for one that could not even be made; that counts as a fault.
TD_API TdGameInstance *td_app_instance(const TdApp *app, size_t index);

// What surrounds an instance; NULL where that is.
TD_API TdRun *td_app_run_of(const TdApp *app, size_t index);

// Rewinds an instance to a tick of its timeline, from where it runs on even if it had stopped.
TD_API bool td_app_seek(TdApp *app, size_t index, uint64_t tick, TdError *error);

// Ends the recordings and waits for the saves, logging what fails. Destroying the app does so too.
TD_API bool td_app_finish(TdApp *app);

// Whether an instance is stopped by a fault, a replay that drifted or a failed verification; and
// how many are.
TD_API bool td_app_faulted(const TdApp *app, size_t index);
TD_API size_t td_app_fault_count(const TdApp *app);

// The log that keeps an instance's lines in order; give it to one that is to take its place.
TD_API const TdLog *td_app_instance_log(const TdApp *app, size_t index);

// Takes over `instance`, which has been started or restored, and destroys the one in that place.
// The bindings and window settings of instance 0's revision are the app's from then on.
TD_API bool td_app_replace(TdApp *app, size_t index, TdGameInstance *instance, TdError *error);

// Shows a line in the window's title, such as why a reload failed, until "" replaces it.
TD_API void td_app_set_notice(TdApp *app, const char *notice);

// Calls `visit` for every instance, on all threads. What each writes to `log`, and what its
// scripts print, comes out in the order of the instances.
typedef void TdAppVisit(void *user, size_t index, TdGameInstance *instance, const TdLog *log);
TD_API void td_app_each(TdApp *app, TdAppVisit *visit, void *user);
