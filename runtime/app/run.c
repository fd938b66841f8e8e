#include "runtime/app/run.h"

#include "runtime/app/recording.h"
#include "runtime/game/save_file.h"
#include "runtime/game/timeline_private.h"
#include "runtime/game/verify.h"

#include <inttypes.h>
#include <stdio.h>

// The header field of a whole save that holds input for the tick after it.
#define PENDING_INPUTS "pending_inputs"

enum {
    TICKS_BETWEEN_HASHES = TD_TICKS_PER_SECOND
};

struct TdRun {
    TdRunDef def;
    TdLog log;
    TdGameInstance *instance;
    TdOutside outside;
    uint64_t tick;
    uint64_t furthest; // that was begun; past `tick` after a rewind
    bool in_tick;      // or in the start: answers are then kept
    TdTimeline *timeline;
    TdSlots *slots; // made when first needed
    TdArena arena;
    TdValue outcomes; // input lines, in the arena, about writes that the game has yet to hear of

    const TdRecording *replay; // or NULL
    const TdJournal *guide;    // during td_run_step_beside
    bool reloaded;             // other code now runs, which need not give the recorded hashes
    uint64_t last_match;       // the latest tick whose hash was the recording's
    TdText record_path;
    TdRecorder recorder;
    TdVerifier verifier;
};

static bool is_replaying(const TdRun *run) {
    return run->replay && run->tick <= run->replay->last;
}

static bool game_folder(const TdRun *run, char folder[TD_PATH_SIZE], TdError *error) {
    if (!run->def.save_folder)
        return td_slots_default_folder(td_instance_resource(run->instance), folder, error);
    return td_run_own_path(0, run->def.save_folder, folder, error);
}

TdSlots *td_run_slots(TdRun *run, TdError *error) {
    char folder[TD_PATH_SIZE + 32];
    if (run->slots || !game_folder(run, folder, error))
        return run->slots;
    // Instances that shared slots would depend on which of them ran first.
    if (run->def.index)
        (void)snprintf(folder + strlen(folder), 32, "/instance-%zu", run->def.index);
    TdSlotsDef def = {td_instance_resource(run->instance), folder, run->def.disk, &run->log};
    return run->slots = td_slots_create(&def, error);
}

// What the outside is to the game ------------------------------------------------------------

static bool ask_slots(TdRun *run, const char *question, TdArena *arena, TdValue *answer,
                      TdError *error) {
    TdSlots *slots = td_run_slots(run, error);
    return slots && td_slots_answer(slots, question, arena, answer, error);
}

static bool ask(void *user, const char *question, TdArena *arena, TdValue *answer, TdError *error) {
    TdRun *run = user;
    if (!run->in_tick)
        return ask_slots(run, question, arena, answer, error);
    TdJournal *journal = td_timeline_journal(run->timeline);
    const TdTopic *topic = td_journal_topic(journal, question);
    const TdJournal *model = is_replaying(run) ? &run->replay->journal : run->guide;
    if (!topic || topic->last_asked != run->tick + 1)
        topic = model ? td_journal_topic(model, question) : NULL;
    TdReader known = topic ? td_track_held(&topic->answers, run->tick) : (TdReader){0};
    return (known.at ? td_value_unpack(&known, arena, answer, error)
                     : ask_slots(run, question, arena, answer, error)) &&
           td_journal_put_answer(journal, run->tick, question, answer, error);
}

static bool write_slot(void *user, const char *slot, TdSave *save, TdError *error) {
    TdSlots *slots = td_run_slots(user, error);
    if (!slots)
        td_save_destroy(save);
    return slots && td_slots_write(slots, slot, save, error);
}

static bool change_profile(void *user, const TdValue *changes, TdError *error) {
    TdSlots *slots = td_run_slots(user, error);
    return slots && td_slots_change_profile(slots, changes, error);
}

// Beginning and ending ------------------------------------------------------------------------

bool td_run_own_path(size_t index, const char *path, char own[TD_PATH_SIZE], TdError *error) {
    int length = index ? snprintf(own, TD_PATH_SIZE, "%s.%zu", path, index)
                       : snprintf(own, TD_PATH_SIZE, "%s", path);
    return length < TD_PATH_SIZE || td_fail_at(error, path, 0, "the path is too long");
}

