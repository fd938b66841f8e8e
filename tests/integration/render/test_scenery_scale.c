// Instancing, culling, levels of detail and crowds, and what the renderer keeps for them.
#include "runtime/base/random.h"
#include "tests/integration/render/allocations.h"
#include "tests/integration/render/shoot.h"

#include <stdlib.h>

#define GREY ((TdVec3){0.5f, 0.5f, 0.5f})

static TdVec3 scatter(TdRandom *random, TdVec3 low, TdVec3 high) {
    float x = (float)td_random_unit(random), y = (float)td_random_unit(random);
    float z = (float)td_random_unit(random);
    return (TdVec3){low.x + (high.x - low.x) * x, low.y + (high.y - low.y) * y,
                    low.z + (high.z - low.z) * z};
}

static bool same_pixels(const TdImage *a, const TdImage *b) {
    return memcmp(a->pixels, b->pixels, (size_t)a->width * a->height * 4) == 0;
}

// Leaves the statistics of the culled picture.
static void assert_culling_unseen(Shoot *shoot) {
    shoot->quality.frustum_culling = shoot->quality.occlusion_culling = false;
    const TdImage *whole = td_image_retain(shoot_picture(shoot));
    ck_assert_uint_eq(shoot->statistics.meshes, shoot->props.count);
    shoot->quality.frustum_culling = shoot->quality.occlusion_culling = true;
    ck_assert(same_pixels(whole, shoot_picture(shoot)));
    td_image_release(whole);
}

START_TEST(like_meshes_are_one_draw_on_any_number_of_threads) {
    Shoot shoot = shoot_open(64, 64, (TdVec3){0, 0, 40}, (TdVec3){0});
    shoot.quality.occlusion_culling = false;
    TdRandom random = td_random_seeded(1);
    for (int i = 0; i < 2000; i++) {
        TdVec3 at = scatter(&random, (TdVec3){-9, -9, -9}, (TdVec3){9, 9, 9});
        add_prop(&shoot, i % 2 ? shoot.box : shoot.square, sized(at, 0.5f),
                 scatter(&random, (TdVec3){0}, GREY));
    }
    const TdImage *alone = td_image_retain(shoot_picture(&shoot));
    ck_assert_uint_eq(shoot.statistics.meshes, 2000);
    ck_assert_uint_eq(shoot.statistics.draws, 2 + 1); // and the copy into place
    shoot.jobs = td_jobs_create(4);
    ck_assert(same_pixels(alone, shoot_picture(&shoot)));
    td_jobs_destroy(shoot.jobs);
    td_image_release(alone);
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_wall_removes_the_draws_behind_it) {
    Shoot shoot = shoot_open(96, 54, (TdVec3){0, 0, 10}, (TdVec3){0});
    for (int i = 0; i < 20; i++)
        add_prop(&shoot, shoot.ball, sized((TdVec3){(float)i * 0.2f - 2, 0, -4}, 0.5f), X_AXIS);
    add_prop(&shoot, shoot.square, sized((TdVec3){0, 0, 20}, 1), X_AXIS);
    Prop *wall =
        add_prop(&shoot, shoot.box,
                 placed((TdVec3){0}, td_quat_around(Y_AXIS, 0.6), (TdVec3){4, 4, 3}), GREY);
    assert_culling_unseen(&shoot);
    ck_assert_uint_eq(shoot.statistics.occluded, 20);
    ck_assert_uint_eq(shoot.statistics.culled, 1);
    ck_assert_uint_eq(shoot.statistics.draws, 1 + 1);

    // Nothing hides behind what can be seen through, or behind a face that is not drawn.
    wall->material.alpha_mode = TD_ALPHA_MASK;
    assert_culling_unseen(&shoot);
    ck_assert_uint_eq(shoot.statistics.occluded, 0);
    *wall = (Prop){{shoot.square, .matrix = placed((TdVec3){0}, STILL, (TdVec3){9, 9, -1})},
                   td_material_default()};
    assert_culling_unseen(&shoot);
    ck_assert_uint_eq(shoot.statistics.occluded, 0);
    wall->material.double_sided = true;
    assert_culling_unseen(&shoot);
    ck_assert_uint_eq(shoot.statistics.occluded, 20);

    // One of many triangles hides others only when asked to.
    *wall = (Prop){{shoot.ball, .matrix = sized((TdVec3){0, 0, 2}, 5)}, td_material_default()};
    shoot.quality.detail_error = 0;
    shoot_picture(&shoot);
    ck_assert_uint_eq(shoot.statistics.occluded, 0);
    wall->instance.flags = TD_MESH_OCCLUDER;
    assert_culling_unseen(&shoot);
    ck_assert_uint_eq(shoot.statistics.occluded, 20);
    shoot_close(&shoot);
}
END_TEST

