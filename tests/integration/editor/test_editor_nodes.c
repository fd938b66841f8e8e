// The node editor, in the editor's real window.
#include "tests/plugins/tally.h"
#include "tests/support/editor.h"

static void open_graph(const char *name) {
    editor_keys("ctrl+p");
    editor_type(name);
    editor_keys("Return");
    editor_await("canvas", NULL);
    editor_command("Maximise panel");
}

static void choose(const char *search, const char *type) {
    editor_await("Nodes/Search", NULL);
    editor_type(search);
    editor_click(type);
}

static void set_value(const char *pin, const char *text) {
    editor_click(pin);
    editor_await("Value/value", NULL);
    editor_type(text);
    editor_keys("Return");
    editor_await(pin, text);
}

static void write_project(const char *nodes) {
    test_write("project.json", SOURCE({"start_scene": "main.scene.json"}));
    test_write("main.scene.json",
               SOURCE({"entities": [{"id": "hero", "components": {"script": {"file": "hero.graph.json"}}}]}));
    test_write("hero.graph.json", test_format("{\"format\": 1, \"nodes\": [\n%s\n]}\n", nodes));
}

START_TEST(a_graph_is_built_with_the_mouse_and_played) {
    write_project("");
    // Other files that change meanwhile must cancel no drag and no popup.
    test_spawn("sh -c 'while sleep 0.3; do echo >>notes.txt; done'");
    const int editor = editor_start(".");
    open_graph("hero.graph");
    editor_click_with("canvas", NULL, 3, 1);
    choose("on update", "on.update");
    editor_drag("update", "update", -400, -120);
    editor_drag("update/>next", "update/>next", 330, 0);
    choose("set position", "entity:set_position");
    editor_await("set_position", "\"x\" needs a wire or a value");
    set_value("set_position/=y", "7");

    editor_drag("update/>dt", "set_position/<entity", 0, 0);
    test_await("grep -q 'takes the type entity, not number' editor.log");
    ck_assert_str_eq(editor_value("set_position/<entity"), "free");

    // Only what gives a number is offered for a number.
    editor_drag("set_position/<x", "set_position/<x", -60, 110);
    editor_await("Nodes/Search", NULL);
    editor_type("game");
    editor_await("game.tick", NULL);
    ck_assert(!editor_find("game.quit").found);
    editor_picture("palette");
    editor_click("game.tick");
    editor_await("problems", "none");
    editor_keys("ctrl+s");
    test_await("grep -q tick.result hero.graph.json");
    assert_contains(test_run("tandem-player . --headless --ticks 5 --eval \"return "
                             "table.concat({scene.find('hero'):position()}, ' ')\"")
                        .out,
                    "5.0 7.0");

    editor_click("set_position");
    editor_keys("b");
    editor_keys("F5");
    editor_await("following", "paused");
    editor_await("tick/live result", "1");
    editor_await("update/live dt", "0.016667");
    editor_picture("breakpoint");
    editor_quit(editor);
}
END_TEST

START_TEST(a_faulty_graph_opens_and_loses_nothing) {
    write_project(
        "{\"id\": \"start\", \"type\": \"on.start\", \"at\": [0, 0], \"flow\": {\"next\": "
        "\"old\"}},\n"
        "// Kept.\n"
        "{\"id\": \"old\", \"type\": \"gone.away\", \"at\": [280, 0], \"values\": {\"n\": 4}}");
    const char *before = test_read("hero.graph.json");
    const int editor = editor_start(".");
    open_graph("hero.graph");
    editor_await("old", "nothing declares the type");
    editor_await("old/=n", "4");

    const EditorWidget start = editor_find("start"), old = editor_find("old");
    editor_do("mousemove --window $WINDOW %d %d mousedown 1 mousemove_relative 8 8", start.x - 30,
              start.y - 30);
    editor_do("mousemove --window $WINDOW %d %d", old.x + 40, old.y + 140);
    editor_do("mouseup 1");
    editor_keys("ctrl+c");
    editor_keys("ctrl+v");
    editor_await("old2/entry", "joined");
    editor_picture("faulty");
    editor_click("old");
    editor_keys("Delete");
    editor_await("start/>next", "free");
    editor_keys("ctrl+s");
    test_await("grep -q old2 hero.graph.json");
    editor_keys("ctrl+z ctrl+z ctrl+s");
    test_await("! grep -q old2 hero.graph.json");
    ck_assert_str_eq(test_read("hero.graph.json"), before);
    editor_quit(editor);
}
END_TEST

static void set_code(const char *code) {
    editor_click("code/=code");
    editor_fill("Value/value", code);
    editor_click("Apply");
}

START_TEST(edits_reach_the_running_game_and_errors_their_nodes) {
    write_project(
        SOURCE(
{"id": "update", "type": "on.update", "at": [0, 0], "flow": {"next": "show"}},
{"id": "code", "type": "lua", "at": [0, 100], "values": {"pins": "() -> n: number", "code": "return 1"}},
{"id": "show", "type": "entity:set_angle", "at": [280, 0], "wires": {"radians": "code.n"}}));
    ck_assert_int_eq(test_run("mkdir game && mv *.json game").status, 0);
    const int editor = editor_start("game");
    open_graph("hero.graph");
    editor_keys("F5");
    editor_click("Tabs/hero.graph.json/tab");
    editor_await("code/live n", "1");
    set_code("return = 2");
    editor_await("code", "unexpected symbol");
    set_code("return 2");
    editor_await("problems", "none");
    editor_keys("ctrl+s");
    editor_await("code/live n", "2");
    set_code("error(\"boom\")");
    editor_keys("ctrl+s");
    // A reload that would fault is refused, so the game is begun again.
    editor_click("Toolbar/Stop");
    editor_click("Toolbar/Play");
    editor_await("Tabs/Game/tab", NULL);
    editor_click("Tabs/hero.graph.json/tab");
    editor_await("code", "boom");
    editor_picture("fault");
    editor_quit(editor);
}
END_TEST

START_TEST(a_plugin_function_is_in_the_palette) {
    write_project("");
    write_tally_project();
    build_plugin(TALLY_SOURCE, "", "plugins/tally.so");
    const int editor = editor_start(".");
    open_graph("hero.graph");
    editor_keys("space");
    choose("tally read", "tally.read");
    editor_await("read/>updates", NULL);
    editor_keys("ctrl+s");
    test_await("grep -q tally.read hero.graph.json");
    editor_quit(editor);
}
END_TEST

START_TEST(the_sample_opens_with_its_lua) {
    ck_assert_int_eq(test_run("cp -r '%s/projects/nodes/.' .", TEST_SOURCE_DIR).status, 0);
    const int editor = editor_start(".");
    open_graph("basket.graph");
    editor_await("problems", "none");
    const int width = editor_await("update", NULL).width;
    editor_picture("sample");
    editor_click_with("update", NULL, 4, 2);
    ck_assert_int_gt(editor_find("update").width, width);
    editor_click("Show the Lua");
    editor_picture("lua");
    editor_quit(editor);
}
END_TEST

TEST_MAIN(edits_reach_the_running_game_and_errors_their_nodes,
          a_graph_is_built_with_the_mouse_and_played, a_faulty_graph_opens_and_loses_nothing,
          a_plugin_function_is_in_the_palette, the_sample_opens_with_its_lua)