static bool open_run(TdRun *run, TdError *error) {
    const TdRunDef *def = &run->def;
    char path[TD_PATH_SIZE] = "";
    if (def->record && !td_run_own_path(def->index, def->record, path, error))
        return false;
    const TdSaveSettings *saves = td_resource_extension(def->resource, "saves");
    TdTimelineDef timeline = def->timeline;
    if (saves && !timeline.keyframe_ticks)
        timeline.keyframe_ticks = saves->keyframe_ticks;
    run->timeline = td_timeline_create(&timeline);
    if (!run->timeline || !td_text_set(&run->record_path, NULL, path))
        return td_fail_memory(error);
    run->recorder =
        (TdRecorder){def->disk, td_text(&run->record_path), def->settings, def->setting_count};
    run->replay = td_input_log_recording(def->input);
    run->outside = (TdOutside){run, ask};
    // Watching somebody's bug report must not overwrite one's own saves.
    if (!run->replay || def->save_folder)
        run->outside = (TdOutside){run, ask, write_slot, change_profile};
    run->instance =
        td_instance_create(def->resource, &(TdInstanceDef){def->seed, &run->log}, error);
    if (run->instance)
        td_instance_set_outside(run->instance, &run->outside);
    return run->instance != NULL;
}

TdRun *td_run_create(const TdRunDef *def, TdError *error) {
    TdRun *run = TD_NEW(NULL, TdRun);
    if (!run) {
        (void)td_fail_memory(error);
        return NULL;
    }
    run->def = *def;
    run->outcomes = td_list();
    run->log = *(def->log ? def->log : td_resource_log(def->resource));
    if (open_run(run, error))
        return run;
    td_run_destroy(run);
    return NULL;
}

// Also after a branch, when the file holds a future that is no more.
static bool record_anew(TdRun *run, TdError *error) {
    return td_recorder_open(&run->recorder, run->timeline, run->instance,
                            td_timeline_first(run->timeline), run->tick, error);
}

static bool restore_keyframe(TdRun *run, TdError *error) {
    TdReader file = td_track_at(&run->replay->keyframes, run->tick);
    if (!file.at)
        return td_fail_at(
            error, run->replay->file, 0,
            "the recording lacks the keyframe of tick %" PRIu64 " that it begins with", run->tick);
    TdSave *save = td_save_decode(file.at, file.left, run->replay->file, error);
    bool ok = save && td_save_restore(save, run->instance, error);
    td_save_destroy(save);
    return ok;
}

static bool start_game(TdRun *run, TdError *error) {
    if (!td_timeline_begin(run->timeline, run->instance, error))
        return false;
    run->in_tick = true;
    bool ok = td_instance_start(run->instance, error);
    run->in_tick = false;
    return ok;
}

static bool has_keyframe(const TdRun *run) {
    return is_replaying(run) && td_track_at(&run->replay->keyframes, run->tick).at;
}

// Compares the hash with the recording's where that has one, and keeps it for a new recording.
static bool check_hash(TdRun *run, TdError *error) {
    bool comparable = is_replaying(run) && !run->reloaded &&
                      (!run->replay->last_reload || run->tick > run->replay->last_reload);
    TdReader recorded =
        comparable ? td_track_at(&run->replay->journal.hashes, run->tick) : (TdReader){0};
    bool keeps = run->recorder.open && run->tick % TICKS_BETWEEN_HASHES == 0;
    uint64_t hash;
    if (!recorded.at && !keeps)
        return true;
    if (!td_instance_hash(run->instance, &hash, error))
        return false;
    if (keeps &&
        !td_track_put(&td_timeline_journal(run->timeline)->hashes, run->tick, &hash, sizeof hash))
        return td_fail_memory(error);
    if (!recorded.at)
        return true;
    uint64_t expected = td_reader_u64(&recorded);
    if (hash == expected) {
        run->last_match = run->tick;
        return true;
    }
    return td_fail_at(error, run->replay->file, 0,
                      "the replay has drifted at tick %" PRIu64 ": its hash is %016" PRIx64
                      ", not the recorded %016" PRIx64
                      ", and no difference was seen up to tick %" PRIu64
                      "; the game, its settings or the seed have changed, or it keeps state that "
                      "--verify would find",
                      run->tick, hash, expected, run->last_match);
}

static bool continue_from(TdRun *run, const TdSave *save, TdError *error) {
    const TdValue *pending =
        td_value_find(td_value_find(td_save_header(save), "fields"), PENDING_INPUTS);
    if (pending && pending->kind == TD_VALUE_LIST &&
        !strcmp(td_save_text(save, "kind"), TD_SAVE_KIND_WHOLE))
        run->outcomes = td_value_copy(&run->arena, pending);
    return td_save_load(save, run->instance, error) && td_run_changed(run, NULL, error);
}

uint64_t td_run_first_tick(const TdSave *from, const TdInputLog *input) {
    const TdRecording *recording = td_input_log_recording(input);
    if (from)
        return (uint64_t)td_save_number(from, "run_tick");
    return recording ? recording->first : 0;
}

