#include "systems/saves/saves.h"

#include "runtime/base/text.h"
#include "runtime/game/save_file.h"
#include "systems/saves/reading.h"

#include <stdio.h>

enum {
    MOST_WRITES_IN_A_TICK = 64,
    MOST_LOADS_IN_A_ROW = 8,
    MOST_PROFILE_KEY_BYTES = 256,
};

typedef struct Write {
    char slot[TD_SLOT_NAME_MOST_BYTES + 1];
    TdValue fields;
    bool removes;
} Write;

// What the running tick has asked for. It is all gone when the tick has ended.
typedef struct Requests {
    TdArena arena;
    TD_ARRAY_OF(Write) writes;
    TdSave *load;
    uint32_t load_of_write; // 1 + the write whose save is to be loaded, or 0
} Requests;

typedef struct Saves {
    Requests requests;
    // The profile's changes. The outside's answers are fixed for a tick, so these are kept until
    // the tick's load has run too.
    TdArena profile_arena;
    TdValue profile_changes;
    bool has_read_profile;
    int ending; // how many end_tick calls are under way: a load ends with another
} Saves;

static void free_requests(Requests *requests) {
    TdHeap *heap = requests->arena.heap;
    TD_FREE_ARRAY(&requests->writes, heap);
    td_arena_free(&requests->arena);
    td_save_destroy(requests->load);
    *requests = (Requests){.arena.heap = heap};
}

static void forget_profile_changes(Saves *saves) {
    td_arena_reset(&saves->profile_arena);
    saves->profile_changes = td_object();
}

static Saves *find_saves(const TdGameContext *context, TdError *error) {
    Saves *saves = td_context_system(context, "saves");
    if (!saves)
        (void)td_fail(error,
                      "this game has no \"saves\" system; add it to \"systems\" in project.json");
    return saves;
}

static Write *find_write(Requests *requests, const char *slot) {
    for (uint32_t i = 0; i < requests->writes.count; i++)
        if (!strcmp(requests->writes.items[i].slot, slot))
            return &requests->writes.items[i];
    return NULL;
}

// The last request for a slot in a tick is the one that counts.
static bool request_write(TdGameContext *context, const char *slot, const TdValue *fields,
                          bool removes, TdError *error) {
    Saves *saves = find_saves(context, error);
    if (!saves || !td_slot_name_check(slot, error) || !td_save_check_fields(fields, error))
        return false;
    Requests *requests = &saves->requests;
    Write write = {.removes = removes};
    (void)snprintf(write.slot, sizeof write.slot, "%s", slot);
    if (fields)
        write.fields = td_value_copy(&requests->arena, fields);
    if (requests->arena.failed)
        return td_fail_memory(error);
    Write *earlier = find_write(requests, slot);
    if (earlier) {
        *earlier = write;
        return true;
    }
    if (requests->writes.count == MOST_WRITES_IN_A_TICK)
        return td_fail(error, "one tick writes at most %d slots", MOST_WRITES_IN_A_TICK);
    return TD_APPEND(&requests->writes, context->heap, write) || td_fail_memory(error);
}

bool td_saves_write(TdGameContext *context, const char *slot, const TdValue *fields,
                    TdError *error) {
    return request_write(context, slot, fields, false, error);
}

bool td_saves_remove(TdGameContext *context, const char *slot, TdError *error) {
    return request_write(context, slot, NULL, true, error);
}

// A save from an older version of the game also has to get through its `migrate` steps. Only then
// do scripts run, which need an owner; otherwise a game would need twice its memory to load.
static bool try_save(const TdGameContext *context, const TdSave *save, TdError *error) {
    bool migrates = td_save_number(save, "game_version") < td_save_game_version(context->resource);
    TdInstanceDef def = {.log = &(TdLog){td_log_discard},
                         .detached = true,
                         .owner = migrates ? context->instance : NULL};
    TdGameInstance *trial = td_instance_create(context->resource, &def, error);
    bool ok = trial && (migrates ? td_save_load : td_save_restore)(save, trial, error);
    td_instance_destroy(trial);
    return ok;
}

