// Detached instances for scripts: made to ask a question, and gone when the callback returns.
#include "runtime/game/outside.h"
#include "systems/saves/reading.h"
#include "systems/script/script.h"

#include <inttypes.h>

enum {
    MOST_NESTING = 8,
};

static void release(void *instance) {
    td_instance_destroy(instance);
}

static bool give(TdCall *call, TdGameInstance *instance) {
    return instance && td_return_handle(call, instance, release);
}

// A script that opens a save in on_load would otherwise do so in that one too, without end.
static bool define(const TdCall *call, TdInstanceDef *def) {
    static const TdLog silence = {td_log_discard};
    int depth = 0;
    for (const TdGameInstance *at = call->context->instance; at; at = td_instance_owner(at))
        depth++;
    *def = (TdInstanceDef){.log = &silence, .detached = true, .owner = call->context->instance};
    return depth <= MOST_NESTING ||
           td_fail(call->error,
                   "instances nest more than %d deep; instance.detached() tells a "
                   "script that it is inside one",
                   MOST_NESTING);
}

static bool check_options(const TdValue *options, const char *const *keys, TdError *error) {
    return options->kind == TD_VALUE_NULL ||
           td_value_check_keys(options, "the table of options", keys, error);
}

// The member, if it is there and of that kind. `*ok` becomes false if it is of another.
static const TdValue *option(const TdValue *options, const char *key, TdValueKind kind,
                             const char *expected, bool *ok, TdError *error) {
    const TdValue *value = td_value_find(options, key);
    if (!*ok || !value || value->kind == kind)
        return *ok ? value : NULL;
    (void)td_fail_expected(error, value, expected);
    *ok = td_fail_within(error, "%s", key);
    return NULL;
}

static bool choose_systems(TdCall *call, const TdValue *options, TdInstanceDef *def) {
    bool ok = true;
    const TdValue *list =
        option(options, "systems", TD_VALUE_LIST, "a list of names", &ok, call->error);
    if (!list)
        return ok;
    const char **names = td_arena_alloc(call->arena, (list->count + 2) * sizeof *names);
    if (!names)
        return td_fail_memory(call->error);
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].kind != TD_VALUE_STRING)
            return td_fail_expected(call->error, &list->items[i], "the name of a system");
        names[i] = list->items[i].text;
    }
    // This one, and so the scripts: without them there would be no way to ask it anything.
    names[list->count] = call->context->decl->name;
    def->systems = names;
    return true;
}

static bool call_create(TdCall *call) {
    const TdValue *options = &call->arguments[0];
    TdInstanceDef def;
    bool ok = define(call, &def) &&
              check_options(options, TD_NAMES("seed", "scene", "systems"), call->error) &&
              choose_systems(call, options, &def);
    const TdValue *seed =
        option(options, "seed", TD_VALUE_INTEGER, "a whole number", &ok, call->error);
    const TdValue *scene =
        option(options, "scene", TD_VALUE_STRING, "a scene's path", &ok, call->error);
    if (!ok)
        return false;
    def.seed = seed ? (uint64_t)seed->integer : td_instance_seed(call->context->instance);
    const TdGameResource *game = call->context->resource;
    TdGameResource *resource =
        scene ? td_resource_revise(game, &(TdRevisionDef){scene->text}, call->error)
              : td_resource_retain(game);
    TdGameInstance *instance = resource ? td_instance_create(resource, &def, call->error) : NULL;
    td_resource_release(resource);
    if (instance && td_instance_start(instance, call->error))
        return give(call, instance);
    td_instance_destroy(instance);
    return false;
}

static bool call_fork(TdCall *call) {
    TdForkDef def = {0};
    return td_script_may_fork(call->context->instance, call->error) &&
           define(call, &def.instance) &&
           give(call, td_instance_fork(call->context->instance, &def, call->error));
}

