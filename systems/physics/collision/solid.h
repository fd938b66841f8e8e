// Solids: shapes with a size and a place, and what can be asked of one or two of them.
// These are pure functions, which allocate nothing, so any thread may call them.
#pragma once

#include "systems/physics/collision/hull.h"
#include "systems/physics/collision/mesh.h"

// All are convex but the mesh. The first two are a point and a line with a radius round them.
typedef enum TdSolidKind {
    TD_SOLID_SPHERE,
    TD_SOLID_CAPSULE,
    TD_SOLID_BOX,
    TD_SOLID_HULL,
    TD_SOLID_TRIANGLE,
    TD_SOLID_MESH,
} TdSolidKind;

typedef struct TdSolid {
    TdSolidKind kind;
    float radius;
    // Half a box; half a capsule's line, along Y; the scale of a hull or mesh, which may mirror it.
    TdVec3 extent;
    TdMatrix pose; // for a triangle, the three axes are its corners as seen from the origin
    union {
        const TdHull *hull;
        const TdSoup *mesh;
    };
} TdSolid;

static inline TdSolid td_sphere_at(TdVec3 centre, float radius) {
    return (TdSolid){TD_SOLID_SPHERE, radius, .pose = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, centre}};
}

static inline TdSolid td_solid_moved(const TdSolid *solid, TdVec3 by) {
    TdSolid moved = *solid;
    moved.pose.origin = add(solid->pose.origin, by);
    return moved;
}

TdBounds td_solid_bounds(const TdSolid *solid);

// The point of a convex solid that lies farthest along a direction, without its radius, and as
// seen from its origin.
TdVec3 td_solid_support(const TdSolid *solid, TdVec3 direction);

typedef struct TdBulk {
    float volume;
    TdVec3 centre;      // in the space that the solid is posed in, as is the next
    TdSymmetric spread; // the mean of each product of offsets from the centre
    float inner_radius; // of a sphere about the centre that lies inside
    float outer_radius; // of one that holds it all
} TdBulk;

// Of a convex solid; with `flat`, of its outline in the XY plane.
TdBulk td_solid_bulk(const TdSolid *solid, bool flat);

// Walks the triangles of a mesh that a moving box may meet.
typedef struct TdTriangleWalk {
    const TdSolid *mesh;
    TdSweep sweep;
    float limit; // the fraction of the motion that still matters; the caller may lower it
    uint32_t node, next, end;
    const TdSoupTriangle *source; // of the latest triangle
} TdTriangleWalk;

TdTriangleWalk td_triangles_near(const TdSolid *mesh, TdBounds bounds, TdVec3 motion);
bool td_triangles_next(TdTriangleWalk *walk, TdSolid *triangle);

// A vertex of a mesh as seen from its origin.
static inline TdVec3 td_soup_vertex(const TdSolid *mesh, uint32_t index) {
    return td_matrix_direction(&mesh->pose, each_times(mesh->mesh->vertices[index], mesh->extent));
}

typedef struct TdGap {
    float distance; // 0 when they overlap, and then the rest means nothing
    TdVec3 normal;  // from the first to the second
    TdVec3 point;   // on the first
} TdGap;

// Between two convex solids without their radii.
TdGap td_core_gap(const TdSolid *a, const TdSolid *b);

// `b` is convex.
bool td_solids_overlap(const TdSolid *a, const TdSolid *b);

typedef struct TdImpact {
    float fraction; // of the motion
    TdVec3 point;
    TdVec3 normal; // out of the target
    bool overlaps; // they did from the start; the normal is then against the motion
} TdImpact;

// Moves the convex `mover` along a line until it is `gap` from the target. Only an impact at or
// before `impact->fraction` counts, so set that first. One that starts nearer than `gap` meets the
// target only if it moves towards it.
bool td_solid_cast(const TdSolid *target, const TdSolid *mover, TdVec3 motion, float gap,
                   TdImpact *impact);

// The same, but it passes what its line would only graze, by more than a quarter of `gap`. So one
// that slides along a wall at that gap does not meet the corner of the wall's next piece.
bool td_solid_slide(const TdSolid *target, const TdSolid *mover, TdVec3 motion, float gap,
                    TdImpact *impact);
