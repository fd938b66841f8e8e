#include "tests/stress/blanks.h"

#include "runtime/game/save_file.h"
#include "systems/script/script.h"

#include <stdlib.h>

enum {
    MOST_SUBJECTS = 10, // of the entities that have a component
    MOST_GUESSES = 400  // at a function's right arguments
};

bool test_zoo_run(TestZoo *zoo, const char *before, const char *value, const char *after,
                  TdError *error) {
    TdArena arena = {0};
    TdValue results;
    const char *source = td_arena_format(&arena, "%s%s%s", before, value, after);
    if (getenv("TANDEM_TRACE"))
        td_log(NULL, TD_LOG_INFO, "%s", source);
    bool ok = td_script_eval(zoo->instance, source, "chunk", &arena, &results, error);
    td_arena_free(&arena);
    return ok;
}

void test_zoo_reset(TestZoo *zoo) {
    TdError error;
    // A busy machine may break the short budget.
    while (!td_instance_restore(zoo->instance, zoo->start.bytes, zoo->start.size, &error))
        test_require(strstr(error.message, "time budget"), &error);
}

static const char *file_of_type(const TestZoo *zoo, const char *type_name) {
    for (uint32_t i = 0; i < zoo->sample.paths.count; i++) {
        const char *path = zoo->sample.paths.items[i].text;
        const TdAssetTypeDecl *type = td_assets_type_of(td_resource_assets(zoo->resource), path);
        if (type && !strcmp(type->name, type_name))
            return test_format("'%s'", path);
    }
    return NULL;
}

// A component that the zoo's scene does not know yet gets an entity of its own.
static void add_component(TestZoo *zoo, const TdType *type) {
    const char *files = "";
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        const char *file = field->kind == TD_ASSET && field->asset_type
                               ? file_of_type(zoo, field->asset_type)
                               : NULL;
        if (file)
            files = test_format("%s['%s'] = %s, ", files, field->name, file);
    }
    TdError error;
    const char *spawn = test_format("scene.spawn{['%s'] = {", type->name);
    ck_assert_msg(test_zoo_run(zoo, spawn, files, "}}", &error) ||
                      test_zoo_run(zoo, spawn, "", "}}", &error),
                  "add a %s to tests/stress/zoo/zoo.scene.json: %s", type->name, error.message);
}

static bool answer_with_save(void *user, const char *question, TdArena *arena, TdValue *answer,
                             TdError *error) {
    (void)error;
    const TdBuffer *file = user;
    *answer = (TdValue){0};
    if (strncmp(question, TD_ASK_SLOT, strlen(TD_ASK_SLOT)) != 0)
        return true;
    TdValue bytes = {TD_VALUE_STRING, (uint32_t)file->size, .text = (const char *)file->bytes};
    *answer = td_object();
    td_value_add(arena, answer, "bytes", bytes);
    return true;
}

void test_zoo_open(TestZoo *zoo, const char *setting) {
    *zoo = (TestZoo){.files = td_list(), .uncalled = td_list()};
    ck_assert(test_sample_open(TEST_ZOO, NULL, &zoo->sample));
    TdError error;
    TdRevisionDef def = {NULL, TD_NAMES(setting, "script.budget_ms=200"), 1};
    assert_ok(zoo->resource = td_resource_revise(zoo->sample.resource, &def, &error));
    assert_ok(zoo->instance = td_instance_create(zoo->resource, NULL, &error));
    assert_ok(td_instance_start(zoo->instance, &error));
    const TdWorld *world = td_instance_world(zoo->instance);
    for (uint32_t i = 0; i < world->column_count; i++)
        if (!world->columns[i].count && !world->columns[i].decl->internal)
            add_component(zoo, &world->columns[i].decl->type);
    test_step(zoo->instance, 4);
    assert_ok(td_instance_snapshot(zoo->instance, false, &zoo->start, &error));
    TdSave *save = td_save_capture(zoo->instance, NULL, &error);
    assert_ok(save && td_save_encode(save, 0, &zoo->save, &error));
    td_save_destroy(save);

    // Some calls ask for endless work, and only a budget ends them.
    td_instance_destroy(zoo->instance);
    td_resource_release(zoo->resource);
    def.setting_count++;
    assert_ok(zoo->resource = td_resource_revise(zoo->sample.resource, &def, &error));
    assert_ok(zoo->instance = td_instance_create(zoo->resource, NULL, &error));
    zoo->outside = (TdOutside){&zoo->save, answer_with_save};
    td_instance_set_outside(zoo->instance, &zoo->outside);
    test_zoo_reset(zoo);

    const TdAssetTypeDecl *type;
    const TdRegistry *registry = td_resource_registry(zoo->resource);
    for (size_t i = 0; (type = td_registry_at(registry, TD_KIND_ASSET_TYPE, i)); i++)
        if (file_of_type(zoo, type->name))
            td_value_add(test_arena(), &zoo->files, NULL, td_string(file_of_type(zoo, type->name)));
}

