// Editing in the real window, with mouse and keyboard.
#include "runtime/base/json.h"
#include "runtime/base/thread.h"
#include "tests/support/editor.h"

#include <signal.h>
#include <stdlib.h>

// Without the layout, which the tests of documents look at.
static const char *compact(const char *path) {
    return test_json_text(test_json(test_read(path)));
}

static void make_project(void) {
    ck_assert_int_eq(test_run("tandem new game").status, 0);
}

START_TEST(a_game_is_made_from_nothing) {
    int editor = editor_start("");
    editor_fill("Start/Name", "game");
    editor_await("Entities/player", NULL);
    editor_keys("ctrl+n");
    editor_type("level\r");
    editor_await("title", "level.scene.json");

    editor_click("Entities/Add");
    editor_type("sprite\r");
    editor_keys("F2");
    editor_type("ball\r");
    editor_fill("Inspector/sprite/Size/x", "40");
    editor_fill("Inspector/transform/Position/y", "-96");
    editor_click("Inspector/Add component");
    editor_type("new s\r");
    editor_keys("Return");
    editor_fill("Inspector/script/Speed/value", "60");
    editor_keys("shift+g");
    editor_drag("Gizmo/arm/x", "Gizmo/arm/x", 70, 30);
    ck_assert_str_eq(editor_value("Inspector/Position/x"), "128");
    editor_keys("ctrl+d");
    editor_drag("Entities/ball2", "Entities/ball", 0, 0);
    editor_picture("made");
    editor_keys("ctrl+s");
    assert_contains(compact("game/level.scene.json"), "\"id\":\"ball2\",\"parent\":\"ball\"");
    editor_keys("ctrl+z ctrl+z");
    ck_assert(!editor_find("Entities/ball2").found);
    assert_contains(editor_value("title"), "*level");
    editor_keys("ctrl+s");
    ck_assert_str_eq(
        compact("game/level.scene.json"),
        SOURCE({"format":1,"entities":[{"id":"ball","components":{"transform":{"position":[128,-96,0]},"sprite":{"size":[40,64]},"script":{"file":"ball.lua","properties":{"speed":60}}}}]}));

    editor_click_with("Assets/level.scene.json", NULL, 3, 1);
    editor_click("Start the game here");
    editor_quit(editor);
    TestRun run = test_run("tandem-player game --headless --ticks 60 --eval 'return "
                           "math.floor(scene.find(\"ball\"):position() + 0.5)'");
    ck_assert_str_eq(run.out, "188\n");
}
END_TEST

START_TEST(a_new_collider_fits_and_a_new_label_shows) {
    make_project();
    int editor = editor_start("game");
    editor_click("Entities/coin");
    editor_click("Inspector/Add component");
    editor_type("collider\r");
    editor_await("The game's view, with widgets", "off");
    editor_click("Entities/Add");
    editor_type("label\r");
    editor_await("The game's view, with widgets", "on");
    editor_keys("ctrl+s");
    assert_contains(compact("game/main.scene.json"), "\"collider\":{\"size\":[32,32,32]}");
    assert_contains(compact("game/main.scene.json"), "\"label\":{\"text\":\"Text\"}");
    editor_quit(editor);
}
END_TEST

START_TEST(the_viewport_picks_turns_and_takes_drops) {
    make_project();
    test_run("cp " TEST_SOURCE_DIR "/projects/hello/art/moon.png game");
    int editor = editor_start("game");
    EditorWidget origin = editor_await("origin", NULL);
    double unit = strtod(origin.value, NULL);
    editor_do("mousemove --window $WINDOW %d %d click 1", origin.x + (int)(240 / unit),
              origin.y - (int)(120 / unit));
    ck_assert_str_eq(editor_value("Entities/coin"), "selected");
    editor_keys("e");
    editor_drag("Gizmo/ring/z", "Gizmo/center", 0, -60);
    ck_assert_str_eq(editor_value("Inspector/Rotation/z"), "90");
    editor_keys("r");
    editor_drag("Gizmo/arm/x", "Gizmo/arm/x", 0, -76);
    ck_assert_str_eq(editor_value("Inspector/Scale/x"), "2");
    editor_click("Inspector/Scale/reset");
    ck_assert_str_eq(editor_value("Inspector/Scale/x"), "1");
    editor_keys("w 3");
    editor_drag("Gizmo/arm/z", "Gizmo/center", 0, 0);
    ck_assert_double_lt(strtod(editor_value("Inspector/Position/z"), NULL), -10);
    ck_assert_str_eq(editor_value("Inspector/Position/x"), "240");
    editor_picture("3d");

    editor_keys("3 ctrl+c ctrl+v");
    ck_assert_str_eq(editor_value("Entities/coin2"), "selected");
    editor_drag("Assets/moon.png", "origin", -100, 0);
    assert_contains(editor_value("Inspector/sprite/Image/value"), "moon.png");
    editor_click("Entities/player");
    editor_drag("Entities/moon", "Inspector/script/Coin/value", 0, 0);
    editor_keys("ctrl+comma");
    editor_fill("Project settings/Search", "window");
    editor_fill("window/Size/x", "640");
    editor_picture("settings");
    assert_contains(test_read("game/project.json"), "\"window\": {\"size\": [640, 720]}");
    editor_keys("ctrl+z ctrl+shift+s");
    assert_contains(test_read("game/project.json"), "\"window\": {\"size\": [1280, 720]}");
    assert_contains(test_read("game/main.scene.json"), "{\"coin\": \"moon\"}");
    editor_quit(editor);
}
END_TEST

