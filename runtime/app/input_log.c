#include "runtime/app/input_log.h"

#include "runtime/app/bindings.h"
#include "runtime/app/recording.h"
#include "runtime/base/file.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

#include <stdlib.h>

struct TdInputLog {
    TdArena arena;
    TD_ARRAY_OF(TdValue) lines; // by tick, and then as written
    TdRecording recording;
};

static uint64_t tick_of(const TdValue *line) {
    return (uint64_t)td_value_number(td_value_find(line, "tick"));
}

static bool check_tick(const TdValue *line, TdError *error) {
    const double last_exact = 9007199254740992.0;
    const TdValue *tick = td_value_find(line, "tick");
    if (!tick)
        return td_fail_value(error, line, "the line has no \"tick\"");
    if (!td_value_is_number(tick))
        return td_fail_expected(error, tick, "a whole number for \"tick\"");
    double number = td_value_number(tick);
    if (number < 1 || number > last_exact || number != floor(number))
        return td_fail_value(error, tick, "\"tick\" must be a whole number; the first tick is 1");
    return true;
}

static const TdInputDecl *find_kind(const TdGameResource *resource, const TdValue *line,
                                    const TdValue *fields, TdError *error) {
    const TdGameSystemDecl *system;
    for (size_t i = 0; (system = td_resource_system(resource, i)); i++)
        for (size_t k = 0; k < system->inputs.count; k++)
            if (td_value_find(line, system->inputs.items[k].type.name))
                return &system->inputs.items[k];

    (void)td_error_set(error, line->file, line->line,
                       "the line names no input that this game takes, such as an \"action\"");
    TdSuggestion suggestion = {0};
    for (uint32_t key = 0; key < fields->count && !suggestion.best; key++) {
        suggestion = (TdSuggestion){.wanted = fields->items[key].key};
        for (size_t i = 0; (system = td_resource_system(resource, i)); i++)
            for (size_t k = 0; k < system->inputs.count; k++)
                td_suggestion_offer(&suggestion, system->inputs.items[k].type.name);
    }
    if (suggestion.best)
        td_error_append(error, "; \"%s\" may be a misspelt \"%s\"", suggestion.wanted,
                        suggestion.best);
    return NULL;
}

// Finds now what a tick would refuse, so that a long replay does not fail near its end.
static bool check_line(const TdGameResource *resource, const TdValue *line, TdArena *scratch,
                       TdError *error) {
    if (line->kind != TD_VALUE_OBJECT)
        return td_fail_expected(error, line, "an object, such as {\"tick\": 1, \"action\": ...}");
    if (!check_tick(line, error))
        return false;
    TdValue fields = {TD_VALUE_OBJECT, .file = line->file, .line = line->line};
    for (uint32_t i = 0; i < line->count; i++)
        if (strcmp(line->items[i].key, "tick") != 0)
            td_value_add(scratch, &fields, line->items[i].key, line->items[i]);
    const TdInputDecl *kind = find_kind(resource, line, &fields, error);
    if (!kind)
        return false;

    void *data = td_arena_alloc(scratch, kind->type.size);
    if (scratch->failed)
        return td_fail_memory(error);
    td_type_init(&kind->type, data);
    TdFromValue how = {.names = td_resource_names(resource)};
    bool fits = td_type_from_value(&kind->type, data, &fields, &how, error);
    td_type_release(&kind->type, data, NULL);

    const TdValue *action = td_value_find(line, "action");
    const TdBindings *bindings = td_resource_extension(resource, "input");
    if (!fits || !bindings || strcmp(kind->type.name, "action") != 0)
        return fits;
    if (action->kind != TD_VALUE_STRING)
        return td_fail_expected(error, action, "the name of an action");
    return td_bindings_find(bindings, action->text, error) != NULL;
}

