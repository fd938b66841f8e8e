// What the 3D renderer shows, against values that can be worked out.
#include "runtime/base/random.h"
#include "tests/integration/render/shoot.h"

#define ALL(value) ((TdVec3){value, value, value})

enum {
    SIDE = 33,
    MIDDLE = SIDE / 2,
};

// Looks down -Z at 2 by 2 units, with no light but what a test adds, and no tone curve.
static Shoot open_dark(void) {
    Shoot shoot = shoot_open(SIDE, SIDE, (TdVec3){0, 0, 5}, (TdVec3){0});
    shoot.camera.projection = TD_ORTHOGRAPHIC;
    shoot.environment.ambient = 0;
    shoot.environment.tone_mapping = TD_TONE_NONE;
    add_light(&shoot, (TdLight){.direction = {0, 0, -1}});
    return shoot;
}

static Prop *add_wall(Shoot *shoot, TdVec3 color) {
    Prop *wall = add_prop(shoot, shoot->square, sized((TdVec3){0}, 4), color);
    wall->material.roughness = 1;
    return wall;
}

static uint32_t shown(TdVec3 light) {
    return (uint32_t)lroundf(td_srgb_from_linear(light.x) * 255) << 24 |
           (uint32_t)lroundf(td_srgb_from_linear(light.y) * 255) << 16 |
           (uint32_t)lroundf(td_srgb_from_linear(light.z) * 255) << 8 | 0xff;
}

#define assert_middle(shoot, light) assert_pixel(shoot_picture(shoot), MIDDLE, MIDDLE, shown(light))

// Besides its colour, a wholly rough wall that faces the camera and a light reflects 0.04 / 4 of
// it.
#define HEAD_ON (0.5f + 0.01f)

START_TEST(a_sun_follows_the_cosine_and_the_exposure) {
    Shoot shoot = open_dark();
    add_wall(&shoot, ALL(0.5f));
    assert_middle(&shoot, ALL(0));
    shoot.lights.items[0].color = (TdVec3){1, 0.5f, 0.25f};
    assert_middle(&shoot, ((TdVec3){HEAD_ON, HEAD_ON / 2, HEAD_ON / 4}));
    shoot.lights.items[0] = (TdLight){.direction = {0.8f, 0, -0.6f}, .color = ALL(1)};
    assert_middle(&shoot, ALL(0.6f * HEAD_ON));
    shoot.environment.exposure = 2;
    assert_middle(&shoot, ALL(1.2f * HEAD_ON));
    shoot.environment.exposure = 1;
    add_light(&shoot, (TdLight){.direction = {0, 0, -7}, .color = ALL(0.5f)});
    assert_middle(&shoot, ALL(1.1f * HEAD_ON));
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_lamp_follows_the_inverse_square_its_range_and_its_cone) {
    Shoot shoot = open_dark();
    add_wall(&shoot, ALL(0.5f));
    add_light(&shoot, (TdLight){TD_LIGHT_POINT, {0, 0, 1}, {0, 0, -1}, ALL(1)});
    TdLight *lamp = &shoot.lights.items[1];
    assert_middle(&shoot, ALL(HEAD_ON));
    lamp->position.z = 2;
    assert_middle(&shoot, ALL(HEAD_ON / 4));
    lamp->range = 4; // the window is (1 - (d / range)^4)^2
    assert_middle(&shoot, ALL(HEAD_ON / 4 * 225 / 256));
    lamp->range = 1.9f;
    assert_middle(&shoot, ALL(0));

    *lamp = (TdLight){TD_LIGHT_SPOT, {0, 0, 1}, {0, 0, -1}, ALL(1), 0, 0.2f, 0.4f};
    assert_middle(&shoot, ALL(HEAD_ON));
    // tan(0.4) is 7 pixels.
    ck_assert_uint_ne(test_pixel(shoot.canvas.picture, MIDDLE + 6, MIDDLE), BLACK);
    assert_area(shoot.canvas.picture, MIDDLE + 8, 0, 8, SIDE, BLACK);
    shoot_close(&shoot);
}
END_TEST

