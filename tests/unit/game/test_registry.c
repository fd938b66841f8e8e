#include "tests/support/test.h"

static bool nothing(TdCall *call) {
    (void)call;
    return true;
}

static TdRegistry *registry_of(const TdGameSystemDecl *systems, size_t count) {
    TdRegistry *registry = td_registry_create();
    TdError error;
    for (size_t i = 0; i < count; i++)
        assert_ok(td_registry_add_system(registry, &systems[i], &error));
    return registry;
}

// The game's systems in order, or its error.
static const char *order_of(const TdRegistry *registry, const char *project) {
    TdError error;
    TdGameResource *resource = td_resource_create(
        &(TdResourceDef){.registry = registry, .project = test_json(project)}, &error);
    if (!resource)
        return test_format("%s", td_error_text(&error, (char[TD_ERROR_TEXT_SIZE]){0}));
    const char *order = "";
    for (size_t i = 0; td_resource_system(resource, i); i++)
        order = test_format("%s%s ", order, td_resource_system(resource, i)->name);
    td_resource_release(resource);
    return order;
}

START_TEST(systems_follow_their_needs_then_their_names) {
    const TdGameSystemDecl systems[] = {{"wind"},
                                        {"boat", .needs = TD_NAMES("wind", "sea")},
                                        {"sea"},
                                        {"gull"},
                                        {"egg", .needs = TD_NAMES("hen")},
                                        {"hen", .needs = TD_NAMES("egg")},
                                        {"net", .needs = TD_NAMES("boats")}};
    TdRegistry *registry = registry_of(systems, 4);
    ck_assert_str_eq(order_of(registry, "{}"), "gull sea wind boat ");
    td_registry_release(registry);
    registry = registry_of(systems, TD_COUNT(systems));
    ck_assert_str_eq(order_of(registry, "{\"systems\": [\"boat\"]}"), "sea wind boat ");
    ck_assert_str_eq(order_of(registry, "{\"systems\":\n[\"egg\"]}"),
                     "test.json:2: systems need each other in a cycle: egg -> hen -> egg");
    assert_contains(order_of(registry, "{\"systems\": [\"net\"]}"),
                    "system \"net\" needs \"boats\": there is no system \"boats\" (did you mean");
    td_registry_release(registry);
}
END_TEST

START_TEST(a_wrong_project_is_named) {
    const char *cases[][2] = {
        {"[1]", "test.json:1: the project: expected an object"},
        {"{\"format\": 2, \"later\": 1}", "format 2, and this Tandem reads up to 1"},
        {"{\"format\": \"1\"}", "format: expected a whole number"},
        {"{\n\"start-scene\": \"a\"}",
         "test.json:2: the project has no field \"start-scene\" (did"},
        {"{\"name\": 3}", "name: expected a string"},
        {"{\"systems\": \"a\"}", "systems: expected a list of names"},
        {"{\"extensions\": {\n\n\"x\": {}}}", "test.json:3: there is no extension \"x\""},
    };
    TdRegistry *registry = registry_of(NULL, 0);
    for (size_t i = 0; i < TD_COUNT(cases); i++)
        assert_contains(order_of(registry, cases[i][0]), cases[i][1]);
    td_registry_release(registry);
}
END_TEST

START_TEST(signatures_are_parsed_and_check_arguments) {
    const TdFunction functions[] = {
        {"play(file: string, volume: number = 1, at: vec2 = [1, 2], tag: string = \"a,)\")",
         nothing},
        {"entity:look(at: entity?, ...) -> x: number, boolean?", nothing}};
    const TdGameSystemDecl system = {"audio", .functions = TD_LIST(functions)};
    TdRegistry *registry = registry_of(&system, 1);
    const TdSignature *play = td_registry_signatures(registry, &system), *look = play + 1;
    ck_assert_str_eq(play->table, "audio");
    ck_assert_int_eq(play->parameter_count, 4);
    ck_assert_str_eq(play->parameters[3].initial.text, "a,)");
    ck_assert(look->is_method && look->variadic && look->results[1].optional);
    ck_assert_int_eq(look->parameters[0].type, TD_PARAMETER_ENTITY);

    TdError error;
    TdValue argument = {0};
    assert_fails(td_signature_check_argument(play, 0, &argument, &error),
                 "argument \"file\": expected a string, found nothing");
    assert_ok(td_signature_check_argument(play, 1, &argument, &error));
    ck_assert(argument.kind == TD_VALUE_NUMBER && argument.number == 1);
    argument = td_number(NAN);
    assert_fails(td_signature_check_argument(play, 1, &argument, &error), "a finite number");
    td_registry_release(registry);
}
END_TEST