bool td_saves_load(TdGameContext *context, const char *slot, bool backup, TdError *error) {
    Saves *saves = find_saves(context, error);
    if (!saves)
        return false;
    if (saves->ending >= MOST_LOADS_IN_A_ROW)
        return td_fail(error, "%d loads in a row: does on_load always load again?", saves->ending);
    Requests *requests = &saves->requests;
    const Write *write = backup ? NULL : find_write(requests, slot);
    if (write && write->removes)
        return td_fail(error, "slot \"%s\": it is being removed", slot);
    TdSave *save = write ? NULL : td_saves_read_slot(context->instance, slot, backup, error);
    if (!write && !save)
        return false;
    if (save && !try_save(context, save, error)) {
        td_save_destroy(save);
        return td_fail_within(error, "slot \"%s\"", slot);
    }
    td_save_destroy(requests->load);
    requests->load = save;
    requests->load_of_write = write ? (uint32_t)(write - requests->writes.items) + 1 : 0;
    return true;
}

static bool check_key(const char *key, TdError *error) {
    size_t length = strlen(key);
    for (size_t at = 0, size; at < length; at += size)
        if (!(size = td_utf8_length(key + at, length - at)))
            return td_fail(error, "a key of the profile must be UTF-8 text");
    return length <= MOST_PROFILE_KEY_BYTES ||
           td_fail(error, "a key of the profile has at most %d bytes", MOST_PROFILE_KEY_BYTES);
}

bool td_profile_get(TdGameContext *context, const char *key, TdArena *arena, TdValue *value,
                    TdError *error) {
    Saves *own = find_saves(context, error);
    if (!own || !check_key(key, error))
        return false;
    // A fork sees what its owner has just set.
    for (const TdGameInstance *at = context->instance; at; at = td_instance_owner(at)) {
        const TdGameContext *other = td_instance_context(at, "saves");
        const Saves *saves = other ? other->system : NULL;
        const TdValue *change = saves ? td_value_find(&saves->profile_changes, key) : NULL;
        if (change) {
            *value = td_value_copy(arena, change);
            return !arena->failed || td_fail_memory(error);
        }
    }
    // Only the first answer waits for the disk, and stopping the clock takes a lock.
    if (own->has_read_profile)
        return td_instance_ask(context->instance, TD_ASK_PROFILE, key, arena, value, error);
    own->has_read_profile = true;
    return td_saves_read_profile(context->instance, key, arena, value, error);
}

static bool holds_entity(const TdValue *value) {
    for (uint32_t i = 0; value->kind >= TD_VALUE_LIST && i < value->count; i++)
        if (holds_entity(&value->items[i]))
            return true;
    return value->kind == TD_VALUE_ENTITY;
}

bool td_profile_set(TdGameContext *context, const char *key, const TdValue *value, TdError *error) {
    Saves *saves = find_saves(context, error);
    if (!saves || !check_key(key, error))
        return false;
    if (holds_entity(value))
        return td_fail(error, "the profile outlives every game, so it cannot hold an entity");
    TdArena *arena = &saves->profile_arena;
    const char *own_key = td_arena_text(arena, key, strlen(key));
    if (own_key)
        td_value_set(arena, &saves->profile_changes, own_key, td_value_copy(arena, value));
    return !arena->failed || td_fail_memory(error);
}

// The end of a tick ---------------------------------------------------------------------------

// The slot is captured even where nothing is kept, so that state which cannot be saved stops a
// replay just where it stopped the game.
static bool perform_write(TdGameContext *context, const TdOutside *outside, const Write *write,
                          TdSave **to_load, TdError *error) {
    bool keeps = outside && outside->write_slot;
    TdSaveDef def = {.slot = true, .fields = &write->fields};
    if (to_load && !(*to_load = td_save_capture(context->instance, &def, error)))
        return false;
    if (td_instance_detached(context->instance))
        return true;
    TdSave *save = write->removes ? NULL : td_save_capture(context->instance, &def, error);
    if (!save && !write->removes)
        return td_fail_within(error, "cannot save slot \"%s\"", write->slot);
    if (keeps)
        return outside->write_slot(outside->user, write->slot, save, error);
    td_save_destroy(save);
    return true;
}

