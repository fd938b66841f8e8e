#include "runtime/app/slots_private.h"

#include "runtime/game/save_file.h"

#include <stdio.h>

#define PROFILE_FILE "player.profile"

typedef struct SlotWrite {
    TdWrite write;                          // first, so that one pointer is the other
    char slot[TD_SLOT_NAME_MOST_BYTES + 1]; // empty for the profile
    bool removes;
} SlotWrite;

bool td_slots_default_folder(const TdGameResource *resource, char folder[TD_PATH_SIZE],
                             TdError *error) {
    char base[TD_PATH_SIZE], name[TD_SLOT_NAME_MOST_BYTES + 1];
    if (!td_user_data_folder(base, error))
        return false;
    const char *game = td_save_game_id(resource);
    TdError unfit;
    if (td_slot_name_check(game, &unfit)) {
        (void)snprintf(name, sizeof name, "%s", game);
    } else {
        // What is plain in the name, for people, and its hash to keep games apart.
        size_t length = 0;
        for (const char *at = game; *at && length < 40; at++)
            if ((*at >= '0' && *at <= '9') || ((*at | 32) >= 'a' && (*at | 32) <= 'z'))
                name[length++] = *at;
        (void)snprintf(name + length, sizeof name - length, "%s-%08x", length ? "" : "game",
                       (uint32_t)td_name(game));
    }
    return snprintf(folder, TD_PATH_SIZE, "%s/tandem/%s", base, name) < TD_PATH_SIZE ||
           td_fail_at(error, base, 0, "the path is too long");
}

TdSlots *td_slots_create(const TdSlotsDef *def, TdError *error) {
    TdSlots *slots = TD_NEW(NULL, TdSlots);
    if (!slots || !td_text_set(&slots->game, NULL, td_save_game_id(def->resource))) {
        (void)td_fail_memory(error);
    } else if (!*def->folder || strlen(def->folder) >= sizeof slots->folder) {
        (void)td_fail(error, "the save folder's path is empty or too long");
    } else {
        (void)snprintf(slots->folder, sizeof slots->folder, "%s", def->folder);
        slots->log = *(def->log ? def->log : td_resource_log(def->resource));
        slots->writer.disk = def->disk;
        return slots;
    }
    td_slots_destroy(slots);
    return NULL;
}

void td_slots_destroy(TdSlots *slots) {
    if (!slots)
        return;
    (void)td_slots_flush(slots);
    td_writer_close(&slots->writer);
    for (uint32_t i = 0; i < slots->summaries.count; i++)
        TD_FREE_ARRAY(&slots->summaries.items[i].value, NULL);
    TD_FREE_ARRAY(&slots->summaries, NULL);
    TD_FREE_ARRAY(&slots->game, NULL);
    td_arena_free(&slots->profile_arena);
    TD_DELETE(NULL, slots);
}

void td_slots_path(const TdSlots *slots, const char *slot, bool backup, char path[TD_PATH_SIZE]) {
    (void)snprintf(path, TD_PATH_SIZE, "%s/%.64s%s%s", slots->folder, slot,
                   *slot ? TD_SLOT_SUFFIX : PROFILE_FILE, backup ? TD_BACKUP_SUFFIX : "");
}

// Takes the save.
static bool begin_write(TdSlots *slots, const char *slot, TdSave *save, TdError *error) {
    SlotWrite *job = TD_NEW(NULL, SlotWrite);
    int64_t time = td_calendar_time();
    if (!job || (*slot && !td_summary_begin_write(slots, slot, save, time))) {
        TD_DELETE(NULL, job);
        td_save_destroy(save);
        return td_fail_memory(error);
    }
    (void)snprintf(job->slot, sizeof job->slot, "%s", slot);
    td_slots_path(slots, slot, false, job->write.path);
    job->write.save = save;
    job->write.time = time;
    job->removes = !save;
    slots->slot_writes += *slot != 0;
    slots->profile_writing |= !*slot;
    td_writer_add(&slots->writer, &job->write);
    return true;
}

bool td_slots_write(TdSlots *slots, const char *slot, TdSave *save, TdError *error) {
    if (td_slot_name_check(slot, error))
        return begin_write(slots, slot, save, error);
    td_save_destroy(save);
    return false;
}

static void note_failure(TdSlots *slots, const TdError *error) {
    slots->failed = true;
    td_log_error(&slots->log, TD_LOG_ERROR, error);
}

