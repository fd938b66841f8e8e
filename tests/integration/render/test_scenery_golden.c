// A picture of each feature of the 3D renderer, the same on every back end.
#include "tests/integration/render/shoot.h"
#include "tests/support/golden.h"

#define GREY ((TdVec3){0.4f, 0.4f, 0.4f})
#define PALE ((TdVec3){0.85f, 0.85f, 0.85f})
#define SCARLET ((TdVec3){0.8f, 0.06f, 0.04f})
#define AZURE ((TdVec3){0.05f, 0.25f, 0.8f})

enum {
    STRAYS = 12 // pixels, on edges
};

static Shoot open_at(TdVec3 eye, TdVec3 target) {
    return shoot_open(256, 144, eye, target);
}

static void finish(Shoot *shoot, const char *name) {
    assert_golden_but(shoot_picture(shoot), test_format("3d_%s", name), STRAYS);
    shoot_close(shoot);
}

static TdImage *paint(uint32_t (*color_at)(int x, int y)) {
    uint32_t colors[32 * 32];
    for (int i = 0; i < 32 * 32; i++)
        colors[i] = color_at(i % 32, i / 32);
    return test_image(32, 32, colors);
}

static uint32_t chequers(int x, int y) {
    return (x / 16 + y / 16) % 2 ? 0xe8e0d0ff : 0x305040ff;
}

static uint32_t corners(int x, int y) {
    return y < 16 ? (x < 16 ? RED : GREEN) : x < 16 ? BLUE : YELLOW;
}

static bool in_disc(int x, int y) {
    return (2 * x - 31) * (2 * x - 31) + (2 * y - 31) * (2 * y - 31) < 26 * 26;
}

static uint32_t dome(int x, int y) {
    return in_disc(x, y) ? (uint32_t)(19 + 7 * x) << 24 | (uint32_t)(236 - 7 * y) << 16 | 0xdcff
                         : 0x8080ffff;
}

static uint32_t hole(int x, int y) {
    return in_disc(x, y) ? 0 : WHITE;
}

START_TEST(metals_and_paints_of_each_roughness) {
    Shoot shoot = open_at((TdVec3){0, 2.2f, 6}, (TdVec3){0, 0.7f, 0});
    add_daylight(&shoot);
    add_floor(&shoot, 9, GREY);
    for (int i = 0; i < 10; i++) {
        bool metal = i < 5;
        Prop *ball = add_prop(&shoot, shoot.ball,
                              sized((TdVec3){(float)(i % 5 - 2) * 1.2f, metal ? 1.6f : 0.5f, 0}, 1),
                              metal ? (TdVec3){1, 0.76f, 0.34f} : SCARLET);
        ball->material.metallic = metal;
        ball->material.roughness = (float)(i % 5) / 4;
    }
    finish(&shoot, "materials");
}
END_TEST

START_TEST(each_map_and_sampler) {
    Shoot shoot = open_at((TdVec3){0, 0, 4.2f}, (TdVec3){0});
    TdImage *images[] = {paint(corners), paint(chequers), paint(dome), paint(chequers),
                         paint(corners)};
    for (int i = 0; i < 10; i++) {
        Prop *prop =
            add_prop(&shoot, shoot.square,
                     sized((TdVec3){(float)(i % 5 - 2) * 1.05f, i < 5 ? 0.55f : -0.55f}, 1), PALE);
        int slot = i < 5 ? i : TD_MAP_COLOR;
        TdMaterialMap *map = &prop->material.maps[slot];
        map->image = images[slot];
        prop->material.metallic = slot == TD_MAP_METALLIC_ROUGHNESS;
        for (int k = 0; k < 3 && slot == TD_MAP_EMISSIVE; k++) {
            prop->material.color[k] = 0;
            prop->material.emissive[k] = 1.5f;
        }
        if (i >= 5 && i < 8)
            *map = (TdMaterialMap){
                map->image, {2, 0}, {0, 2}, .wrap_u = (uint8_t)(i - 5), (uint8_t)(i - 5)};
        if (i >= 8)
            *map = (TdMaterialMap){
                map->image, {0.05f, 0.05f}, {-0.05f, 0.05f}, {0.5f, 0.45f}, .nearest = i == 9};
    }
    finish(&shoot, "maps");
    for (size_t i = 0; i < TD_COUNT(images); i++)
        td_image_release(images[i]);
}
END_TEST

