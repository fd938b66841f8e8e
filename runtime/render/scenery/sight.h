// What a shot can see: through its camera, and from the sun in each cascade of its shadows.
#pragma once

#include "runtime/ports/gpu.h"
#include "runtime/render/camera.h"
#include "runtime/render/lighting.h"
#include "runtime/render/mesh.h"

// A vantage is the camera (0) or a cascade (from 1). Sets of them are bits.
enum {
    TD_VANTAGES = 1 + TD_MOST_CASCADES,
    TD_SHADOW_TILES = 32, // along a cascade's side
    TD_FROM_CAMERA = 1,
    TD_FROM_ANYWHERE = (1 << TD_VANTAGES) - 1,
};

// Points inside have `dot(normal, point) + offset >= 0`. The normal has length 1.
typedef struct TdHalfSpace {
    TdVec3 normal;
    float offset;
} TdHalfSpace;

typedef struct TdVantage {
    float clip_from_world[4][4]; // by columns; the camera's has far at 0 and near at 1
    TdHalfSpace sides[6];        // of all that can change what it sees
    uint32_t side_count;
    // A cascade's:
    float start, end;                // depths before the camera
    float texel;                     // in world units
    float radius;                    // half its side
    TdVec3 middle;                   // along the sun's axes
    uint32_t tiles[TD_SHADOW_TILES]; // a bit for each that a shadow may fall in; the top row first
} TdVantage;

typedef struct TdSight {
    TdVec3 eye, right, up, forward;
    bool perspective;
    float half_width, half_height, pixel_size; // in perspective, at a distance of 1
    TdMatrix sun;                              // its axes; it shines along Z
    uint32_t cascade_count;
    TdVantage vantages[TD_VANTAGES];
    bool has_casters;
    bool culls;
    float detail_error;
} TdSight;

// `sun` is the direction in which the light that casts shadows shines, or NULL.
void td_sight_start(TdSight *sight, const TdCamera *camera, TdVec2 size, const TdQuality *quality,
                    const TdVec3 *sun);

// The part of the world whose clip coordinate `row` (X or Y) is at least `least` after division.
TdHalfSpace td_sight_side(const TdSight *sight, int row, float least);

static inline float td_half_space_distance(TdHalfSpace side, TdVec3 point) {
    return td_vec3_dot(side.normal, point) + side.offset;
}

static inline float td_sight_depth(const TdSight *sight, TdVec3 point) {
    return td_vec3_dot(sight->forward, td_vec3_sub(point, sight->eye));
}

static inline TdVec3 td_bounds_center(TdMeshBounds bounds) {
    return td_vec3_lerp(bounds.low, bounds.high, 0.5f);
}

static inline TdVec3 td_bounds_half(TdMeshBounds bounds) {
    return td_vec3_scale(td_vec3_sub(bounds.high, bounds.low), 0.5f);
}

// Those of the vantages `among` to which something within the box may matter.
uint32_t td_sight_vantages(const TdSight *sight, TdMeshBounds bounds, uint32_t among);

// Notes that the cascades among these vantages have a caster within the box.
void td_sight_mark(TdSight *sight, TdMeshBounds bounds, uint32_t vantages);

// The texels of a cascade, which has `side` along each edge, that its marked tiles look up.
TdRect td_sight_marked(const TdSight *sight, uint32_t vantage, uint32_t side);

// The world units that a pixel or texel of a vantage spans at the nearest point of the box.
float td_sight_grain(const TdSight *sight, uint32_t vantage, TdMeshBounds bounds);

// The coarsest level that will do where a pixel spans `grain` of the mesh's own units.
uint32_t td_sight_level(const TdSight *sight, const TdMesh *mesh, float grain);

// The most that a matrix stretches one of its axes.
float td_matrix_stretch(const TdMatrix *matrix);

// The joint that says how large a posed mesh is, and whether it is mirrored. Others may be shrunk
// to hide a part. A mesh without a skin has the first.
const TdMatrix *td_largest_joint(const TdMesh *mesh, const TdMatrix *joints);

static inline float td_matrix_determinant(const TdMatrix *matrix) {
    return td_vec3_dot(matrix->x, td_vec3_cross(matrix->y, matrix->z));
}

static inline TdVec3 td_vec3_unit_or(TdVec3 v, TdVec3 otherwise) {
    float length = td_vec3_length(v);
    return length > 0 ? td_vec3_scale(v, 1 / length) : otherwise;
}
