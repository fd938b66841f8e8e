// The `tandem` tool as people call it: its usage, `new`, `inspect` and `api`.
#include "resources/image.h"
#include "tests/support/test.h"

static void assert_run(TestRun run, int status, const char *part) {
    ck_assert_msg(run.status == status, "status %d: %s%s", run.status, run.out, run.err);
    assert_contains(status ? run.err : run.out, part);
}

START_TEST(wrong_usage_says_what_is_right) {
    assert_run(test_run("tandem --help"), 0, "inspect FILE");
    assert_run(test_run("tandem --version"), 0, "tandem " TD_VERSION);
    assert_run(test_run("tandem new --help"), 0, "--plugin");
    assert_run(test_run("tandem"), 2, "Usage: tandem COMMAND");
    assert_run(test_run("tandem chekc ."), 2, "did you mean \"check\"?");
    assert_run(test_run("tandem new"), 2, "DIR is missing");
    assert_run(test_run("tandem new a b c d e f"), 2, "too many arguments");
    assert_run(test_run("tandem new a --plugins"), 2, "did you mean \"--plugin\"?");
    assert_run(test_run("tandem new a --plugin=yes"), 2, "--plugin takes no value");
    assert_run(test_run("tandem api --out"), 2, "--out needs DIR");
    assert_run(test_run("tandem --help > /dev/full"), 1, "cannot write");
    ck_assert_str_eq(test_run("ls -A").out, "");
}
END_TEST

#ifdef _WIN32 // where a name cannot hold quotes
#define ODD_NAME "Zoë 游戏"
#define ODD_NAME_AS_JSON ODD_NAME
#else
#define ODD_NAME "Zoë \"游戏\""
#define ODD_NAME_AS_JSON "Zoë \\\"游戏\\\""
#endif

START_TEST(a_new_project_checks_and_plays) {
    assert_run(test_run("tandem new '" ODD_NAME "/' && mv Zo* game"), 0, "tandem-player . --watch");
    assert_contains(test_read("game/project.json"), "\"name\": \"" ODD_NAME_AS_JSON "\"");
    assert_run(test_run("tandem check game"), 0, "Checked 4 files: no problems.");
    test_write("keys.jsonl", "{\"tick\": 1, \"action\": \"move_x\", \"value\": 1}\n"
                             "{\"tick\": 1, \"action\": \"move_y\", \"value\": 0.5}\n");
    assert_run(test_run("tandem-player game --headless --ticks 40 --input keys.jsonl"), 0,
               "Score: 1\n");
    assert_contains(test_read("game/.luarc.json"), "\".tandem\"");
    assert_contains(test_read("game/.tandem/tandem.lua"), "function Entity:set_position(x, y, z)");
}
END_TEST

START_TEST(new_overwrites_nothing) {
    test_write("mine/player.lua", "precious");
    assert_run(test_run("tandem new mine"), 1, "mine/player.lua: exists already");
    ck_assert_str_eq(test_run("ls -A mine; cat mine/*").out, "player.lua\nprecious");
    assert_run(test_run("tandem new mine/player.lua/inner"), 1, "mine/player.lua");
}
END_TEST

START_TEST(a_new_plugin_builds_outside_the_tree_and_runs) {
    test_needs_linux("CMake of the same system");
    assert_run(test_run("tandem new 'my game' --plugin"), 0, "cmake --build build");
    assert_run(test_run("tandem check 'my game'"), 1, "build it first");
    assert_run(test_run("cd 'my game' && cmake -B build -G Ninja && cmake --build build"), 0,
               "spin.so");
    assert_run(test_run("tandem check 'my game'"), 0, "no problems");
    // Half a turn a second, for a second, is a rotation of [0, 0, 1, 0].
    assert_run(test_run("tandem-player 'my game' --headless --ticks 60 --eval \""
                        "local coin = scene.find('coin'); spin.reverse(coin, 4); "
                        "return coin:get('transform', 'rotation')[3] > 0.9999 and "
                        "coin:get('spin', 'turns_per_second') == -2\""),
               0, "true");
}
END_TEST

