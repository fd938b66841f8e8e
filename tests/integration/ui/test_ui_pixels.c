// What text and widgets look like, and the instances that view widgets show.
#include "runtime/app/insets.h"
#include "tests/integration/render/allocations.h"
#include "tests/integration/render/scenes.h"
#include "tests/integration/ui/widgets.h"

static TdError error;

#define SMALL "\"window\": {\"size\": [64, 64]}, \"ui\": {\"height\": 64},"

// The pixels of one row that are neither ink nor ground.
static int soft_pixels(const TdImage *picture, int y, int *inked) {
    int soft = 0;
    for (int x = *inked = 0; x < (int)picture->width; x++) {
        uint32_t red = test_pixel(picture, x, y) >> 24;
        *inked += red > 200;
        soft += red > 4 && red <= 200;
    }
    return soft;
}

START_TEST(a_letter_has_sharp_edges_at_any_scale) {
    const char *const scenes[] = {
        SOURCE([{"components": {"text": {"text": "l", "size": 40}}}]),
               SOURCE([{"components": {"label": {"text": "l", "size": 40}}}])};
    for (int i = 0; i < 2; i++) {
        TestGame game = widgets_start(SMALL, scenes[i]);
        for (int scale = 1; scale <= 9; scale *= 3) {
            TestCanvas canvas = test_canvas_open(64 * scale, 64 * scale, NULL);
            int inked, soft = soft_pixels(scene_show(&canvas, (TdGameView){game.instance}),
                                          32 * scale, &inked);
            ck_assert_int_le(soft, 2);
            ck_assert_int_ge(inked, 2 * scale);
            ck_assert_int_le(inked, 5 * scale);
            test_canvas_close(&canvas);
        }
        test_game_close(&game);
    }
}
END_TEST

