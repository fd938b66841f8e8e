// Native plugins: what their declarations give them, where they are found, and which are refused.
#include "resources/plugin.h"
#include "runtime/app/save_disk.h"
#include "systems/builtin.h"
#include "tests/plugins/tally.h"
#include "tests/support/script.h"

TD_DECLARE_PLUGIN(tally);

START_TEST(declarations_alone_give_scenes_lua_forks_and_saves) {
    write_tally_project();
    build_plugin(TALLY_SOURCE, "", "plugins/tally" SO);
    TestGame game = test_game_start(".");
    test_step(game.instance, 10);
    assert_eval(game.instance, READ_TALLY, "40,10");

    TdError error;
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    TdSave *save = td_save_capture(game.instance, NULL, &error);
    assert_ok(fork && save && td_save_write(save, "ten.save", &error));
    td_save_destroy(save);
    test_step(fork, 5);
    assert_eval(fork, READ_TALLY, "60,15");
    assert_eval(game.instance, READ_TALLY, "40,10");

    assert_ok(save = td_save_read("ten.save", &error));
    TdGameInstance *loaded = td_save_open(save, game.resource, NULL, &error);
    assert_ok(loaded);
    test_step(loaded, 5);
    ck_assert_uint_eq(test_hash(loaded), test_hash(fork));
    td_save_destroy(save);
    td_instance_destroy(loaded);
    td_instance_destroy(fork);
    test_game_close(&game);

    ck_assert_str_eq(test_run("tandem inspect a.step").out, "{\"type\":\"step\",\"step\":3}\n");
    ck_assert_int_eq(test_run("tandem api").status, 0);
    assert_contains(test_read(".tandem/tandem.lua"), "function tally.read(of) end");
    assert_contains(test_read(".tandem/reference.md"),
                    "| `count` | integer | `0` | The sum \\| so");
    assert_contains(test_read(".tandem/scene.schema.json"), "\"tally\": {");
    assert_contains(test_read(".tandem/project.schema.json"), "\"bonus\": {");
}
END_TEST

START_TEST(the_same_source_links_statically_with_the_same_result) {
    write_tally_project();
    TdError error;
    TestGame linked = {.registry = td_builtin_registry_create(&error)};
    assert_ok(td_plugin_register(linked.registry, td_plugin_tally(), &error));
    linked.resource =
        td_project_open(&(TdProjectDef){.path = ".", .registry = linked.registry}, &error);
    assert_ok(linked.resource);
    assert_ok(linked.instance = td_instance_create(linked.resource, NULL, &error));
    assert_ok(td_instance_start(linked.instance, &error));

    build_plugin(TALLY_SOURCE, "", "tally" SO);
    TestGame shared = test_game_start(".");
    test_step(linked.instance, 7);
    test_step(shared.instance, 7);
    assert_eval(linked.instance, READ_TALLY, "28,7");
    ck_assert_uint_eq(test_hash(linked.instance), test_hash(shared.instance));
    assert_fails(td_plugin_register(linked.registry, td_plugin_tally(), &error),
                 "the plugin name \"tally\" is taken");
    test_game_close(&shared);
    test_game_close(&linked);
}
END_TEST

static void assert_refused(const char *plugins, const char *part) {
    test_write("project.json", test_format("{\n\"plugins\": %s}", plugins));
    TestGame game;
    TdError error;
    assert_fails(test_game_try(".", &game, &error), part);
    test_game_close(&game);
}

static void assert_source_refused(const char *source, const char *part) {
    test_write("odd.c", test_format("#include \"resources/plugin.h\"\n%s\n", source));
    build_plugin("odd.c", "", "plugins/odd" SO);
    assert_refused("[\"odd\"]", test_format("odd" SO ": plugin \"odd\": %s", part));
}

START_TEST(a_faulty_plugin_is_refused_by_name) {
    assert_source_refused("int other;", "it has no entry point td_plugin_odd");
    assert_source_refused("TD_PLUGIN(odd, .abi = 999);", "it was built for plugin ABI 999");
    assert_source_refused("const void *td_plugin_odd(void) { return 0; }",
                          "its entry point returned nothing");
    assert_source_refused("static const TdGameSystemDecl s = {.name = \"scene\"};"
                          "TD_PLUGIN(odd, .systems = TD_SYSTEMS(&s));",
                          "the system name \"scene\" is taken");
#ifndef _WIN32 // where it would not link
    assert_source_refused("void td_absent(void); void f(void) { td_absent(); } TD_PLUGIN(odd, 0);",
                          "cannot load this library: undefined symbol: td_absent");
#endif
    ck_assert_int_eq(test_run("truncate -s 5000 plugins/odd" SO).status, 0);
    assert_refused("[\"odd\"]", "the file is cut short");
    test_write("plugins/odd" SO, "not a library");
    assert_refused("[\"odd\"]", "odd" SO ": plugin \"odd\": cannot load this library");
}
END_TEST

START_TEST(a_faulty_list_is_refused_at_its_line) {
    assert_refused("[\"absent\"]", "project.json:2: plugin \"absent\": there is no absent" SO);
    assert_refused("[\"bin/absent.dll\"]", "the project has no file \"bin/absent" SO "\"");
    assert_refused("[\"../up\"]", "project.json:2: \"../up\" leads out of the project");
    assert_refused("[\"two words\"]", "is not a plugin's name");
    assert_refused("[3]", "project.json:2: expected the name of a plugin");
    assert_refused("\"tally\"", "project.json:2: expected a list of plugins");
    build_plugin(TALLY_SOURCE, "", "one/tally" SO);
    ck_assert_int_eq(test_run("cp -r one two").status, 0);
    assert_refused("[\"one/tally\", \"two/tally\"]", "plugin \"tally\": the name is taken by");
}
END_TEST

TEST_MAIN(declarations_alone_give_scenes_lua_forks_and_saves,
          the_same_source_links_statically_with_the_same_result, a_faulty_plugin_is_refused_by_name,
          a_faulty_list_is_refused_at_its_line)