bool td_run_start(TdRun *run, TdError *error) {
    const TdSave *from = run->def.from;
    run->tick = run->furthest = run->last_match = td_run_first_tick(from, run->def.input);
    bool ok;
    if (from) {
        ok = continue_from(run, from, error);
    } else if (run->replay && (run->replay->begins_with_keyframe || has_keyframe(run))) {
        ok = restore_keyframe(run, error) && td_run_changed(run, NULL, error);
    } else {
        ok = start_game(run, error) && check_hash(run, error);
    }
    // A start that fails is worth recording too.
    TdError later;
    if (run->def.record && (ok || td_timeline_keyframe(run->timeline, 0) == TD_KEYFRAME_START))
        ok &= record_anew(run, ok ? error : &later);
    return ok;
}

bool td_run_finish(TdRun *run, TdError *error) {
    uint64_t hash, last = td_timeline_last(run->timeline);
    TdError unhashable;
    // A recording's last hash says that the whole of it replayed.
    bool hashed = run->recorder.open && run->tick == last && !td_instance_fault(run->instance) &&
                  td_timeline_keyframe(run->timeline, last) < TD_KEYFRAME_EDIT &&
                  !td_track_at(&td_timeline_journal(run->timeline)->hashes, last).at &&
                  td_instance_hash(run->instance, &hash, &unhashable);
    bool ok = td_recorder_close(&run->recorder, run->furthest, hashed ? &hash : NULL, error);
    if (run->slots)
        td_slots_poll(run->slots, true, &run->arena, &run->outcomes);
    bool saved = !run->slots || td_slots_flush(run->slots);
    return ok && (saved || td_fail(error, "not all that the game saved could be written"));
}

void td_run_destroy(TdRun *run) {
    if (!run)
        return;
    TdError error;
    if (run->recorder.open && !td_run_finish(run, &error))
        td_log_error(&run->log, TD_LOG_ERROR, &error);
    (void)td_recorder_close(&run->recorder, 0, NULL, &error);
    td_slots_destroy(run->slots);
    td_verifier_clear(&run->verifier);
    td_instance_destroy(run->instance);
    td_timeline_destroy(run->timeline);
    TD_FREE_ARRAY(&run->record_path, NULL);
    td_arena_free(&run->arena);
    TD_DELETE(NULL, run);
}

// Ticks ---------------------------------------------------------------------------------------

static bool branch_if_rewound(TdRun *run, TdError *error) {
    bool rewound = run->tick < run->furthest;
    run->furthest = run->tick;
    if (!rewound)
        return true;
    td_timeline_cut(run->timeline, run->tick);
    return !run->recorder.open || record_anew(run, error);
}

// The result lasts until the arena is reset.
static TdValue gather_inputs(TdRun *run, const TdValue *given) {
    TdValue lines = run->def.input ? td_input_log_at(run->def.input, run->tick)
                    : given        ? *given
                                   : td_list();
    if (run->slots)
        td_slots_poll(run->slots, run->def.waits_for_saves, &run->arena, &run->outcomes);
    TdValue all = run->outcomes;
    run->outcomes = td_list();
    // A recording or a guide has its own.
    if (!all.count || is_replaying(run) || run->guide ||
        !td_instance_context(run->instance, "saves"))
        return lines;
    for (uint32_t i = 0; i < lines.count; i++)
        td_value_add(&run->arena, &all, NULL, lines.items[i]);
    return all;
}

static bool run_tick(TdRun *run, const TdValue *given, TdError *error) {
    TdJournal *journal = td_timeline_journal(run->timeline);
    TdValue inputs = gather_inputs(run, given);
    if (run->arena.failed)
        return td_fail_memory(error);
    if (!td_journal_put_inputs(journal, run->tick, &inputs, error))
        return false;
    if (run->def.verify && !td_verifier_copy(&run->verifier, run->instance, error))
        return td_fail_within(error, "verify failed at tick %" PRIu64, run->tick);
    run->in_tick = true;
    bool ok = td_instance_step(run->instance, &inputs, error);
    run->in_tick = false;
    TdPast answers = {journal, run->tick};
    return ok &&
           (!run->def.verify ||
            td_verifier_check(&run->verifier, run->instance, &inputs, &answers, error)) &&
           check_hash(run, error);
}

bool td_run_step(TdRun *run, const TdValue *inputs, TdError *error) {
    const TdError *fault = td_instance_fault(run->instance);
    if (fault) {
        *error = *fault;
        return false;
    }
    if (run->tick > td_timeline_last(run->timeline))
        return td_fail(error, "the run stopped in tick %" PRIu64 "; rewind it to go on", run->tick);
    if (!branch_if_rewound(run, error))
        return false;
    run->furthest = ++run->tick;
    bool ok = run_tick(run, inputs, error);
    td_arena_reset(&run->arena);
    // A tick that failed is recorded too, and the first error is the one to tell.
    TdError later;
    if (run->recorder.open)
        ok &= td_recorder_tick(&run->recorder, run->timeline, run->tick, ok ? error : &later);
    // The recorded run was changed here, perhaps to mend this very fault.
    if (has_keyframe(run) && (ok || td_instance_fault(run->instance)))
        return restore_keyframe(run, error) && td_run_changed(run, NULL, error);
    return ok && td_timeline_advance(run->timeline, run->instance, error);
}