static bool read_line(TdInputLog *log, const TdGameResource *resource, const char *text,
                      size_t length, const TdValue *place, TdArena *scratch, TdError *error) {
    size_t blank = strspn(text, " \t");
    if (blank >= length || strncmp(text + blank, "//", 2) == 0)
        return true;
    TdValue parsed;
    td_arena_reset(scratch);
    if (!td_json_parse(text, length, place->file, place->line, &log->arena, &parsed, error) ||
        !(td_recording_has(&parsed)
              ? td_recording_take(&log->recording, resource, &parsed, &log->arena, error)
              : check_line(log->recording.resource ? log->recording.resource : resource, &parsed,
                           scratch, error))) {
        td_error_locate(error, place->file, place->line);
        if (strspn(text, " \t[{") == length)
            td_error_append(error, "; a log has one whole object on each line, and no list");
        return false;
    }
    return td_recording_has(&parsed) || TD_APPEND(&log->lines, NULL, parsed) ||
           td_fail_memory(error);
}

static int by_tick(const void *left, const void *right) {
    const TdValue *a = left, *b = right;
    uint64_t first = tick_of(a), second = tick_of(b);
    return first != second ? (first > second) - (first < second) : a->line - b->line;
}

// A recorder that dies leaves part of a line, or zeros where the disk had not caught up.
static void drop_cut_line(TdBuffer *file, const char *path, const TdLog *log, TdArena *scratch) {
    static const char first[] = "{\"recording\"";
    size_t start = file->size;
    while (start && file->bytes[start - 1] != '\n')
        start--;
    TdValue whole;
    TdError warning;
    if (start < sizeof first || start == file->size ||
        memcmp(file->bytes, first, sizeof first - 1) != 0 ||
        (file->bytes[start] && file->bytes[start] != '{') ||
        td_json_parse(file->bytes + start, file->size - start, path, 1, scratch, &whole, &warning))
        return;
    file->size = start;
    int line = 1;
    for (size_t at = 0; at < start; at++)
        line += file->bytes[at] == '\n';
    td_error_set(&warning, path, line,
                 "the recording is cut short here, and plays up to this line");
    td_log_error(log, TD_LOG_WARNING, &warning);
}

TdInputLog *td_input_log_read(const char *path, const TdGameResource *resource, TdError *error) {
    TdInputLog *log = TD_NEW(NULL, TdInputLog);
    TdBuffer file = {0};
    TdArena scratch = {0};
    bool ok =
        (log || td_fail_memory(error)) && td_file_read(path, TD_JSON_MOST_BYTES, &file, error);
    if (ok)
        drop_cut_line(&file, path, td_resource_log(resource), &scratch);
    ok = ok && td_text_decode(&file, path, error);
    const char *text = ok ? td_buffer_text(&file) : "";
    for (TdValue place = {.file = path, .line = 1}; ok && *text; place.line++) {
        size_t length = strcspn(text, "\n");
        ok = read_line(log, resource, text, length, &place, &scratch, error);
        text += length + (text[length] == '\n');
    }
    td_arena_free(&scratch);
    td_buffer_free(&file);
    if (!ok) {
        td_input_log_destroy(log);
        return NULL;
    }
    if (log->lines.count)
        qsort(log->lines.items, log->lines.count, sizeof *log->lines.items, by_tick);
    return log;
}

void td_input_log_destroy(TdInputLog *log) {
    if (!log)
        return;
    TD_FREE_ARRAY(&log->lines, NULL);
    td_recording_free(&log->recording);
    td_arena_free(&log->arena);
    TD_DELETE(NULL, log);
}

TdValue td_input_log_at(const TdInputLog *log, uint64_t tick) {
    uint32_t first = 0, end = log->lines.count;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if (tick_of(&log->lines.items[middle]) < tick)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < log->lines.count && tick_of(&log->lines.items[end]) == tick)
        end++;
    return (TdValue){TD_VALUE_LIST, end - first,
                     .items = end > first ? &log->lines.items[first] : NULL};
}

uint64_t td_input_log_end(const TdInputLog *log) {
    uint64_t last = log->lines.count ? tick_of(&log->lines.items[log->lines.count - 1]) : 0;
    return last > log->recording.last ? last : log->recording.last;
}

const TdRecording *td_input_log_recording(const TdInputLog *log) {
    return log && log->recording.resource ? &log->recording : NULL;
}
