#include "runtime/render/scenery/sight.h"

#include <string.h>

// Texels by which filtering and the offset along the normal may reach beyond a receiver.
#define MARGIN_TEXELS 5.0f
// An orthographic camera sees what is behind it too, and shadows reach this share as far there.
#define ORTHOGRAPHIC_BEHIND 0.25f

static void set_row(TdVantage *vantage, int row, TdVec3 axis, float offset) {
    vantage->clip_from_world[0][row] = axis.x;
    vantage->clip_from_world[1][row] = axis.y;
    vantage->clip_from_world[2][row] = axis.z;
    vantage->clip_from_world[3][row] = offset;
}

TdHalfSpace td_sight_side(const TdSight *sight, int row, float least) {
    TdVec3 axis = row ? sight->up : sight->right;
    float reach = least * (row ? sight->half_height : sight->half_width);
    if (!sight->perspective)
        return (TdHalfSpace){axis, -td_vec3_dot(axis, sight->eye) - reach};
    TdVec3 normal = td_vec3_unit_or(td_vec3_add_scaled(axis, sight->forward, -reach), axis);
    return (TdHalfSpace){normal, -td_vec3_dot(normal, sight->eye)};
}

static TdHalfSpace opposite(TdHalfSpace side) {
    return (TdHalfSpace){td_vec3_scale(side.normal, -1), -side.offset};
}

// The sides of what the camera sees between two depths.
static void enclose(const TdSight *sight, float start, float end, TdHalfSpace sides[6]) {
    float eye = td_vec3_dot(sight->forward, sight->eye);
    for (size_t row = 0; row < 2; row++) {
        sides[2 * row] = td_sight_side(sight, (int)row, -1);
        sides[2 * row + 1] = opposite(td_sight_side(sight, (int)row, 1));
    }
    sides[4] = (TdHalfSpace){sight->forward, -eye - start};
    sides[5] = opposite((TdHalfSpace){sight->forward, -eye - end});
}

// A sphere, whose size does not change as the camera turns, moved by whole texels: so the edges of
// shadows keep still.
static void fit_cascade(const TdSight *sight, TdVantage *cascade, float start, float end,
                        float side) {
    float spread = sight->half_width * sight->half_width + sight->half_height * sight->half_height;
    float depth = (start + end) / 2 * (sight->perspective ? 1 + spread : 1);
    depth = depth < end ? depth : end;
    float radius =
        sqrtf((end - depth) * (end - depth) + spread * (sight->perspective ? end * end : 1));
    radius *= side / (side - 2 * MARGIN_TEXELS);
    float texel = 2 * radius / side;
    const TdMatrix *sun = &sight->sun;
    TdVec3 center = td_vec3_add_scaled(sight->eye, sight->forward, depth);
    TdVec3 middle = {roundf(td_vec3_dot(center, sun->x) / texel) * texel,
                     roundf(td_vec3_dot(center, sun->y) / texel) * texel,
                     td_vec3_dot(center, sun->z)};
    *cascade = (TdVantage){.start = start, end, texel, radius, middle};
    set_row(cascade, 0, td_vec3_scale(sun->x, 1 / radius), -middle.x / radius);
    set_row(cascade, 1, td_vec3_scale(sun->y, 1 / radius), -middle.y / radius);
    set_row(cascade, 2, td_vec3_scale(sun->z, 0.5f / radius), 0.5f - 0.5f * middle.z / radius);
    set_row(cascade, 3, (TdVec3){0}, 1);

    // What is outside a side that the light enters by can still throw its shadow in.
    TdHalfSpace sides[6];
    enclose(sight, start, end, sides);
    for (size_t i = 0; i < TD_COUNT(sides); i++)
        if (td_vec3_dot(sides[i].normal, sun->z) <= 0)
            cascade->sides[cascade->side_count++] =
                (TdHalfSpace){sides[i].normal, sides[i].offset + MARGIN_TEXELS * texel};
}