static bool perform(TdGameContext *context, Requests *requests, TdError *error) {
    const Saves *saves = context->system;
    const TdOutside *outside =
        td_instance_detached(context->instance) ? NULL : td_instance_outside(context->instance);
    if (saves->profile_changes.count && outside && outside->change_profile &&
        !outside->change_profile(outside->user, &saves->profile_changes, error))
        return false;
    for (uint32_t i = 0; i < requests->writes.count; i++)
        if (!perform_write(context, outside, &requests->writes.items[i],
                           requests->load_of_write == i + 1 ? &requests->load : NULL, error))
            return false;
    return !requests->load || td_save_load(requests->load, context->instance, error);
}

static bool end_tick(TdGameContext *context, TdError *error) {
    Saves *saves = context->system;
    if (!saves->requests.writes.count && !saves->requests.load && !saves->profile_changes.count)
        return true;
    Requests requests = saves->requests;
    saves->requests = (Requests){.arena.heap = context->heap};
    saves->ending++;
    bool ok = perform(context, &requests, error);
    if (!--saves->ending)
        forget_profile_changes(saves);
    free_requests(&requests);
    return ok;
}

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(Saves *)context->system = (Saves){.requests.arena.heap = context->heap,
                                        .profile_arena.heap = context->heap,
                                        .profile_changes = td_object()};
    return true;
}

// What a tick asked for before it faulted does not survive a rewind.
static bool restore(TdGameContext *context, TdReader *reader, TdError *error) {
    (void)reader, (void)error;
    Saves *saves = context->system;
    free_requests(&saves->requests);
    if (!saves->ending)
        forget_profile_changes(saves);
    return true;
}

static void destroy(TdGameContext *context) {
    td_save_destroy(((Saves *)context->system)->requests.load);
}

// How a write ended ---------------------------------------------------------------------------

typedef struct Outcome {
    TdText saved, problem;
} Outcome;

typedef struct Saved {
    TdText slot;
} Saved;

typedef struct SaveFailed {
    TdText slot, problem;
} SaveFailed;

static const TdField outcome_fields[] = {
    TD_FIELD(Outcome, saved, TD_TEXT, .doc = "The slot."),
    TD_FIELD(Outcome, problem, TD_TEXT, .doc = "Why it could not be written, if so."),
};

static const TdField saved_fields[] = {TD_FIELD(Saved, slot, TD_TEXT, .doc = "The slot's name.")};

static const TdField save_failed_fields[] = {
    TD_FIELD(SaveFailed, slot, TD_TEXT, .doc = "The slot's name."),
    TD_FIELD(SaveFailed, problem, TD_TEXT, .doc = "The cause, such as a full disk."),
};

static const TdEventDecl events[] = {
    {TD_TYPE("saved", Saved, saved_fields), "A slot is safely on disk."},
    {TD_TYPE("save_failed", SaveFailed, save_failed_fields),
     "A slot could not be written or removed. It still holds a whole save, if it had one."},
};

static bool apply_outcome(TdGameContext *context, const void *data, TdError *error) {
    const Outcome *outcome = data;
    if (!outcome->problem.count)
        return td_context_raise(context, &events[0], (TdEntity){0}, &(Saved){outcome->saved},
                                error);
    return td_context_raise(context, &events[1], (TdEntity){0},
                            &(SaveFailed){outcome->saved, outcome->problem}, error);
}

static const TdInputDecl inputs[] = {
    {TD_TYPE("saved", Outcome, outcome_fields), "The write of a slot has ended.", apply_outcome},
};

// Scripts -------------------------------------------------------------------------------------

