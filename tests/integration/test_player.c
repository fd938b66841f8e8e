// tandem-player without a window: its flags, its results and its errors.
#include "player/player.h"
#include "resources/project.h"
#include "runtime/render/image.h"
#include "tests/support/desktop.h"
#include "tests/support/game.h"
#include "tests/support/locale.h"

#include <signal.h>
#include <stdio.h>

#define PLAY "tandem-player game --headless "

// A game of one script, whose `update` has this body.
static void write_game(const char *update) {
    test_write("game/project.json",
               "{\"format\": 1, \"start_scene\": \"main.scene.json\", \"extensions\": {\n"
               "  \"input\": {\"actions\": {\"jump\": [\"key:space\"], \"move\": []}}}}");
    test_write(
        "game/main.scene.json",
        "{\"entities\": [{\"id\": \"main\", \"components\": {\n"
        "  \"camera\": {\"background\": [0, 0, 1]}, \"script\": {\"file\": \"main.lua\"}}}]}");
    test_write("game/main.lua",
               test_format("local Main = {}\n"
                           "function Main:start() state.luck = math.random(1000000) end\n"
                           "function Main:update(dt)\n%s\nend\nreturn Main\n",
                           update));
}

static const char *output(const char *command) {
    TestRun run = test_run("%s", command);
    ck_assert_msg(run.status == 0 && !run.err[0], "%s: %d %s", command, run.status, run.err);
    return run.out;
}

static void expect_failure(const char *command, int status, const char *part) {
    TestRun run = test_run("%s", command);
    assert_contains(run.err, part);
    ck_assert_int_eq(run.status, status);
}

// The number that the script draws with this seed, and a newline.
static const char *luck_of(int seed) {
    return output(test_format(PLAY "--ticks 0 --seed %d --eval 'return state.luck'", seed));
}

START_TEST(help_and_version_need_no_project) {
    assert_contains(output("tandem-player --help"), "--screenshot FILE.png");
    ck_assert_str_eq(output("tandem-player --version"), "tandem-player " TD_VERSION "\n");
    // The manual describes every flag that the program has.
    ck_assert_str_eq(output("for flag in $(tandem-player -h | grep -o '^  --[a-z-]*'); do "
                            "grep -qe \"\\`$flag\" '" TEST_SOURCE_DIR "/docs/player.md' || "
                            "echo $flag; done"),
                     "");
}
END_TEST

