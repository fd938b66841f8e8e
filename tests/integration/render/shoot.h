// For tests of the 3D renderer by itself: a few meshes, and a shot made from plain data.
#pragma once

#include "runtime/render/draw_list.h"
#include "runtime/render/scenery/scenery.h"
#include "tests/support/gpu.h"

#define STILL ((TdQuat){0, 0, 0, 1})
#define X_AXIS ((TdVec3){1, 0, 0})
#define Y_AXIS ((TdVec3){0, 1, 0})
#define Z_AXIS ((TdVec3){0, 0, 1})

typedef struct Prop {
    TdMeshInstance instance;
    TdMaterial material;
} Prop;

typedef struct Shoot {
    TestCanvas canvas;
    TdDrawList list;
    TdJobs *jobs;
    TdCamera camera;
    TdQuality quality;
    TdEnvironment environment;
    TD_ARRAY_OF(TdLight) lights;
    TD_ARRAY_OF(Prop) props;
    TD_ARRAY_OF(TdQuad) quads;
    TdCrowdInstance crowd;
    const TdMesh *square, *box, *ball, *limb; // a unit across; the square faces +Z
    TdRenderStatistics statistics;            // of the last picture
} Shoot;

static inline TdMatrix placed(TdVec3 at, TdQuat turn, TdVec3 scale) {
    return td_matrix_compose(at, turn, scale);
}

static inline TdMatrix sized(TdVec3 at, float size) {
    return placed(at, STILL, (TdVec3){size, size, size});
}

static inline TdMatrix looking(TdVec3 from, TdVec3 to) {
    TdVec3 z = td_vec3_unit_or(td_vec3_sub(from, to), Z_AXIS);
    TdVec3 x = td_vec3_unit_or(td_vec3_cross(Y_AXIS, z), X_AXIS);
    return (TdMatrix){x, td_vec3_cross(z, x), z, from};
}

static inline uint32_t *add_cell(uint32_t *to, uint32_t top_left, uint32_t across, uint32_t down) {
    const uint32_t corners[6] = {0, down, across, across, down, down + across};
    for (int i = 0; i < 6; i++)
        *to++ = top_left + corners[i];
    return to;
}

// The first `count` faces of a box, which stand `away` from its middle.
static inline TdMesh *faces_mesh(uint32_t count, float away) {
    static const TdVec3 normals[6] = {{0, 0, 1},  {0, 0, -1}, {1, 0, 0},
                                      {-1, 0, 0}, {0, 1, 0},  {0, -1, 0}};
    TdError error;
    TdMesh *mesh = td_mesh_create(&(TdMeshDef){4 * count, 6 * count}, &error);
    for (uint32_t i = 0; i < 4 * count; i++) {
        TdMatrix face = looking(normals[i / 4], (TdVec3){0});
        TdVec2 uv = {(float)(i & 1), (float)(i >> 1 & 1)};
        mesh->vertices[i] = td_vertex(
            td_matrix_direction(&face, (TdVec3){uv.x - 0.5f, 0.5f - uv.y, away}), face.z, uv);
        add_cell(mesh->indices + (size_t)i / 4 * 6, i / 4 * 4, 1, 2);
    }
    assert_ok(td_mesh_finish(mesh, &error));
    return mesh;
}

// A ball with three levels of detail. A limb is one drawn out from Y = 0 to 2, with a second joint
// for its upper half and a morph target that swells it.
static inline TdMesh *round_mesh(bool limb) {
    enum {
        RINGS = 16,
        AROUND = 32,
        ROW = AROUND + 1,
        COUNT = ROW * (RINGS + 1)
    };
    TdError error;
    TdMesh *mesh =
        td_mesh_create(&(TdMeshDef){COUNT, RINGS * AROUND * 6 * 21 / 16, limb * 2, limb}, &error);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t ring = i / ROW;
        TdVec2 uv = {(float)(i % ROW) / AROUND, (float)ring / RINGS};
        float wide = (float)td_sin(uv.y * TD_PI);
        TdVec3 normal = {-wide * (float)td_sin(uv.x * 2 * TD_PI), (float)td_cos(uv.y * TD_PI),
                         -wide * (float)td_cos(uv.x * 2 * TD_PI)};
        mesh->vertices[i] = td_vertex(td_vec3_scale(normal, 0.5f), normal, uv);
        if (!limb)
            continue;
        TdVec3 out = {normal.x / 4, 0, normal.z / 4};
        mesh->vertices[i] = td_vertex((TdVec3){out.x, normal.y + 1, out.z},
                                      (TdVec3){normal.x, normal.y / 4, normal.z}, uv);
        uint16_t upper = (uint16_t)(td_clamp_unit(normal.y * 1.5f + 0.5f) * 1000);
        mesh->skin[i] = (TdVertexSkin){{0, 1}, {1000 - upper, upper}};
        mesh->morphs[i].position = out;
    }
    uint32_t *next = mesh->indices;
    for (uint32_t level = 0, step = 1; level < 3; level++, step *= 2) {
        uint32_t first = (uint32_t)(next - mesh->indices);
        for (uint32_t ring = 0; ring < RINGS; ring += step)
            for (uint32_t i = 0; i < AROUND; i += step)
                next = add_cell(next, ring * ROW + i, step, step * ROW);
        mesh->levels[level] = (TdMeshLevel){first, (uint32_t)(next - mesh->indices) - first,
                                            0.005f * (float)(step * step - 1)};
    }
    mesh->level_count = 3;
    assert_ok(td_mesh_finish(mesh, &error));
    return mesh;
}

