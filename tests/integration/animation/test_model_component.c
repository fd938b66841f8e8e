// Models, shapes, materials and crowds in scenes: what is drawn, and what is state.
#include "resources/project.h"
#include "systems/crowd/plan.h"
#include "systems/scene/bounds.h"
#include "tests/integration/animation/puppet.h"
#include "tests/integration/render/scenes.h"

#include <stdlib.h>

// A unit is 8 pixels, and the origin is at pixel (32, 32).
#define EYE CAMERA("0, 0, 10", "height" : 8)
#define THING(id, at, ...)                                                                         \
    ", {\"id\": \"" id "\", \"components\": {\"transform\": {\"position\": [" at                   \
    "]}, " #__VA_ARGS__ "}}"
#define P "scene.find('p')"

static const TdImage *show(TestCanvas *canvas, TdGameInstance *instance, float lag) {
    return scene_show(canvas, (TdGameView){.instance = instance, .lag = lag});
}

// clang-format off
#define TWO_PUPPETS EYE \
    THING("p", "-2, 0, 0", "model": {"file": "puppet.gltf"}, \
          "material": [{"unlit": true}, {"name": "shirt", "color": [1, 0, 0]}]) \
    THING("q", "2, 0, 0", "model": {"file": "puppet.gltf"}, "material": {"unlit": true})
#define ANIMATED EYE \
    THING("p", "0, 0, 0", "model": {"file": "puppet.gltf"}, "material": {"unlit": true}, \
          "animator": {"state": "run", "speed": 7.5})
#define SHAPES EYE \
    THING("p", "-2, 2, 0", "model": {"size": [2, 2, 1]}, \
          "material": {"unlit": true, "texture": "corners.png", "tiling": [0.01, 0.01], \
                       "offset": [0.745, 0.245]}) \
    THING("pill", "2, 0, 0", "model": {"shape": "capsule", "size": [2, 6, 2], "color": [1, 0, 0]}, \
          "material": {"unlit": true}) \
    THING("cone", "-2, -2, 0", "model": {"shape": "cone", "size": [3, 3, 3], "color": [0, 0, 1]}, \
          "material": {"unlit": true})
#define SOLID_PUPPET EYE \
    THING("p", "0, 0, 0", "collider": {"shape": "mesh", "file": "puppet.gltf"})
#define STAND EYE THING("p", "0, 0, 0", "crowd": {"file": "fans.crowd.json"})
// clang-format on