static void keep_warning(void *user, TdLogLevel level, const char *line) {
    ck_assert_int_eq(level, TD_LOG_WARNING);
    *(const char **)user = test_format("%s%s\n", *(const char **)user, line);
}

START_TEST(of_too_many_lights_the_nearest_and_brightest_shine_and_it_is_said_once) {
    Shoot shoot = open_dark();
    const char *told = "";
    TdError error;
    test_canvas_close(&shoot.canvas);
    TdRendererDef def = {test_gpu_backend(), .log = {keep_warning, &told}};
    shoot.canvas = (TestCanvas){td_renderer_create(&def, &error)};
    assert_ok(shoot.canvas.renderer);
    assert_ok(shoot.canvas.target =
                  td_renderer_create_target(shoot.canvas.renderer, SIDE, SIDE, &error));
    add_wall(&shoot, ALL(0.5f));
    for (int i = 0; i < TD_MOST_LOCAL_LIGHTS; i++) {
        add_light(&shoot, (TdLight){TD_LIGHT_POINT, {0, 0, 0.5f}, .color = {1, 0, 0}, 100});
        add_light(&shoot, (TdLight){TD_LIGHT_POINT, {0, 0, 1}, .color = ALL(1.0f / 256), 100});
        add_light(&shoot, (TdLight){TD_LIGHT_POINT, {50, 0, 5}, .color = ALL(1), 2});
    }
    assert_middle(&shoot, ALL(HEAD_ON));
    ck_assert_uint_eq(shoot.statistics.lights, 1 + TD_MOST_LOCAL_LIGHTS);
    assert_contains(told, "warning: more than 256 point and spot lights");

    told = "";
    for (int i = 0; i < TD_MOST_DIRECTIONAL_LIGHTS; i++)
        add_light(&shoot, (TdLight){.direction = {0, 0, -1}, .color = ALL(0.125f)});
    assert_middle(&shoot, ALL(1.5f * HEAD_ON));
    ck_assert_str_eq(told, ""); // the one that was left out gives no light
    add_light(&shoot, (TdLight){.direction = {0, 0, -1}, .color = ALL(0.1f)});
    assert_middle(&shoot, ALL(1.5f * HEAD_ON));
    assert_contains(told, "warning: a scene has more than 4 directional lights");
    shoot_close(&shoot);
}
END_TEST

START_TEST(the_tone_curves_and_what_is_unlit) {
    Shoot shoot = open_dark();
    TdMaterial *material = &add_wall(&shoot, (TdVec3){0.9f, 0.5f, 0.02f})->material;
    memcpy(material->emissive, &(TdVec3){0.6f, 0.3f, 0.1f}, sizeof material->emissive);
    assert_middle(&shoot, ((TdVec3){0.6f, 0.3f, 0.1f}));
    shoot.environment.tone_mapping = TD_TONE_NEUTRAL;
    assert_middle(&shoot, ((TdVec3){0.56f, 0.26f, 0.06f}));
    // The peak, 2.36, becomes 1 - 0.24^2 / 1.84, and all move 17.3% of the way to it.
    shoot.environment.exposure = 4;
    assert_middle(&shoot, ((TdVec3){0.9687f, 0.5612f, 0.2895f}));
    shoot.environment.tone_mapping = TD_TONE_FILMIC;
    assert_middle(&shoot, ((TdVec3){0.8706f, 0.7251f, 0.3604f}));
    material->unlit = true;
    assert_middle(&shoot, ((TdVec3){0.9f, 0.5f, 0.02f}));
    shoot_close(&shoot);
}
END_TEST

