// One game gives one result, however its files were saved and wherever they stand.
#include "resources/image.h"
#include "resources/project.h"
#include "systems/assets/assets.h"
#include "tests/support/locale.h"
#include "tests/support/script.h"

static void write_game(const char *folder) {
    test_write(
        test_format("%s/project.json", folder),
        "{\n\"start_scene\": \"main.scene.json\",\n"
        "\"extensions\": {\"assets\": {\"budget_mb\": 0.5, \"manifest\": [\"ü/a.png\"]}}}\n");
    test_write(test_format("%s/main.scene.json", folder),
               "{\"entities\": [\n{\"id\": \"a\", \"components\": {\n"
               "\"transform\": {\"position\": [1.5, 0, 0]},\n"
               "\"sprite\": {\"image\": \"ü/a.png\"},\n"
               "\"script\": {\"file\": \"ü/a.lua\", \"properties\": {\"speed\": 0.25}}}}]}\n");
    test_write(test_format("%s/ü/a.lua", folder),
               "local tuning = require 'tuning'\n"
               "local M = {properties = {speed = 0.5}}\n"
               "function M:update()\n"
               "  state.text = [[\nx\n]] .. (self.entity:position() + self.speed * tuning.gain)\n"
               "  assert(game.tick() < 3, 'too late')\n"
               "end\nreturn M\n");
    test_write(test_format("%s/tuning.lua", folder), "return {gain = tonumber('0.5')}\n");
    uint8_t pixels[4] = {1, 2, 3, 4};
    TdError error;
    assert_ok(
        td_image_write_png(&(TdImage){1, 1, pixels}, test_format("%s/ü/a.png", folder), &error));
}

// What the game computes, and its hash.
static const char *result(const char *player, const char *project) {
    TestRun run = test_run("%s '%s' --headless --ticks 2 --eval 'return state.text' --report | "
                           "sed 's/,\"bytes.*//'",
                           player, project);
    ck_assert_str_eq(run.err, "");
    assert_contains(run.out, "\"x\\n1.625\"");
    return run.out;
}

START_TEST(line_ends_and_byte_order_marks_change_nothing) {
    write_game("plain");
    const char *expected = result("tandem-player", "plain");
    static const char *const filters[] = {"sed 's/$/\\r/'", "sed '1s/^/\\xEF\\xBB\\xBF/'",
                                          "tr '\\n' '\\r'",
                                          "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16"};
    for (size_t i = 0; i < TD_COUNT(filters); i++) {
        ck_assert_int_eq(test_run("rm -rf other; cp -r plain other; cd plain; "
                                  "for file in *.json *.lua */*.lua; do "
                                  "cat $file | %s > ../other/$file || exit; done",
                                  filters[i])
                             .status,
                         0);
        ck_assert_str_eq(result("tandem-player", "other"), expected);
        ck_assert_int_eq(test_run("tandem check other").status, 0);
        assert_contains(test_run("tandem-player other --headless --ticks 3").err,
                        "ü/a.lua:7: too late");
    }
}
END_TEST

static uint64_t hash_in_this_process(void) {
    TestGame game = test_game_start("game");
    test_step(game.instance, 2);
    uint64_t hash = test_hash(game.instance);
    test_game_close(&game);
    return hash;
}

START_TEST(decimal_commas_change_nothing) {
    write_game("game");
    uint64_t hash = hash_in_this_process();
    const char *expected = result("tandem-player", "game");
    ck_assert_int_eq(test_run("tandem api --out c").status, 0);
    test_use_german_locale();
    ck_assert_uint_eq(hash_in_this_process(), hash);
    ck_assert_str_eq(result("tandem-player", "game"), expected);
    ck_assert_int_eq(test_run("tandem api --out german && diff -r c german").status, 0);
}
END_TEST

START_TEST(any_folder_name_and_working_folder_will_do_and_nothing_is_written) {
    test_needs_linux("a program that is one file");
    write_game("plain");
    write_game("Zoë 游戏/game");
    TestRun installed =
        test_run("cp '" TEST_BUILD_DIR "/tandem-player' 'Zoë 游戏' && mkdir elsewhere && "
                 "chmod -R a-w Zo* elsewhere && find Zo* elsewhere -printf '%%p %%T@\\n'");
    ck_assert_int_eq(installed.status, 0);
    const char *expected = result("tandem-player", "plain");
    ck_assert_str_eq(result("cd elsewhere && '../Zoë 游戏/tandem-player'", "../Zoë 游戏/game"),
                     expected);
    ck_assert_str_eq(result("cd 'Zoë 游戏/game/ü' && ../../tandem-player", "../project.json"),
                     expected);
    ck_assert_int_eq(test_run("cd elsewhere && tandem check ../Zo*/game").status, 0);
    ck_assert_str_eq(test_run("find Zo* elsewhere -printf '%%p %%T@\\n'; chmod -R u+w .").out,
                     installed.out);
}
END_TEST

