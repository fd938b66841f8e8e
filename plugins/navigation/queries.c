// What is asked of a mesh beside paths. Detour's own versions do not serve here: its random points
// come from a function without a stream, and its ray can circle for ever in a damaged mesh.
#include "plugins/navigation/navmesh.h"

enum {
    MOST_TRIES = 64
};

// Only the spare searches of a mesh ever change.
bool nav_query_begin(NavQuery *query, const NavMesh *mesh, TdError *error) {
    *query = (NavQuery){mesh};
    for (int i = 0; !query->search && i < NAV_SPARE_SEARCHES; i++)
        if (atomic_load_explicit(&mesh->spare[i], memory_order_relaxed))
            query->search = atomic_exchange(&((NavMesh *)mesh)->spare[i], NULL);
    if (!query->search)
        query->search = nav_search_create(mesh->index);
    return query->search || td_fail_memory(error);
}

void nav_query_end(NavQuery *query) {
    NavMesh *mesh = (NavMesh *)query->mesh;
    for (int i = 0; i < NAV_SPARE_SEARCHES; i++) {
        NavSearch *none = NULL;
        if (atomic_compare_exchange_strong(&mesh->spare[i], &none, query->search))
            return;
    }
    nav_search_destroy(query->search);
}

TdVec3 nav_corner(const NavMesh *mesh, uint32_t polygon, int corner) {
    const NavPolygon *source = &mesh->surface.polygons[polygon];
    corner = corner < nav_corner_count(source) ? corner : 0;
    const uint16_t *cell = mesh->surface.vertices[source->corners[corner]];
    const NavGrid *grid = &mesh->surface.grid;
    return (TdVec3){grid->low[0] + (float)cell[0] * grid->cell_size,
                    grid->low[1] + (float)cell[1] * grid->cell_height,
                    grid->low[2] + (float)cell[2] * grid->cell_size};
}

// Seen from above, of one of the triangles that fan out from the first corner.
static float fan_area(const NavMesh *mesh, uint32_t polygon, int triangle) {
    TdVec3 first = nav_corner(mesh, polygon, 0);
    return fabsf(td_vec3_cross(td_vec3_sub(nav_corner(mesh, polygon, triangle + 1), first),
                               td_vec3_sub(nav_corner(mesh, polygon, triangle + 2), first))
                     .y) /
           2;
}

static int fan_count(const NavMesh *mesh, uint32_t polygon) {
    return nav_corner_count(&mesh->surface.polygons[polygon]) - 2;
}

float nav_area(const NavMesh *mesh, uint32_t polygon) {
    float area = 0;
    for (int i = 0; i < fan_count(mesh, polygon); i++)
        area += fan_area(mesh, polygon, i);
    return area;
}

bool nav_snap(const NavQuery *query, TdVec3 point, float reach, NavPlace *place) {
    return td_vec3_length(point) < 4 * NAV_FARTHEST &&
           nav_nearest(query->search, (float[]){point.x, point.y, point.z}, reach, place) &&
           td_vec3_length(td_vec3_sub(nav_point(place), point)) <= reach;
}

static NavPlace place_at(uint32_t polygon, TdVec3 point) {
    return (NavPlace){polygon, {point.x, point.y, point.z}};
}

// Rays ----------------------------------------------------------------------------------------

// The edge by which a line leaves a polygon before `hit->fraction`, or -1. Fills in the rest.
static int find_exit(const NavMesh *mesh, uint32_t polygon, TdVec3 from, TdVec3 way, NavHit *hit) {
    int exit = -1;
    for (int i = 0; i < nav_corner_count(&mesh->surface.polygons[polygon]); i++) {
        TdVec3 start = nav_corner(mesh, polygon, i);
        TdVec3 edge = td_vec3_sub(nav_corner(mesh, polygon, i + 1), start);
        TdVec3 inward = {edge.z, 0, -edge.x};
        float leaving = -td_vec3_dot(inward, way);
        float fraction = leaving > 0 ? td_vec3_dot(inward, td_vec3_sub(from, start)) / leaving : 1;
        if (fraction < hit->fraction) {
            exit = i;
            hit->fraction = fraction;
            hit->normal = td_vec3_scale(inward, 1 / td_vec3_length(inward));
        }
    }
    return exit;
}