START_TEST(an_even_sky_and_fog) {
    Shoot shoot = open_dark();
    add_wall(&shoot, ALL(0.5f));
    shoot.environment =
        (TdEnvironment){false, ALL(1), ALL(1), ALL(1), 1, .exposure = 1, TD_TONE_NONE};
    assert_middle(&shoot, ALL(0.516f));
    shoot.environment.fog_color = (TdVec3){1, 0, 0};
    shoot.environment.fog_density = 0.6931f / 5;
    assert_middle(&shoot, ((TdVec3){0.758f, 0.258f, 0.258f}));
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_scene_without_lights_is_lit) {
    Shoot shoot = shoot_open(SIDE, SIDE, (TdVec3){0, 0, 2}, (TdVec3){0});
    add_prop(&shoot, shoot.ball, sized((TdVec3){0}, 1), ALL(0.8f));
    const TdImage *picture = shoot_picture(&shoot);
    uint32_t bright = test_pixel(picture, 12, 11) >> 24, dim = test_pixel(picture, 23, 23) >> 24;
    ck_assert_msg(bright > 220 && dim > 60 && dim < 160, "%u and %u", bright, dim);
    shoot_close(&shoot);
}
END_TEST

START_TEST(shadows_fall_from_what_is_out_of_sight_as_flags_allow) {
    Shoot shoot = open_dark();
    add_wall(&shoot, ALL(0.5f));
    shoot.lights.items[0] =
        (TdLight){.direction = {0.8f, 0, -0.6f}, .color = ALL(1), .casts_shadows = true};
    shoot.quality.shadow_distance = 8;
    TdVec3 lit = ALL(0.6f * HEAD_ON);
    assert_area(shoot_picture(&shoot), 0, 0, SIDE, SIDE, shown(lit)); // and none on itself
    Prop *caster = add_prop(&shoot, shoot.ball, sized((TdVec3){-400, 0, 300}, 0.8f), ALL(1));
    assert_middle(&shoot, ALL(0));
    assert_area(shoot.canvas.picture, 0, 0, SIDE, 7, shown(lit));
    ck_assert_uint_eq(shoot.statistics.meshes, 1);

    caster->instance.flags = TD_MESH_NO_SHADOW;
    assert_middle(&shoot, lit);
    caster->instance.flags = 0;
    shoot.props.items[0].instance.flags = TD_MESH_UNSHADOWED;
    assert_middle(&shoot, lit);
    shoot.props.items[0].instance.flags = 0;
    shoot.quality.shadow_distance = 4;
    assert_middle(&shoot, lit);
    shoot.quality.shadow_distance = 8;
    shoot.quality.shadow_cascades = 0;
    assert_middle(&shoot, lit);
    ck_assert_uint_eq(shoot.statistics.shadow_draws, 0);
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_surface_never_shades_itself) {
    Shoot shoot = open_dark();
    add_wall(&shoot, ALL(0.5f));
    for (int degrees = 0; degrees < 90; degrees += 8) {
        TdQuat slant = td_quat_around((TdVec3){0.6f, 0.8f, 0}, degrees * TD_PI / 180);
        shoot.props.items[0].instance.matrix =
            placed((TdVec3){0}, td_quat_around(X_AXIS, 0.02 * degrees - 0.9), ALL(9));
        TdVec3 inward = td_matrix_direction(&shoot.props.items[0].instance.matrix,
                                            td_quat_rotate(slant, (TdVec3){0, 0, -1}));
        shoot.lights.items[0] = (TdLight){.direction = inward, .color = ALL(1)};
        uint32_t lit = test_pixel(shoot_picture(&shoot), MIDDLE, MIDDLE);
        shoot.lights.items[0].casts_shadows = true;
        assert_area(shoot_picture(&shoot), 0, 0, SIDE, SIDE, lit);
    }
    shoot_close(&shoot);
}
END_TEST