START_TEST(wrong_usage_is_status_2) {
    static const char *const cases[][2] = {
        {"", "name the folder of a project"},
        {"a b", "one project at a time"},
        {"a --tick 5", "(did you mean \"--ticks\"?)"},
        {"a --ticks", "--ticks needs a value"},
        {"a --screenshot --report", "--screenshot needs a value"},
        {"a --ticks -1", "whole number"},
        {"a --ticks 1.5", "whole number"},
        {"a --seed 18446744073709551616", "whole number"},
        {"a --instances 0", "from 1 to 65536"},
        {"a --jobs=", "whole number"},
        {"a --size 640", "such as 1280x720"},
        {"a --size 0x10", "such as 1280x720"},
        {"a --size 10x99999", "such as 1280x720"},
        {"a --set size=1", "EXTENSION.KEY=JSON"},
        {"a --renderer metal", "vulkan or d3d12"},
        {"a --report=yes", "takes no value"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++)
        expect_failure(test_format("tandem-player %s", cases[i][0]), 2, cases[i][1]);
}
END_TEST

START_TEST(faults_in_files_are_status_1) {
    write_game("");
    expect_failure("tandem-player nowhere --headless", 1, "nowhere");
    expect_failure(PLAY "--ticks 1 --scene none.scene.json", 1, "none.scene.json");
    expect_failure(PLAY "--ticks 1 --set 'window.sise=[1,1]'", 1, "did you mean \"size\"");
    expect_failure(PLAY "--ticks 1 --set 'window.size=[0,1]'", 1, "size");
    expect_failure(PLAY "--ticks 1 --input none.jsonl", 1, "none.jsonl");
    expect_failure(PLAY "--ticks 1 --eval 'return 1 +'", 1, "--eval:1:");
    expect_failure(PLAY "--ticks 1 --report >/dev/full", 1, "cannot write");
    write_game("input.down('jmup')");
    expect_failure(PLAY "--ticks 1", 1, "main.lua:4: ");
    expect_failure(PLAY "--ticks 1", 1, "unknown action \"jmup\" (did you mean \"jump\"?)");
    write_game("input.down('jump', 5)");
    expect_failure(PLAY "--ticks 1", 1, "players are 1 to 4");
}
END_TEST

START_TEST(missing_devices_say_what_to_do) {
    test_needs_linux("X11, Wayland and Vulkan's loader");
    write_game("");
    expect_failure("env -u DISPLAY -u WAYLAND_DISPLAY tandem-player game", 1, "--headless");
    expect_failure("env -u DISPLAY WAYLAND_DISPLAY=\"$PWD/none\" tandem-player game", 1, "Wayland");
    expect_failure("VK_ICD_FILENAMES=none " PLAY "--ticks 0 --screenshot a.png", 1, "Vulkan");
    // A headless run needs no back end at all.
    output("cp \"$(command -v tandem-player)\" . && ./" PLAY "--ticks 1");
    expect_failure("./tandem-player game", 1, "the glfw back end is missing");
    test_write("plugins/glfw.so", "not a library");
    expect_failure("./tandem-player game", 1, "glfw.so: cannot load");
    expect_failure("cp '" TEST_BUILD_DIR
                   "/plugins/vulkan.so' plugins/glfw.so; ./tandem-player game",
                   1, "lacks td_window_backend");
}
END_TEST

START_TEST(flags_shape_the_run) {
    write_game("if game.tick() == 70 then game.quit() end");
    ck_assert_str_eq(output(PLAY "--ticks=7 --eval 'return game.tick(), {a = true}'"),
                     "[7,{\"a\":true}]\n");
    ck_assert_str_eq(output(PLAY "--ticks 0 --eval '-- nothing'"), "null\n");
    ck_assert_str_eq(output(PLAY "--ticks 500 --eval 'return game.tick()'"), "70\n");
    ck_assert_str_eq(test_run(PLAY "--eval 'return game.tick()'").out, "70\n");
    ck_assert_str_eq(output(PLAY "--ticks 0 --eval 'return state.luck'"), luck_of(0));
    ck_assert_str_ne(luck_of(0), luck_of(1));
    test_write("game/two.scene.json", "{\"entities\": [{}, {}]}");
    ck_assert_str_eq(
        output("tandem-player --headless --ticks 1 --scene two.scene.json --size 64x32 "
               "--set 'input.actions={\"run\":[]}' game/project.json --eval "
               "'return scene.count(), input.down(\"run\"), input.view_size() == 64'"),
        "[2,false,true]\n");
    output(PLAY
           "--ticks 3 --eval 'print(\"hi\")' --report | tr '\\n' ' ' | grep -Ex "
           "'hi null \\{\"instance\":0,\"tick\":3,\"hash\":\"[0-9a-f]{16}\",\"bytes\":[0-9]+\\} '");
}
END_TEST

START_TEST(an_input_log_holds_values_and_makes_edges) {
    write_game(
        "local p, r = input.pressed('jump'), input.released('jump')\n"
        "local x, y = input.pointer()\n"
        "local _, wheel = input.wheel()\n"
        "print(('%s%s%s %g %g %g %g %g'):format(p and 'P' or '-', input.down('jump') and 'D' "
        "or '-', r and 'R' or '-', input.value('move', 2), x, y, wheel, input.view_size()))");
    test_write("log.jsonl", "\xEF\xBB\xBF{\"tick\": 2, \"player\": 1, \"action\": \"jump\", "
                            "\"value\": 1}\r\n\r\n"
                            "{\"tick\": 4, \"action\": \"jump\", \"value\": 0}\r\n"
                            "{\"tick\": 5, \"action\": \"jump\"}\r\n"
                            "{\"tick\": 5, \"action\": \"jump\", \"value\": 0}\r\n"
                            "// out of order from here\r\n"
                            "{\"tick\": 3, \"player\": 2, \"action\": \"move\", \"value\": -0.25}\n"
                            "{\"tick\": 2, \"pointer\": [10, 20.5]}\n"
                            "{\"tick\": 3, \"wheel\": [0, 2]}\n"
                            "{\"tick\": 6, \"view\": [900, 720]}");
    ck_assert_str_eq(output(PLAY "--input log.jsonl"), "--- 0 0 0 0 1280\n"
                                                       "PD- 0 10 20.5 0 1280\n"
                                                       "-D- -0.25 10 20.5 2 1280\n"
                                                       "--R -0.25 10 20.5 0 1280\n"
                                                       "P-R -0.25 10 20.5 0 1280\n"
                                                       "--- -0.25 10 20.5 0 900\n");
}
END_TEST

START_TEST(a_bad_input_log_is_refused_before_the_game_starts) {
    static const char *const cases[][2] = {
        {"{\"tick\": 9, \"action\": \"jmup\"}", "(did you mean \"jump\"?)"},
        {"{\"tick\": 9, \"action\": \"jump\", \"valeu\": 1}", "(did you mean \"value\"?)"},
        {"{\"tick\": 9, \"actoin\": \"jump\"}", "\"action\""},
        {"{\"tick\": 9, \"action\": \"jump\", \"player\": 5}", "player"},
        {"{\"tick\": 9, \"action\": \"jump\", \"value\": 2}", "value"},
        {"{\"tick\": 9, \"action\": null}", "action"},
        {"{\"tick\": 9, \"view\": [0, 1]}", "view"},
        {"{\"tick\": 0, \"action\": \"jump\"}", "the first tick is 1"},
        {"{\"tick\": \"9\", \"action\": \"jump\"}", "tick"},
        {"{\"action\": \"jump\"}", "no \"tick\""},
        {"[9]", "expected an object"},
        {"{\"tick\": 9,", ""},
    };
    write_game("print('ran')");
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        test_write("log.jsonl",
                   test_format("{\"tick\": 1, \"action\": \"jump\"}\n\n%s\n", cases[i][0]));
        TestRun run = test_run(PLAY "--ticks 2 --input log.jsonl");
        assert_contains(run.err, "log.jsonl:3: ");
        assert_contains(run.err, cases[i][1]);
        ck_assert_str_eq(run.out, "");
        ck_assert_int_eq(run.status, 1);
    }
}
END_TEST