START_TEST(slices_bars_themes_and_clipping_cover_the_right_pixels) {
    TdImage *frame =
        test_image(3, 3, (uint32_t[]){RED, GREEN, RED, GREEN, BLUE, GREEN, RED, GREEN, RED});
    assert_ok(td_image_write_png(frame, "frame.png", &error));
    td_image_release(frame);
    test_write("a.theme.json",
               SOURCE({"styles": {
        "panel": {"image": "frame.png", "slice": [1, 1, 1, 1], "image_scale": 4},
        "control": {"radius": 0}, "button": {"focused": {"background": [1, 1, 0], "border": 0}}}}));
    TestGame game = widgets_start(
        "\"window\": {\"size\": [64, 64]}, \"ui\": {\"height\": 64, \"theme\": \"a.theme.json\"},",
        SOURCE([
        {"components": {"widget": {"anchor": "top_left", "size": [30, 20]}, "panel": {}}},
        {"components": {"widget": {"anchor": "bottom", "size": [40, 4]}, "image": {"filled": 0.25, "empty_color": [1, 0, 1]}}},
        {"id": "roll", "components": {"widget": {"anchor": "right", "size": [10, 10]}, "column": {"scroll": true}}},
        {"parent": "roll", "components": {"widget": {"size": [10, 40]}, "button": {}}}]));
    test_step(game.instance, 1);
    TestCanvas canvas = test_canvas_open(128, 128, NULL);
    const TdImage *picture = scene_show(&canvas, (TdGameView){game.instance});
    assert_area(picture, 52, 32, 8, 8, RED);
    assert_area(picture, 8, 0, 44, 8, GREEN);
    assert_bounds(picture, BLUE, 8, 8, 44, 24);
    assert_bounds(picture, WHITE, 24, 120, 20, 8);
    assert_bounds(picture, MAGENTA, 44, 120, 60, 8);
    assert_bounds(picture, YELLOW, 108, 54, 20, 20);
    assert_area(scene_show(&canvas, (TdGameView){game.instance, .bare = true}), 0, 0, 128, 128,
                BLACK);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

// A run, drawn as a host draws it.
typedef struct Host {
    TestGame files;
    TdRun *run;
    TestCanvas canvas;
    TdGameView view;
    TdInsets insets;
} Host;

static Host open_host(TestGame files) {
    Host host = {files, .canvas = test_canvas_open(64, 64, NULL)};
    host.run = td_run_create(
        &(TdRunDef){files.resource, .save_folder = "saves", .waits_for_saves = true}, &error);
    assert_ok(host.run && td_run_start(host.run, &error));
    host.view = (TdGameView){td_run_instance(host.run), host.canvas.target};
    return host;
}

static bool run_frame(Host *host, int ticks) {
    bool ok = true, again = false;
    while (ticks--)
        ok = ok && td_run_step(host->run, NULL, &error);
    return ok && td_views_record(NULL, &host->view, 1, &error) &&
           td_insets_update(&host->insets, host->canvas.renderer, host->run, &host->view, &again,
                            &error) &&
           (!again || td_views_record(NULL, &host->view, 1, &error)) &&
           td_views_draw(host->canvas.renderer, &host->view, 1, &error);
}

static const TdImage *after(Host *host, const char *lua, int ticks) {
    if (lua) {
        test_eval(host->view.instance, lua);
        assert_ok(td_run_changed(host->run, NULL, &error));
    }
    assert_ok(run_frame(host, ticks));
    return test_canvas_finish(&host->canvas);
}

static void close_host(Host *host) {
    td_insets_free(&host->insets, host->canvas.renderer);
    td_view_free(&host->view);
    test_canvas_close(&host->canvas);
    td_run_destroy(host->run);
    test_game_close(&host->files);
}

// The red square starts at x = 30 and moves a pixel a tick. The view widget covers the game.
START_TEST(a_view_shows_a_slot_a_scene_or_the_past) {
    Host host = open_host(widgets_start(
        SMALL,
        SOURCE([
        {"id": "hero", "components": {"motion": {"velocity": [60, 0, 0]}, "sprite": {"size": [4, 4], "color": [1, 0, 0]}}},
        {"id": "view", "components": {"widget": {"fill": "both"}, "view": {"slot": "a"}}}])));
#define SET(field, value) " scene.find('view'):set('view', '" field "', " value ") "
    after(&host, NULL, 5);
    ck_assert_uint_eq(host.insets.pictures.count, 0);
    assert_bounds(after(&host, "saves.write('a')", 5), RED, 35, 30, 4, 4);
    assert_bounds(after(&host, "saves.write('a')", 5), RED, 40, 30, 4, 4);
    assert_bounds(after(&host, SET("camera", "'hero'") SET("height", "32"), 1), RED, 28, 28, 8, 8);
    assert_bounds(after(&host,
                        SET("camera", "''") SET("height", "0") SET("slot", "''")
                            SET("scene", "'main.scene.json'") SET("play", "true"),
                        3),
                  RED, 33, 30, 4, 4);
    assert_bounds(after(&host, SET("scene", "''") SET("ticks", "{-8, -4}"), 3), RED, 44, 30, 4, 4);
    assert_bounds(after(&host, NULL, 3), RED, 42, 30, 4, 4);
    after(&host, "scene.find('view'):destroy()", 1);
    ck_assert_uint_eq(host.insets.shown.count, 0);
    close_host(&host);
}
END_TEST

// The red square starts at x = 30 and moves eight pixels a tick.
START_TEST(slow_motion_moves_in_every_frame) {
    Host host = open_host(widgets_start(
        SMALL,
        SOURCE([
        {"components": {"motion": {"velocity": [480, 0, 0]}, "sprite": {"size": [4, 4], "color": [1, 0, 0]}}},
        {"components": {"widget": {"fill": "both"}, "view": {"scene": "main.scene.json", "play": true, "speed": 0.25}}}])));
    after(&host, NULL, 0);
    for (int tick = 1; tick <= 9; tick++) {
        host.view.lag = 0.5f;
        assert_bounds(after(&host, NULL, 1), RED, 29 + 2 * tick, 30, 4, 4);
        host.view.lag = 0;
        assert_bounds(after(&host, NULL, 0), RED, 30 + 2 * tick, 30, 4, 4);
    }
    host.view.lag = 1; // as when a pause ends: back across a tick of the inset's
    assert_bounds(after(&host, NULL, 0), RED, 46, 30, 4, 4);
    close_host(&host);
}
END_TEST

START_TEST(a_steady_frame_of_text_and_widgets_allocates_nothing) {
    test_needs_linux("the linker's --wrap to reach the engine");
    Host host = open_host(widgets_start(
        SMALL,
        SOURCE([
        {"components": {"text": {"text": "In the world", "outline": 1}, "motion": {"velocity": [1, 0, 0]}}},
        {"id": "menu", "components": {"panel": {}, "column": {}}},
        {"parent": "menu", "components": {"view": {"scene": "main.scene.json"}}},
        {"parent": "menu", "components": {"text_field": {"value": "Zoë"}}},
        {"parent": "menu", "components": {"slider": {"text": "Volume"}}},
        {"parent": "menu", "components": {"binding": {"action": "jump"}}},
        {"parent": "menu", "components": {"list": {"items": ["a", "b"]}}}])));
    bool ok = true;
    int warming = 0;
    for (int frame = 0; frame < 150 && ok; frame++) {
        if (frame == 4)
            warming = atomic_exchange(&allocations, 0);
        ok = run_frame(&host, 1) && td_renderer_submit(host.canvas.renderer, &error);
    }
    int steady = allocations;
    assert_ok(ok);
    ck_assert_int_gt(warming, 0);
    ck_assert_int_eq(steady, 0);
    close_host(&host);
}
END_TEST

// Saves from the pause menu, goes to the title and loads, on several threads.
START_TEST(the_sample_plays_through_under_verify) {
    const char *log = "", *const taps[] = {"ui_accept", "talk",      "talk",      "talk",
                                           "talk",      "talk",      "pause",     "ui_down",
                                           "ui_accept", "ui_accept", "ui_cancel", "ui_down",
                                           "ui_down",   "ui_accept", "ui_down",   "ui_accept",
                                           "ui_accept", "pause"};
    for (size_t i = 0; i < 2 * TD_COUNT(taps); i++)
        log = test_format("%s{\"tick\": %zu, \"action\": \"%s\", \"value\": %d}\n", log, 2 + 2 * i,
                          taps[i / 2], !(i % 2));
    test_write("log", log);
    TestRun run = test_run(
        "tandem-player '" TEST_SOURCE_DIR
        "/projects/menus' --headless --verify --input log --ticks 80 "
        "--instances 2 --jobs 2 --save-dir saves --size 320x180 --screenshot out.png "
        "--eval 'return {scene.current(), states.count(), #saves.list(), game.tick() < 60}'");
    ck_assert_str_eq(run.err, "");
    ck_assert_str_eq(run.out, "[\"game.scene.json\",1,1,true]\n[\"game.scene.json\",1,1,true]\n");
}
END_TEST

TEST_MAIN(a_letter_has_sharp_edges_at_any_scale,
          slices_bars_themes_and_clipping_cover_the_right_pixels,
          a_view_shows_a_slot_a_scene_or_the_past, slow_motion_moves_in_every_frame,
          a_steady_frame_of_text_and_widgets_allocates_nothing,
          the_sample_plays_through_under_verify)