START_TEST(shadows_keep_still_as_the_camera_moves) {
    Shoot shoot = open_dark();
    add_wall(&shoot, ALL(0.5f));
    add_prop(&shoot, shoot.box, sized((TdVec3){-4, 2.5f, 3}, 0.6f), ALL(1));
    shoot.lights.items[0] =
        (TdLight){.direction = {4, -2.5f, -3}, .color = ALL(1), .casts_shadows = true};
    const TdImage *before = td_image_retain(shoot_picture(&shoot));
    assert_pixel(before, MIDDLE, MIDDLE, BLACK);
    shoot.camera.pose.origin.x += 2.0f / SIDE;
    const TdImage *after = shoot_picture(&shoot);
    for (int y = 0; y < SIDE; y++)
        for (int x = 1; x < SIDE; x++)
            assert_pixel(after, x - 1, y, test_pixel(before, x, y));
    td_image_release(before);
    shoot_close(&shoot);
}
END_TEST

START_TEST(mipmaps_average_light_and_edges_are_smoothed) {
    Shoot shoot = open_dark();
    TdImage *image = test_image(2, 2, (uint32_t[]){WHITE, BLACK, BLACK, WHITE});
    Prop *wall = add_wall(&shoot, ALL(1));
    wall->material.unlit = true;
    wall->material.maps[TD_MAP_COLOR] = (TdMaterialMap){image, {333, 0}, {0, 333}};
    assert_area(shoot_picture(&shoot), 0, 0, SIDE, SIDE, shown(ALL(0.5f)));

    wall->material.maps[TD_MAP_COLOR].image = NULL;
    wall->instance.matrix.origin.x = 2.001f; // its edge runs through the middle pixel
    assert_pixel(shoot_picture(&shoot), MIDDLE, MIDDLE, 0x808080ff);
    shoot.quality.samples = 1;
    assert_pixel(shoot_picture(&shoot), MIDDLE, MIDDLE, BLACK);
    td_image_release(image);
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_mirror_keeps_faces_and_normals_outward) {
    Shoot shoot = open_dark();
    shoot.lights.items[0].color = ALL(1);
    Prop *wall = add_wall(&shoot, ALL(0.5f));
    assert_middle(&shoot, ALL(HEAD_ON));
    wall->instance.matrix.x.x = -4;
    assert_middle(&shoot, ALL(HEAD_ON));
    wall->instance.matrix.z.z = -4; // now it faces away
    assert_middle(&shoot, ALL(0));
    wall->material.double_sided = true;
    assert_middle(&shoot, ALL(HEAD_ON));
    wall->instance.matrix.x.x = 4;
    assert_middle(&shoot, ALL(HEAD_ON));
    shoot_close(&shoot);
}
END_TEST

START_TEST(meshes_hide_sprites_and_blend_with_them_in_order) {
    Shoot shoot = open_dark();
    Prop *wall = add_wall(&shoot, X_AXIS);
    wall->material.unlit = true;
    add_quad(&shoot, (TdVec3){-0.5f, 0, -1}, 0.4f, (TdColor){0, 0, 1, 1});
    add_quad(&shoot, (TdVec3){0.5f, 0, 1}, 0.4f, (TdColor){0, 1, 0, 0.5f});
    assert_pixel(shoot_picture(&shoot), 8, MIDDLE, RED);
    assert_pixel(shoot.canvas.picture, 24, MIDDLE, 0x808000ff);
    wall->instance.tint = &(TdColor){1, 1, 1, 0.5f};
    assert_pixel(shoot_picture(&shoot), 8, MIDDLE, 0x800080ff);
    assert_pixel(shoot.canvas.picture, 24, MIDDLE, 0x408000ff);
    shoot_close(&shoot);
}
END_TEST

START_TEST(an_alpha_at_the_cutoff_is_opaque) {
    Shoot shoot = open_dark();
    TdMaterial *material = &add_wall(&shoot, X_AXIS)->material;
    material->unlit = true;
    material->alpha_mode = TD_ALPHA_MASK;
    for (int halves = 0; halves <= 2; halves++) {
        material->color[3] = material->alpha_cutoff = (float)halves / 2;
        assert_area(shoot_picture(&shoot), 0, 0, SIDE, SIDE, RED);
    }
    material->color[3] = 0.998f;
    assert_area(shoot_picture(&shoot), 0, 0, SIDE, SIDE, BLACK);
    shoot_close(&shoot);
}
END_TEST

