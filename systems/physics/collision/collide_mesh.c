// A mesh against a convex solid: a manifold for each triangle, without those that would catch on
// an edge inside the surface, gathered by the direction in which they press.
#include "systems/physics/collision/manifold.h"

// Whether the normal leans over an edge towards the neighbour there, whose own face then rules.
static bool leans_over_seam(const TdTriangleWalk *walk, const TdSolid *triangle, TdVec3 normal,
                            float slop) {
    TdVec3 heights = direction_into(&triangle->pose, normal);
    float top = greatest_part(heights) - slop;
    for (int edge = 0; edge < 3; edge++) {
        int next = (edge + 1) % 3;
        uint32_t wing = walk->source->wings[edge];
        if (wing == TD_NO_WING || greater(part(heights, edge), part(heights, next)) < top)
            continue;
        TdVec3 from = pose_axis(&triangle->pose, edge);
        TdVec3 along = unit(sub(pose_axis(&triangle->pose, next), from));
        if (dot(normal, unit(across(sub(td_soup_vertex(walk->mesh, wing), from), along))) > 0.002f)
            return true;
    }
    return false;
}

static void collide_triangle(const TdTriangleWalk *walk, const TdSolid *triangle,
                             const TdSolid *solid, TdVec3 motion, const TdNearness *near,
                             TdManifold *manifold, TdVec3 *lead) {
    td_collide_moving(triangle, solid, motion, near, manifold, lead);
    const TdMatrix *corners = &triangle->pose;
    TdVec3 face = unit(cross(sub(corners->y, corners->x), sub(corners->z, corners->x)));
    if (!manifold->count || fabsf(dot(face, manifold->normal)) > 0.999999f ||
        !leans_over_seam(walk, triangle, manifold->normal, near->slop))
        return;
    TdSolid arrived = td_solid_moved(solid, *lead);
    TdVec3 side = sub(bounds_centre(td_solid_bounds(&arrived)), add(corners->origin, corners->x));
    manifold->normal = dot(face, side) < 0 ? negate(face) : face;
    td_collide_triangle_face(triangle, &arrived, near, manifold);
    for (int i = 0; i < manifold->count; i++)
        manifold->points[i].separation -= dot(manifold->normal, *lead);
}

static void merge(TdManifold *into, TdVec3 into_lead, const TdManifold *from, TdVec3 from_lead,
                  const TdNearness *near) {
    TdPatchPoint points[2 * TD_MANIFOLD_POINTS];
    int count = 0;
    for (int i = 0; i < into->count; i++)
        points[count++] = into->points[i];
    for (int i = 0; i < from->count; i++)
        points[count++] = (TdPatchPoint){add(from->points[i].position, sub(into_lead, from_lead)),
                                         from->points[i].separation};
    if (td_manifold_separation(from) < td_manifold_separation(into))
        into->normal = from->normal;
    td_manifold_reduce(into, points, count, near);
}

int td_collide_mesh(const TdSolid *mesh, const TdSolid *solid, TdVec3 motion,
                    const TdNearness *near, TdManifold manifolds[TD_MOST_MANIFOLDS],
                    TdVec3 leads[TD_MOST_MANIFOLDS]) {
    TdTriangleWalk walk =
        td_triangles_near(mesh, bounds_grow(td_solid_bounds(solid), near->margin), motion);
    int count = 0;
    for (TdSolid triangle; td_triangles_next(&walk, &triangle);) {
        TdManifold found;
        TdVec3 lead;
        collide_triangle(&walk, &triangle, solid, motion, near, &found, &lead);
        if (!found.count)
            continue;
        int at = 0, farthest = 0;
        for (; at < count && dot(manifolds[at].normal, found.normal) < 0.9998f; at++)
            if (td_manifold_separation(&manifolds[at]) >
                td_manifold_separation(&manifolds[farthest]))
                farthest = at;
        if (at < count && solid->kind != TD_SOLID_SPHERE) {
            merge(&manifolds[at], leads[at], &found, lead, near);
            continue;
        }
        at = at < TD_MOST_MANIFOLDS ? at : farthest;
        if (at < count && td_manifold_separation(&found) >= td_manifold_separation(&manifolds[at]))
            continue;
        count += at == count;
        manifolds[at] = found;
        leads[at] = lead;
    }
    return count;
}
