// The profile: read when first asked for, and changed in memory until slots.c writes it.
#include "runtime/app/slots_private.h"
#include "runtime/game/save_file.h"

static bool read_profile(TdSlots *slots, bool backup) {
    char path[TD_PATH_SIZE];
    td_slots_path(slots, "", backup, path);
    if (td_file_info(path).kind == TD_FILE_MISSING)
        return !backup;
    TdError error;
    bool newer;
    TdSave *save = td_save_read_only(path, &newer, &error);
    bool ok = save && td_save_profile(save, &slots->profile_arena, &slots->profile, &error);
    td_save_destroy(save);
    slots->profile_is_newer |= newer && !backup;
    if (!ok) {
        slots->profile = td_object();
        td_error_append(&error, "%s",
                        slots->profile_is_newer ? "; changes to it will not be kept"
                        : backup                ? "; starting a new profile"
                                                : "; trying its backup");
        td_log_error(&slots->log, TD_LOG_WARNING, &error);
    }
    return ok;
}

const TdValue *td_slots_profile(TdSlots *slots) {
    if (slots->profile.kind == TD_VALUE_NULL) {
        slots->profile = td_object();
        if (!read_profile(slots, false))
            (void)read_profile(slots, true);
    }
    return &slots->profile;
}

bool td_slots_change_profile(TdSlots *slots, const TdValue *changes, TdError *error) {
    const TdValue *old = td_slots_profile(slots);
    TdArena scratch = {0}, arena = {0};
    TdValue merged = td_object();
    for (uint32_t i = 0; i < old->count; i++) {
        const TdValue *change = td_value_find(changes, old->items[i].key);
        if (!change || change->kind != TD_VALUE_NULL)
            td_value_add(&scratch, &merged, old->items[i].key, change ? *change : old->items[i]);
    }
    for (uint32_t i = 0; i < changes->count; i++)
        if (changes->items[i].kind != TD_VALUE_NULL && !td_value_find(old, changes->items[i].key))
            td_value_add(&scratch, &merged, changes->items[i].key, changes->items[i]);

    bool ok = !scratch.failed || td_fail_memory(error);
    if (ok && !td_value_equal(&merged, old)) {
        merged = td_value_copy(&arena, &merged);
        TdSave *save = !arena.failed || td_fail_memory(error)
                           ? td_save_from_profile(td_text(&slots->game), &merged, error)
                           : NULL;
        if ((ok = save != NULL)) {
            TdArena replaced = slots->profile_arena;
            slots->profile_arena = arena;
            slots->profile = merged;
            arena = replaced;
            td_save_destroy(slots->profile_is_newer ? save : slots->unwritten);
            slots->unwritten = slots->profile_is_newer ? NULL : save;
        }
    }
    td_arena_free(&arena);
    td_arena_free(&scratch);
    return ok;
}