START_TEST(what_is_opaque_fades_by_its_tint_alone) {
    Shoot shoot = open_dark();
    TdImage *image = test_image(1, 1, (uint32_t[]){0xff000040});
    TdMesh *mesh = faces_mesh(1, 0);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        td_vertex_set_color(&mesh->vertices[i], (float[]){1, 1, 1, 0.5f});
    Prop *wall = add_prop(&shoot, mesh, sized((TdVec3){0}, 4), ALL(1));
    wall->material.unlit = true;
    wall->material.maps[TD_MAP_COLOR].image = image;
    assert_pixel(shoot_picture(&shoot), MIDDLE, MIDDLE, RED);
    wall->instance.tint = &(TdColor){1, 1, 1, 0.5f};
    assert_pixel(shoot_picture(&shoot), MIDDLE, MIDDLE, 0x800000ff);
    wall->material.alpha_mode = TD_ALPHA_BLEND;
    assert_pixel(shoot_picture(&shoot), MIDDLE, MIDDLE, 0x100000ff);
    td_image_release(image);
    td_mesh_release(mesh);
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_distant_mask_does_not_vanish) {
    enum {
        TEXELS = 256
    };
    Shoot shoot = open_dark();
    TdError error;
    TdImage *image = td_image_create(TEXELS, TEXELS, &error);
    TdRandom random = td_random_seeded(1);
    for (size_t i = 0; i < sizeof(uint8_t[TEXELS][TEXELS][4]); i++)
        image->pixels[i] = i % 4 < 3 || td_random_unit(&random) < 0.3 ? 255 : 0;
    Prop *wall = add_prop(&shoot, shoot.square, sized((TdVec3){0}, 2), ALL(1));
    wall->material.unlit = true;
    wall->material.alpha_mode = TD_ALPHA_MASK;
    wall->material.maps[TD_MAP_COLOR].image = image;
    const TdImage *picture = shoot_picture(&shoot);
    double cover = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        cover += (test_pixel(picture, i % SIDE, i / SIDE) >> 24) / (255.0 * SIDE * SIDE);
    // Filtering takes about half, of a pattern as fine as this.
    ck_assert_msg(cover > 0.1 && cover < 0.35, "it covers %g", cover);
    td_image_release(image);
    shoot_close(&shoot);
}
END_TEST

START_TEST(a_clear_background_shows_what_was_there) {
    Shoot shoot = open_dark();
    TdError error;
    assert_ok(td_renderer_clear(shoot.canvas.renderer, shoot.canvas.target, (TdColor){0, 0, 1, 1},
                                &error));
    shoot.camera.background.a = 0;
    add_prop(&shoot, shoot.square, sized((TdVec3){0}, 1), X_AXIS)->material.unlit = true;
    assert_pixel(shoot_picture(&shoot), MIDDLE, MIDDLE, RED);
    assert_area(shoot.canvas.picture, 0, 0, SIDE, 7, BLUE);
    shoot_close(&shoot);
}
END_TEST

TEST_MAIN(a_sun_follows_the_cosine_and_the_exposure,
          a_lamp_follows_the_inverse_square_its_range_and_its_cone,
          of_too_many_lights_the_nearest_and_brightest_shine_and_it_is_said_once,
          an_alpha_at_the_cutoff_is_opaque, what_is_opaque_fades_by_its_tint_alone,
          a_distant_mask_does_not_vanish, the_tone_curves_and_what_is_unlit, an_even_sky_and_fog,
          a_scene_without_lights_is_lit, shadows_fall_from_what_is_out_of_sight_as_flags_allow,
          a_surface_never_shades_itself, shadows_keep_still_as_the_camera_moves,
          mipmaps_average_light_and_edges_are_smoothed, a_mirror_keeps_faces_and_normals_outward,
          meshes_hide_sprites_and_blend_with_them_in_order, a_clear_background_shows_what_was_there)