START_TEST(what_shows_through_a_slit_is_drawn) {
    Shoot shoot = shoot_open(1024, 16, (TdVec3){0, 0, 10}, (TdVec3){0});
    shoot.camera.projection = TD_ORTHOGRAPHIC;
    shoot.camera.height = 16;
    // One mesh with a gap of a pixel, which is an eighth of a cell of the depth buffer.
    TdMesh *fence = faces_mesh(2, 0);
    for (uint32_t i = 0; i < fence->vertex_count; i++)
        fence->vertices[i].position =
            (TdVec3){(i < 4 ? -198.0f : 3.0f) + (float)(i & 1) * 200, i & 2 ? -20 : 20};
    TdError error;
    assert_ok(td_mesh_finish(fence, &error));
    add_prop(&shoot, fence, sized((TdVec3){0}, 1), GREY)->instance.flags = TD_MESH_OCCLUDER;
    for (int i = 0; i < 2; i++)
        add_prop(&shoot, shoot.box, sized((TdVec3){2.5f + (float)i * 50, 0, -9}, 3), X_AXIS)
            ->material.unlit = true;
    assert_culling_unseen(&shoot);
    ck_assert_uint_eq(shoot.statistics.occluded, 1);
    assert_pixel(shoot.canvas.picture, 514, 8, RED);
    td_mesh_release(fence);
    shoot_close(&shoot);
}
END_TEST

START_TEST(culling_changes_no_pixel_of_a_town) {
    Shoot shoot = shoot_open(128, 72, Z_AXIS, (TdVec3){0});
    add_daylight(&shoot);
    add_floor(&shoot, 80, GREY);
    add_crowd(&shoot, 24, 4);
    shoot.crowd.casts_shadow = true;
    shoot.quality.impostor_size = 12;
    TdMatrix joints[2];
    bend(joints, 1.5);
    const float swollen = 3;
    TdRandom random = td_random_seeded(2);
    for (int i = 0; i < 160; i++) {
        TdVec3 at = scatter(&random, (TdVec3){-20, 0, -20}, (TdVec3){20, 2, 20});
        TdVec3 size = i < 30 ? scatter(&random, (TdVec3){-9, 3, 0.2f}, (TdVec3){9, 9, 4}) : GREY;
        Prop *prop = add_prop(&shoot, i % 8 == 7 ? shoot.limb : shoot.box,
                              placed(at, td_quat_around(Y_AXIS, i), size),
                              scatter(&random, (TdVec3){0}, GREY));
        prop->instance.joints = joints;
        prop->instance.weights = &swollen;
    }
    uint32_t culled = 0, occluded = 0;
    for (int i = 0; i < 16; i++) {
        TdVec3 eye = scatter(&random, (TdVec3){-20, 0.3f, -20}, (TdVec3){20, 4, 20});
        shoot.camera.pose = looking(eye, scatter(&random, (TdVec3){-9, 0, -9}, (TdVec3){9, 2, 9}));
        shoot.camera.projection = i % 4 ? TD_PERSPECTIVE : TD_ORTHOGRAPHIC;
        shoot.camera.height = 9;
        shoot.camera.fov = 30 + 4 * (float)i;
        assert_culling_unseen(&shoot);
        culled += shoot.statistics.culled;
        occluded += shoot.statistics.occluded;
    }
    ck_assert_msg(culled > 600 && occluded > 300, "%u and %u", culled, occluded);
    shoot_close(&shoot);
}
END_TEST