static void fit_cascades(TdSight *sight, const TdCamera *camera, const TdQuality *quality,
                         TdVec3 direction) {
    TdVec3 z = td_vec3_unit_or(direction, (TdVec3){0, -1, 0});
    TdVec3 x = td_vec3_unit_or(td_vec3_cross((TdVec3){0, 1, 0}, z), (TdVec3){1, 0, 0});
    sight->sun = (TdMatrix){x, td_vec3_cross(z, x), z};
    uint32_t count = sight->cascade_count = quality->shadow_cascades;
    // Of a cascade's reach to the next one's.
    static const float ratios[TD_VANTAGES] = {0, 0, 0.25f, 0.38f, 0.46f};
    float reach = quality->shadow_distance, end = reach;
    if (sight->perspective && camera->far_clip < reach)
        end = camera->far_clip;
    for (uint32_t i = count; i > 0; i--) {
        float start = !sight->perspective ? end - reach * (1 + ORTHOGRAPHIC_BEHIND) / (float)count
                      : i > 1             ? end * ratios[count]
                                          : 0;
        fit_cascade(sight, &sight->vantages[i], start, end, (float)quality->shadow_size);
        end = start;
    }
}

void td_sight_start(TdSight *sight, const TdCamera *camera, TdVec2 size, const TdQuality *quality,
                    const TdVec3 *sun) {
    TdFrustum frustum = td_camera_frustum(camera, size.x / size.y);
    TdVec3 forward = frustum.forward;
    TdMatrix axes = td_camera_axes(camera);
    *sight = (TdSight){camera->pose.origin,
                       axes.x,
                       axes.y,
                       forward,
                       camera->projection == TD_PERSPECTIVE,
                       frustum.half_height * size.x / size.y,
                       frustum.half_height,
                       2 * frustum.half_height / size.y,
                       .culls = quality->frustum_culling,
                       .detail_error = quality->detail_error};
    float reach = TD_ORTHOGRAPHIC_REACH * 1.00002f;
    float start = sight->perspective ? camera->near_clip : -reach;
    float end = sight->perspective ? camera->far_clip : reach;
    float scale = (sight->perspective ? start : 1) / (end - start);
    TdVantage *lens = &sight->vantages[0];
    memcpy(lens->clip_from_world, frustum.clip_from_world, sizeof lens->clip_from_world);
    set_row(lens, 2, td_vec3_scale(forward, -scale),
            (end + td_vec3_dot(forward, sight->eye)) * scale);
    enclose(sight, start, end, lens->sides);
    lens->side_count = TD_COUNT(lens->sides);
    if (sun)
        fit_cascades(sight, camera, quality, *sun);
}

// How far a box reaches from its centre along a direction.
static float reach_along(TdVec3 half, TdVec3 axis) {
    return fabsf(axis.x) * half.x + fabsf(axis.y) * half.y + fabsf(axis.z) * half.z;
}

static bool is_within(const TdVantage *vantage, TdVec3 center, TdVec3 half) {
    for (uint32_t i = 0; i < vantage->side_count; i++) {
        TdHalfSpace side = vantage->sides[i];
        if (!(td_half_space_distance(side, center) + reach_along(half, side.normal) >= 0))
            return false;
    }
    return true;
}

uint32_t td_sight_vantages(const TdSight *sight, TdMeshBounds bounds, uint32_t among) {
    among &= (2u << sight->cascade_count) - 1;
    if (!sight->culls)
        return among;
    TdVec3 center = td_bounds_center(bounds), half = td_bounds_half(bounds);
    if (among & TD_FROM_CAMERA && !is_within(&sight->vantages[0], center, half))
        among &= ~(uint32_t)TD_FROM_CAMERA;
    if (among <= TD_FROM_CAMERA)
        return among;
    const TdMatrix *sun = &sight->sun;
    TdVec2 at = {td_vec3_dot(center, sun->x), td_vec3_dot(center, sun->y)};
    TdVec2 reach = {reach_along(half, sun->x), reach_along(half, sun->y)};
    for (uint32_t i = 1; i <= sight->cascade_count; i++) {
        const TdVantage *cascade = &sight->vantages[i];
        if (fabsf(at.x - cascade->middle.x) > cascade->radius + reach.x ||
            fabsf(at.y - cascade->middle.y) > cascade->radius + reach.y ||
            !is_within(cascade, center, half))
            among &= ~(1u << i);
    }
    return among;
}

// `at` is from -1 to 1 across a cascade.
static uint32_t tile_at(float at) {
    float tile = (at + 1) * (TD_SHADOW_TILES / 2.0f);
    return tile >= TD_SHADOW_TILES ? TD_SHADOW_TILES - 1 : tile > 0 ? (uint32_t)tile : 0;
}

