// The "navmesh" asset: where an agent of one size can walk in a level. Any thread may query one,
// and the answer depends on nothing but the question.
#pragma once

#include "plugins/navigation/bridge.h"
#include "resources/data_format.h"
#include "runtime/base/maths.h"
#include "runtime/base/random.h"

#include <stdatomic.h>

#define NAV_ASSET_TYPE "navmesh"

enum {
    NAV_COOK_VERSION = 1,
    NAV_MOST_SIDE = 16384, // of the grid, in cells
    NAV_SPARE_SEARCHES = 64,
};

// Beyond this a float cannot tell one cell from the next.
#define NAV_FARTHEST 1e6F

typedef struct NavMesh {
    TdArena arena;
    NavSurface surface;
    float snap_distance;
    NavIndex *index;
    uint32_t *open; // the polygons that can be walked on
    size_t open_count;
    double area;                                    // of those
    _Atomic(NavSearch *) spare[NAV_SPARE_SEARCHES]; // as many as threads have needed at once
} NavMesh;

extern const TdDataFormatDecl nav_file_format;
extern const TdAssetTypeDecl nav_asset_type;

// A level's triangles. Start one zeroed.
typedef struct NavLevel {
    TD_ARRAY_OF(TdVec3) corners;
    TD_ARRAY_OF(NavBody) bodies;
} NavLevel;

// Adds a model, or a scene's static colliders on those layers.
bool nav_level_read(NavLevel *level, TdAssetLoad *load, TdAssetId file, uint32_t mask,
                    TdError *error);

// Appends the snap distance, the count of seeds and those, and the surface: its grid, its four
// counts and its arrays.
bool nav_cook(TdAssetLoad *load, TdBuffer *out, TdError *error);

// Polygons.

static inline int nav_corner_count(const NavPolygon *polygon) {
    int count = 0;
    while (count < NAV_CORNERS && polygon->corners[count] != NAV_NONE)
        count++;
    return count;
}

// The corner after the last is the first.
TdVec3 nav_corner(const NavMesh *mesh, uint32_t polygon, int corner);
float nav_area(const NavMesh *mesh, uint32_t polygon);

static inline TdVec3 nav_point(const NavPlace *place) {
    return (TdVec3){place->point[0], place->point[1], place->point[2]};
}

// Queries. Begin one, which fails only for want of memory, and end it.

typedef struct NavQuery {
    const NavMesh *mesh;
    NavSearch *search;
} NavQuery;

bool nav_query_begin(NavQuery *query, const NavMesh *mesh, TdError *error);
void nav_query_end(NavQuery *query);

// False if the mesh is farther than `reach`.
bool nav_snap(const NavQuery *query, TdVec3 point, float reach, NavPlace *place);

typedef struct NavHit {
    TdVec3 point, normal;
    float fraction;
} NavHit;

// Walks straight toward `to`, seen from above. False if nothing is in the way.
bool nav_raycast(const NavQuery *query, NavPlace from, TdVec3 to, NavHit *hit);

// Evenly over the mesh, or over what can be walked to within a circle.
TdVec3 nav_random(const NavQuery *query, TdRandom *random);
TdVec3 nav_random_around(const NavQuery *query, NavPlace centre, float radius, TdRandom *random);
