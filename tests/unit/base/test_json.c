#include "runtime/base/file.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "tests/support/test.h"

static const char *outcome_of(const char *text, size_t size) {
    TdValue value;
    TdError error;
    if (td_json_parse(text, size, "a.json", 1, test_arena(), &value, &error))
        return test_json_text(&value);
    return test_format("%s", td_error_text(&error, (char[TD_ERROR_TEXT_SIZE]){0}));
}

static const char *outcome(const char *text) {
    return outcome_of(text, strlen(text));
}

START_TEST(values_come_back_as_written) {
    const char *text =
        "{\"a\":[1,2.0,-0.0,0.1,1e+300,9007199254740993],\"b\":\"é\\n\\\"\",\"c\":null,"
        "\"d\":{},\"e\":[true,false,[]]}";
    ck_assert_str_eq(outcome(text), text);
    ck_assert_str_eq(outcome("[1e2, 99999999999999999999]"), "[100.0,1e+20]");

    TdBuffer pretty = {0};
    td_json_write(test_json("{\"a\":[1,2],\"b\":[{\"c\":3}]}"), TD_JSON_PRETTY, &pretty);
    ck_assert_str_eq(td_buffer_text(&pretty),
                     "{\n  \"a\": [1, 2],\n  \"b\": [\n    {\n      \"c\": 3\n    }\n  ]\n}");
    td_buffer_free(&pretty);
}
END_TEST

START_TEST(each_value_knows_its_line) {
    const char *texts[] = {"{\n\"a\":\n[1,\n2],\n/* x\n*/ \"b\": 3}",
                           "\xEF\xBB\xBF{\r\n\"a\":\r\n[1,\r\n2], // \"\r\n\r\n\"b\": 3,}"};
    for (size_t i = 0; i < TD_COUNT(texts); i++) {
        const TdValue *value = test_json(texts[i]);
        ck_assert_str_eq(test_json_text(value), "{\"a\":[1,2],\"b\":3}");
        ck_assert_int_eq(value->items[0].line, 2);
        ck_assert_int_eq(value->items[0].items[1].line, 4);
        ck_assert_int_eq(value->items[1].line, 6);
    }
}
END_TEST

START_TEST(utf16_is_read_and_other_encodings_are_named) {
    ck_assert_str_eq(outcome_of("\xFF\xFE\"\0\xE9\0\x3D\xD8\x00\xDE\"\0", 12), "\"é😀\"");
    ck_assert_str_eq(outcome_of("\xFE\xFF\0[\0]", 6), "[]");
    ck_assert_str_eq(outcome("[\n\"caf\xE9\"]"),
                     "a.json:2: the byte 0xE9 is not UTF-8 text; save the file as UTF-8");
}
END_TEST