// A limb's joints, bent at its middle.
static inline void bend(TdMatrix joints[2], double radians) {
    TdQuat turn = td_quat_around(Z_AXIS, radians);
    joints[0] = sized((TdVec3){0}, 1);
    joints[1] = placed(td_vec3_sub(Y_AXIS, td_quat_rotate(turn, Y_AXIS)), turn, (TdVec3){1, 1, 1});
}

// In perspective from `eye` toward `target`, with nothing to see yet.
static inline Shoot shoot_open(uint32_t width, uint32_t height, TdVec3 eye, TdVec3 target) {
    Shoot shoot = {test_canvas_open(width, height, NULL),
                   .camera = td_camera_default(2),
                   .quality = td_quality_default(),
                   .environment = td_environment_default(),
                   .square = faces_mesh(1, 0),
                   faces_mesh(6, 0.5f),
                   round_mesh(false),
                   round_mesh(true)};
    shoot.camera.projection = TD_PERSPECTIVE;
    shoot.camera.fov = 40;
    shoot.camera.pose = looking(eye, target);
    shoot.quality.shadow_size = 256;
    shoot.quality.shadow_distance = 30;
    return shoot;
}

static inline void shoot_close(Shoot *shoot) {
    td_draw_list_free(&shoot->list);
    test_canvas_close(&shoot->canvas);
    TD_FREE_ARRAY(&shoot->lights, NULL);
    TD_FREE_ARRAY(&shoot->props, NULL);
    TD_FREE_ARRAY(&shoot->quads, NULL);
    td_crowd_release(shoot->crowd.crowd);
    td_figure_release(shoot->crowd.figure);
    const TdMesh *meshes[] = {shoot->square, shoot->box, shoot->ball, shoot->limb};
    for (size_t i = 0; i < TD_COUNT(meshes); i++)
        td_mesh_release(meshes[i]);
}

// The result lasts until the next is added. The colour is linear.
static inline Prop *add_prop(Shoot *shoot, const TdMesh *mesh, TdMatrix matrix, TdVec3 color) {
    Prop prop = {{mesh, .matrix = matrix}, td_material_default()};
    memcpy(prop.material.color, &color, sizeof color);
    ck_assert(TD_APPEND(&shoot->props, NULL, prop));
    return &shoot->props.items[shoot->props.count - 1];
}

static inline Prop *add_floor(Shoot *shoot, float size, TdVec3 color) {
    return add_prop(
        shoot, shoot->square,
        placed((TdVec3){0}, td_quat_around(X_AXIS, -TD_PI / 2), (TdVec3){size, size, 1}), color);
}

static inline void add_light(Shoot *shoot, TdLight light) {
    ck_assert(TD_APPEND(&shoot->lights, NULL, light));
}

static inline void add_daylight(Shoot *shoot) {
    add_light(shoot, (TdLight){.direction = {-0.7f, -0.8f, -0.45f},
                               .color = {1.25f, 1.15f, 1},
                               .casts_shadows = true});
    shoot->environment = (TdEnvironment){
        true,   {0.11f, 0.27f, 0.71f}, {0.6f, 0.73f, 0.87f}, {0.19f, 0.17f, 0.15f}, 0.8f,
        0.035f, .exposure = 1};
}

