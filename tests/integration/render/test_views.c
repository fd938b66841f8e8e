// Views: many instances at once, other cameras, interpolation, and what drawing must not do.
#include "resources/project.h"
#include "runtime/game/draw.h"
#include "systems/builtin.h"
#include "tests/integration/render/allocations.h"
#include "tests/integration/render/scenes.h"

#include <stdatomic.h>
#include <stdlib.h>

static TdError error;

// clang-format off
// A red square that starts at the centre and moves 4 pixels a tick.
#define MOVER SOURCE({"components": {"motion": {"velocity": [240, 0, 0]}, \
                                     "sprite": {"size": [4, 4], "color": [1, 0, 0]}}})
#define ON_BLUE CAMERA("0, 0, 0", "background": [0, 0, 1])
#define UNLOADABLE SPRITE("-24, 24, 0", "image": "absent.png") "," \
                   SPRITE("0, 0, 0", "image": "broken.png", "size": [32, 32])
#define TEXTURED SPRITE("0, 0, 0", "image": "corners.png", "size": [2, 2]) "," \
                 SPRITE("9, 0, -1", "image": "corners.png", "source": [1, 1, 1, 1])
// clang-format on

START_TEST(instances_show_side_by_side_after_they_are_gone) {
    TestGame game = scene_start(ON_BLUE "," MOVER "," TEXTURED);
    TdJobs *jobs = td_jobs_create(4);
    TestCanvas canvas = test_canvas_open(3 * 66 - 2, 2 * 66 - 2, &(TdRendererDef){.jobs = jobs});
    TdGameView views[6];
    for (size_t i = 0; i < 6; i++)
        views[i] = (TdGameView){NULL, canvas.target, td_view_tile(canvas.target, i, 6, 2)};
    for (int i = 0; i < 4; i++) {
        assert_ok(views[i].instance = td_instance_fork(game.instance, NULL, &error));
        test_step(views[i].instance, 4 + i);
    }
    views[4].instance = views[0].instance;
    assert_ok(td_views_record(jobs, views, 6, &error));
    for (int i = 0; i < 4; i++)
        td_instance_destroy(views[i].instance);
    test_game_close(&game);

    assert_ok(td_views_draw(canvas.renderer, views, 6, &error));
    const TdImage *picture = test_canvas_finish(&canvas);
    for (int i = 0; i < 5; i++) {
        int x = i % 3 * 66, y = i / 3 * 66;
        assert_area(picture, x + 46 + i % 4 * 4, y + 30, 4, 4, RED);
        assert_area(picture, x + 45 + i % 4 * 4, y, 1, 64, BLUE);
        assert_pixel(picture, x + 32, y + 31, GREEN);
    }
    assert_area(picture, 132, 66, 64, 64, BLACK);
    assert_area(picture, 64, 0, 2, 130, 0);
    for (size_t i = 0; i < 6; i++)
        td_view_free(&views[i]);
    test_canvas_close(&canvas);
    td_jobs_destroy(jobs);
}
END_TEST