static bool call_open_save(TdCall *call) {
    const TdValue *slot = &call->arguments[0], *options = &call->arguments[1];
    TdInstanceDef def;
    bool ok = define(call, &def) &&
              check_options(options, TD_NAMES("backup", "systems"), call->error) &&
              choose_systems(call, options, &def);
    const TdValue *backup =
        option(options, "backup", TD_VALUE_BOOLEAN, "true or false", &ok, call->error);
    TdSave *save = ok ? td_saves_read_slot(call->context->instance, slot->text,
                                           backup && backup->boolean, call->error)
                      : NULL;
    if (!save)
        return false;
    TdGameInstance *instance = td_save_open(save, call->context->resource, &def, call->error);
    td_save_destroy(save);
    return give(call, instance) || td_fail_within(call->error, "slot \"%s\"", slot->text);
}

static bool call_detached(TdCall *call) {
    return td_return(call, td_boolean(td_instance_detached(call->context->instance)));
}

static bool call_step(TdCall *call) {
    int64_t ticks = call->arguments[1].integer;
    const TdValue *inputs = &call->arguments[2];
    if (ticks < 0)
        return td_fail(call->error, "an instance cannot step back");
    if (inputs->kind == TD_VALUE_OBJECT && inputs->count)
        return td_fail_expected(call->error, inputs,
                                "a list of inputs, such as {{action = \"jump\", value = 1}}");
    for (int64_t i = 0; i < ticks; i++)
        if (!td_script_has_time(call->context->instance, call->error) ||
            !td_instance_step(call->receiver->object, !i && inputs->count ? inputs : NULL,
                              call->error))
            return false;
    return true;
}

static bool call_eval(TdCall *call) {
    TdValue results;
    if (!td_script_eval(call->receiver->object, call->arguments[1].text, "eval", call->arena,
                        &results, call->error))
        return false;
    if (results.count > TD_MOST_RESULTS)
        return td_fail(call->error, "the chunk returned %u values; put more than %d in a table",
                       results.count, TD_MOST_RESULTS);
    for (uint32_t i = 0; i < results.count; i++)
        td_return(call, results.items[i]);
    return true;
}

static bool call_hash(TdCall *call) {
    uint64_t hash;
    if (!td_instance_hash(call->receiver->object, &hash, call->error))
        return false;
    const char *text = td_arena_format(call->arena, "%016" PRIx64, hash);
    return text ? td_return(call, td_string(text)) : td_fail_memory(call->error);
}

static bool call_destroy(TdCall *call) {
    td_handle_release(call->receiver);
    return true;
}

static const TdFunction functions[] = {
    {"create(options: table?) -> instance: handle", call_create,
     "A new, started game. The options are seed (by default this game's), scene and systems."},
    {"fork() -> instance: handle", call_fork,
     "A copy of this game as it is now. Only plan and the console may fork."},
    {"open_save(slot: string, options: table?) -> instance: handle", call_open_save,
     "The game in a slot. The options are backup, and systems to load only those."},
    {"detached() -> boolean", call_detached,
     "Whether this script runs inside an instance that was made to be asked or looked at."},
    {"instance:step(ticks: integer = 1, inputs: table?)", call_step,
     "Runs ticks. The inputs are lines as in an input log, and enter the first."},
    {"instance:eval(source: string) -> ...", call_eval,
     "Runs Lua inside the instance, and returns copies of what that returns."},
    {"instance:hash() -> string", call_hash, "The hash of its state, as --report prints it."},
    {"instance:destroy()", call_destroy, "Frees it before the callback returns."},
};

static const TdGameSystemDecl instance_system = {
    .name = "instance",
    .doc = "Other instances of the game, for previews and for looking ahead.",
    .version = 1,
    .needs = TD_NAMES("script"),
    .functions = TD_LIST(functions),
};

bool td_instance_register(TdRegistry *registry, TdError *error);
bool td_instance_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &instance_system, error);
}
