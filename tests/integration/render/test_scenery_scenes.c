// 3D as a game makes it: the components light, sky and particles, and the extension graphics.
#include "runtime/game/instance.h"
#include "systems/particles/particles.h"
#include "tests/integration/render/scenes.h"
#include "tests/support/script.h"

#define THING(...) #__VA_ARGS__ ","
// With no tone curve and no light from the sky, over black.
#define DARK                                                                                       \
    "{\"components\": {\"sky\": {\"visible\": false, \"ambient\": 0, \"tone_mapping\": "           \
    "\"none\"}}}"

static TestCanvas canvas;
static TestGame game;

static const TdImage *show(void) {
    return scene_show(&canvas, (TdGameView){game.instance});
}

static const TdImage *picture_of(const char *entities) {
    canvas = test_canvas_open(64, 64, NULL);
    game = scene_start(entities);
    return show();
}

static void finish(void) {
    test_game_close(&game);
    test_canvas_close(&canvas);
}

START_TEST(a_light_shines_down_its_z_in_its_colour) {
    // Its colour is 0.214 in linear light, and a rough white surface shows 1.01 of what arrives.
    const TdImage *picture = picture_of(
        THING({"components" : {"model" : {"size" : [ 40, 40, 2 ]}, "material" : {"roughness" : 1}}})
            THING({
                "id" : "lamp",
                "components" : {"light" : {"color" : [ 1, 0.5, 0 ], "intensity" : 0.5}}
            }) DARK);
    assert_area(picture, 14, 14, 36, 36, 0xbc5c00ff);
    assert_pixel(picture, 2, 2, BLACK);
    test_eval(game.instance, "scene.find('lamp'):set('transform', 'rotation', {0, 1, 0, 0})");
    assert_pixel(show(), 32, 32, BLACK);
    test_eval(game.instance,
              "local lamp = scene.find('lamp') lamp:set_position(0, 0, 101) "
              "lamp:set('light', 'type', 'point') lamp:set('light', 'intensity', 5000)");
    assert_pixel(show(), 32, 32, 0xbc5c00ff);
    finish();
}
END_TEST

START_TEST(a_negative_scale_set_while_running_turns_nothing_inside_out) {
    const TdImage *before = td_image_retain(picture_of(THING(
        {"id" : "ball",
         "components" : {"model" : {"shape" : "sphere", "size" : [ 50, 50, 50 ]}}}) THING({
        "parent" : "ball",
        "components" : {
            "transform" : {"position" : [ 20, 0, 30 ]},
            "model" : {"size" : [ 8, 8, 8 ], "color" : [ 1, 0, 0 ]}
        }
    }) THING({"components" : {"light" : {}}}) DARK));
    test_eval(game.instance, "scene.find('ball'):set('transform', 'scale', {-1, 1, 1})");
    test_step(game.instance, 1);
    const TdImage *after = show();
    ck_assert_uint_gt(test_pixel(after, 32, 32) >> 24, 250);
    for (int x = 8; x < 56; x += 3)
        ck_assert(test_colors_near(test_pixel(after, x, 32), test_pixel(before, 63 - x, 32), 6));
    td_image_release(before);
    finish();
}
END_TEST

START_TEST(lights_alone_leave_a_2d_game_as_it_was) {
    const TdImage *picture =
        picture_of(THING({"components" : {"light" : {}}}) SPRITE("0.3, 0, 0", "size"
                                                                 : [ 8, 8 ]) "," DARK);
    assert_bounds(picture, WHITE, 28, 28, 8, 8);
    TdRenderStatistics statistics = td_renderer_statistics(canvas.renderer);
    ck_assert_uint_eq(statistics.draws, 1);
    ck_assert_uint_eq(statistics.scenery_bytes, 0);
    finish();
}
END_TEST

START_TEST(each_pane_has_its_own_picture) {
    const TdImage *picture = picture_of(
        THING({"components" : {"model" : {"size" : [ 8, 8, 8 ]}, "material" : {"unlit" : true}}})
            CAMERA("0, 0, 0", "viewport"
                   : [ 0, 0, 0.5, 1 ], "background"
                   : [ 1, 0, 0 ]) "," CAMERA("0, 0, 0", "viewport"
                                             : [ 0.5, 0.5, 0.5, 0.5 ], "background"
                                             : [ 0, 0, 1 ]));
    assert_area(picture, 12, 28, 8, 8, WHITE);
    assert_area(picture, 44, 44, 8, 8, WHITE);
    assert_bounds(picture, RED, 0, 0, 32, 64);
    assert_bounds(picture, BLUE, 32, 32, 32, 32);
    finish();
}
END_TEST

