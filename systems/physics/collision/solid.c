#include "systems/physics/collision/solid.h"

static TdVec3 turned_reach(const TdMatrix *pose, TdVec3 reach) {
    TdMatrix positive = {each_abs(pose->x), each_abs(pose->y), each_abs(pose->z)};
    return td_matrix_direction(&positive, reach);
}

static TdVec3 hull_vertex(const TdSolid *solid, int index) {
    return td_matrix_direction(&solid->pose,
                               each_times(solid->hull->vertices[index], solid->extent));
}

TdBounds td_solid_bounds(const TdSolid *solid) {
    const TdMatrix *pose = &solid->pose;
    if (solid->kind == TD_SOLID_SPHERE)
        return bounds_around(pose->origin, splat(solid->radius));
    if (solid->kind <= TD_SOLID_BOX)
        return bounds_around(pose->origin,
                             add(turned_reach(pose, solid->extent), splat(solid->radius)));
    if (solid->kind == TD_SOLID_MESH) {
        TdBounds own = solid->mesh->nodes[0].bounds;
        return bounds_around(
            td_matrix_point(pose, each_times(bounds_centre(own), solid->extent)),
            turned_reach(pose, each_times(bounds_reach(own), each_abs(solid->extent))));
    }
    TdVec3 points[TD_HULL_MOST_VERTICES];
    int count = solid->kind == TD_SOLID_HULL ? solid->hull->vertex_count : 3;
    for (int i = 0; i < count || !i; i++)
        points[i] = solid->kind == TD_SOLID_HULL ? hull_vertex(solid, i) : pose_axis(pose, i);
    TdBounds bounds = bounds_of_points(points, (size_t)count);
    return (TdBounds){add(bounds.low, pose->origin), add(bounds.high, pose->origin)};
}

TdVec3 td_solid_support(const TdSolid *solid, TdVec3 direction) {
    if (solid->kind == TD_SOLID_SPHERE)
        return splat(0);
    TdVec3 along = direction_into(&solid->pose, direction), extent = solid->extent;
    if (solid->kind == TD_SOLID_TRIANGLE) {
        float most = greatest_part(along);
        return pose_axis(&solid->pose, along.x == most ? 0 : along.y == most ? 1 : 2);
    }
    if (solid->kind != TD_SOLID_HULL)
        return td_matrix_direction(&solid->pose, (TdVec3){along.x < 0 ? -extent.x : extent.x,
                                                          along.y < 0 ? -extent.y : extent.y,
                                                          along.z < 0 ? -extent.z : extent.z});
    along = each_times(along, extent);
    int best = 0;
    float most = -FLT_MAX;
    for (int i = 0; i < solid->hull->vertex_count; i++) {
        float reach = dot(along, solid->hull->vertices[i]);
        if (reach > most) {
            most = reach;
            best = i;
        }
    }
    return hull_vertex(solid, best);
}

// A cylinder with a half ball on each end, or in the plane a rectangle with half discs.
static TdBulk round_bulk(float r, float half, bool flat) {
    const float pi = (float)TD_PI;
    float middle = flat ? 4 * r * half : 2 * pi * r * r * half;
    float ends = flat ? pi * r * r : 4 * pi * r * r * r / 3;
    float end_spread = r * r / (flat ? 4.0f : 5.0f);
    float end_offset = flat ? 4 * r / (3 * pi) : 3 * r / 8;
    float share = middle / (middle + ends);
    float side = share * r * r / (flat ? 3.0f : 4.0f) + (1 - share) * end_spread;
    float along =
        share * half * half / 3 + (1 - share) * (end_spread + half * half + 2 * half * end_offset);
    return (TdBulk){middle + ends, {0}, {side, along, side}, r, r + half};
}

// Adds up the tetrahedra between one vertex and each face, before the hull is scaled.
static TdBulk hull_bulk(const TdHull *hull) {
    TdVec3 apex = hull->vertices[0], moment = {0};
    TdSymmetric second = {0};
    float volume = 0;
    for (int face = 0; face < hull->face_count; face++) {
        const uint8_t *corners = hull->corners + hull->face_start[face];
        for (int i = 2; i < hull->face_start[face + 1] - hull->face_start[face]; i++) {
            TdVec3 a = sub(hull->vertices[corners[0]], apex);
            TdVec3 b = sub(hull->vertices[corners[i - 1]], apex);
            TdVec3 c = sub(hull->vertices[corners[i]], apex), sum = add(add(a, b), c);
            float piece = dot(a, cross(b, c)) / 6;
            volume += piece;
            moment = add_times(moment, sum, piece / 4);
            TdVec3 terms[] = {a, b, c, sum};
            for (int k = 0; k < 4; k++)
                second = symmetric_add(second, outer(terms[k]), piece / 20);
        }
    }
    TdVec3 centre = times(moment, 1 / volume);
    TdSymmetric spread = symmetric_add((TdSymmetric){0}, second, 1 / volume);
    return (TdBulk){volume, add(apex, centre), symmetric_add(spread, outer(centre), -1)};
}

