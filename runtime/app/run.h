// A run: one instance and all that surrounds it as it is played. It gives the game its slots and
// profile, keeps its timeline, and can record, replay and verify it. One thread at a time.
//
// A run counts its own ticks, which loading a save does not turn back. Logs use those.
#pragma once

#include "runtime/app/input_log.h"
#include "runtime/app/slots.h"
#include "runtime/game/timeline.h"

typedef struct TdRun TdRun;

// What it points to must outlive the run, except the resource, of which the instance takes a count.
typedef struct TdRunDef {
    const TdGameResource *resource;
    uint64_t seed;    // to replay a recording, give its own
    const TdLog *log; // NULL for the resource's
    size_t index;     // among runs of one def; past 0, it sets the record and the slots apart

    const TdSave *from;      // continue from this instead of starting
    const TdInputLog *input; // played in place of the inputs that td_run_step is given
    const char *record;      // the file to record to
    // How the resource was revised from its project, each "EXTENSION.KEY=JSON"; for recordings.
    const char *const *settings;
    size_t setting_count;

    // NULL for the user's folder, which the replay of a recording only reads.
    const char *save_folder;
    const TdDisk *disk; // NULL for the system's
    // Wait for a slot to be written before the next tick, so that the game always hears of it
    // then. For runs that nobody watches and that must repeat.
    bool waits_for_saves;
    bool verify; // see runtime/game/verify.h
    TdTimelineDef timeline;
} TdRunDef;

// Makes the instance, but does not start it.
TD_API TdRun *td_run_create(const TdRunDef *def, TdError *error);

// Finishes the run first, and logs what goes wrong in that.
TD_API void td_run_destroy(TdRun *run);

// Starts the game, or loads the save or keyframe that it continues from.
TD_API bool td_run_start(TdRun *run, TdError *error);

// Runs one tick; `inputs` as for td_instance_step. Also fails when a replay drifts, verifying finds
// a difference, or the recording cannot be written. After a seek, this forgets the old future.
TD_API bool td_run_step(TdRun *run, const TdValue *inputs, TdError *error);

// Rewinds, or goes forward again, to any tick of the timeline. Clears a fault.
TD_API bool td_run_seek(TdRun *run, uint64_t tick, TdError *error);

// After a seek: goes one tick further along the timeline, edits included, and keeps the future.
TD_API bool td_run_replay(TdRun *run, TdError *error);

// In place of td_run_start: begins as `source` was after a tick of its timeline. No hook runs, so
// the two have one hash.
TD_API bool td_run_start_as(TdRun *run, const TdRun *source, uint64_t tick, TdError *error);

// td_run_step with all that entered `guide` in the same tick, which its timeline must hold: its
// inputs, and what its slots and profile answered.
TD_API bool td_run_step_beside(TdRun *run, const TdRun *guide, TdError *error);

// Call after changing the instance between ticks (a console command, an edit), so that the timeline
// and the recording hold the change. Given another instance, such as a reloaded one, the run takes
// that over, whatever happens, and destroys its own.
TD_API bool td_run_changed(TdRun *run, TdGameInstance *instance, TdError *error);

// Writes the whole state to a file, from which a run with the same input log continues.
TD_API bool td_run_save(TdRun *run, const char *path, TdError *error);

// After a failed tick: gives the path of a recording that leads to it. That is the one being
// played or written, or else a new one in the save folder.
TD_API bool td_run_record_fault(TdRun *run, char path[TD_PATH_SIZE], TdError *error);

// Ends the recording, and returns when every save is on disk. Fails if one could not be written.
// The run may go on, unrecorded.
TD_API bool td_run_finish(TdRun *run, TdError *error);

TD_API TdGameInstance *td_run_instance(const TdRun *run);
TD_API uint64_t td_run_tick(const TdRun *run);
TD_API const TdTimeline *td_run_timeline(const TdRun *run);

// The run's save folder. NULL if the user has none.
TD_API TdSlots *td_run_slots(TdRun *run, TdError *error);

// The tick that a run with this `from` and `input`, each of which may be NULL, begins after.
uint64_t td_run_first_tick(const TdSave *from, const TdInputLog *input);

// `path` for index 0, and otherwise `path` with ".INDEX" after it.
bool td_run_own_path(size_t index, const char *path, char own[TD_PATH_SIZE], TdError *error);