bool nav_raycast(const NavQuery *query, NavPlace from, TdVec3 to, NavHit *hit) {
    const NavSurface *surface = &query->mesh->surface;
    TdVec3 start = nav_point(&from), way = td_vec3_sub(to, start);
    uint32_t polygon = from.polygon;
    for (uint32_t steps = 0; steps < surface->polygon_count; steps++) {
        *hit = (NavHit){.fraction = 1};
        int exit = find_exit(query->mesh, polygon, start, way, hit);
        if (exit < 0)
            return false;
        if (surface->polygons[polygon].neighbours[exit] == NAV_NONE)
            break;
        polygon = surface->polygons[polygon].neighbours[exit];
    }
    hit->fraction = hit->fraction > 0 ? hit->fraction : 0;
    NavPlace end = place_at(polygon, td_vec3_add_scaled(start, way, hit->fraction));
    nav_settle(query->search, &end);
    hit->point = nav_point(&end);
    return true;
}

// Random points -------------------------------------------------------------------------------

static double total_area(const NavMesh *mesh, const uint32_t *polygons, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += nav_area(mesh, polygons[i]);
    return total;
}

static TdVec3 random_among(const NavQuery *query, const uint32_t *polygons, size_t count,
                           double area, TdRandom *random) {
    const NavMesh *mesh = query->mesh;
    double left = td_random_unit(random) * area;
    for (; count > 1 && left >= nav_area(mesh, *polygons); count--)
        left -= nav_area(mesh, *polygons++);
    int triangle = 0;
    while (triangle + 1 < fan_count(mesh, *polygons) && left >= fan_area(mesh, *polygons, triangle))
        left -= fan_area(mesh, *polygons, triangle++);
    TdVec3 across =
        td_vec3_lerp(nav_corner(mesh, *polygons, triangle + 1),
                     nav_corner(mesh, *polygons, triangle + 2), (float)td_random_unit(random));
    NavPlace place = place_at(*polygons, td_vec3_lerp(nav_corner(mesh, *polygons, 0), across,
                                                      (float)sqrt(td_random_unit(random))));
    nav_settle(query->search, &place);
    return nav_point(&place);
}

TdVec3 nav_random(const NavQuery *query, TdRandom *random) {
    const NavMesh *mesh = query->mesh;
    return random_among(query, mesh->open, mesh->open_count, mesh->area, random);
}

// A point of the square round the circle, if it is on one of the polygons.
static bool random_within(const NavQuery *query, const uint32_t *polygons, size_t count,
                          float radius, TdRandom *random, TdVec3 *point) {
    point->x += radius * (float)(2 * td_random_unit(random) - 1);
    point->z += radius * (float)(2 * td_random_unit(random) - 1);
    for (size_t i = 0; i < count; i++) {
        NavPlace place = place_at(polygons[i], *point);
        if (nav_settle(query->search, &place)) {
            *point = nav_point(&place);
            return true;
        }
    }
    return false;
}

// Draws from the smaller of the circle and the polygons, until a point is in the other too.
TdVec3 nav_random_around(const NavQuery *query, NavPlace centre, float radius, TdRandom *random) {
    size_t count;
    const uint32_t *polygons = nav_polygons_around(query->search, &centre, radius, &count);
    double area = total_area(query->mesh, polygons, count);
    for (int i = 0; count && i < MOST_TRIES; i++) {
        TdVec3 point = nav_point(&centre);
        if (area < 4.0 * radius * radius)
            point = random_among(query, polygons, count, area, random);
        else if (!random_within(query, polygons, count, radius, random, &point))
            continue;
        TdVec3 away = td_vec3_sub(point, nav_point(&centre));
        if (away.x * away.x + away.z * away.z <= radius * radius)
            return point;
    }
    return nav_point(&centre);
}