START_TEST(particles_face_the_camera_and_add_their_light) {
    canvas = test_canvas_open(64, 64, NULL);
    game = scene_start(THING({
        "components" : {
            "transform" : {"rotation" : [ 0, 0.70710678, 0, 0.70710678 ]},
            "camera" : {"background" : [ 0, 0, 0.5 ]}
        }
    }) THING({
        "components" : {
            "transform" : {"position" : [ 9, -8, 0 ]},
            "model" : {"size" : [ 2, 16, 32 ]},
            "material" : {"unlit" : true}
        }
    }) "{\"components\": {\"particles\": " SOURCE({"space": "3d", "burst": 2, "size": [16, 16],
            "additive": true, "end_color": [1, 1, 1], "palette": [[0.25, 0, 0]]}) "}}");
    test_step(game.instance, 2);
    assert_bounds(show(), 0x800080ff, 24, 24, 16, 8);
    finish();
}
END_TEST

START_TEST(particles_in_3d_fill_their_box_and_cone) {
    game = scene_start("{\"components\": {\"particles\": " SOURCE({"space": "3d", "burst": 500,
        "area": [2, 0], "depth": 6, "speed": [1, 1], "spread": 60}) "}}");
    test_step(game.instance, 1);
    const TdParticles *all = td_instance_context(game.instance, "particles")->system;
    ck_assert_uint_eq(all->particles.count, 500);
    float deepest = 0, flattest = 1, most_z = 0;
    for (uint32_t i = 0; i < all->particles.count; i++) {
        const TdParticle *particle = &all->particles.items[i];
        ck_assert_float_eq_tol(td_vec3_length(particle->velocity), 1, 1e-5f);
        deepest = fmaxf(deepest, fabsf(particle->position.z));
        flattest = fminf(flattest, particle->velocity.y);
        most_z = fmaxf(most_z, particle->velocity.z);
    }
    ck_assert_float_eq_tol(deepest, 2.95f, 0.05f);
    ck_assert_float_eq_tol(flattest, 0.868f, 0.002f); // the cosine of 30 degrees
    ck_assert_float_gt(most_z, 0.45f);
    test_game_close(&game);
}
END_TEST

START_TEST(quality_comes_from_the_project) {
    const char *project = "{\"format\": 1, \"start_scene\": \"main.scene.json\", \"extensions\": "
                          "{\"window\": {\"size\": [64, 64]}, \"graphics\": {\"samples\": ";
    const TdImage *picture = picture_of("{\"components\": " SOURCE({"model": {"size": [8.5, 8, 8]}, "material": {"unlit": true}}) "}");
    assert_pixel(picture, 36, 32, 0x404040ff);
    test_game_close(&game);
    test_write("project.json", test_format("%s1}}}", project));
    game = test_game_start(".");
    assert_pixel(show(), 36, 32, BLACK);
    test_game_close(&game);
    test_write("project.json", test_format("%s2}}}", project));
    TdError error;
    assert_fails(test_game_try(".", &game, &error), "graphics.samples is 1 or 4, not 2");
    finish();
}
END_TEST

// One triangle, which faces +Z with corners at (0, 0), (1, 0) and (0, 1), on four nodes: plain,
// mirrored, mirrored by its parent, and mirrored by both.
START_TEST(the_mirrored_nodes_of_a_gltf_file_keep_their_faces) {
    test_needs_linux("the model importer");
    test_write("m.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1, 2]}], "
               "\"nodes\": [{\"mesh\": 0, \"scale\": [20, 20, 20]}, "
               "{\"mesh\": 0, \"scale\": [-20, 20, 20]}, "
               "{\"scale\": [20, -20, 20], \"children\": [3, 4]}, "
               "{\"mesh\": 0}, {\"mesh\": 0, \"scale\": [-1, 1, 1]}], "
               "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], "
               "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"type\": \"VEC3\", "
               "\"count\": 3}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], "
               "\"buffers\": [{\"byteLength\": 36, \"uri\": \"data:application/octet-stream;"
               "base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}");
    const TdImage *picture =
        picture_of("{\"id\": \"m\", \"components\": {\"model\": {\"file\": \"m.gltf\"}}}, "
                   "{\"components\": {\"light\": {}}}, " DARK);
    const uint32_t lit = test_pixel(picture, 37, 26);
    ck_assert_uint_gt(lit >> 24, 100);
    const char *const scales[] = {"{-1, 1, 1}", "{1, 1, -1}"};
    for (size_t i = 0; i <= TD_COUNT(scales); i++) {
        // Mirrored along Z, they all face away.
        const uint32_t expected = i < TD_COUNT(scales) ? lit : BLACK;
        for (int quarter = 0; quarter < 4; quarter++)
            ck_assert(test_colors_near(
                test_pixel(picture, 26 + quarter % 2 * 11, 26 + quarter / 2 * 11), expected, 2));
        test_eval(game.instance, test_format("scene.find('m'):set('transform', 'scale', %s)",
                                             scales[i % TD_COUNT(scales)]));
        test_step(game.instance, 1);
        picture = show();
    }
    finish();
}
END_TEST

TEST_MAIN(a_light_shines_down_its_z_in_its_colour,
          a_negative_scale_set_while_running_turns_nothing_inside_out,
          lights_alone_leave_a_2d_game_as_it_was, each_pane_has_its_own_picture,
          particles_face_the_camera_and_add_their_light, particles_in_3d_fill_their_box_and_cone,
          quality_comes_from_the_project, the_mirrored_nodes_of_a_gltf_file_keep_their_faces)