static void end_write(TdSlots *slots, const SlotWrite *job, TdArena *arena, TdValue *lines) {
    if (!job->write.ok)
        note_failure(slots, &job->write.error);
    if (!*job->slot) {
        slots->profile_writing = false;
        return;
    }
    slots->slot_writes--;
    td_summary_end_write(slots, job->slot);
    if (!lines || (job->removes && job->write.ok))
        return;
    TdValue line = td_object();
    td_value_add(arena, &line, "saved", td_string(job->slot));
    if (!job->write.ok)
        td_value_add(arena, &line, "problem", td_string(job->write.error.message));
    td_value_add(arena, lines, NULL, td_value_copy(arena, &line));
}

void td_slots_poll(TdSlots *slots, bool wait, TdArena *arena, TdValue *lines) {
    if (wait && slots->slot_writes)
        td_writer_wait(&slots->writer);
    for (SlotWrite *job; (job = (SlotWrite *)td_writer_take(&slots->writer));) {
        end_write(slots, job, arena, lines);
        TD_DELETE(NULL, job);
    }
    // Changes that come while the profile is being written go out together afterwards.
    if (slots->unwritten && !slots->profile_writing) {
        TdError error;
        if (!begin_write(slots, "", slots->unwritten, &error))
            note_failure(slots, &error);
        slots->unwritten = NULL;
    }
}

bool td_slots_flush(TdSlots *slots) {
    while (slots->slot_writes || slots->profile_writing || slots->unwritten) {
        td_writer_wait(&slots->writer);
        td_slots_poll(slots, false, NULL, NULL);
    }
    bool ok = !slots->failed;
    slots->failed = false;
    return ok;
}

// Reading -------------------------------------------------------------------------------------

TdSave *td_slots_read_now(const TdSlots *slots, const char *slot, bool backup, TdError *error) {
    char path[TD_PATH_SIZE];
    td_slots_path(slots, slot, backup, path);
    bool newer;
    TdSave *save = td_save_read_only(path, &newer, error);
    if (!save && td_file_info(path).kind == TD_FILE_MISSING)
        (void)td_fail(error, "there is no such save");
    if (save && strcmp(td_save_text(save, "game"), td_text(&slots->game)) != 0) {
        (void)td_fail(error, TD_FOREIGN_SAVE, td_save_text(save, "game"), td_text(&slots->game));
        td_save_destroy(save);
        save = NULL;
    }
    if (!save)
        error->file[0] = 0;
    return save;
}

TdSave *td_slots_read(TdSlots *slots, const char *slot, bool backup, TdError *error) {
    if (!td_slot_name_check(slot, error))
        return NULL;
    td_writer_wait(&slots->writer);
    TdSave *save = td_slots_read_now(slots, slot, backup, error);
    if (!save) {
        char path[TD_PATH_SIZE];
        td_slots_path(slots, slot, backup, path);
        td_error_locate(error, path, 0);
    }
    return save;
}

void td_slots_add_problem(const TdSlots *slots, const char *slot, const TdError *problem,
                          TdArena *arena, TdValue *object) {
    TdError ignored;
    TdSave *backup = slot ? td_slots_read_now(slots, slot, true, &ignored) : NULL;
    TdValue message = td_string(problem->message);
    td_value_add(arena, object, "problem", td_value_copy(arena, &message));
    td_value_add(arena, object, "backup", td_boolean(backup != NULL));
    td_save_destroy(backup);
}

static void answer_slot(TdSlots *slots, const char *slot, bool backup, TdArena *arena,
                        TdValue *answer) {
    TdError problem;
    bool named = td_slot_name_check(slot, &problem);
    TdSave *save = named ? td_slots_read(slots, slot, backup, &problem) : NULL;
    *answer = td_object();
    if (save) {
        TdValue bytes = {TD_VALUE_STRING, (uint32_t)save->body.size};
        bytes.text = td_arena_text(arena, (const char *)save->body.bytes, save->body.size);
        td_value_add(arena, answer, "bytes", bytes);
    } else {
        td_slots_add_problem(slots, named && !backup ? slot : NULL, &problem, arena, answer);
    }
    td_save_destroy(save);
}

// What follows the prefix, or NULL.
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool td_slots_answer(TdSlots *slots, const char *question, TdArena *arena, TdValue *answer,
                     TdError *error) {
    const char *slot = after(question, TD_ASK_SLOT), *backup = after(question, TD_ASK_BACKUP);
    const char *key = after(question, TD_ASK_PROFILE);
    const TdValue *value = key ? td_value_find(td_slots_profile(slots), key) : NULL;
    *answer = value ? td_value_copy(arena, value) : (TdValue){0};
    if (!strcmp(question, TD_ASK_SLOTS))
        return td_slots_list(slots, arena, answer, error);
    if (slot || backup)
        answer_slot(slots, slot ? slot : backup, !slot, arena, answer);
    return !arena->failed || td_fail_memory(error);
}