void test_zoo_close(TestZoo *zoo) {
    TD_FREE_ARRAY(&zoo->blanks, NULL);
    td_buffer_free(&zoo->start);
    td_buffer_free(&zoo->save);
    td_instance_destroy(zoo->instance);
    td_resource_release(zoo->resource);
    test_sample_close(&zoo->sample);
}

static void add_blank(TestZoo *zoo, const char *before, const char *after, const TdField *field) {
    ck_assert(TD_APPEND(&zoo->blanks, NULL, (TestBlank){before, after, field}));
}

// Fields --------------------------------------------------------------------------------------

static bool can_be_set(const TdField *field) {
    return !(field->flags & (TD_FIELD_INTERNAL | TD_FIELD_READ_ONLY));
}

static void add_field(TestZoo *zoo, const TdField *field, const char *before, const char *after) {
    add_blank(zoo, before, after, field);
    bool is_list = field->kind != TD_STRUCT;
    for (size_t i = 0; field->type && i < field->type->fields.count; i++) {
        const TdField *member = &field->type->fields.items[i];
        if (can_be_set(member))
            add_field(zoo, member,
                      test_format("%s%s['%s'] = ", before, is_list ? "{{" : "{", member->name),
                      test_format("%s%s", is_list ? "}}" : "}", after));
    }
}

void test_zoo_find_fields(TestZoo *zoo) {
    const TdWorld *world = td_instance_world(zoo->instance);
    for (const TdColumn *column = world->columns; column < world->columns + world->column_count;
         column++) {
        const TdType *type = &column->decl->type;
        uint32_t subjects = column->slots ? 0 : world->entity_count;
        for (uint32_t i = 0; column->slots && i < world->generations.count; i++)
            subjects += subjects < MOST_SUBJECTS && td_column_holds(column, i);
        for (uint32_t subject = 1; !column->decl->internal && subject <= subjects; subject++)
            for (size_t i = 0; i < type->fields.count; i++)
                if (can_be_set(&type->fields.items[i]))
                    add_field(zoo, &type->fields.items[i],
                              test_format("scene.with('%s')[%u]:set('%s', '%s', ", type->name,
                                          subject, type->name, type->fields.items[i].name),
                              ")");
    }
}

// Functions -----------------------------------------------------------------------------------

// What a parameter of that name usually is. A function that these do not suit gets guesses.
static const char *const hints[][2] = {
    {"action", "'jump'"},
    {"bindings", "{'key:j'}"},
    {"bus", "'music'"},
    {"choices", "{'a', 'b'}"},
    {"clip", "'idle_up'"},
    {"code", "'de'"},
    {"component", "'sprite'"},
    {"field", "'size'"},
    {"flips", "''"},
    {"instance", "instance.fork()"},
    {"layer", "'ground'"},
    {"map", "scene.find('map')"},
    {"method", "'feed'"},
    {"self", "scene.find('keeper'):script()"},
    {"source", "'return 1'"},
    {"tile", "2"},
    {"to", "{1, -4}"},
    {"type", "'image'"},
    {"node", "'paw'"},
    {"state", "'hop'"},
    {"parameter", "'speed'"},
    {"parameter", "'leap'"},
    {"name", "'smile'"},
    {"name", "'fur'"},
    {"name", "'keeper'"},
    {"value", "1"},
    {"target", "scene.find('beast')"},
    {"value", "{2, 3}"},
    {"what", "{sprite = {}}"},
};

static const char *guess(const TestZoo *zoo, const TdParameter *parameter, TdRandom *random) {
    for (size_t i = 0; i < TD_COUNT(hints); i++)
        if (!strcmp(hints[i][0], parameter->name) && td_random_below(random, 2))
            return hints[i][1];
    uint64_t pick = td_random_bits(random);
    switch (parameter->type) {
    case TD_PARAMETER_BOOLEAN:
        return "true";
    case TD_PARAMETER_INTEGER:
    case TD_PARAMETER_NUMBER:
        return "1";
    case TD_PARAMETER_ENTITY:
        return test_format("scene.with('transform')[%u]",
                           1 + (unsigned)(pick % td_instance_world(zoo->instance)->entity_count));
    case TD_PARAMETER_VEC2:
        return "{1, 1}";
    case TD_PARAMETER_VEC3:
        return pick % 2 ? "{0, 3, 0}" : "{0.5, -1, 0}";
    case TD_PARAMETER_QUAT:
    case TD_PARAMETER_COLOR:
        return "{0, 0, 0, 1}";
    case TD_PARAMETER_TABLE:
        return "{}";
    default:
        return pick % 3   ? zoo->files.items[pick / 3 % zoo->files.count].text
               : pick % 2 ? "'crate'"
                          : "'collider'";
    }
}

