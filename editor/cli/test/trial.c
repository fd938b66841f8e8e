// Running one test. Its Lua is a coroutine inside the game, which this resumes between ticks; see
// templates/runner/tandem_test.lua for the other side.
#include "editor/cli/templates.h"
#include "editor/cli/test/cases.h"
#include "resources/project.h"
#include "runtime/app/recording.h"
#include "runtime/app/run.h"
#include "runtime/base/json.h"
#include "runtime/base/thread.h"
#include "systems/script/script.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define RUNNER "return require('" TD_TEST_RUNNER "')"

typedef struct Trial {
    const TdTestSuite *suite;
    TdTestCase *test;
    size_t index;
    double deadline;
    TdMutex output_lock;
    TdLog log;
    TdArena arena; // lasts for the test
    TdArena asked; // for one request of the coroutine
    TdGameResource *game;
    TdInputLog *input;
    TdRun *run;
    int games;     // that have been begun
    TdError place; // of the test's last request
} Trial;

static void keep_line(void *user, TdLogLevel level, const char *line) {
    Trial *trial = user;
    td_mutex_lock(&trial->output_lock);
    trial->test->warned |= level >= TD_LOG_WARNING;
    td_buffer_format(&trial->test->output, "%s\n", line);
    td_mutex_unlock(&trial->output_lock);
}

void td_test_tidy_error(TdError *error, const char *file, int line) {
    char *own = strstr(error->message, "\n  called from " TD_TEST_RUNNER);
    if (own)
        *own = 0;
    if (!strncmp(error->file, TD_TEST_RUNNER, strlen(TD_TEST_RUNNER)))
        error->file[0] = 0;
    td_error_locate(error, file, line);
}

// The game --------------------------------------------------------------------------------------

static void end_game(Trial *trial) {
    td_run_destroy(trial->run);
    td_input_log_destroy(trial->input);
    td_resource_release(trial->game);
    trial->run = NULL, trial->input = NULL, trial->game = NULL;
}

static bool step(Trial *trial, uint64_t ticks, const TdValue *inputs, TdError *error) {
    for (uint64_t i = 0; i < ticks; i++) {
        if (trial->suite->time_limit > 0 && td_clock() > trial->deadline)
            return td_fail(error,
                           "the test ran out of time at tick %" PRIu64
                           "; --timeout gives it more than %g seconds",
                           td_run_tick(trial->run), trial->suite->time_limit);
        if (!td_run_step(trial->run, i ? NULL : inputs, error)) {
            td_error_append(error, "\n  in tick %" PRIu64, td_run_tick(trial->run));
            return false;
        }
    }
    return true;
}

static bool check_options(const TdValue *how, TdError *error) {
    const char *const *keys = TD_NAMES("scene", "replay", "seed", "settings");
    const char *const expected[] = {"a path", "a path", "a whole number", "a table by name"};
    const TdValueKind kinds[] = {TD_VALUE_STRING, TD_VALUE_STRING, TD_VALUE_INTEGER,
                                 TD_VALUE_OBJECT};
    for (size_t i = 0; keys[i]; i++) {
        const TdValue *value = td_value_find(how, keys[i]);
        if (value && value->kind != kinds[i] &&
            !(kinds[i] == TD_VALUE_OBJECT && td_value_is_object(value))) {
            (void)td_fail_expected(error, value, expected[i]);
            return td_fail_within(error, "t.start: %s", keys[i]);
        }
    }
    return td_value_check_keys(how, "t.start", keys, error);
}

static bool read_replay(Trial *trial, const char *path, TdError *error) {
    const TdGameResource *game = trial->suite->game;
    const char *file = td_assets_resolve(td_resource_assets(game), path, error);
    if (!file || !td_assets_check_path(td_resource_assets(game), file, NULL, error))
        return false;
    const char *full = td_arena_format(&trial->arena, "%s/%s", td_resource_folder(game), file);
    return (full || td_fail_memory(error)) && (trial->input = td_input_log_read(full, game, error));
}

static bool revise(Trial *trial, const TdGameResource *base, const TdValue *how, TdError *error) {
    const TdValue *scene = td_value_find(how, "scene"), *settings = td_value_find(how, "settings");
    uint32_t count = settings ? settings->count : 0;
    const char **texts = td_arena_alloc(&trial->arena, (count + 1) * sizeof *texts);
    for (uint32_t i = 0; texts && i < count; i++) {
        TdBuffer json = {0};
        td_json_write(&settings->items[i], TD_JSON_COMPACT, &json);
        texts[i] =
            td_arena_format(&trial->arena, "%s=%s", settings->items[i].key, td_buffer_text(&json));
        trial->arena.failed |= json.failed;
        td_buffer_free(&json);
    }
    if (trial->arena.failed)
        return td_fail_memory(error);
    if (scene && !td_assets_check_path(td_resource_assets(base), scene->text, "scene", error))
        return false;
    TdRevisionDef def = {scene ? scene->text : NULL, texts, count};
    trial->game = scene || count ? td_resource_revise(base, &def, error) : td_resource_retain(base);
    if (!trial->game && !strcmp(error->file, "--set"))
        error->file[0] = 0;
    return trial->game != NULL;
}

