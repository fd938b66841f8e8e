#include "runtime/app/recording.h"

#include "runtime/base/base64.h"
#include "runtime/game/save_file.h"

#include <inttypes.h>
#include <stdlib.h>

bool td_recording_has(const TdValue *line) {
    for (const char *const *key = TD_NAMES(TD_RECORDING_KEYS); *key; key++)
        if (td_value_find(line, *key))
            return true;
    return false;
}

void td_recording_free(TdRecording *recording) {
    td_resource_release(recording->resource);
    td_journal_free(&recording->journal);
    td_track_free(&recording->keyframes);
    *recording = (TdRecording){0};
}

static const TdValue *member(const TdValue *line, const char *key, TdValueKind kind,
                             TdError *error) {
    const TdValue *value = td_value_find(line, key);
    if (value && value->kind == kind)
        return value;
    (void)td_fail_value(error, line, "the line needs %s for \"%s\"",
                        kind == TD_VALUE_STRING ? "a string"
                        : kind == TD_VALUE_LIST ? "a list"
                                                : "a whole number",
                        key);
    return NULL;
}

static bool check_origin(const TdGameResource *game, const TdValue *line, TdError *error) {
    const TdValue *format = member(line, "recording", TD_VALUE_INTEGER, error);
    if (!format)
        return false;
    if (format->integer < 1 || format->integer > TD_RECORDING_FORMAT)
        return td_fail_value(error, line,
                             "the recording has format %" PRId64 ", and this version reads up to "
                             "%d; it needs a newer engine",
                             format->integer, TD_RECORDING_FORMAT);
    const TdValue *name = member(line, "game", TD_VALUE_STRING, error);
    const TdValue *simulation = member(line, "simulation", TD_VALUE_INTEGER, error);
    if (!name || !simulation)
        return false;
    if (strcmp(name->text, td_save_game_id(game)) != 0)
        return td_fail_value(error, line, "the recording is of another game: \"%s\", not \"%s\"",
                             name->text, td_save_game_id(game));
    if (simulation->integer != TD_SIMULATION_VERSION) {
        TdError warning;
        (void)td_fail_value(&warning, line,
                            "recorded with simulation version %" PRId64 ", and this is %d, so the "
                            "replay may drift",
                            simulation->integer, TD_SIMULATION_VERSION);
        td_log_error(td_resource_log(game), TD_LOG_WARNING, &warning);
    }
    return true;
}

static bool take_header(TdRecording *recording, const TdGameResource *game, const TdValue *line,
                        TdArena *arena, TdError *error) {
    if (recording->resource)
        return td_fail_value(error, line, "a second recording begins here; a file holds one");
    if (!check_origin(game, line, error))
        return false;
    const TdValue *seed = member(line, "seed", TD_VALUE_INTEGER, error);
    const TdValue *scene = member(line, "scene", TD_VALUE_STRING, error);
    const TdValue *list = member(line, "settings", TD_VALUE_LIST, error);
    const TdValue *from = td_value_find(line, "from");
    if (!seed || !scene || !list)
        return false;
    if (from && (from->kind != TD_VALUE_INTEGER || from->integer < 0))
        return td_fail_expected(error, from, "a tick for \"from\"");
    const char **settings = td_arena_alloc(arena, (list->count + 1) * sizeof *settings);
    if (!settings)
        return td_fail_memory(error);
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].kind != TD_VALUE_STRING)
            return td_fail_expected(error, &list->items[i], "a setting as EXTENSION.KEY=JSON");
        settings[i] = list->items[i].text;
    }
    recording->file = line->file;
    recording->settings = settings;
    recording->setting_count = list->count;
    recording->seed = (uint64_t)seed->integer;
    recording->begins_with_keyframe = from != NULL;
    recording->first = recording->last = from ? (uint64_t)from->integer : 0;
    TdRevisionDef def = {*scene->text ? scene->text : NULL, settings, list->count};
    return (recording->resource = td_resource_revise(game, &def, error)) != NULL;
}

static bool take_hash(TdRecording *recording, uint64_t tick, const TdValue *line, TdError *error) {
    const TdValue *text = member(line, "hash", TD_VALUE_STRING, error);
    if (!text)
        return false;
    if (text->count != 16 || strspn(text->text, "0123456789abcdefABCDEF") != 16)
        return td_fail_expected(error, text, "16 hexadecimal digits for \"hash\"");
    uint64_t hash = strtoull(text->text, NULL, 16);
    return td_track_put(&recording->journal.hashes, tick, &hash, sizeof hash) ||
           td_fail_memory(error);
}

static bool decode_member(const TdValue *line, const char *key, TdBuffer *bytes, TdError *error) {
    const TdValue *text = member(line, key, TD_VALUE_STRING, error);
    if (!text)
        return false;
    if (!td_base64_decode(text->text, text->count, bytes) || (!bytes->size && !bytes->failed))
        return td_fail_value(error, line, "its \"%s\" is not base64", key);
    return !bytes->failed || td_fail_memory(error);
}

static bool take_answer(TdRecording *recording, uint64_t tick, const TdValue *line, TdBuffer *bytes,
                        TdError *error) {
    const TdValue *question = member(line, "question", TD_VALUE_STRING, error);
    TdArena arena = {0};
    TdValue answer;
    bool ok = question && decode_member(line, "answer", bytes, error) &&
              td_value_unpack(&(TdReader){bytes->bytes, bytes->size}, &arena, &answer, error) &&
              td_journal_put_answer(&recording->journal, tick, question->text, &answer, error);
    td_arena_free(&arena);
    return ok;
}

static bool take_keyframe(TdRecording *recording, uint64_t tick, const TdValue *line,
                          TdBuffer *bytes, TdError *error) {
    if (!decode_member(line, "keyframe", bytes, error))
        return false;
    TdSave *save = td_save_decode(bytes->bytes, bytes->size, NULL, error);
    bool ok = save && td_save_check_game(save, recording->resource, error) &&
              (td_track_put(&recording->keyframes, tick, bytes->bytes, bytes->size) ||
               td_fail_memory(error));
    td_save_destroy(save);
    if (td_value_find(line, "reload"))
        recording->last_reload = tick;
    return ok;
}

bool td_recording_take(TdRecording *recording, const TdGameResource *game, const TdValue *line,
                       TdArena *arena, TdError *error) {
    if (td_value_find(line, "recording"))
        return take_header(recording, game, line, arena, error);
    if (!recording->resource)
        return td_fail_value(error, line,
                             "this line belongs in a recording, but the first line of "
                             "one, with its seed, is missing");
    const TdValue *value = member(line, "tick", TD_VALUE_INTEGER, error);
    if (!value)
        return false;
    uint64_t tick = (uint64_t)value->integer;
    if (value->integer < 0 || tick < recording->last)
        return td_fail_value(error, line,
                             "a recording's own lines must be in the order of their ticks");
    recording->last = tick;
    if (td_value_find(line, "hash"))
        return take_hash(recording, tick, line, error);
    TdBuffer bytes = {0};
    bool ok = td_value_find(line, "question")
                  ? take_answer(recording, tick, line, &bytes, error)
                  : !td_value_find(line, "keyframe") ||
                        take_keyframe(recording, tick, line, &bytes, error);
    td_buffer_free(&bytes);
    return ok;
}