bool td_run_seek(TdRun *run, uint64_t tick, TdError *error) {
    if (!td_timeline_seek(run->timeline, tick, run->instance, error))
        return false;
    run->tick = run->last_match = tick;
    return true;
}

bool td_run_replay(TdRun *run, TdError *error) {
    uint64_t tick = run->tick + 1;
    if (td_timeline_keyframe(run->timeline, tick) >= TD_KEYFRAME_EDIT ||
        tick <= td_timeline_last_reload(run->timeline))
        return td_run_seek(run, tick, error);
    if (!td_timeline_replay(run->timeline, tick, run->instance, error))
        return false;
    run->tick = run->last_match = tick;
    return true;
}

bool td_run_start_as(TdRun *run, const TdRun *source, uint64_t tick, TdError *error) {
    run->tick = run->furthest = run->last_match = tick;
    return td_timeline_seek(source->timeline, tick, run->instance, error) &&
           td_run_changed(run, NULL, error);
}

bool td_run_step_beside(TdRun *run, const TdRun *guide, TdError *error) {
    uint64_t tick = run->tick + 1;
    if (tick <= td_timeline_first(guide->timeline) || tick > td_timeline_last(guide->timeline))
        return td_fail(error, "the other run does not have tick %" PRIu64, tick);
    TdValue inputs;
    run->guide = td_timeline_journal(guide->timeline);
    bool ok = td_journal_inputs(run->guide, tick, &run->arena, &inputs, error) &&
              td_run_step(run, &inputs, error);
    run->guide = NULL;
    return ok;
}

bool td_run_changed(TdRun *run, TdGameInstance *instance, TdError *error) {
    if (instance && instance != run->instance) {
        td_instance_destroy(run->instance);
        run->instance = instance;
        run->reloaded = true;
        td_instance_set_outside(instance, &run->outside);
    }
    if (td_instance_fault(run->instance))
        return true;
    return branch_if_rewound(run, error) &&
           td_timeline_mark(run->timeline, run->tick, run->instance, error) &&
           (!run->recorder.open ||
            td_recorder_keyframe(&run->recorder, run->timeline, run->tick, error));
}

// Files ---------------------------------------------------------------------------------------

bool td_run_save(TdRun *run, const char *path, TdError *error) {
    // A game that has just written a slot is waiting to hear how that went.
    if (run->slots)
        td_slots_poll(run->slots, true, &run->arena, &run->outcomes);
    TdValue pending = run->outcomes,
            fields = {TD_VALUE_OBJECT, pending.count > 0, .items = &pending};
    pending.key = PENDING_INPUTS;
    TdSave *save = td_save_capture(run->instance, &(TdSaveDef){false, &fields, run->tick}, error);
    bool ok = save && td_save_write_to(save, run->def.disk, path, td_calendar_time(), error);
    td_save_destroy(save);
    return ok;
}

bool td_run_record_fault(TdRun *run, char path[TD_PATH_SIZE], TdError *error) {
    if (run->recorder.open || is_replaying(run))
        return td_run_own_path(0, run->recorder.open ? run->recorder.path : run->replay->file, path,
                               error);
    char folder[TD_PATH_SIZE + sizeof "/faults"];
    if (!game_folder(run, folder, error))
        return false;
    memcpy(folder + strlen(folder), "/faults", sizeof "/faults");
    if (snprintf(path, TD_PATH_SIZE, "%s/seed-%" PRIu64 "-tick-%" PRIu64 ".jsonl", folder,
                 run->def.seed, run->tick) >= TD_PATH_SIZE)
        return td_fail_at(error, folder, 0, "the path is too long");
    TdRecorder recorder = {run->def.disk, path, run->def.settings, run->def.setting_count};
    TdError later;
    bool ok = td_folder_make(folder, error) &&
              td_recorder_open(&recorder, run->timeline, run->instance,
                               td_timeline_last_reload(run->timeline), run->tick, error);
    return td_recorder_close(&recorder, run->tick, NULL, ok ? error : &later) && ok;
}

TdGameInstance *td_run_instance(const TdRun *run) {
    return run->instance;
}

uint64_t td_run_tick(const TdRun *run) {
    return run->tick;
}

const TdTimeline *td_run_timeline(const TdRun *run) {
    return run->timeline;
}