START_TEST(levels_of_detail_go_by_their_error_on_screen) {
    Shoot shoot = shoot_open(64, 64, (TdVec3){0}, (TdVec3){0, 0, -1});
    Prop *ball = add_prop(&shoot, shoot.ball, sized((TdVec3){0}, 1), GREY);
    // A pixel is 0.0114 of the distance, and the errors are 0.015 and 0.075 of the size.
    static const struct {
        float distance, size, error;
        uint32_t triangles;
    } cases[] = {{1.2f, 1, 1, 1024}, {1.5f, 1, 1, 256}, {6.5f, 1, 1, 256}, {6.7f, 1, 1, 64},
                 {6.7f, 2, 1, 256},  {3.5f, 1, 2, 64},  {90, 1, 0, 1024}};
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        ball->instance.matrix =
            sized((TdVec3){0, 0, -cases[i].distance - cases[i].size / 2}, cases[i].size);
        shoot.quality.detail_error = cases[i].error;
        shoot_picture(&shoot);
        ck_assert_uint_eq(shoot.statistics.triangles, cases[i].triangles);
    }
    shoot_close(&shoot);
}
END_TEST

// As games hide the head of whoever looks through its eyes.
START_TEST(a_shrunken_joint_leaves_the_rest_its_detail_and_its_faces) {
    Shoot shoot = shoot_open(64, 64, (TdVec3){0, 0.5f, 1.4f}, (TdVec3){0, 0.5f, 0});
    Prop *limb = add_prop(&shoot, shoot.limb, placed((TdVec3){0}, STILL, (TdVec3){-1, 1, 1}), GREY);
    TdMatrix joints[2] = {sized((TdVec3){0}, 1)};
    limb->instance.joints = joints;
    joints[1] = sized(Y_AXIS, 0.001f);
    uint32_t outside = test_pixel(shoot_picture(&shoot), 32, 52);
    ck_assert_uint_ne(outside, BLACK);
    ck_assert_uint_eq(shoot.statistics.triangles, 1024);
    joints[1] = sized(Y_AXIS, 0);
    assert_pixel(shoot_picture(&shoot), 32, 52, outside);
    shoot_close(&shoot);
}
END_TEST

static TdVec3 mean_color(const TdImage *image) {
    TdVec3 sum = {0};
    size_t count = (size_t)image->width * image->height;
    for (const uint8_t *pixel = image->pixels; pixel < image->pixels + count * 4; pixel += 4)
        sum = td_vec3_add(sum, (TdVec3){pixel[0], pixel[1], pixel[2]});
    return td_vec3_scale(sum, 1 / (float)count);
}

START_TEST(impostors_look_like_the_meshes_that_they_stand_for) {
    Shoot shoot = shoot_open(96, 64, (TdVec3){4, 5, 12}, (TdVec3){0, 4, -6});
    add_daylight(&shoot);
    shoot.environment.shows_sky = false;
    add_crowd(&shoot, 24, 12);
    shoot.quality.impostor_size = shoot.quality.detail_error = 0;
    TdVec3 meshes = mean_color(shoot_picture(&shoot));
    ck_assert_uint_eq(shoot.statistics.impostors, 0);
    shoot.quality.impostor_size = 1000;
    TdVec3 impostors = mean_color(shoot_picture(&shoot));
    ck_assert_uint_eq(shoot.statistics.impostors, shoot.statistics.members);
    ck_assert_float_gt(meshes.x, 20);
    ck_assert_float_lt(td_vec3_length(td_vec3_sub(meshes, impostors)),
                       0.08f * td_vec3_length(meshes));
    shoot_close(&shoot);
}
END_TEST