static inline void add_quad(Shoot *shoot, TdVec3 center, float half, TdColor color) {
    TdQuad quad = {center, td_quad_color(color), {half, 0, 0}, {0, half, 0}, {0, 0, 1, 1}};
    ck_assert(TD_APPEND(&shoot->quads, NULL, quad));
}

// Rows of bending limbs with balls for heads, rising toward -Z. The limb takes the first tint.
static inline void add_crowd(Shoot *shoot, uint32_t columns, uint32_t rows) {
    enum {
        FRAMES = 4
    };
    TdMatrix frames[FRAMES][3], head = sized((TdVec3){0, 2.1f, 0}, 0.6f);
    for (int i = 0; i < FRAMES; i++) {
        bend(frames[i], 0.5 * td_sin(i * 2 * TD_PI / FRAMES));
        frames[i][2] = td_matrix_multiply(&frames[i][1], &head);
    }
    TdFigure figure = {
        2,
        {{shoot->limb, td_material_default(), 0, 1}, {shoot->ball, td_material_default(), 2, 2}},
        3,
        FRAMES,
        frames[0]};
    TdCrowdMember *members = td_alloc(NULL, sizeof *members * columns * rows);
    for (uint32_t i = 0; i < columns * rows; i++) {
        uint32_t row = i / columns;
        uint8_t red = i % columns < columns / 2 ? 220 : 40;
        members[i] = (TdCrowdMember){
            {(float)(i % columns) - (float)columns / 2, (float)row * 0.6f, -(float)row},
            (float)(i % 5) * 0.2f,
            0.7f,
            {{red, 60, 255 - red}, {240, 190, 150}},
            .phase = (float)(i * 7 % 11) / 11};
    }
    TdError error;
    shoot->crowd = (TdCrowdInstance){td_crowd_create(members, (size_t)columns * rows, &error),
                                     td_figure_create(&figure, &error),
                                     sized((TdVec3){0}, 1),
                                     {{{0, FRAMES}}}};
    assert_ok(shoot->crowd.crowd && shoot->crowd.figure);
    td_free(NULL, members, sizeof *members * columns * rows);
}

static inline void list_props(const void *user, size_t first, size_t end, TdMeshes *meshes) {
    const Shoot *shoot = user;
    for (size_t i = first; i < end; i++) {
        TdMeshInstance instance = shoot->props.items[i].instance;
        instance.material = &shoot->props.items[i].material;
        td_meshes_add(meshes, &instance);
    }
}

static inline void list_quads(const void *user, size_t first, size_t end, TdQuads *quads) {
    const Shoot *shoot = user;
    for (const TdQuad *quad = shoot->quads.items + first; quad < shoot->quads.items + end; quad++)
        td_quads_add(quads, &(TdPaint){0},
                     td_quad_order(0, td_vec3_dot(shoot->camera.pose.z, quad->center)), quad);
}

// Records and queues a frame. It asserts nothing, since Check allocates.
static inline bool shoot_draw(Shoot *shoot, TdError *error) {
    TdDrawList *list = &shoot->list;
    TdRect area = td_gpu_texture_rect(shoot->canvas.target);
    TdShot shot = {area, td_camera_frustum(&shoot->camera, (float)area.width / (float)area.height),
                   shoot->camera.background};
    td_draw_list_reset(list);
    if (!td_draw_list_begin(list, &shot, error))
        return false;
    TdScenery *scenery = td_draw_list_scenery(list, &shoot->camera, &shoot->quality);
    scenery->environment = shoot->environment;
    bool ok = true;
    for (uint32_t i = 0; i < shoot->lights.count; i++)
        ok &= td_scenery_add_light(scenery, &shoot->lights.items[i]);
    return ok &&
           td_scenery_add_meshes(scenery, shoot->jobs, shoot->props.count, list_props, shoot) &&
           (!shoot->crowd.crowd || td_scenery_add_crowd(scenery, &shoot->crowd)) &&
           td_draw_list_add(list, NULL, shoot->quads.count, list_quads, shoot, error) &&
           td_draw_list_end(list, error) &&
           td_renderer_draw(shoot->canvas.renderer, list, shoot->canvas.target, error);
}

// The picture lasts until the next.
static inline const TdImage *shoot_picture(Shoot *shoot) {
    TdError error = {0};
    assert_ok(shoot_draw(shoot, &error));
    const TdImage *picture = test_canvas_finish(&shoot->canvas);
    shoot->statistics = td_renderer_statistics(shoot->canvas.renderer);
    return picture;
}