START_TEST(printing_is_in_instance_order_on_any_number_of_threads) {
    write_game("for _ = 1, state.luck // 100 do end print(state.luck, game.tick())");
    const char *alone = output("for seed in 0 1 2 3 4 5; do " PLAY "--ticks 50 --seed $seed; done");
    ck_assert_str_eq(output(PLAY "--ticks 50 --instances 6 --jobs 1"), alone);
    ck_assert_str_eq(output(PLAY "--ticks 50 --instances 6 --jobs 8"), alone);
}
END_TEST

START_TEST(a_fault_stops_only_its_instance) {
    write_game("");
    write_game(
        test_format("if game.tick() == 5 and state.luck == %s then error('boom') end", luck_of(1)));
    TestRun run = test_run(PLAY "--ticks 9 --instances 3 --eval 'return game.tick()' --report");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "main.lua:5: boom");
    assert_contains(run.err, "instance 1 (seed 1) stopped in tick 5\n");
    ck_assert_ptr_null(strstr(strstr(run.err, "boom") + 1, "boom"));
    assert_contains(run.out, "9\nnull\n9\n{\"instance\":0,\"tick\":9,");
    assert_contains(run.out, "\"fault\":\"main.lua:5: boom");
    assert_contains(run.out, "{\"instance\":2,\"tick\":9,");
}
END_TEST

// The picture of a game that is all blue, in letters: Blue, Red or blacK at each point.
static const char *colors_at(const char *flags, const int (*points)[2], size_t count) {
    (void)test_run(PLAY "--ticks 9 --screenshot game/shot.png %s", flags);
    TestGame game = test_game_start("game");
    TdError error;
    TdAssetId id;
    assert_ok(td_names_add(td_resource_names(game.resource), "shot.png", &id, &error));
    TdAsset *asset = td_assets_acquire(td_resource_assets(game.resource), id, "image", &error);
    assert_ok(asset);
    const TdImage *image = td_asset_data(asset);
    const char *colors = test_format("%ux%u ", image->width, image->height);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = image->pixels + 4 * (points[i][1] * image->width + points[i][0]);
        colors = test_format("%s%c", colors, pixel[0] ? 'R' : pixel[2] ? 'B' : 'K');
    }
    td_asset_release(asset);
    test_game_close(&game);
    return colors;
}

