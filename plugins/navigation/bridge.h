// The bridge to Recast, which bakes, and Detour, which searches. Points are three floats.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NAV_CORNERS = 6,   // of a polygon, at most
    NAV_NONE = 0xffff, // in place of a corner or a neighbour
};

typedef struct NavGrid {
    float low[3], high[3];
    float cell_size, cell_height;
} NavGrid;

typedef struct NavPolygon {
    uint16_t corners[NAV_CORNERS];
    uint16_t neighbours[NAV_CORNERS]; // across the edge that starts at each corner
} NavPolygon;

// The triangles that give a polygon its height. Its points begin with its corners.
typedef struct NavDetail {
    uint32_t first_point, point_count, first_triangle, triangle_count;
} NavDetail;

// A baked surface. It borrows its arrays.
typedef struct NavSurface {
    NavGrid grid;
    uint32_t vertex_count, polygon_count, point_count, triangle_count;
    uint16_t (*vertices)[3]; // in cells
    NavPolygon *polygons;
    NavDetail *details; // for each polygon
    float (*points)[3];
    uint8_t (*triangles)[4]; // three of a detail's points, and which edges are the polygon's
} NavSurface;

// Baking --------------------------------------------------------------------------------------

typedef struct NavBody {
    size_t first, count; // of the level's triangles
    bool is_convex;      // and so is solid within
} NavBody;

typedef struct NavBake {
    NavGrid grid;
    int radius, height, step; // of the agent, in cells
    float least_upness;       // the cosine of the steepest slope
    int least_area;           // of an island, in cells
    const float *corners;     // nine floats for each triangle
    const NavBody *bodies;
    size_t body_count;
    void (*take)(void *user, const NavSurface *surface);
    void *user;
} NavBake;

// NULL, or what went wrong.
const char *nav_bake(const NavBake *bake);

// Searching -----------------------------------------------------------------------------------

typedef struct NavIndex NavIndex;   // any thread may search it
typedef struct NavSearch NavSearch; // one thread at a time; keeps nothing between calls

// The surface must be sound. These two give NULL when memory runs out.
NavIndex *nav_index_create(const NavSurface *surface);
NavSearch *nav_search_create(const NavIndex *index);
void nav_index_destroy(NavIndex *index);
void nav_search_destroy(NavSearch *search);

// Takes a polygon out of every search. Only before other threads have the index.
void nav_index_close(NavIndex *index, uint32_t polygon);

typedef struct NavPlace {
    uint32_t polygon;
    float point[3];
} NavPlace;

// False if no polygon is within `reach` along each axis.
bool nav_nearest(NavSearch *search, const float point[3], float reach, NavPlace *place);

// Moves a place to the nearest point of its polygon. True if that was straight up or down.
bool nav_settle(NavSearch *search, NavPlace *place);

// These give arrays that last until the search is used again.
const float *nav_path(NavSearch *search, const NavPlace *from, const NavPlace *to, size_t *count,
                      bool *complete);
const uint32_t *nav_polygons_around(NavSearch *search, const NavPlace *centre, float radius,
                                    size_t *count);

#ifdef __cplusplus
}
#endif