static bool wants_backup(const TdValue *options, bool *backup, TdError *error) {
    const TdValue *value = td_value_find(options, "backup");
    *backup = value && value->kind == TD_VALUE_BOOLEAN && value->boolean;
    if (options->kind != TD_VALUE_NULL &&
        !td_value_check_keys(options, "the table of options", TD_NAMES("backup"), error))
        return false;
    return !value || value->kind == TD_VALUE_BOOLEAN ||
           td_fail_expected(error, value, "true or false for \"backup\"");
}

static bool call_write(TdCall *call) {
    return td_saves_write(call->context, call->arguments[0].text, &call->arguments[1], call->error);
}

static bool call_load(TdCall *call) {
    bool backup;
    return wants_backup(&call->arguments[1], &backup, call->error) &&
           td_saves_load(call->context, call->arguments[0].text, backup, call->error);
}

static bool call_remove(TdCall *call) {
    return td_saves_remove(call->context, call->arguments[0].text, call->error);
}

static bool call_list(TdCall *call) {
    TdValue list;
    return td_saves_read_list(call->context->instance, call->arena, &list, call->error) &&
           td_return(call, list.kind == TD_VALUE_LIST ? list : td_list());
}

static bool call_get(TdCall *call) {
    TdValue value;
    return td_profile_get(call->context, call->arguments[0].text, call->arena, &value,
                          call->error) &&
           td_return(call, value.kind == TD_VALUE_NULL ? call->arguments[1] : value);
}

static bool call_set(TdCall *call) {
    return td_profile_set(call->context, call->arguments[0].text, &call->arguments[1], call->error);
}

static const TdFunction functions[] = {
    {"write(slot: string, fields: table?)", call_write,
     "Saves the game when the tick ends. The fields go in the header, for saves.list."},
    {"load(slot: string, options: table?)", call_load,
     "Loads a slot when the tick ends; with {backup = true}, the save that it held before. A save "
     "that cannot be loaded is an error at once."},
    {"remove(slot: string)", call_remove, "Deletes a slot and its backup when the tick ends."},
    {"list() -> table", call_list,
     "The slots by name, each with slot, time, play_time, tick, version and fields; or, if it is "
     "damaged, with slot, problem and backup."},
    {"profile.get(key: string, default: any?) -> any", call_get,
     "A value that outlives saves, such as an option or a high score."},
    {"profile.set(key: string, value: any?)", call_set, "Keeps such a value; nil removes it."},
};

static const TdGameSystemDecl saves_system = {
    .name = "saves",
    .doc = "Save slots and the player's profile.",
    .version = 1,
    .size = sizeof(Saves),
    .functions = TD_LIST(functions),
    .events = TD_LIST(events),
    .inputs = TD_LIST(inputs),
    .init = init,
    .end_tick = end_tick,
    .restore = restore,
    .destroy = destroy,
};

static const TdField settings_fields[] = {
    TD_FIELD(TdSaveSettings, id, TD_TEXT,
             .doc =
                 "Marks the game's saves and names their folder; by default the game's name. Set "
                 "it to the old name when renaming a game."),
    TD_FIELD(TdSaveSettings, version, TD_UINT, .initial.number = 1, .flags = TD_FIELD_POSITIVE,
             .doc = "Raise it when scripts must migrate older saves."),
    TD_FIELD(TdSaveSettings, keyframe_ticks, TD_UINT,
             .doc = "Keeps a snapshot in memory this often, so that a view of past ticks opens at "
                    "once. With 0 it replays the run from its start."),
};

static const TdExtensionDecl saves_extension = {
    .settings = TD_TYPE("saves", TdSaveSettings, settings_fields),
    .doc = "How the game's saves are told apart from others, and from its older ones.",
};

bool td_saves_register(TdRegistry *registry, TdError *error);
bool td_saves_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_extension(registry, &saves_extension, error) &&
           td_registry_add_system(registry, &saves_system, error);
}