START_TEST(screenshots_show_tiles_faults_and_bars) {
    write_game("");
    write_game(test_format("if state.luck == %s then error('boom') end", luck_of(1)));
    const int corners[][2] = {{0, 0}, {32, 0}, {48, 12}, {0, 47}, {63, 47}};
    ck_assert_str_eq(colors_at("--size 64x48 --instances 3", corners, 5), "64x48 BRBBK");

    test_write("game/project.json", "{\"start_scene\": \"main.scene.json\", \"extensions\": "
                                    "{\"window\": {\"size\": [40, 20], \"keep_aspect\": true}}}");
    const int column[][2] = {{0, 15}, {0, 16}, {63, 47}, {63, 48}};
    ck_assert_str_eq(colors_at("--size 64x64", column, 4), "64x64 KBBK");
}
END_TEST

START_TEST(an_interrupted_run_still_gives_its_results) {
    write_game("if game.tick() == 1 then print(('x'):rep(100000)) end");
    int player = test_spawn(PLAY "--report >out 2>err");
    test_await("test -s out");
    kill(player, SIGINT);
    ck_assert_int_eq(test_join(player), 128 + SIGINT);
    assert_contains(output("tail -n 1 out"), "\"hash\":\"");
}
END_TEST

START_TEST(any_folder_name_and_working_folder_will_do) {
    test_needs_linux("a program that is one file");
    write_game("");
    test_write("Zoë 游戏/log.jsonl", "{\"tick\": 1, \"action\": \"jump\"}");
    const char *before = output(
        "mkdir away && mv game Zoë* && cp -r \"$(command -v tandem-player)\" '" TEST_BUILD_DIR
        "/plugins' Zoë* && ln -s Zoë*/tandem-player link && chmod -R a-w Zoë* && ls -lR Zoë*");
    TestRun run =
        test_run("cd away && ../link ../Zoë*/game --headless --input ../Zoë*/log.jsonl "
                 "--size 16x16 --screenshot 'ë 戏.png' --eval 'return input.down(\"jump\")'"
                 " && head -c 4 'ë 戏.png'");
    const char *after = output("ls -lR Zoë* && chmod -R u+w Zoë*");
    ck_assert_str_eq(run.err, "");
    ck_assert_str_eq(run.out, "true\n\x89PNG");
    ck_assert_str_eq(after, before);
}
END_TEST

// The player sets no locale, but a program that embeds it may have.
START_TEST(a_german_locale_changes_nothing) {
    write_game("state.x = (state.x or 0.5) + input.value('move') * dt; print(state.x, dt)");
    test_write("log.jsonl", "{\"tick\": 2, \"action\": \"move\", \"value\": 0.75}");
    const char *plain = output(PLAY "--ticks 3 --input log.jsonl --set input.dead_zone=0.25 "
                                    "--eval 'return state.x' --report");
    assert_contains(plain, "0.525");

    test_use_german_locale();
    char *arguments[] = {"player",  "game",           "--headless", "--ticks=3",
                         "--input", "log.jsonl",      "--set",      "input.dead_zone=0.25",
                         "--eval",  "return state.x", "--report"};
    ck_assert(freopen("out", "wb", stdout));
    ck_assert_int_eq(td_player_main(TD_COUNT(arguments), arguments, NULL), 0);
    ck_assert_str_eq(test_read("out"), plain);
}
END_TEST

TEST_MAIN(help_and_version_need_no_project, wrong_usage_is_status_2, faults_in_files_are_status_1,
          missing_devices_say_what_to_do, flags_shape_the_run,
          an_input_log_holds_values_and_makes_edges,
          a_bad_input_log_is_refused_before_the_game_starts,
          printing_is_in_instance_order_on_any_number_of_threads, a_fault_stops_only_its_instance,
          screenshots_show_tiles_faults_and_bars, an_interrupted_run_still_gives_its_results,
          any_folder_name_and_working_folder_will_do, a_german_locale_changes_nothing)
