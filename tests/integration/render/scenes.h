// Small scenes for the tests of views and sprites.
#pragma once

#include "runtime/game/view.h"
#include "tests/support/game.h"
#include "tests/support/gpu.h"

// Entities, from the JSON of their fields. Joined with "," they are what `scene_start` takes.
#define ENTITY(transform, component, fields)                                                       \
    "{\"components\": {\"transform\": {" transform "}, \"" component "\": {" fields "}}}"
#define SPRITE(at, ...) ENTITY("\"position\": [" at "]", "sprite", #__VA_ARGS__)
#define CAMERA(at, ...) ENTITY("\"position\": [" at "]", "camera", #__VA_ARGS__)

// Starts a game whose window is 64 by 64, so that with no camera a unit is a pixel. Its
// corners.png is red and green above, blue and yellow below.
static inline TestGame scene_start(const char *entities) {
    TdError error;
    TdImage *corners = test_image(2, 2, (uint32_t[]){RED, GREEN, BLUE, YELLOW});
    assert_ok(td_image_write_png(corners, "corners.png", &error));
    td_image_release(corners);
    test_write("project.json", "{\"format\": 1, \"start_scene\": \"main.scene.json\", "
                               "\"extensions\": {\"window\": {\"size\": [64, 64]}}}");
    test_write("main.scene.json", test_format("{\"format\": 1, \"entities\": [%s]}", entities));
    return test_game_start(".");
}

// Draws one frame of a view into the canvas.
static inline const TdImage *scene_show(TestCanvas *canvas, TdGameView view) {
    TdError error;
    view.target = canvas->target;
    assert_ok(td_views_record(NULL, &view, 1, &error));
    assert_ok(td_views_draw(canvas->renderer, &view, 1, &error));
    td_view_free(&view);
    return test_canvas_finish(canvas);
}