typedef struct Call {
    const TdSignature *signature;
    const char *arguments[TD_MOST_ARGUMENTS + 1];
    int count;
} Call;

// What must have happened before a call can be right.
static const char *prelude_of(const TdSignature *signature) {
    bool needs_state = !signature->is_method && !strcmp(signature->table, "states");
    return needs_state ? "if states.count() == 0 then states.push('prefabs/torch.scene.json') end; "
                       : "";
}

// A method is looked up on a right receiver, so that a wrong one still reaches it.
static TestBlank blank_at(const Call *call, int place) {
    const TdSignature *signature = call->signature;
    TestBlank blank = {test_format("%s(%s).%s(", prelude_of(signature),
                                   signature->is_method ? call->arguments[0] : signature->table,
                                   signature->name),
                       ")"};
    for (int i = 0; i < place; i++)
        blank.before = test_format("%s%s, ", blank.before, call->arguments[i]);
    for (int i = call->count - 1; i > place; i--)
        blank.after = test_format(", %s%s", call->arguments[i], blank.after);
    return blank;
}

static bool find_right_call(TestZoo *zoo, Call *call, TdRandom *random) {
    const TdSignature *signature = call->signature;
    call->count = signature->parameter_count + signature->variadic;
    bool right = false;
    for (int tries = 0; !right && tries < (call->count ? MOST_GUESSES : 1); tries++) {
        for (int i = 0; i < call->count; i++)
            call->arguments[i] = i < signature->parameter_count
                                     ? guess(zoo, &signature->parameters[i], random)
                                     : "1";
        TestBlank blank = blank_at(call, 0);
        TdError error;
        right = test_zoo_run(zoo, blank.before, call->count ? call->arguments[0] : "", blank.after,
                             &error);
    }
    test_zoo_reset(zoo);
    return right;
}

// An unknown key is refused by its name in quotes.
static bool knows_key(TestZoo *zoo, const TestBlank *table, const char *key) {
    TdError error;
    if (!test_zoo_run(zoo, table->before, test_format("{['%s'] = 1}", key), table->after, &error))
        return !strstr(error.message, test_format("\"%s\"", key));
    test_zoo_reset(zoo);
    return true;
}

// A signature does not list the keys of a table, but its documentation names them.
static void add_keys(TestZoo *zoo, const TestBlank *table, const char *doc) {
    bool takes_any = knows_key(zoo, table, "nonsense");
    const char *words = takes_any ? "size" : test_format("%s size radius height shape", doc);
    TdValue seen = td_object();
    for (const char *at = words; *at;) {
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_");
        const char *key = test_format("%.*s", (int)length, at);
        at += length ? length : 1;
        if (!length || td_value_find(&seen, key) || !knows_key(zoo, table, key))
            continue;
        td_value_add(test_arena(), &seen, key, (TdValue){0});
        add_blank(zoo, test_format("%s{['%s'] = ", table->before, key),
                  test_format("}%s", table->after), NULL);
    }
}

static void add_function(TestZoo *zoo, const TdSignature *signature, TdRandom *random) {
    Call call = {signature};
    if (!find_right_call(zoo, &call, random))
        td_value_add(test_arena(), &zoo->uncalled, NULL, td_string(signature->function->signature));
    for (int i = 0; i < call.count || !i; i++) {
        TestBlank blank = blank_at(&call, i);
        add_blank(zoo, blank.before, blank.after, NULL);
        if (i < signature->parameter_count && signature->parameters[i].type == TD_PARAMETER_TABLE)
            add_keys(zoo, &blank, signature->function->doc ? signature->function->doc : "");
    }
}

void test_zoo_find_arguments(TestZoo *zoo) {
    TdRandom random = td_random_seeded(1);
    const TdGameSystemDecl *system;
    for (size_t i = 0; (system = td_resource_system(zoo->resource, i)); i++) {
        const TdSignature *signatures =
            td_registry_signatures(td_resource_registry(zoo->resource), system);
        for (size_t k = 0; k < system->functions.count; k++)
            add_function(zoo, &signatures[k], &random);
    }
}