// `how` is what t.start takes.
static bool begin_game(Trial *trial, const TdValue *how, TdError *error) {
    end_game(trial);
    trial->test->output.size = 0;
    trial->test->warned = false;
    const TdValue *replay = td_value_find(how, "replay"), *seed = td_value_find(how, "seed");
    if (!check_options(how, error) || (replay && !read_replay(trial, replay->text, error)))
        return false;
    const TdRecording *recording = td_input_log_recording(trial->input);
    if (!revise(trial, recording ? recording->resource : trial->suite->game, how, error))
        return false;
    TdRunDef def = {.resource = trial->game,
                    .seed = seed        ? (uint64_t)seed->integer
                            : recording ? recording->seed
                                        : 0,
                    .log = &trial->log,
                    .input = trial->input,
                    .save_folder =
                        td_arena_format(&trial->arena, "%s/%zu-%d", trial->suite->scratch,
                                        trial->index, trial->games++),
                    .waits_for_saves = true,
                    .verify = trial->suite->verify};
    if (!def.save_folder)
        return td_fail_memory(error);
    if (!(trial->run = td_run_create(&def, error)) || !td_run_start(trial->run, error))
        return false;
    uint64_t first = td_run_tick(trial->run), last = replay ? td_input_log_end(trial->input) : 0;
    return step(trial, last > first ? last - first : 0, NULL, error);
}

// The coroutine ---------------------------------------------------------------------------------

// "FILE:LINE: ", as Lua writes it.
static void note_place(Trial *trial, const TdValue *place) {
    const char *colon = place->kind == TD_VALUE_STRING ? strchr(place->text, ':') : NULL;
    if (!colon)
        return;
    (void)snprintf(trial->place.file, sizeof trial->place.file, "%.*s", (int)(colon - place->text),
                   place->text);
    trial->place.line = (int)strtol(colon + 1, NULL, 10);
}

static bool is_request(const TdValue *request, const char *kind, uint32_t count) {
    return request->count >= count && request->items[0].kind == TD_VALUE_STRING &&
           !strcmp(request->items[0].text, kind);
}

static bool blame_request(const Trial *trial, TdError *error) {
    if (error->file[0])
        td_error_append(error, "\n  asked for by %s:%d", trial->place.file, trial->place.line);
    td_error_locate(error, trial->place.file, trial->place.line);
    return false;
}

static bool run_lua(Trial *trial, TdError *error) {
    TdTestCase *test = trial->test;
    TdValue request = td_list();
    int part = 1;
    for (bool begins = true, ok = begin_game(trial, &request, error); ok;) {
        td_arena_reset(&trial->asked);
        const char *chunk =
            begins ? td_arena_format(&trial->asked, RUNNER ".begin(%s, %u, %d, %s)", test->module,
                                     test->number, part, trial->games > 1 ? "true" : "false")
                   : RUNNER ".resume()";
        if (!(chunk || td_fail_memory(error)) ||
            !td_script_eval(td_run_instance(trial->run), chunk, TD_TEST_RUNNER, &trial->asked,
                            &request, error))
            return false;
        const TdValue *with = request.items;
        if (request.count > 1)
            note_place(trial, &with[1]);
        begins = !is_request(&request, "step", 4);
        if (!begins)
            ok = step(trial, (uint64_t)with[2].integer, &with[3], error);
        else if (is_request(&request, "start", 3))
            ok = begin_game(trial, &with[2], error);
        else if (is_request(&request, "loaded", 1))
            part++;
        else if (is_request(&request, "no part", 1))
            ok = td_fail(error, "the game loaded a save, which replaced all its Lua, this test "
                                "included; to go on, make the test a list of two functions");
        else if (is_request(&request, "skip", 3))
            return test->verdict = TD_TEST_SKIPPED, !td_fail(error, "%s", with[2].text);
        else
            return is_request(&request, "done", 1) ||
                   td_fail(error, "a test must not yield; t.step lets the game run");
        ok = ok || blame_request(trial, error);
    }
    return false;
}

static bool run_replay(Trial *trial, TdError *error) {
    TdValue how = td_object();
    td_value_add(&trial->arena, &how, "replay", td_string(trial->test->file));
    return begin_game(trial, &how, error) &&
           (td_run_tick(trial->run) || td_input_log_recording(trial->input) ||
            td_fail(error, "has no input, so it would test nothing"));
}

// Recordings are read by their whole paths, and all else is named from the project.
static void shorten_path(const Trial *trial, TdError *error) {
    const char *folder = td_resource_folder(trial->suite->game);
    size_t length = strlen(folder);
    if (!strncmp(error->file, folder, length) && error->file[length] == '/')
        memmove(error->file, error->file + length + 1, strlen(error->file + length));
}

void td_test_run(const TdTestSuite *suite, size_t index) {
    TdTestCase *test = &suite->cases.items[index];
    if (test->verdict == TD_TEST_FAILED)
        return;
    double start = td_clock();
    Trial trial = {suite, test, index, start + suite->time_limit};
    trial.log = (TdLog){keep_line, &trial};
    td_error_locate(&trial.place, test->file, test->line);
    TdError *error = &test->error;
    if (!(test->module ? run_lua : run_replay)(&trial, error) || !td_run_finish(trial.run, error)) {
        test->verdict = TD_TEST_FAILED;
        td_test_tidy_error(error, test->file, test->line);
        shorten_path(&trial, error);
    }
    end_game(&trial);
    td_arena_free(&trial.asked);
    td_arena_free(&trial.arena);
    test->seconds = td_clock() - start;
}
