#include "player/results.h"

#include "resources/assets/files.h"
#include "runtime/base/json.h"
#include "runtime/game/snapshot.h"
#include "systems/script/script.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct Results Results;

// Fills in one instance's line. What it has filled in is printed even if it fails.
typedef bool Describe(const Results *results, size_t index, TdGameInstance *instance,
                      TdArena *arena, TdValue *line, TdError *error);

struct Results {
    Describe *describe;
    const char *source;
    atomic_bool failed;
};

static void print_line(void *user, size_t index, TdGameInstance *instance, const TdLog *log) {
    Results *results = user;
    TdError error;
    TdArena arena = {0};
    TdBuffer text = {0};
    TdValue line = {0};
    bool ok = results->describe(results, index, instance, &arena, &line, &error);
    if (!arena.failed)
        td_json_write(&line, TD_JSON_COMPACT, &text);
    const char *json = td_buffer_text(&text);
    if (arena.failed || text.failed)
        ok = td_fail_memory(&error);
    else
        td_log(log, TD_LOG_OUTPUT, "%s", json);
    if (!ok) {
        td_log_error(log, TD_LOG_ERROR, &error);
        atomic_store(&results->failed, true);
    }
    td_buffer_free(&text);
    td_arena_free(&arena);
}

static bool print_lines(TdApp *app, Results *results) {
    td_app_each(app, print_line, results);
    return !atomic_load(&results->failed);
}

// An instance that has faulted, or in which the chunk fails, gets null: line i is instance i's.
static bool evaluate(const Results *results, size_t index, TdGameInstance *instance, TdArena *arena,
                     TdValue *line, TdError *error) {
    (void)index;
    TdValue returned;
    if (!instance || td_instance_fault(instance))
        return true;
    if (!td_script_eval(instance, results->source, "--eval", arena, &returned, error))
        return td_instance_fault(instance) != NULL; // which the app reports
    if (returned.count)
        *line = returned.count == 1 ? returned.items[0] : returned;
    return true;
}

bool player_print_eval(TdApp *app, const char *source) {
    return print_lines(app, &(Results){evaluate, source});
}

static bool report(const Results *results, size_t index, TdGameInstance *instance, TdArena *arena,
                   TdValue *line, TdError *error) {
    (void)results;
    const TdError *fault = instance ? td_instance_fault(instance) : NULL;
    uint64_t tick = instance ? td_instance_tick(instance) : 0, hash = 0;
    size_t bytes = instance ? td_instance_bytes(instance) : 0;
    // A tick that faulted stopped half way, so there is no state to hash.
    bool whole = instance && !fault;
    bool hashed = whole && td_instance_hash(instance, &hash, error);
    const char *hash_text = hashed ? td_arena_format(arena, "%016" PRIx64, hash) : NULL;

    *line = td_object();
    td_value_add(arena, line, "instance", td_integer((int64_t)index));
    td_value_add(arena, line, "tick", td_integer((int64_t)tick));
    td_value_add(arena, line, "hash", hash_text ? td_string(hash_text) : (TdValue){0});
    td_value_add(arena, line, "bytes", td_integer((int64_t)bytes));
    char *fault_text = fault ? td_arena_alloc(arena, TD_ERROR_TEXT_SIZE) : NULL;
    if (fault_text)
        td_value_add(arena, line, "fault", td_string(td_error_text(fault, fault_text)));
    return hashed || !whole;
}

bool player_print_report(TdApp *app) {
    return print_lines(app, &(Results){report});
}

static bool write_save(TdApp *app, size_t index, const char *path, TdError *error) {
    char own[TD_PATH_SIZE];
    if (!td_run_own_path(index, path, own, error))
        return false;
    return td_app_faulted(app, index)
               ? td_fail_at(error, own, 0, "not written, since the game has stopped")
               : td_run_save(td_app_run_of(app, index), own, error);
}

bool player_write_saves(TdApp *app, const char *path) {
    bool ok = true;
    TdError error;
    for (size_t i = 0; i < td_app_instance_count(app); i++) {
        if (!write_save(app, i, path, &error)) {
            td_log_error(NULL, TD_LOG_ERROR, &error);
            ok = false;
        }
    }
    return ok;
}

static bool make_recovery_path(TdApp *app, const char *save_folder, char path[TD_PATH_SIZE],
                               TdError *error) {
    const TdGameInstance *first = td_app_instance(app, 0);
    char usual[TD_PATH_SIZE], folder[TD_PATH_SIZE], name[64];
    if (!save_folder && !td_slots_default_folder(td_instance_resource(first), usual, error))
        return false;
    (void)snprintf(name, sizeof name, "seed-%" PRIu64 "-tick-%" PRIu64 TD_SLOT_SUFFIX,
                   td_instance_seed(first), td_run_tick(td_app_run_of(app, 0)));
    // Not among the slots, where the game's own menu would find a save that it did not write.
    return ((td_path_join(save_folder ? save_folder : usual, "faults", folder) &&
             td_path_join(folder, name, path)) ||
            td_fail(error, "the save folder's path is too long")) &&
           td_folder_make(folder, error);
}

void player_write_recovery(TdApp *app, const char *save_folder) {
    char path[TD_PATH_SIZE];
    TdError error;
    if (td_app_faulted(app, 0))
        return;
    if (!make_recovery_path(app, save_folder, path, &error))
        td_log_error(NULL, TD_LOG_ERROR, &error);
    else if (player_write_saves(app, path))
        td_log(NULL, TD_LOG_ERROR, "the game is saved; to go on, start it with --load \"%s\"",
               path);
}