static TdBulk scaled_hull_bulk(const TdHull *hull, TdVec3 scale, bool flat) {
    TdBulk bulk = hull_bulk(hull);
    TdMatrix stretch = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
    bulk.inner_radius = FLT_MAX;
    for (int face = 0; face < hull->face_count; face++) {
        TdVec3 corner = hull->vertices[hull->corners[hull->face_start[face]]];
        float distance = dot(unit(each_over(hull->normals[face], scale)),
                             each_times(sub(corner, bulk.centre), scale));
        bulk.inner_radius = lesser(bulk.inner_radius, distance);
    }
    for (int i = 0; i < hull->vertex_count; i++) {
        TdVec3 offset = each_times(sub(hull->vertices[i], bulk.centre), scale);
        offset.z = flat ? 0 : offset.z;
        bulk.outer_radius = greater(bulk.outer_radius, length(offset));
    }
    bulk.volume *= fabsf(scale.x * scale.y * (flat ? 0.5f : scale.z));
    bulk.centre = each_times(bulk.centre, scale);
    bulk.spread = symmetric_turn(&bulk.spread, &stretch);
    return bulk;
}

TdBulk td_solid_bulk(const TdSolid *solid, bool flat) {
    TdVec3 e = solid->extent;
    TdBulk bulk;
    if (solid->kind == TD_SOLID_HULL)
        bulk = scaled_hull_bulk(solid->hull, e, flat);
    else if (solid->kind == TD_SOLID_BOX)
        bulk = (TdBulk){4 * e.x * e.y * (flat ? 1 : 2 * e.z),
                        {0},
                        {e.x * e.x / 3, e.y * e.y / 3, e.z * e.z / 3},
                        least_part(e),
                        length((TdVec3){e.x, e.y, flat ? 0 : e.z})};
    else
        bulk = round_bulk(solid->radius, e.y, flat);
    bulk.centre = td_matrix_point(&solid->pose, bulk.centre);
    bulk.spread = symmetric_turn(&bulk.spread, &solid->pose);
    return bulk;
}

TdTriangleWalk td_triangles_near(const TdSolid *mesh, TdBounds bounds, TdVec3 motion) {
    const TdMatrix *pose = &mesh->pose;
    TdMatrix positive = {each_abs(pose->x), each_abs(pose->y), each_abs(pose->z)};
    TdVec3 centre = each_over(point_into(pose, bounds_centre(bounds)), mesh->extent);
    TdVec3 reach =
        each_over(direction_into(&positive, bounds_reach(bounds)), each_abs(mesh->extent));
    motion = each_over(direction_into(pose, motion), mesh->extent);
    return (TdTriangleWalk){mesh, sweep_of(bounds_around(centre, reach), motion), 1};
}

static bool next_leaf(TdTriangleWalk *walk) {
    const TdSoup *mesh = walk->mesh->mesh;
    while (walk->node < mesh->node_count) {
        const TdSoupNode *node = &mesh->nodes[walk->node];
        bool meets = sweep_meets(&walk->sweep, &node->bounds, walk->limit);
        walk->node = meets || node->count ? walk->node + 1 : node->first;
        if (meets && node->count) {
            walk->next = node->first;
            walk->end = node->first + node->count;
            return true;
        }
    }
    return false;
}

bool td_triangles_next(TdTriangleWalk *walk, TdSolid *triangle) {
    const TdSolid *mesh = walk->mesh;
    while (walk->next < walk->end || next_leaf(walk)) {
        walk->source = &mesh->mesh->triangles[walk->next++];
        const uint32_t *corners = walk->source->corners;
        const TdVec3 *vertices = mesh->mesh->vertices;
        TdVec3 own[] = {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
        TdBounds bounds = bounds_of_points(own, 3);
        if (!sweep_meets(&walk->sweep, &bounds, walk->limit))
            continue;
        *triangle =
            (TdSolid){TD_SOLID_TRIANGLE,
                      .pose = {td_soup_vertex(mesh, corners[0]), td_soup_vertex(mesh, corners[1]),
                               td_soup_vertex(mesh, corners[2]), mesh->pose.origin}};
        return true;
    }
    return false;
}