START_TEST(masks_and_blends_among_sprites) {
    Shoot shoot = open_at((TdVec3){0.5f, 2, 5}, (TdVec3){0, 0.6f, 0});
    add_daylight(&shoot);
    TdImage *image = paint(hole);
    add_floor(&shoot, 9, GREY);
    Prop *prop = add_prop(&shoot, shoot.box, sized((TdVec3){-1.6f, 0.6f, 0}, 1.2f), AZURE);
    prop->material.maps[TD_MAP_COLOR].image = image;
    prop->material.alpha_mode = TD_ALPHA_MASK;
    prop->material.double_sided = true;
    add_prop(&shoot, shoot.ball, sized((TdVec3){0.2f, 0.5f, 0}, 1), PALE);
    add_quad(&shoot, (TdVec3){0.7f, 0.8f, 0}, 0.6f, (TdColor){1, 0.9f, 0.1f, 1});
    for (int i = 0; i < 2; i++) {
        prop = add_prop(&shoot, shoot.ball, sized((TdVec3){1.4f, 0.7f, i ? -1 : 1}, 1.1f),
                        i ? AZURE : SCARLET);
        prop->material.alpha_mode = TD_ALPHA_BLEND;
        prop->material.color[3] = 0.5f;
        prop->material.roughness = 0.2f;
    }
    finish(&shoot, "alpha");
    td_image_release(image);
}
END_TEST

START_TEST(a_spot_and_many_points) {
    Shoot shoot = open_at((TdVec3){0, 6, 9}, (TdVec3){0, 0, -0.5f});
    shoot.environment.ambient = 0.08f;
    add_floor(&shoot, 30, PALE);
    add_prop(&shoot, shoot.ball, sized((TdVec3){0, 0.7f, 1.5f}, 1.4f), PALE);
    add_light(&shoot,
              (TdLight){TD_LIGHT_SPOT, {-3, 4, 3}, {3, -4, -1.5f}, {30, 26, 18}, 0, 0.25f, 0.35f});
    for (int i = 0; i < 100; i++) {
        int row = i / 20;
        TdVec3 at = {(float)(i % 20) * 1.1f - 10.5f, 0.3f, -1.5f - (float)row * 1.4f};
        add_light(&shoot, (TdLight){TD_LIGHT_POINT, at,
                                    .color = {i % 3 == 0 ? 0.2f : 0.01f, i % 3 == 1 ? 0.2f : 0.02f,
                                              i % 3 == 2 ? 0.3f : 0.01f},
                                    1});
    }
    finish(&shoot, "lights");
}
END_TEST

static void add_colonnade(Shoot *shoot, const TdImage *tiles) {
    TdMaterialMap *map = &add_floor(shoot, 200, PALE)->material.maps[TD_MAP_COLOR];
    *map = (TdMaterialMap){tiles, {40, 0}, {0, 40}};
    for (int i = 0; i < 24; i++) {
        int row = i / 2;
        add_prop(shoot, shoot->box,
                 placed((TdVec3){i % 2 ? 2.5f : -2.5f, 1.5f, (float)row * -3}, STILL,
                        (TdVec3){0.6f, 3, 0.6f}),
                 PALE);
    }
}

