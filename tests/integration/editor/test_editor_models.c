// Models in the real window: picking, dropping, naming, flying and previewing.
#include "tests/integration/animation/puppet.h"
#include "tests/support/editor.h"

#include <stdlib.h>

// The game's camera looks straight at the puppet, with 10 units from the bottom edge to the top.
static void write_game(void) {
    puppet_write();
    puppet_write_machine(SOURCE(
        "parameters": [{"name": "speed"}, {"name": "kick", "type": "trigger"}],
        "states": [{"name": "move", "parameter": "speed",
                    "blend": [{"clip": "walk"}, {"clip": "run", "at": 8}]}, {"name": "turn"}],
        "transitions": [{"to": "turn", "when": ["kick"]}]));
    test_write("main.scene.json",
               SOURCE({"format": 1, "entities": [
        {"id": "eye", "components": {"transform": {"position": [0, 0, 5]},
                                     "camera": {"projection": "perspective", "fov": 90}}},
        {"id": "wall", "components": {"transform": {"position": [0, 0, -2]},
                                      "model": {"size": [8, 8, 2], "color": [0.3, 0.4, 0.6]}}},
        {"id": "puppet", "components": {"model": {"file": "puppet.gltf"}, "material": {},
                                        "animator": {}}}]}));
    test_write("project.json", SOURCE({"format": 1, "start_scene": "main.scene.json"}));
    ck_assert_int_eq(test_run("mkdir game && mv *.json puppet.gltf puppet.bin game").status, 0);
}

static const char *saved_scene(void) {
    editor_keys("ctrl+s");
    return test_json_text(test_json(test_read("game/main.scene.json")));
}

static void click_above_origin(double units) {
    EditorWidget origin = editor_await("origin", NULL);
    editor_do("mousemove --window $WINDOW %d %d click 1", origin.x - 3,
              origin.y - (int)(units / strtod(origin.value, NULL)));
}

START_TEST(models_are_picked_named_and_dropped) {
    write_game();
    int editor = editor_start("game");
    editor_await("3D view", "on");
    editor_keys("c");
    click_above_origin(1); // between the body and the head
    editor_await("Inspector/model/Size/x", "8");
    editor_click("Inspector/Add component");
    editor_type("collider\r");
    editor_click("Entities/eye");
    click_above_origin(2);
    editor_await("Inspector/model/File/value", "puppet.gltf");

    editor_click("Inspector/model/Model");
    editor_click("Inspector/animator/State/value");
    editor_type("tur\r");
    editor_click("Inspector/material/Name/value");
    editor_type("ski\r");
    editor_picture("models");
    editor_drag("Assets/puppet.gltf", "origin", -60, 0);
    const char *scene = saved_scene();
    assert_contains(scene, "\"material\":{\"name\":\"skin\"},\"animator\":{\"state\":\"turn\"}");
    assert_contains(scene, "\"collider\":{\"size\":[8,8,2]}");
    assert_contains(scene, ",-1]},\"model\":{\"file\":\"puppet.gltf\"}"); // on the wall's face
    editor_quit(editor);
}
END_TEST

START_TEST(the_camera_flies_while_the_right_button_is_held) {
    write_game();
    int editor = editor_start("game");
    editor_keys("e");
    EditorWidget origin = editor_await("origin", NULL);
    editor_do("mousemove --window $WINDOW %d %d mousedown 3", origin.x, origin.y);
    editor_do("keydown w");
    while (strtod(editor_value("origin"), NULL) >= strtod(origin.value, NULL))
        editor_do("sleep 0.01");
    editor_do("keyup w");
    editor_do("mouseup 3");
    ck_assert(!editor_find("Add here").found);
    editor_await("Rotate", "on"); // W has not chosen the tool that moves
    editor_quit(editor);
}
END_TEST

START_TEST(clips_are_scrubbed_and_machines_tried) {
    write_game();
    int editor = editor_start("game");
    editor_click_with("Assets/puppet.gltf", NULL, 1, 2);
    editor_click("Preview/Clip/value");
    editor_click("Preview/Clip/run");
    editor_click("Preview/Time/value");
    editor_await("Preview/Time/number", "0.25");

    editor_click("Preview/File");
    editor_click("Preview/File/puppet.animator.json");
    editor_click("Preview/speed/value");
    ck_assert_double_eq_tol(strtod(editor_value("Preview/speed/number"), NULL), 4, 0.1);
    editor_picture("machine");
    editor_click("Preview/kick/Trigger");
    editor_await("Preview/State/value", "move");
    editor_click("Preview/Run it");
    editor_await("Preview/State/value", "turn");
    editor_quit(editor);
}
END_TEST

TEST_MAIN(models_are_picked_named_and_dropped, the_camera_flies_while_the_right_button_is_held,
          clips_are_scrubbed_and_machines_tried)
