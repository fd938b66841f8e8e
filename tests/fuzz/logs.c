// The target for input logs and recordings, which are replayed and then rewound.
#include "runtime/app/recording.h"
#include "runtime/app/run.h"
#include "runtime/base/json.h"
#include "tests/fuzz/fuzz.h"
#include "tests/stress/exercise.h"

#define LOG_FILE "fuzzed.jsonl"

enum {
    TICKS = 8
};

// No folder can be made below a file, so runs keep no saves and inputs cannot affect each other.
#define NO_SAVES (LOG_FILE "/saves")

static void record(const TestSample *sample, bool with_keyframe, TdBuffer *out) {
    TdRunDef def = {sample->resource, .record = LOG_FILE, .save_folder = NO_SAVES};
    TdRandom random = td_random_seeded(1);
    TdArena arena = {0};
    TdError error;
    TdRun *run = td_run_create(&def, &error);
    bool ok = run && td_run_start(run, &error);
    for (int tick = 1; ok && tick <= TICKS; tick++) {
        TdValue inputs = test_random_inputs(sample->resource, &random, &arena);
        ok = td_run_step(run, &inputs, &error) &&
             (tick != 2 || !with_keyframe || td_run_changed(run, NULL, &error));
    }
    test_require(ok && td_run_finish(run, &error) && td_file_read(LOG_FILE, SIZE_MAX, out, &error),
                 &error);
    td_run_destroy(run);
    td_arena_free(&arena);
}

// A line of each kind that the game takes, with every field.
static void write_every_input(const TdGameResource *resource, TdBuffer *out) {
    TdArena arena = {0};
    TdToValue how = {.arena = &arena, .names = td_resource_names(resource), .readable = true};
    const TdGameSystemDecl *system;
    for (size_t i = 0; (system = td_resource_system(resource, i)); i++) {
        for (size_t k = 0; k < system->inputs.count; k++) {
            const TdType *type = &system->inputs.items[k].type;
            void *fields = td_arena_alloc(&arena, type->size);
            td_type_init(type, fields);
            TdValue line = td_type_to_value(type, fields, &how);
            td_value_set(&arena, &line, "tick", td_integer(1 + (int64_t)k));
            if (td_value_find(&line, "action"))
                td_value_set(&arena, &line, "action", td_string("ui_down"));
            if (td_value_find(&line, "control"))
                td_value_set(&arena, &line, "control", td_string("key:j"));
            td_json_write(&line, TD_JSON_COMPACT, out);
            td_buffer_u8(out, '\n');
        }
    }
    td_arena_free(&arena);
}

static void seed_logs(const TestSample *sample, const FuzzSeeds *seeds) {
    bool is_zoo = !strcmp(sample->name, TEST_ZOO);
    for (int kind = 0; kind < (is_zoo ? 3 : 1); kind++) {
        TdBuffer log = {0};
        if (kind == 2)
            write_every_input(sample->resource, &log);
        else
            record(sample, kind == 1, &log);
        fuzz_add_seed(seeds, &(FuzzInput){sample, .bytes = log.bytes, .size = log.size});
        td_buffer_free(&log);
    }
}

static bool replay(const TdGameResource *game, const TdInputLog *log, TdError *error) {
    const TdRecording *recording = td_input_log_recording(log);
    TdRunDef def = {recording ? recording->resource : game, recording ? recording->seed : 0,
                    .input = log, .save_folder = NO_SAVES};
    TdRun *run = td_run_create(&def, error);
    bool ok = run && td_run_start(run, error);
    for (int tick = 0; ok && tick < TICKS; tick++)
        ok = td_run_step(run, NULL, error);
    ok = ok && test_present(td_run_instance(run), error) &&
         td_run_seek(run, td_run_tick(run) - TICKS / 2, error);
    td_run_destroy(run);
    return ok;
}

static bool run_log(const FuzzInput *input, TdError *error) {
    fuzz_write_file(LOG_FILE, input->bytes, input->size);
    TdInputLog *log = td_input_log_read(LOG_FILE, input->sample->resource, error);
    bool ok = log && replay(input->sample->resource, log, error);
    td_input_log_destroy(log);
    return ok;
}

const FuzzTarget fuzz_log = {"log", "input logs and recordings", true, seed_logs, run_log};