// Over all channels, out of 255.
static double mean_difference(const TdImage *a, const TdImage *b) {
    size_t count = (size_t)a->width * a->height * 4, sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (size_t)abs(a->pixels[i] - b->pixels[i]);
    return (double)sum / (double)count;
}

START_TEST(a_backdrop_is_ordered_as_depth_would_order_it) {
    static const TdVec3 eyes[] = {{4, 5, 9}, {-14, 9, -20}};
    Shoot shoot = shoot_open(128, 96, eyes[0], (TdVec3){0});
    add_daylight(&shoot);
    add_crowd(&shoot, 24, 12);
    add_prop(&shoot, shoot.box, sized((TdVec3){0, 3, -4}, 3), GREY);
    shoot.quality.impostor_size = 1000;
    for (size_t i = 0; i < 2 * TD_COUNT(eyes); i++) {
        shoot.camera.pose = looking(eyes[i / 2], (TdVec3){0, 4, -6});
        shoot.camera.projection = i % 2 ? TD_ORTHOGRAPHIC : TD_PERSPECTIVE;
        shoot.camera.height = 10;
        shoot.crowd.is_backdrop = false;
        const TdImage *by_depth = td_image_retain(shoot_picture(&shoot));
        shoot.crowd.is_backdrop = true;
        double difference = mean_difference(by_depth, shoot_picture(&shoot));
        ck_assert_double_gt(difference, 0);
        ck_assert_double_lt(difference, 4.5);
        assert_culling_unseen(&shoot);
        td_image_release(by_depth);
    }
    shoot_close(&shoot);
}
END_TEST

// Neither the picture nor all of the shadow map is cleared.
START_TEST(nothing_is_left_of_the_frame_before) {
    const TdImage *pictures[2];
    for (size_t used = 0; used < TD_COUNT(pictures); used++) {
        Shoot shoot = shoot_open(96, 64, (TdVec3){0, 6, 6}, (TdVec3){0});
        add_daylight(&shoot);
        add_prop(&shoot, shoot.box, placed((TdVec3){0}, STILL, (TdVec3){9, 0.1f, 9}), GREY)
            ->instance.flags = TD_MESH_NO_SHADOW;
        Prop *caster = add_prop(&shoot, shoot.box,
                                placed((TdVec3){0, 1, 0}, STILL, (TdVec3){90, 0.1f, 90}), X_AXIS);
        if (used)
            shoot_picture(&shoot);
        caster->instance.matrix = sized(Y_AXIS, 0.7f);
        pictures[used] = td_image_retain(shoot_picture(&shoot));
        ck_assert_uint_gt(shoot.statistics.shadow_draws, 0);
        shoot_close(&shoot);
    }
    ck_assert(same_pixels(pictures[0], pictures[1]));
    td_image_release(pictures[0]);
    td_image_release(pictures[1]);
}
END_TEST