START_TEST(mistakes_give_line_column_and_cause) {
    const char *cases[][2] = {
        {"", "a.json:1: invalid JSON at column 1: there is no value"},
        {"{\"a\": 1\n \"b\": 2}", "a.json:2: invalid JSON at column 2: expected \",\" or \"}\""},
        {"{\"a\" 1}", "column 6: expected \":\" after the key"},
        {"{a: 1}", "expected a key in double quotes"},
        {"['a']", "strings take double quotes"},
        {"[NaN]", "JSON has no NaN or Infinity"},
        {"[1,,2]", "column 4: expected a value"},
        {"[,]", "column 2: expected a value"},
        {"{\"a\":}", "column 6: expected a value"},
        {"\n[[1]\n\n", "a.json:2: invalid JSON at column 1: this bracket is never closed"},
        {"[1}", "expected \",\" or \"]\""},
        {"[\"a\n]", "no closing quote"},
        {"[\n\"art\\hero\"]", "a.json:2: invalid JSON at column 5: unknown escape"},
        {"[tru]", "expected a number, a string, true, false or null"},
        {"[1.2.3]", "expected a number"},
        {"1 2", "there is more after the end"},
        {"[1] /* ", "the comment never ends"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++)
        assert_contains(outcome(cases[i][0]), cases[i][1]);
    char deep[5001] = {0};
    assert_contains(outcome(memset(deep, '[', sizeof deep - 1)), "nested deeper than the limit");
}
END_TEST

// The scan and cJSON must agree on where values are, whatever they are given.
START_TEST(mutated_text_parses_or_fails_cleanly) {
    const char original[] =
        "{\"a\": [1, -2.5e3, \"x\\u00e9\", {\"b\": null}], /* c */ \"d\": true,}";
    const char marks[] = "{}[]\",:\\/*-e0 \nt\1";
    TdRandom random = td_random_seeded(3);
    int parsed = 0;
    for (int round = 0; round < 20000; round++) {
        char text[sizeof original];
        memcpy(text, original, sizeof text);
        for (int i = 0; i <= round % 3; i++)
            text[td_random_below(&random, sizeof text - 1)] =
                marks[td_random_below(&random, sizeof marks - 1)];
        TdArena arena = {0};
        TdValue value;
        TdError error;
        if (td_json_parse(text, sizeof text - 1, "a.json", 1, &arena, &value, &error))
            parsed++;
        else if (error.line < 1)
            ck_abort_msg("no line for %s", text);
        td_arena_free(&arena);
    }
    ck_assert_int_gt(parsed, 500);
}
END_TEST

START_TEST(values_pack_merge_and_compare) {
    const TdValue *value = test_json("{\"a\":{\"b\":1,\"c\":[1,2]},\"d\":\"x\",\"e\":1.0}");
    TdBuffer packed = {0};
    td_value_pack(value, &packed);
    TdValue back;
    TdError error;
    assert_ok(td_value_unpack(&(TdReader){packed.bytes, packed.size}, test_arena(), &back, &error));
    ck_assert(td_value_equal(value, &back));
    for (size_t size = 0; size < packed.size; size++)
        assert_fails(td_value_unpack(&(TdReader){packed.bytes, size}, test_arena(), &back, &error),
                     "damaged");
    td_buffer_free(&packed);

    ck_assert(!td_value_equal(test_json("1"), test_json("1.0")));
    TdValue merged = td_value_merge(test_arena(), value, test_json("{\"a\":{\"c\":[3]},\"f\":2}"));
    ck_assert_str_eq(test_json_text(&merged),
                     "{\"a\":{\"b\":1,\"c\":[3]},\"d\":\"x\",\"e\":1.0,\"f\":2}");
    ck_assert_str_eq(test_json_text(&value->items[0]), "{\"b\":1,\"c\":[1,2]}");
    ck_assert(td_number_widen(0.1F) == 0.1);
}
END_TEST

START_TEST(files_are_written_whole_and_read_within_a_limit) {
    TdError error;
    assert_ok(td_folder_make("Zoë 游戏/inner", &error));
    assert_ok(td_file_write("Zoë 游戏/inner/a.json", "[1, 2]", 6, &error));
    ck_assert_str_eq(test_run("ls 'Zoë 游戏/inner'").out, "a.json\n");
    TdBuffer bytes = {0};
    assert_fails(td_file_read("Zoë 游戏/inner/a.json", 5, &bytes, &error), "limit of 5 bytes");
    assert_fails(td_file_read("Zoë 游戏", 1 << 20, &bytes, &error), "Zoë 游戏: cannot read");
    assert_fails(td_file_read("none", 5, &bytes, &error), "none: cannot open");
    assert_fails(td_file_write("none/a", "", 0, &error), "none/a");
    td_buffer_free(&bytes);
    TdValue value;
    assert_ok(td_json_read_file("Zoë 游戏/inner/a.json", test_arena(), &value, &error));
    ck_assert_str_eq(test_json_text(&value), "[1,2]");
}
END_TEST

TEST_MAIN(values_come_back_as_written, each_value_knows_its_line,
          utf16_is_read_and_other_encodings_are_named, mistakes_give_line_column_and_cause,
          mutated_text_parses_or_fails_cleanly, values_pack_merge_and_compare,
          files_are_written_whole_and_read_within_a_limit)
