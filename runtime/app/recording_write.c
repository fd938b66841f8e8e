#include "runtime/app/recording.h"

#include "runtime/base/base64.h"
#include "runtime/base/json.h"
#include "runtime/game/save_file.h"
#include "runtime/game/timeline_private.h"

#include <inttypes.h>

enum {
    MOST_UNWRITTEN_BYTES = 1 << 20
};

static const TdDisk *disk_of(const TdRecorder *recorder) {
    return recorder->disk ? recorder->disk : td_disk();
}

static bool write_out(TdRecorder *recorder, TdError *error) {
    TdBuffer *text = &recorder->text;
    if (text->failed || recorder->arena.failed)
        return td_fail_at(error, recorder->path, 0, TD_OUT_OF_MEMORY);
    const TdDisk *disk = disk_of(recorder);
    int code = disk->write(disk->user, recorder->file, text->bytes, text->size);
    text->size = 0;
    return !code || td_disk_fail(error, recorder->path, "write the recording", code);
}

static void begin_line(TdRecorder *recorder, uint64_t tick) {
    td_buffer_format(&recorder->text, "{\"tick\":%" PRIu64, tick);
}

static void add_member(TdRecorder *recorder, const char *key, TdValue value) {
    TdValue name = td_string(key);
    td_buffer_u8(&recorder->text, ',');
    td_json_write(&name, TD_JSON_COMPACT, &recorder->text);
    td_buffer_u8(&recorder->text, ':');
    td_json_write(&value, TD_JSON_COMPACT, &recorder->text);
}

static void add_bytes(TdRecorder *recorder, const char *key, const void *bytes, size_t size) {
    td_buffer_format(&recorder->text, ",\"%s\":\"", key);
    td_base64_encode(bytes, size, &recorder->text);
    td_buffer_u8(&recorder->text, '"');
}

static void end_line(TdRecorder *recorder) {
    td_buffer_format(&recorder->text, "}\n");
}

static void add_hash(TdRecorder *recorder, uint64_t tick, uint64_t hash) {
    begin_line(recorder, tick);
    td_buffer_format(&recorder->text, ",\"hash\":\"%016" PRIx64 "\"", hash);
    end_line(recorder);
}

// `held` also gives those that are still in force from earlier ticks.
static void add_answers(TdRecorder *recorder, const TdJournal *journal, uint64_t tick, bool held) {
    for (uint32_t i = 0; i < journal->topics.count; i++) {
        const TdTopic *topic = &journal->topics.items[i];
        TdReader answer = (held ? td_track_held : td_track_at)(&topic->answers, tick);
        if (!answer.at)
            continue;
        begin_line(recorder, tick);
        add_member(recorder, "question", td_string(td_text(&topic->question)));
        add_bytes(recorder, "answer", answer.at, answer.left);
        end_line(recorder);
    }
}

bool td_recorder_tick(TdRecorder *recorder, TdTimeline *timeline, uint64_t tick, TdError *error) {
    const TdJournal *journal = td_timeline_journal(timeline);
    TdValue lines;
    td_arena_reset(&recorder->arena);
    if (!td_journal_inputs(journal, tick, &recorder->arena, &lines, error))
        return false;
    for (uint32_t i = 0; i < lines.count; i++) {
        const TdValue *line = &lines.items[i];
        begin_line(recorder, tick);
        for (uint32_t j = 0; line->kind == TD_VALUE_OBJECT && j < line->count; j++)
            if (strcmp(line->items[j].key, "tick") != 0)
                add_member(recorder, line->items[j].key, line->items[j]);
        end_line(recorder);
    }
    add_answers(recorder, journal, tick, false);
    TdReader hash = td_track_at(&journal->hashes, tick);
    if (hash.at)
        add_hash(recorder, tick, td_reader_u64(&hash));
    return (!hash.at && recorder->text.size < MOST_UNWRITTEN_BYTES) || write_out(recorder, error);
}