START_TEST(a_hundred_instances_hold_one_copy_of_an_image) {
    write_game(".");
    TestGame game = test_game_start(".");
    TdError error;
    TdGameInstance *instances[100];
    TdAssetSet sets[100];
    TdAssets *assets = td_resource_assets(game.resource);
    uint64_t loads = td_assets_statistics(assets).loads;
    for (size_t i = 0; i < TD_COUNT(instances); i++) {
        assert_ok(instances[i] = td_instance_create(game.resource, NULL, &error));
        assert_ok(td_instance_start(instances[i], &error));
        sets[i] = (TdAssetSet){.assets = td_resource_assets(td_instance_resource(instances[i]))};
        const TdImage *image = td_image_set_find(&sets[i], td_name("ü/a.png"));
        ck_assert_int_eq(image->pixels[3], 4);
        ck_assert_ptr_eq(image, td_image_set_find(&sets[0], td_name("ü/a.png")));
    }
    ck_assert_uint_eq(td_assets_statistics(assets).loads, loads + 1);
    for (size_t i = 0; i < TD_COUNT(instances); i++) {
        td_asset_set_free(&sets[i]);
        td_instance_destroy(instances[i]);
    }
    test_game_close(&game);
}
END_TEST

START_TEST(progress_reaches_a_game_only_as_input) {
    write_game(".");
    test_write("later.scene.json", "{}");
    TestGame game = test_game_start(".");
    TdAssets *assets = td_resource_assets(game.resource);
    uint64_t loads = td_assets_statistics(assets).loads;
    ck_assert_str_eq(
        test_eval(game.instance, "assets.preload{'later.scene.json'} return assets.progress()"),
        "1.0");
    TdError error;
    assert_ok(td_instance_step(game.instance, test_json("[{\"loading\": 0.25}]"), &error));
    ck_assert_str_eq(test_eval(game.instance, "return assets.progress()"), "0.25");
    ck_assert_uint_eq(td_assets_statistics(assets).loads, loads);

    TdValue inputs = td_list();
    td_assets_report_progress(game.instance, test_arena(), &inputs);
    ck_assert_uint_eq(td_assets_statistics(assets).loads, loads + 2);
    ck_assert_str_eq(test_json_text(&inputs), "[{\"loading\":1.0}]");
    assert_ok(td_instance_step(game.instance, &inputs, &error));
    td_assets_report_progress(game.instance, test_arena(), &inputs);
    ck_assert_int_eq(inputs.count, 1);
    assert_contains(test_eval(game.instance, "return pcall(assets.preload, {'gone.png'})"),
                    "no file");
    test_game_close(&game);
}
END_TEST

START_TEST(a_setting_that_names_a_missing_file_stops_the_game_unless_it_is_an_image) {
    const struct {
        const char *settings;
        int status;
    } cases[] = {
        {"\"script\": {\"migrate\": \"none.lua\"}", 1},
        {"\"text\": {\"fallbacks\": [\"none.ttf\"]}", 1},
        {"\"assets\": {\"manifest\": {\"tune\": \"none.ogg\"}}", 1},
        {"\"assets\": {\"manifest\": [\"none.png\"]}", 0},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        test_write("project.json", test_format("{\"extensions\": {\n%s}}", cases[i].settings));
        TestRun run = test_run("tandem-player . --headless --ticks 1");
        ck_assert_int_eq(run.status, cases[i].status);
        if (run.status) {
            assert_contains(run.err, "project.json:2: ");
            assert_contains(run.err, "has no file \"none.");
        }
        ck_assert_int_eq(test_run("tandem check .").status, 1);
    }
}
END_TEST

START_TEST(a_missing_scene_or_image_is_named_once) {
    test_write("project.json", "{}");
    test_write("a.lua", "return {properties = {skin = property.asset('image')}}");
    TestRun run =
        test_run("tandem-player . --headless --ticks 0 --instances 3 --scene none.scene.json");
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.err, "--scene: the project has no file \"none.scene.json\"; the path "
                              "starts at the project's folder\n");
    run =
        test_run("tandem-player . --headless --ticks 0 --instances 3 --eval \"for _ = 1, 9 do "
                 "scene.spawn{script = {file = 'a.lua', properties = {skin = 'none.png'}}} end\"");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.err, "--eval:1: warning: the project has no file \"none.png\"\n");
}
END_TEST

TEST_MAIN(line_ends_and_byte_order_marks_change_nothing, decimal_commas_change_nothing,
          any_folder_name_and_working_folder_will_do_and_nothing_is_written,
          a_hundred_instances_hold_one_copy_of_an_image, progress_reaches_a_game_only_as_input,
          a_setting_that_names_a_missing_file_stops_the_game_unless_it_is_an_image,
          a_missing_scene_or_image_is_named_once)