START_TEST(a_material_belongs_to_one_entity_of_one_instance) {
    puppet_write();
    TestGame game = scene_start(TWO_PUPPETS);
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    TdError error;
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    assert_ok(fork);
    test_eval(fork, "model.set_material(" P ", 'shirt', {color = {0, 0, 1}})"
                    "model.set_material(" P ", 'skin', {color = {0, 1, 0}})"
                    "model.set_morph(" P ", 'wide', 1)"
                    "scene.find('q'):set('model', 'hide', {'hip'})");
    const TdImage *picture = show(&canvas, fork, 0);
    assert_bounds(picture, BLUE, 12, 28, 16, 8);
    assert_bounds(picture, GREEN, 12, 12, 8, 8);
    assert_bounds(picture, WHITE, 44, 28, 8, 8);

    TdGameInstance *fresh = td_instance_create(game.resource, NULL, &error);
    assert_ok(fresh && td_instance_start(fresh, &error));
    for (int i = 0; i < 2; i++) {
        picture = show(&canvas, i ? fresh : game.instance, 0);
        assert_bounds(picture, RED, 12, 28, 8, 8);
        assert_bounds(picture, WHITE, 12, 12, 40, 24);
    }
    assert_eval_fails(fork, "model.set_material(" P ", 'shrit', {})",
                      "no material \"shrit\" (did you mean \"shirt\"?)");
    assert_eval_fails(fork, "model.set_morph(" P ", 'tall', 1)", "no morph target \"tall\"");
    assert_eval_fails(fork, P ":set('model', 'hide', {'tail'})", "no node \"tail\"");
    td_instance_destroy(fresh);
    td_instance_destroy(fork);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(shapes_have_their_size_and_texture) {
    TestGame game = scene_start(SHAPES);
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    const TdImage *picture = show(&canvas, game.instance, 0);
    ck_assert(test_colors_near(test_pixel(picture, 16, 16), GREEN, 40));
    assert_area(picture, 40, 17, 16, 30, RED);
    assert_area(picture, 46, 9, 4, 46, RED);
    assert_area(picture, 40, 8, 2, 2, BLACK); // its ends are round
    assert_area(picture, 6, 58, 20, 2, BLUE);
    assert_area(picture, 15, 40, 2, 20, BLUE);
    assert_area(picture, 4, 36, 6, 8, BLACK);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(a_damaged_model_is_a_magenta_box) {
    test_write("puppet.gltf", "{\"asset\": ");
    TestGame game = scene_start(EYE THING("p", "0, 0, 0", "model"
                                          : {"file" : "puppet.gltf"}, "material"
                                          : {"unlit" : true}));
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    assert_bounds(show(&canvas, game.instance, 0), MAGENTA, 28, 28, 8, 8);
    assert_eval_fails(game.instance, P ":add('animator')", "puppet.gltf");
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(a_pose_is_drawn_between_its_ticks) {
    puppet_write();
    TestGame game = scene_start(ANIMATED); // the hip moves a unit in each tick
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    assert_bounds(show(&canvas, game.instance, 0), WHITE, 28, 12, 8, 24);
    test_step(game.instance, 1);
    uint64_t hash = test_hash(game.instance);
    assert_bounds(show(&canvas, game.instance, 0.5f), WHITE, 32, 12, 8, 24);
    assert_bounds(show(&canvas, game.instance, 0), WHITE, 36, 12, 8, 24);
    ck_assert(test_hash(game.instance) == hash);

    // Its origin and its rest pose are out of sight, and its clip brings it in.
    test_eval(game.instance, P ":teleport(-7, 0, 0) animator.seek(" P ", 0.875)");
    assert_bounds(show(&canvas, game.instance, 0), WHITE, 0, 12, 8, 24);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(panes_that_record_at_once_show_one_pose) {
    puppet_write();
    TestGame game = scene_start(ANIMATED);
    TestCanvas canvas = test_canvas_open(256, 64, NULL);
    TdJobs *jobs = td_jobs_create(4);
    TdGameView views[4];
    TdError error;
    for (int i = 0; i < 4; i++)
        views[i] = (TdGameView){
            game.instance, canvas.target, {64 * i, 0, 64, 64}, .lag = 0.25f * (float)i};
    for (int tick = 0; tick < 102; tick++) {
        test_step(game.instance, 1);
        assert_ok(td_views_record(jobs, views, 4, &error));
    }
    assert_ok(td_views_draw(canvas.renderer, views, 4, &error));
    const TdImage *picture = test_canvas_finish(&canvas);
    for (int i = 0; i < 4; i++) {
        assert_area(picture, 62 * i + 44, 28, 8, 8, WHITE);
        assert_area(picture, 62 * i + 53, 28, 8, 8, BLACK);
        td_view_free(&views[i]);
    }
    td_jobs_destroy(jobs);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(tools_and_physics_meet_a_models_triangles) {
    puppet_write();
    TestGame game = scene_start(ANIMATED);
    test_step(game.instance, 2);
    const TdBoundsDecl *decl = td_registry_find(game.registry, TD_KIND_BOUNDS, "model", NULL);
    const TdColumn *column = td_world_column(td_instance_world(game.instance), decl->component);
    TdEntityBounds bounds;
    ck_assert(decl->measure(column->owner, column->rows, &bounds));
    ck_assert_float_eq_tol(bounds.low.x, 1.5f, 1e-3f);
    ck_assert_float_eq_tol(bounds.high.y, 2.5f, 1e-3f);
    float distance;
    ck_assert(decl->meet(column->owner, column->rows, (TdRay){{2, 0, 6}, {0, 0, -2}}, &distance));
    ck_assert_float_eq_tol(distance, 3, 1e-3f);
    ck_assert(!decl->meet(column->owner, column->rows, (TdRay){{2, 1, 6}, {0, 0, -1}}, &distance));
    test_game_close(&game);

    game = scene_start(SOLID_PUPPET);
    assert_eval(game.instance,
                "local function hits(y) return physics.raycast({0, y, 5}, {0, y, -5}) ~= nil end "
                "return hits(0.1), hits(1), hits(2.1)",
                "true,false,true");
    test_game_close(&game);
}
END_TEST

static void write_crowd(const char *members) {
    puppet_write();
    test_write("fans.crowd.json",
               test_format("{\"format\": 1, \"model\": \"puppet.gltf\",\n%s}", members));
}

static const TdCrowdBodies *bodies_of(const TestGame *game) {
    TdError error;
    TdAsset *asset = td_assets_acquire(td_resource_assets(game->resource),
                                       td_name("fans.crowd.json"), TD_ASSET_CROWD, &error);
    assert_ok(asset);
    const TdCrowdBodies *bodies = ((const TdCrowdPlan *)td_asset_data(asset))->bodies;
    td_asset_release(asset);
    return bodies;
}

START_TEST(a_model_that_makes_no_collider_says_why) {
    test_needs_linux("the model importer");
    test_write(
        "far.gltf",
        SOURCE({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [1e10, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36,
                     "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}));
    TestGame game = scene_start(EYE);
    assert_eval_fails(game.instance, "scene.spawn{collider = {shape = 'mesh', file = 'far.gltf'}}",
                      "far.gltf: point 0 is not a number, or is too far from the origin");
    test_game_close(&game);
}
END_TEST

START_TEST(a_crowds_members_are_not_state) {
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        write_crowd(test_format("\"blocks\": [{\"columns\": %d, \"rows\": 100}]", i ? 500 : 1));
        TestGame game = scene_start(STAND);
        test_eval(game.instance, P ":set('crowd', 'excitement', 1)");
        test_step(game.instance, 10);
        hashes[i] = test_hash(game.instance);
        ck_assert_ptr_null(bodies_of(&game));
        test_game_close(&game);
    }
    ck_assert(hashes[0] == hashes[1]);
}
END_TEST

static int count_reds(const TdImage *picture, int left, int right) {
    int count = 0;
    for (int x = left; x < right; x++) {
        uint32_t pixel = test_pixel(picture, x, 32);
        count += pixel >> 24 > 30 + (pixel >> 16 & 255);
    }
    return count;
}

START_TEST(an_excited_crowd_takes_up_another_clip) {
    write_crowd(
        SOURCE("excited_clips": ["left"], "blocks": [{"columns": 2}],
                       "palettes": [{"material": "shirt", "colors": [[1, 0, 0]]}]));
    TestGame game = scene_start(STAND);
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    const TdImage *picture = show(&canvas, game.instance, 0);
    ck_assert_int_ge(count_reds(picture, 28, 44), 14);
    ck_assert_int_eq(count_reds(picture, 0, 27), 0);
    const TdCrowdBodies *bodies = bodies_of(&game);
    TdError error;
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    assert_ok(fork);
    test_step(fork, 1);
    test_eval(fork, P ":set('crowd', 'excitement', 1)");
    test_step(fork, 30);
    picture = show(&canvas, fork, 0);
    ck_assert_int_ge(count_reds(picture, 12, 28), 14);
    ck_assert_int_eq(count_reds(picture, 29, 64), 0);
    ck_assert(bodies && bodies == bodies_of(&game));
    const TdBoundsDecl *decl = td_registry_find(game.registry, TD_KIND_BOUNDS, "crowd", NULL);
    const TdColumn *column = td_world_column(td_instance_world(fork), decl->component);
    float distance;
    ck_assert(decl->meet(column->owner, column->rows, (TdRay){{1, 1, 9}, {0, 0, -1}}, &distance));
    ck_assert(!decl->meet(column->owner, column->rows, (TdRay){{3, 1, 9}, {0, 0, -1}}, &distance));
    assert_eval_fails(fork, P ":set('crowd', 'clip', 'walk')", "lists no clip \"walk\"");
    td_instance_destroy(fork);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(check_names_what_is_wrong) {
    write_crowd("\"clips\": [\n\"sit\"]");
    test_write("huge.crowd.json", "{\"model\": \"puppet.gltf\", \"blocks\": [\n"
                                  "{\"columns\": 4000000, \"rows\": 4000000}]}");
    test_write("newer.crowd.json", "{\"format\": 2}");
    test_write("project.json", SOURCE({"format": 1, "start_scene": "main.scene.json"}));
    test_write("main.scene.json", "{\"entities\": [{\"components\": {\"model\": {\"file\": "
                                  "\"puppet.gltf\"}, \"material\": {\n\"name\": \"shrit\"}}}]}");
    TestRun run = test_run("tandem check .");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "fans.crowd.json:3: the model has no clip \"sit\"");
    assert_contains(run.err, "huge.crowd.json:2: a crowd has at most");
    assert_contains(run.err, "newer.crowd.json:1: ");
    assert_contains(run.err, "main.scene.json:2: ");
    assert_contains(run.err, "did you mean \"shirt\"");
}
END_TEST

TEST_MAIN(a_material_belongs_to_one_entity_of_one_instance, shapes_have_their_size_and_texture,
          a_damaged_model_is_a_magenta_box, a_pose_is_drawn_between_its_ticks,
          panes_that_record_at_once_show_one_pose, tools_and_physics_meet_a_models_triangles,
          a_model_that_makes_no_collider_says_why, a_crowds_members_are_not_state,
          an_excited_crowd_takes_up_another_clip, check_names_what_is_wrong)