bool td_recorder_keyframe(TdRecorder *recorder, const TdTimeline *timeline, uint64_t tick,
                          TdError *error) {
    TdBuffer file = {0};
    TdGameInstance *instance = td_timeline_open(timeline, tick, error);
    TdSave *save = instance ? td_save_capture(instance, NULL, error) : NULL;
    bool ok = save && td_save_encode(save, 0, &file, error);
    if (ok) {
        begin_line(recorder, tick);
        if (td_timeline_keyframe(timeline, tick) == TD_KEYFRAME_RELOAD)
            add_member(recorder, "reload", td_boolean(true));
        add_bytes(recorder, "keyframe", file.bytes, file.size);
        end_line(recorder);
    }
    td_save_destroy(save);
    td_instance_destroy(instance);
    td_buffer_free(&file);
    return ok;
}

static void add_header(TdRecorder *recorder, const TdGameInstance *instance, uint64_t seed,
                       const uint64_t *from) {
    const TdGameResource *resource = td_instance_resource(instance);
    TdValue settings = td_list();
    for (size_t i = 0; i < recorder->setting_count; i++)
        td_value_add(&recorder->arena, &settings, NULL, td_string(recorder->settings[i]));
    td_buffer_format(&recorder->text, "{\"recording\":%d", TD_RECORDING_FORMAT);
    add_member(recorder, "game", td_string(td_save_game_id(resource)));
    add_member(recorder, "engine", td_string(TD_VERSION));
    add_member(recorder, "simulation", td_integer(TD_SIMULATION_VERSION));
    add_member(recorder, "seed", td_integer((int64_t)seed));
    add_member(recorder, "scene", td_string(td_resource_start_scene(resource)));
    add_member(recorder, "settings", settings);
    if (from)
        add_member(recorder, "from", td_integer((int64_t)*from));
    end_line(recorder);
}

bool td_recorder_open(TdRecorder *recorder, TdTimeline *timeline, const TdGameInstance *instance,
                      uint64_t first, uint64_t last, TdError *error) {
    const TdDisk *disk = disk_of(recorder);
    TdKeyframeKind origin = td_timeline_keyframe(timeline, first);
    if (origin == TD_KEYFRAME_NONE)
        return td_fail_at(error, recorder->path, 0,
                          "cannot record: the game's state cannot be stored");
    if (recorder->open)
        (void)disk->close(disk->user, recorder->file);
    int code = disk->create(disk->user, recorder->path, &recorder->file);
    recorder->open = !code;
    if (code)
        return td_disk_fail(error, recorder->path, "write the recording", code);

    recorder->text.size = 0;
    add_header(recorder, instance, td_timeline_seed(timeline),
               origin == TD_KEYFRAME_START ? NULL : &first);
    add_answers(recorder, td_timeline_journal(timeline), first, true);
    bool ok = origin == TD_KEYFRAME_START || td_recorder_keyframe(recorder, timeline, first, error);
    for (uint64_t tick = first + 1; ok && tick <= last; tick++)
        ok = td_recorder_tick(recorder, timeline, tick, error) &&
             (td_timeline_keyframe(timeline, tick) < TD_KEYFRAME_EDIT ||
              td_recorder_keyframe(recorder, timeline, tick, error));
    return ok && write_out(recorder, error);
}

bool td_recorder_close(TdRecorder *recorder, uint64_t tick, const uint64_t *hash, TdError *error) {
    bool ok = true;
    if (recorder->open) {
        if (hash)
            add_hash(recorder, tick, *hash);
        begin_line(recorder, tick);
        add_member(recorder, "end", td_boolean(true));
        end_line(recorder);
        ok = write_out(recorder, error);
        const TdDisk *disk = disk_of(recorder);
        int code = disk->close(disk->user, recorder->file);
        ok = ok && (!code || td_disk_fail(error, recorder->path, "write the recording", code));
    }
    recorder->open = false;
    td_buffer_free(&recorder->text);
    td_arena_free(&recorder->arena);
    return ok;
}