START_TEST(wrong_declarations_change_nothing) {
    const char *cases[][2] = {{"f(a)", "\"name: type\""},
                              {"f(a: float)", "\"float\" is not a type"},
                              {"f(a: integer = 0.5)", "the default of \"a\""},
                              {"f(a: any", "\")\""},
                              {"f() x", "the end"},
                              {"first.go()", "the function name \"first.go\" is taken"}};
    const TdFunction go = {"go()", nothing};
    const TdComponentDecl mark = {{"mark", 4}};
    const TdGameSystemDecl first = {"first", .components = {&mark, 1}, .functions = {&go, 1}};
    TdRegistry *registry = registry_of(&first, 1);
    TdError error;
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        TdGameSystemDecl second = {"second", .functions = {&(TdFunction){cases[i][0], nothing}, 1}};
        assert_fails(td_registry_add_system(registry, &second, &error), cases[i][1]);
    }
    assert_fails(td_registry_add_system(registry, &first, &error), "name \"first\" is taken");
    TdGameSystemDecl second = {"second", .components = {&mark, 1}};
    assert_fails(td_registry_add_system(registry, &second, &error), "name \"mark\" is taken");
    ck_assert_str_eq(order_of(registry, "{}"), "first ");
    td_registry_release(registry);
}
END_TEST

static bool apply_nothing(TdGameContext *context, const void *data, TdError *error) {
    (void)context, (void)data, (void)error;
    return true;
}

START_TEST(an_input_that_a_log_could_mistake_is_refused) {
    // An input's name, its two fields, and what is wrong. The first is sound.
    const char *cases[][4] = {{"steer", "steer", "angle"},
                              {"drag", "drag", "end", "recordings keep the key \"end\""},
                              {"drag", "drag", "tick", "recordings keep the key \"tick\""},
                              {"drag", "from", "to", "a field of its own name"},
                              {"drag", "drag", "steer", "those of the input \"steer\""},
                              {"angle", "angle", "to", "those of the input \"steer\""},
                              {"steer", "steer", "to", "those of the input \"steer\""}};
    TdField fields[TD_COUNT(cases)][2];
    TdInputDecl inputs[TD_COUNT(cases)];
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        for (uint32_t k = 0; k < 2; k++)
            fields[i][k] = (TdField){cases[i][k + 1], 4 * k, 4, TD_INT};
        inputs[i] = (TdInputDecl){{cases[i][0], 8, {fields[i], 2}}, .apply = apply_nothing};
    }
    const TdGameSystemDecl first = {"first", .inputs = {inputs, 1}};
    TdRegistry *registry = registry_of(&first, 1);
    TdError error;
    for (size_t i = 1; i < TD_COUNT(cases); i++) {
        const TdGameSystemDecl second = {"second", .inputs = {&inputs[i], 1}};
        assert_fails(td_registry_add_system(registry, &second, &error), cases[i][3]);
    }
    td_registry_release(registry);
}
END_TEST

typedef struct Weather {
    float rain;
} Weather;

static int open_count;

static bool open_weather(void *extension, const TdExtensionOpen *open, TdError *error) {
    (void)open;
    open_count++;
    return ((Weather *)extension)->rain < 100 || td_fail(error, "a flood");
}

static void close_weather(void *extension) {
    (void)extension;
    open_count--;
}

START_TEST(a_revision_shares_what_did_not_change) {
    static const TdField fields[] = {TD_FIELD(Weather, rain, TD_FLOAT, .initial.number = 1)};
    static const TdExtensionDecl extensions[] = {
        {TD_TYPE("north", Weather, fields), .open = open_weather, .close = close_weather},
        {TD_TYPE("south", Weather, fields), .open = open_weather, .close = close_weather}};
    TdRegistry *registry = registry_of(NULL, 0);
    TdError error;
    assert_ok(td_registry_add_extension(registry, &extensions[0], &error));
    assert_ok(td_registry_add_extension(registry, &extensions[1], &error));
    TdGameResource *base = td_resource_create(&(TdResourceDef){.registry = registry}, &error);
    TdRevisionDef def = {"b.scene.json", TD_NAMES("south.rain=5"), 1};
    TdGameResource *wet = td_resource_revise(base, &def, &error);
    assert_ok(wet);
    ck_assert_ptr_eq(td_resource_extension(base, "north"), td_resource_extension(wet, "north"));
    ck_assert(((const Weather *)td_resource_extension(base, "south"))->rain == 1);
    ck_assert_str_eq(td_resource_start_scene(base), "");
    td_resource_release(base);
    ck_assert(((const Weather *)td_resource_extension(wet, "south"))->rain == 5);
    ck_assert_str_eq(td_resource_start_scene(wet), "b.scene.json");

    const char *cases[][2] = {{"south.rain=100", "--set: a flood"},
                              {"south.rian=1", "--set: south has no field \"rian\" (did you mean"},
                              {"south.rain=wet", "double quotes"},
                              {"rain=1", "EXTENSION.KEY=JSON"}};
    for (size_t i = 0; i < TD_COUNT(cases); i++)
        assert_fails(td_resource_revise(wet, &(TdRevisionDef){NULL, cases[i], 1}, &error),
                     cases[i][1]);
    ck_assert_int_eq(open_count, 2);
    td_resource_release(wet);
    ck_assert_int_eq(open_count, 0);
    td_registry_release(registry);
}
END_TEST

TEST_MAIN(an_input_that_a_log_could_mistake_is_refused, systems_follow_their_needs_then_their_names,
          a_wrong_project_is_named, signatures_are_parsed_and_check_arguments,
          wrong_declarations_change_nothing, a_revision_shares_what_did_not_change)