START_TEST(inspect_describes_a_file_or_says_why_not) {
    uint8_t pixels[] = {'1', '2', '3', '4', '5', '6', '7', '8'};
    TdError error;
    assert_ok(td_image_write_png(&(TdImage){2, 1, pixels}, "a.PNG", &error));
    // The CRC-32 of "12345678" is 0x9AE0DAAF.
    const char *facts =
        "{\"type\":\"image\",\"width\":2,\"height\":1,\"rgba8_crc32\":2598427311}\n";
    assert_run(test_run("tandem inspect a.PNG"), 0, facts);
    test_write("project.json", "a broken project does not stand in the way");
    assert_run(test_run("tandem inspect a.PNG"), 0, facts);
    assert_run(test_run("rm project.json; head -c 40 a.PNG > cut.png; tandem inspect cut.png"), 1,
               "cut.png: ");
    assert_run(test_run("tandem inspect absent.png"), 1, "absent.png: ");
    assert_run(test_run("touch a.xyz; tandem inspect a.xyz"), 1, "a.xyz: no asset type");
}
END_TEST

START_TEST(the_committed_reference_is_current) {
    TestRun run = test_run("tandem api --reference now.md && "
                           "diff '" TEST_SOURCE_DIR "/docs/reference.md' now.md | head -n 20");
    ck_assert_int_eq(run.status, 0);
    ck_assert_msg(!*run.out, "run `build/tandem api --reference docs/reference.md`:\n%s", run.out);
}
END_TEST

START_TEST(the_stubs_are_lua) {
    test_write("project.json", "{}");
    assert_run(test_run("tandem api && cp .tandem/tandem.lua . && tandem inspect tandem.lua"), 0,
               "\"type\":\"script\"");
}
END_TEST

static TestRun validate(const char *kind, const char *files) {
    return test_run(
        "/usr/bin/python3 -m jsonschema $(find %s -printf '-i %%p ') api/%s.schema.json", files,
        kind);
}

START_TEST(the_schemas_take_good_files_and_refuse_bad_ones) {
    const char *projects = test_run("cp -r '" TEST_SOURCE_DIR "/projects' . && "
                                    "tandem new projects/new >&2 && ls -d projects/*/")
                               .out;
    assert_contains(projects, "projects/new/\n");
    for (const char *at = projects; *at; at = strchr(at, '\n') + 1) {
        const char *folder = test_format("%.*s", (int)strcspn(at, "\n"), at);
        assert_run(test_run("tandem api %s --out api", folder), 0, "api");
        assert_run(validate("project", test_format("%sproject.json", folder)), 0, "");
        assert_run(validate("scene", test_format("%s -name '*.scene.json'", folder)), 0, "");
    }
    static const char *const refused[][2] = {
        {"{\"sprite\": {\"colour\": [1, 1, 1]}}", "'colour' was unexpected"},
        {"{\"sprite\": {\"color\": [255, 0, 0]}}", "greater than the maximum"},
        {"{\"transform\": {\"position\": [1, 2]}}", "too short"},
        {"{\"camera\": {\"projection\": \"flat\"}}", "is not one of"},
        {"{\"script\": [{\"file\": 3}]}", "is not of type"},
    };
    for (size_t i = 0; i < TD_COUNT(refused); i++) {
        test_write("bad.json",
                   test_format("{\"entities\": [{\"components\": %s}]}", refused[i][0]));
        assert_run(validate("scene", "bad.json"), 1, refused[i][1]);
    }
    test_write("bad.json", "{\"extensions\": {\"assets\": {\"budget_mb\": -1}}}");
    assert_run(validate("project", "bad.json"), 1, "less than the minimum");
}
END_TEST

TEST_MAIN(wrong_usage_says_what_is_right, a_new_project_checks_and_plays, new_overwrites_nothing,
          a_new_plugin_builds_outside_the_tree_and_runs, inspect_describes_a_file_or_says_why_not,
          the_committed_reference_is_current, the_stubs_are_lua,
          the_schemas_take_good_files_and_refuse_bad_ones)