START_TEST(shadows_through_all_cascades_into_fog) {
    Shoot shoot = open_at((TdVec3){0.8f, 1.7f, 5}, (TdVec3){0, 0.9f, -3});
    add_daylight(&shoot);
    shoot.lights.items[0].direction = (TdVec3){-1, -0.8f, 0.2f};
    shoot.environment.fog_color = shoot.environment.horizon;
    shoot.environment.fog_density = 0.02f;
    TdImage *tiles = paint(chequers);
    add_colonnade(&shoot, tiles);
    finish(&shoot, "shadows");
    td_image_release(tiles);
}
END_TEST

START_TEST(an_orthographic_camera) {
    Shoot shoot = open_at((TdVec3){6, 6, 2}, (TdVec3){0, 0, -4});
    shoot.camera.projection = TD_ORTHOGRAPHIC;
    shoot.camera.height = 10;
    add_daylight(&shoot);
    shoot.lights.items[0].direction.z = 0.5f;
    add_light(&shoot, (TdLight){TD_LIGHT_POINT, {0, 0.7f, -3}, .color = {3, 0.4f, 0}, 4});
    add_colonnade(&shoot, NULL);
    finish(&shoot, "orthographic");
}
END_TEST

START_TEST(the_sun_among_clouds) {
    Shoot shoot = open_at((TdVec3){0}, (TdVec3){0, 0.35f, -1});
    shoot.camera.fov = 60;
    add_daylight(&shoot);
    shoot.lights.items[0].direction = (TdVec3){-0.5f, -0.5f, 1};
    shoot.environment.clouds = 0.45f;
    finish(&shoot, "sky");
}
END_TEST

START_TEST(skins_morphs_mirrors_and_vertex_colours) {
    Shoot shoot = open_at((TdVec3){0, 2, 6}, (TdVec3){0, 0.8f, 0});
    add_daylight(&shoot);
    add_floor(&shoot, 9, GREY);
    TdMatrix joints[2];
    bend(joints, 1);
    const float swollen = 1;
    for (int i = 0; i < 5; i++) {
        TdMatrix matrix =
            placed((TdVec3){(float)i * 1.1f - 2.8f}, STILL, (TdVec3){i == 4 ? -1 : 1, 1, 1});
        Prop *prop = add_prop(&shoot, shoot.limb, matrix, i == 4 ? AZURE : SCARLET);
        prop->instance.joints = i >= 2 ? joints : NULL;
        prop->instance.weights = i == 1 || i == 3 ? &swollen : NULL;
    }
    TdMesh *box = faces_mesh(6, 0.5f);
    for (uint32_t i = 0; i < box->vertex_count; i++) {
        TdVec3 at = box->vertices[i].position;
        td_vertex_set_color(&box->vertices[i],
                            (float[4]){at.x + 0.5f, at.y + 0.5f, 0.5f - at.z, 1});
    }
    add_prop(&shoot, box, sized((TdVec3){2.5f, 0.4f, 1}, 0.8f), PALE);
    finish(&shoot, "deformed");
    td_mesh_release(box);
}
END_TEST

START_TEST(a_crowd_from_meshes_to_impostors) {
    Shoot shoot = open_at((TdVec3){3, 3, 7}, (TdVec3){0, 3.2f, -5});
    shoot.quality.impostor_size = 24;
    add_daylight(&shoot);
    add_floor(&shoot, 200, GREY);
    add_crowd(&shoot, 32, 20);
    shoot.crowd.casts_shadow = true;
    shoot_picture(&shoot);
    ck_assert_uint_gt(shoot.statistics.impostors, 100);
    ck_assert_uint_gt(shoot.statistics.members, shoot.statistics.impostors + 30);
    finish(&shoot, "crowd");
}
END_TEST

TEST_MAIN(metals_and_paints_of_each_roughness, each_map_and_sampler, masks_and_blends_among_sprites,
          a_spot_and_many_points, shadows_through_all_cascades_into_fog, an_orthographic_camera,
          the_sun_among_clouds, skins_morphs_mirrors_and_vertex_colours,
          a_crowd_from_meshes_to_impostors)
