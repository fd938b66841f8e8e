// Whatever a script passes, the engine gives an error or carries on: it never crashes, hangs or
// lets a fork differ. The sanitizers see the rest. With TANDEM_TRACE set, each call is printed.
#include "tests/stress/blanks.h"
#include "tests/stress/exercise.h"

static const char *const numbers[] = {
    "0",
    "-1",
    "1e-44",
    "1e9",
    "3e38",
    "-3e38",
    "2147483647",
    "4294967295",
    "math.maxinteger",
    "math.mininteger",
    "1e300",
    "0/0",
    "1/0",
};

static const char *const others[] = {
    "nil",
    "true",
    "''",
    "'1'",
    "'../\\xff\\0'",
    "('W '):rep(2000)",
    "print",
    "{}",
    "{{}, a = {}}",
    "{'a', ''}",
    "(function() local t = {} t[1] = t return t end)()",
    "(function() local t = {} for _ = 1, 300 do t = {t} end return t end)()",
    "(function() local e = scene.spawn{} e:destroy() return e end)()",
    "scene.find('crate')",
    "scene.find('menu')",
};

// How many numbers a field takes in each of its values.
static uint32_t width_of(const TdField *field) {
    TdKind kind = !field ? TD_DATA : field->element ? field->element : field->kind;
    return kind == TD_VEC2 ? 2 : kind == TD_VEC3 ? 3 : kind >= TD_VEC4 && kind <= TD_COLOR ? 4 : 1;
}

static const char *list_of(const char *item, uint32_t count) {
    const char *items = item;
    while (--count)
        items = test_format("%s, %s", items, item);
    return test_format("{%s}", items);
}

typedef struct Values {
    TdValue others;
    TdValue numbers[5]; // by width: alone, or as a list of so many
} Values;

static void add(TdValue *list, const char *text) {
    td_value_add(test_arena(), list, NULL, td_string(text));
}

static Values make_values(const TestZoo *zoo) {
    Values values = {td_value_copy(test_arena(), &zoo->files)};
    for (size_t i = 0; i < TD_COUNT(others); i++)
        add(&values.others, others[i]);
    for (uint32_t width = 1; width <= 4; width++) {
        values.numbers[width] = td_list();
        for (size_t i = 0; i < TD_COUNT(numbers); i++)
            add(&values.numbers[width], width == 1 ? numbers[i] : list_of(numbers[i], width));
    }
    return values;
}

// The numbers that have a field's shape, its own limits among them.
static TdValue numbers_for(const Values *values, const TdField *field) {
    uint32_t width = width_of(field);
    TdValue list = td_value_copy(test_arena(), &values->numbers[width]);
    if (!field) {
        for (uint32_t i = 0; i < TD_COUNT(numbers) * 2; i++)
            add(&list, values->numbers[2 + i % 2].items[i / 2].text);
        return list;
    }
    for (int end = 0; end < 2 && (field->minimum != 0 || field->maximum != 0); end++) {
        const char *limit = test_format("%.17g", end ? field->maximum : field->minimum);
        add(&list, width == 1 ? limit : list_of(limit, width));
    }
    for (uint32_t i = 0; field->choices && field->choices[i]; i++)
        add(&list, test_format("'%s'", field->choices[i]));
    for (uint32_t i = 0; field->element && i < list.count; i++)
        list.items[i] = td_string(
            list_of(list.items[i].text,
                    field->kind == TD_FIXED ? field->size / td_field_element(field).size : 6));
    return list;
}

typedef struct Tally {
    size_t refused, taken;
} Tally;

static bool try_value(TestZoo *zoo, const TestBlank *blank, const char *value, Tally *tally) {
    TdError error = {0};
    bool taken = test_zoo_run(zoo, blank->before, value, blank->after, &error);
    if (!taken && !error.message[0])
        ck_abort_msg("%s%s%s failed without a message", blank->before, value, blank->after);
    *(taken ? &tally->taken : &tally->refused) += 1;
    return taken;
}