START_TEST(nothing_is_lost) {
    make_project();
    const char *original = test_read("game/main.scene.json");
    int editor = editor_start("game");
    editor_click("Entities/coin");
    editor_fill("Inspector/Id", "gem");
    int usual = editor_await("Splitter/left", NULL).x;
    editor_drag("Splitter/left", "Splitter/left", 80, 0);
    editor_drag("Tabs/Assets/tab", "Entities/Below", 0, 150);
    EditorWidget assets = editor_await("Tabs/Assets/tab", NULL);
    int splitter = editor_await("Splitter/left", NULL).x;
    ck_assert(assets.x == 0 && assets.y > 300 && abs(splitter - usual - 80) <= 1);
    editor_keys("ctrl+q");
    editor_click("Unsaved/Cancel");
    test_await("grep -rq gem home/tandem-editor/recovery && grep -A1 '\"Assets\"' "
               "home/tandem-editor/preferences.json | grep -q 3");
    kill(editor, SIGKILL);
    test_join(editor);
    ck_assert_str_eq(test_read("game/main.scene.json"), original);

    editor = editor_start("game");
    editor_await("Entities/gem", NULL);
    ck_assert_int_eq(editor_await("Tabs/Assets/tab", NULL).y, assets.y);
    ck_assert_int_eq(editor_await("Splitter/left", NULL).x, splitter);
    test_run("sed -i s/camera\\\",/eye\\\",/ game/main.scene.json");
    editor_await("Load theirs", NULL);
    editor_picture("conflict");
    editor_click("Load theirs");
    editor_await("Entities/eye", NULL);
    test_write("game/main.scene.json", "{\n\"entities\": [}");
    editor_await("Failure/text", "main.scene.json:2");
    editor_keys("ctrl+s");
    ck_assert_str_eq(test_read("game/main.scene.json"), "{\n\"entities\": [}");
    editor_quit(editor);
}
END_TEST

START_TEST(what_is_being_typed_is_saved_or_asked_about) {
    make_project();
    int editor = editor_start("game");
    editor_click("Entities/coin");
    editor_click("Inspector/Id");
    editor_type("gem");
    editor_keys("ctrl+s");
    assert_contains(test_read("game/main.scene.json"), "\"id\": \"gem\"");
    editor_keys("F2");
    editor_type("pearl");
    editor_keys("alt+F4");
    editor_click("Unsaved/Cancel");
    test_run("rm game/main.scene.json");
    editor_click("Keep mine");
    assert_contains(test_read("game/main.scene.json"), "\"id\": \"pearl\"");
    editor_quit(editor);
}
END_TEST

static int probed_widgets(void) {
    return (int)strtol(test_run("wc -l <.probe").out, NULL, 10);
}

// Counts work, where the benchmarks take times.
START_TEST(a_large_scene_draws_only_what_shows_and_then_sleeps) {
    make_project();
    TdBuffer text = {0};
    for (int i = 0; i < 10000; i++)
        td_buffer_format(&text,
                         SOURCE({"id": "e%d", "components": {"transform": {"position": [%d, %d, 0]}, "sprite": {"size": [4, 4]}}},) "\n",
                                 i, i % 100 * 6 - 300, i / 100 * 6 - 300);
    test_write("game/main.scene.json", test_format("{\"entities\": [%s]}", td_buffer_text(&text)));
    td_buffer_free(&text);
    int editor = editor_start("game");
    editor_click("origin");
    ck_assert_str_eq(editor_value("Entities/e5050"), "selected");
    ck_assert_int_lt(probed_widgets(), 400);
    editor_keys("ctrl+a Delete");
    editor_await("Status/text", "0 entities");
    editor_keys("ctrl+z");
    editor_await("Status/text", "10000 entities, 10000 selected");
    long frames = strtol(editor_value("frames"), NULL, 10);
    td_sleep(1); // that nothing happens cannot be awaited
    ck_assert_int_le(strtol(editor_value("frames"), NULL, 10), frames + 3);
    editor_quit(editor);
}
END_TEST

START_TEST(flags_are_checked_and_a_screenshot_is_written) {
    make_project();
    ck_assert_int_eq(test_run("tandem-editor game --frames none").status, 2);
    ck_assert_int_eq(test_run("tandem-editor --size").status, 2);
    assert_contains(test_run("tandem-editor --help").out, "--screenshot");
    assert_contains(test_run("tandem-editor -h").out, "--screenshot");
    assert_contains(test_run("env -u DISPLAY -u WAYLAND_DISPLAY tandem-editor game").err,
                    "no display");
    test_desktop_start(1.5);
    ck_assert_int_eq(test_run("tandem-editor nowhere").status, 1);
    TestRun run = test_run("XDG_DATA_HOME=$PWD/home tandem-editor game --size=480x320 --frames 2 "
                           "--screenshot shot.png && tandem inspect shot.png");
    assert_contains(test_json_text(test_json(run.out)), "\"width\":720,\"height\":480");
}
END_TEST

TEST_MAIN(a_game_is_made_from_nothing, a_new_collider_fits_and_a_new_label_shows,
          the_viewport_picks_turns_and_takes_drops, nothing_is_lost,
          what_is_being_typed_is_saved_or_asked_about,
          a_large_scene_draws_only_what_shows_and_then_sleeps,
          flags_are_checked_and_a_screenshot_is_written)