START_TEST(another_camera_and_another_shape) {
    TestGame game = scene_start(ON_BLUE "," MOVER);
    TestCanvas canvas = test_canvas_open(256, 128, NULL);
    assert_bounds(scene_show(&canvas, (TdGameView){game.instance}), RED, 124, 60, 8, 8);
    TdCamera camera = td_camera_default(32);
    camera.pose.origin.x = 10;
    camera.background = (TdColor){0};
    const TdImage *picture = scene_show(&canvas, (TdGameView){game.instance, .camera = &camera});
    assert_bounds(picture, RED, 80, 56, 16, 16);
    assert_pixel(picture, 0, 0, 0);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(drawing_lags_between_ticks_and_changes_no_state) {
    TestGame game = scene_start(MOVER), unseen = test_game_start(".");
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    assert_bounds(scene_show(&canvas, (TdGameView){game.instance, .lag = 1}), RED, 30, 30, 4, 4);
    test_step(game.instance, 1);
    for (int back = 0; back <= 4; back++)
        assert_bounds(scene_show(&canvas, (TdGameView){game.instance, .lag = (float)back / 4}), RED,
                      34 - back, 30, 4, 4);
    test_step(unseen.instance, 1);
    ck_assert_uint_eq(test_hash(game.instance), test_hash(unseen.instance));
    test_canvas_close(&canvas);
    test_game_close(&game);
    test_game_close(&unseen);
}
END_TEST

static void collect(void *lines, TdLogLevel level, const char *line) {
    ck_assert_int_eq(level, TD_LOG_WARNING);
    td_buffer_format(lines, "%s\n", line);
}

START_TEST(an_image_that_will_not_load_is_chequered_and_warns_once) {
    test_write("broken.png", "not a picture");
    TestGame game = scene_start(UNLOADABLE);
    TdBuffer lines = {0};
    TdGameResource *resource =
        td_project_open(&(TdProjectDef){".", game.registry, .log = {collect, &lines}}, &error);
    assert_ok(resource);
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    for (int i = 0; i < 3; i++) {
        TdGameInstance *instance = td_instance_create(resource, NULL, &error);
        assert_ok(instance && td_instance_start(instance, &error));
        const TdImage *picture = scene_show(&canvas, (TdGameView){instance});
        assert_area(picture, 0, 0, 4, 4, MAGENTA);
        assert_area(picture, 4, 0, 4, 4, BLACK);
        assert_area(picture, 40, 40, 8, 8, MAGENTA);
        td_instance_destroy(instance);
    }
    const char *text = td_buffer_text(&lines), *second = strchr(text, '\n') + 1;
    assert_contains(text, "main.scene.json:1: warning:");
    assert_contains(second, "broken.png: warning: the file is neither PNG nor JPEG");
    ck_assert_str_eq(strchr(second, '\n'), "\n");
    td_buffer_free(&lines);
    td_resource_release(resource);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(a_revision_shows_its_own_image_and_setting) {
    TestGame game = scene_start(TEXTURED);
    TestCanvas canvas = test_canvas_open(512, 512, NULL);
    assert_pixel(scene_show(&canvas, (TdGameView){game.instance}), 248, 248, RED);
    TdImage *changed = test_image(2, 1, (uint32_t[]){WHITE, MAGENTA});
    assert_ok(td_image_write_png(changed, "corners.png", &error));
    td_image_release(changed);
    TdRevisionDef def = {.settings = TD_NAMES("sprite.pixelated=true"),
                         .setting_count = 1,
                         .files = &(TdFileChange){"corners.png"},
                         .file_count = 1};
    TdGameResource *revised = td_resource_revise(game.resource, &def, &error);
    assert_ok(revised);
    TdGameInstance *fork =
        td_instance_fork(game.instance, &(TdForkDef){.resource = revised}, &error);
    assert_ok(fork);
    assert_bounds(scene_show(&canvas, (TdGameView){fork}), WHITE, 248, 248, 8, 16);
    assert_pixel(scene_show(&canvas, (TdGameView){game.instance}), 248, 248, RED);
    td_instance_destroy(fork);
    td_resource_release(revised);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(a_steady_frame_allocates_nothing) {
    test_needs_linux("the linker's --wrap to reach the engine");
    TestGame game = scene_start(ON_BLUE "," MOVER "," TEXTURED);
    TdJobs *jobs = td_jobs_create(2);
    TestCanvas canvas = test_canvas_open(64, 64, &(TdRendererDef){.jobs = jobs});
    TdGameView views[2] = {{game.instance, canvas.target},
                           {game.instance, canvas.target, .lag = 1}};
    // No assertion in the loop: Check allocates for each.
    bool ok = true;
    int warming = 0;
    for (int frame = 0; frame < 700 && ok; frame++) {
        if (frame == 4)
            warming = atomic_exchange(&allocations, 0);
        ok = td_instance_step(game.instance, NULL, &error) &&
             td_views_record(jobs, views, 2, &error) &&
             td_views_draw(canvas.renderer, views, 2, &error) &&
             td_renderer_submit(canvas.renderer, &error);
    }
    int steady = allocations;
    assert_ok(ok);
    ck_assert_int_gt(warming, 0);
    ck_assert_int_eq(steady, 0);
    td_view_free(&views[0]);
    td_view_free(&views[1]);
    test_canvas_close(&canvas);
    td_jobs_destroy(jobs);
    test_game_close(&game);
}
END_TEST

static void add_line(const void *draw, size_t first, size_t end, TdQuads *quads) {
    (void)first;
    (void)end;
    td_draw_line(draw, quads, (TdVec3){-10, 0, -5}, (TdVec3){10, 0, -5}, (TdColor){0, 1, 0, 1});
}

static bool draw_line_or_fail(const TdGameContext *context, TdDraw *draw, TdError *failure) {
    if (td_instance_seed(context->instance) == 1)
        return td_fail(failure, "no pencil");
    return !draw->debug || td_draw_quads(draw, 1, add_line, draw, failure);
}

START_TEST(any_system_draws_and_its_failure_spares_other_views) {
    static const TdGameSystemDecl pencil = {"pencil", "Draws a line.", 1,
                                            .draw = draw_line_or_fail};
    TestGame game = scene_start(ON_BLUE "," MOVER);
    TdRegistry *registry = td_builtin_registry_create(&error);
    assert_ok(registry && td_registry_add_system(registry, &pencil, &error));
    TdGameResource *resource = td_project_open(&(TdProjectDef){".", registry}, &error);
    assert_ok(resource);
    TestCanvas canvas = test_canvas_open(128, 64, NULL);
    TdGameView views[2];
    for (int i = 0; i < 2; i++) {
        TdGameInstance *instance = td_instance_create(resource, &(TdInstanceDef){1 - i}, &error);
        assert_ok(instance && td_instance_start(instance, &error));
        views[i] = (TdGameView){instance, canvas.target, {64 * i, 0, 64, 64}, .debug = true};
    }
    assert_fails(td_views_record(NULL, views, 2, &error), "no pencil");
    assert_ok(td_views_draw(canvas.renderer, views, 2, &error));
    const TdImage *picture = test_canvas_finish(&canvas);
    assert_area(picture, 0, 0, 64, 64, BLACK);
    assert_bounds(picture, GREEN, 86, 31, 20, 2);
    assert_pixel(picture, 96, 31, GREEN);
    for (int i = 0; i < 2; i++) {
        td_instance_destroy(views[i].instance);
        td_view_free(&views[i]);
    }
    td_resource_release(resource);
    td_registry_release(registry);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(instances_show_side_by_side_after_they_are_gone, another_camera_and_another_shape,
          drawing_lags_between_ticks_and_changes_no_state,
          an_image_that_will_not_load_is_chequered_and_warns_once,
          a_revision_shows_its_own_image_and_setting, a_steady_frame_allocates_nothing,
          any_system_draws_and_its_failure_spares_other_views)