// Each value that is taken gets a tick and a frame, and the last of them a fork too.
static void try_blank(TestZoo *zoo, const TestBlank *blank, const TdValue *values, Tally *tally) {
    TdError error;
    bool changed = false;
    for (uint32_t i = 0; i < values->count; i++) {
        if (!try_value(zoo, blank, values->items[i].text, tally))
            continue;
        changed = td_instance_step(zoo->instance, NULL, &error);
        (void)test_present(zoo->instance, &error);
        if (!changed)
            test_zoo_reset(zoo);
    }
    if (changed)
        (void)test_fork_agrees(zoo->instance, &error);
    if (changed || td_instance_fault(zoo->instance))
        test_zoo_reset(zoo);
}

static void try_every_blank(TestZoo *zoo) {
    Values values = make_values(zoo);
    Tally tally = {0};
    for (uint32_t i = 0; i < zoo->blanks.count; i++) {
        const TestBlank *blank = &zoo->blanks.items[i];
        TdValue all = numbers_for(&values, blank->field);
        for (uint32_t k = 0; k < values.others.count; k++)
            add(&all, values.others.items[k].text);
        try_blank(zoo, blank, &all, &tally);
    }
    td_log(NULL, TD_LOG_OUTPUT, "%u places: %zu values taken, %zu refused", zoo->blanks.count,
           tally.taken, tally.refused);
    ck_assert_uint_gt(tally.taken, zoo->blanks.count);
    ck_assert_uint_gt(tally.refused, tally.taken);
}

START_TEST(every_argument_of_every_function) {
    TestZoo zoo;
    test_zoo_open(&zoo, "physics.dimensions=3");
    test_zoo_find_arguments(&zoo);
    // Wrong values get deep into a function only among right ones.
    ck_assert_msg(!zoo.uncalled.count, "tests/stress/blanks.c needs hints for these: %.3000s",
                  test_json_text(&zoo.uncalled));
    try_every_blank(&zoo);
    test_zoo_close(&zoo);
}
END_TEST

START_TEST(every_field_of_every_component) {
    TestZoo zoo;
    test_zoo_open(&zoo, "physics.dimensions=3");
    test_zoo_find_fields(&zoo);
    try_every_blank(&zoo);
    test_zoo_close(&zoo);
}
END_TEST

// Values that are harmless alone overflow together, such as a tiny mass and a huge force.
static void try_mixtures(const char *setting) {
    TestZoo zoo;
    test_zoo_open(&zoo, setting);
    test_zoo_find_fields(&zoo);
    test_zoo_find_arguments(&zoo);
    Values values = make_values(&zoo);
    TdValue *choices = td_arena_alloc(test_arena(), zoo.blanks.count * sizeof *choices);
    for (uint32_t i = 0; i < zoo.blanks.count; i++)
        choices[i] = numbers_for(&values, zoo.blanks.items[i].field);
    TdRandom random = td_random_seeded(td_name(setting));
    Tally tally = {0};
    size_t survived = 0;
    for (uint64_t round = 0; round < test_amount(40, 3000); round++) {
        for (int calls = 0; calls < 100; calls++) {
            size_t at = td_random_below(&random, zoo.blanks.count);
            const TdValue *value = &choices[at].items[td_random_below(&random, choices[at].count)];
            try_value(&zoo, &zoo.blanks.items[at], value->text, &tally);
        }
        TdError error;
        survived += test_exercise(zoo.instance, 3, &error);
        test_zoo_reset(&zoo);
    }
    ck_assert_uint_gt(survived, 0);
    test_zoo_close(&zoo);
}

START_TEST(mixtures_in_3d) {
    try_mixtures("physics.dimensions=3");
}
END_TEST

START_TEST(mixtures_in_2d) {
    try_mixtures("physics.dimensions=2");
}
END_TEST

TEST_MAIN(every_argument_of_every_function, every_field_of_every_component, mixtures_in_3d,
          mixtures_in_2d)