// They are shared out among instances and draws, here with some over.
START_TEST(each_of_very_many_quads_is_drawn_once) {
    static const uint32_t counts[] = {1025, 3001, (1 << 20) + 2};
    Shoot shoot = shoot_open(8, 8, (TdVec3){0, 0, 5}, (TdVec3){0});
    shoot.camera.background = (TdColor){0, 0, 0, 1};
    for (size_t i = 0; i < TD_COUNT(counts); i++) {
        uint32_t count = counts[i];
        shoot.quads.count = 0;
        ck_assert(TD_RESIZE(&shoot.quads, NULL, count));
        // With no alpha, a colour is added.
        const uint32_t places[] = {0, count / 2, count - 3, count - 2, count - 1};
        for (size_t k = 0; k < TD_COUNT(places); k++)
            shoot.quads.items[places[k]] =
                (TdQuad){{0}, 1u << k, {9, 0, 0}, {0, 9, 0}, {0, 0, 1, 1}};
        ck_assert_uint_eq(shoot_picture(&shoot)->pixels[0], 31);
    }
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_crowd_of_fifty_thousand_is_a_few_draws_and_moves) {
    Shoot shoot = shoot_open(160, 90, (TdVec3){0, 8, 12}, (TdVec3){0, 20, -50});
    add_crowd(&shoot, 500, 100);
    const TdImage *first = td_image_retain(shoot_picture(&shoot));
    TdRenderStatistics seen = shoot.statistics;
    ck_assert_uint_eq(seen.members + seen.culled, 50000);
    ck_assert_uint_gt(seen.members, 5000);
    ck_assert_uint_lt(seen.members, 15000);
    ck_assert_uint_le(seen.draws, 6);
    ck_assert_uint_lt(seen.triangles, 3 * (uint64_t)seen.members);

    TdCrowdPlay *play = &shoot.crowd.plays[0];
    *play = (TdCrowdPlay){{0, 4, 0.25f}, {0, 4, 7}};
    ck_assert(!same_pixels(first, shoot_picture(&shoot)));
    play->share = 1;
    ck_assert(same_pixels(first, shoot_picture(&shoot)));
    td_image_release(first);
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_steady_frame_allocates_nothing_and_what_is_unused_goes) {
    Shoot shoot = shoot_open(32, 32, (TdVec3){0, 2, 9}, (TdVec3){0});
    add_daylight(&shoot);
    add_light(&shoot, (TdLight){TD_LIGHT_POINT, Y_AXIS, .color = GREY});
    add_crowd(&shoot, 8, 8);
    add_quad(&shoot, Z_AXIS, 1, (TdColor){1, 1, 1, 1});
    TdImage *image = test_image(1, 1, (uint32_t[]){RED});
    TdMesh *mesh = faces_mesh(6, 0.5f);
    add_prop(&shoot, mesh, sized((TdVec3){0}, 3), GREY)->material.maps[TD_MAP_COLOR].image = image;
    TdError error;
    bool ok = true;
    for (int frame = 0; frame < 8; frame++) {
        allocations = frame == 4 ? 0 : allocations;
        ok = ok && shoot_draw(&shoot, &error) && td_renderer_submit(shoot.canvas.renderer, &error);
    }
    ck_assert_int_eq(allocations, 0);
    assert_ok(ok);

    // The list holds what it shows.
    td_mesh_release(mesh);
    td_image_release(image);
    td_crowd_release(shoot.crowd.crowd);
    td_figure_release(shoot.crowd.figure);
    assert_ok(td_renderer_draw(shoot.canvas.renderer, &shoot.list, shoot.canvas.target, &error));
    assert_ok(td_renderer_submit(shoot.canvas.renderer, &error));
    ck_assert_uint_gt(td_renderer_statistics(shoot.canvas.renderer).scenery_bytes, 10000);
    shoot.crowd = (TdCrowdInstance){0};
    shoot.props.count = 0;
    shoot_picture(&shoot);
    ck_assert_uint_lt(shoot.statistics.scenery_bytes, 100); // white, for missing maps
    shoot_close(&shoot);
}
END_TEST

TEST_MAIN(a_shrunken_joint_leaves_the_rest_its_detail_and_its_faces,
          like_meshes_are_one_draw_on_any_number_of_threads, a_wall_removes_the_draws_behind_it,
          what_shows_through_a_slit_is_drawn, culling_changes_no_pixel_of_a_town,
          levels_of_detail_go_by_their_error_on_screen,
          impostors_look_like_the_meshes_that_they_stand_for,
          a_backdrop_is_ordered_as_depth_would_order_it, nothing_is_left_of_the_frame_before,
          each_of_very_many_quads_is_drawn_once, a_crowd_of_fifty_thousand_is_a_few_draws_and_moves,
          a_steady_frame_allocates_nothing_and_what_is_unused_goes)