void td_sight_mark(TdSight *sight, TdMeshBounds bounds, uint32_t vantages) {
    TdVec3 center = td_bounds_center(bounds), half = td_bounds_half(bounds);
    for (uint32_t i = 1; vantages >> i; i++) {
        if (!(vantages >> i & 1))
            continue;
        TdVantage *cascade = &sight->vantages[i];
        float scale = 1 / cascade->radius, margin = MARGIN_TEXELS * cascade->texel;
        float x = (td_vec3_dot(center, sight->sun.x) - cascade->middle.x) * scale;
        float y = (cascade->middle.y - td_vec3_dot(center, sight->sun.y)) * scale;
        float across = (reach_along(half, sight->sun.x) + margin) * scale;
        float down = (reach_along(half, sight->sun.y) + margin) * scale;
        uint32_t columns = (2u << tile_at(x + across)) - (1u << tile_at(x - across));
        for (uint32_t row = tile_at(y - down), last = tile_at(y + down); row <= last; row++)
            cascade->tiles[row] |= columns;
        sight->has_casters = true;
    }
}

TdRect td_sight_marked(const TdSight *sight, uint32_t vantage, uint32_t side) {
    uint32_t rows = 0, columns = 0;
    for (uint32_t row = 0; row < TD_SHADOW_TILES; row++) {
        rows |= (uint32_t)(sight->vantages[vantage].tiles[row] != 0) << row;
        columns |= sight->vantages[vantage].tiles[row];
    }
    if (!rows)
        return (TdRect){0};
    int32_t size = (int32_t)side, margin = (int32_t)MARGIN_TEXELS;
    int32_t x = __builtin_ctz(columns) * size / TD_SHADOW_TILES - margin;
    int32_t y = __builtin_ctz(rows) * size / TD_SHADOW_TILES - margin;
    int32_t right = (32 - __builtin_clz(columns)) * size / TD_SHADOW_TILES + margin;
    int32_t bottom = (32 - __builtin_clz(rows)) * size / TD_SHADOW_TILES + margin;
    return td_rect_cut((TdRect){x, y, right - x, bottom - y}, (TdRect){0, 0, size, size});
}

static float gap(float low, float high, float at) {
    return at < low ? low - at : at > high ? at - high : 0;
}

float td_sight_grain(const TdSight *sight, uint32_t vantage, TdMeshBounds bounds) {
    if (vantage)
        return sight->vantages[vantage].texel;
    if (!sight->perspective)
        return sight->pixel_size;
    // By distance and not by depth, so that nothing changes as the camera turns.
    TdVec3 away = {gap(bounds.low.x, bounds.high.x, sight->eye.x),
                   gap(bounds.low.y, bounds.high.y, sight->eye.y),
                   gap(bounds.low.z, bounds.high.z, sight->eye.z)};
    return td_vec3_length(away) * sight->pixel_size;
}

uint32_t td_sight_level(const TdSight *sight, const TdMesh *mesh, float grain) {
    uint32_t level = 0;
    while (level + 1 < mesh->level_count &&
           mesh->levels[level + 1].error < grain * sight->detail_error)
        level++;
    return level;
}

float td_matrix_stretch(const TdMatrix *matrix) {
    float x = td_vec3_dot(matrix->x, matrix->x), y = td_vec3_dot(matrix->y, matrix->y);
    float z = td_vec3_dot(matrix->z, matrix->z), most = x > y ? x : y;
    return sqrtf(most > z ? most : z);
}

const TdMatrix *td_largest_joint(const TdMesh *mesh, const TdMatrix *joints) {
    const TdMatrix *largest = joints;
    float most = -1;
    for (uint32_t i = 0; i < mesh->joint_count; i++) {
        const TdMatrix *m = &joints[i];
        float size = td_vec3_dot(m->x, m->x) + td_vec3_dot(m->y, m->y) + td_vec3_dot(m->z, m->z);
        // Clearly larger, so that rounding does not choose.
        if (size > 1.05f * most && mesh->joint_bounds[i].low.x <= mesh->joint_bounds[i].high.x) {
            largest = m;
            most = size;
        }
    }
    return largest;
}
