// From a .navmesh.json file to a baked surface.
#include "plugins/navigation/navmesh.h"

enum {
    MOST_CELLS = 1 << 24,
    MOST_LAYERS = 8000, // Recast keeps a height in 13 bits
    MOST_RADIUS = 120,  // and a distance in half cells in 8
    MOST_HEIGHT = 255,
};

typedef struct NavFile {
    TdAssetId level;
    float radius, height, step_height, max_slope;
    float cell_size, cell_height, min_area, snap_distance;
    uint32_t mask;
    TD_ARRAY_OF(TdVec3) seeds;
} NavFile;

#define LENGTH(initial_value) TD_FLOAT, .initial.number = (initial_value), .maximum = 1e4

static const TdField file_fields[] = {
    TD_FIELD(NavFile, level, TD_ASSET,
             .doc = "A scene, whose static colliders count; or a model or a shape."),
    TD_FIELD(NavFile, radius, LENGTH(0.4), .flags = TD_FIELD_POSITIVE,
             .doc = "The agent's. Paths keep this far from walls and edges."),
    TD_FIELD(NavFile, height, LENGTH(1.8), .flags = TD_FIELD_POSITIVE,
             .doc = "The headroom that it needs."),
    TD_FIELD(NavFile, step_height, LENGTH(0.3), .doc = "The highest step that it climbs."),
    TD_FIELD(NavFile, max_slope, TD_FLOAT, .initial.number = 45, .maximum = 89,
             .doc = "The steepest slope that it climbs, in degrees."),
    TD_FIELD(NavFile, cell_size, LENGTH(0),
             .doc = "The width of the voxels that it is baked from; 0 for a third of the radius."),
    TD_FIELD(NavFile, cell_height, LENGTH(0), .doc = "Their height; 0 for 1/36 of the agent's."),
    TD_FIELD(NavFile, min_area, TD_FLOAT, .initial.number = 1, .maximum = 1e8,
             .doc = "Smaller islands are left out."),
    TD_FIELD(NavFile, snap_distance, LENGTH(2), .flags = TD_FIELD_POSITIVE,
             .doc = "How far from the mesh the ends of a path or a ray may be."),
    TD_FIELD(NavFile, mask, TD_UINT, .initial.number = UINT32_MAX,
             .doc = "The layers of the colliders that count."),
    TD_FIELD(NavFile, seeds, TD_ARRAY, .element = TD_VEC3,
             .doc = "If there are any, only what can be walked to from one of them is kept."),
};

const TdDataFormatDecl nav_file_format = {TD_TYPE(NAV_ASSET_TYPE, NavFile, file_fields), 1};

// With a margin, so that the level's own edge is one to keep away from.
static bool lay_grid(const NavFile *file, const NavLevel *level, NavGrid *grid, TdError *error) {
    grid->cell_size = file->cell_size > 0 ? file->cell_size : file->radius / 3;
    grid->cell_height = file->cell_height > 0 ? file->cell_height : file->height / 36;
    double cells[3];
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY,
              cell = axis == 1 ? grid->cell_height : grid->cell_size;
        for (uint32_t i = 0; i < level->corners.count; i++) {
            TdVec3 corner = level->corners.items[i];
            float at = (float[]){corner.x, corner.y, corner.z}[axis];
            if (!(fabsf(at) < NAV_FARTHEST / 2))
                return td_fail(error, "the level reaches too far from the origin");
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        grid->low[axis] = low - 1.5F * cell;
        grid->high[axis] = high + 2 * cell;
        cells[axis] = ceil((double)(grid->high[axis] - grid->low[axis]) / cell);
    }
    if (!(cells[0] * cells[2] <= MOST_CELLS && cells[0] < NAV_MOST_SIDE &&
          cells[2] < NAV_MOST_SIDE))
        return td_fail(error,
                       "the level is %.0f by %.0f cells, and the limits are %d in all and %d a "
                       "side; raise cell_size, or leave large colliders out with mask",
                       cells[0], cells[2], MOST_CELLS, NAV_MOST_SIDE);
    return cells[1] <= MOST_LAYERS ||
           td_fail(error, "the level is %.0f cells high, and the limit is %d; raise cell_height",
                   cells[1], MOST_LAYERS);
}

// The slack keeps 0.3 / 0.05 from coming out as 5.
static bool measure_agent(const NavFile *file, NavBake *bake, TdError *error) {
    const double slack = 1e-3, size = bake->grid.cell_size, layer = bake->grid.cell_height;
    double radius = ceil(file->radius / size - slack), height = ceil(file->height / layer - slack);
    double area = file->min_area / (size * size);
    if (radius > MOST_RADIUS)
        return td_fail(error, "cell_size must be at least 1/%d of the radius", MOST_RADIUS);
    if (height < 3 || height > MOST_HEIGHT)
        return td_fail(error, "cell_height must be from 1/%d to 1/3 of the height", MOST_HEIGHT);
    if (file->step_height >= file->height)
        return td_fail(error, "step_height must be less than the height");
    bake->radius = (int)radius;
    bake->height = (int)height;
    bake->step = (int)(file->step_height / layer + slack);
    bake->least_upness = (float)td_cos((file->max_slope + 0.01) * TD_PI / 180);
    bake->least_area = area < MOST_CELLS ? (int)area : MOST_CELLS;
    return true;
}

static void write_surface(void *out, const NavSurface *surface) {
    td_buffer_write(out, &surface->grid, sizeof surface->grid);
    td_buffer_u32(out, surface->vertex_count);
    td_buffer_u32(out, surface->polygon_count);
    td_buffer_u32(out, surface->point_count);
    td_buffer_u32(out, surface->triangle_count);
    td_buffer_write(out, surface->vertices, surface->vertex_count * sizeof *surface->vertices);
    td_buffer_write(out, surface->polygons, surface->polygon_count * sizeof *surface->polygons);
    td_buffer_write(out, surface->details, surface->polygon_count * sizeof *surface->details);
    td_buffer_write(out, surface->points, surface->point_count * sizeof *surface->points);
    td_buffer_write(out, surface->triangles, surface->triangle_count * sizeof *surface->triangles);
}

static bool bake_level(const NavFile *file, const NavLevel *level, TdBuffer *out, TdError *error) {
    if (!level->corners.count)
        return td_fail(error, "the level has no static collider on the layers of mask");
    NavBake bake = {.corners = &level->corners.items->x,
                    .bodies = level->bodies.items,
                    .body_count = level->bodies.count,
                    .take = write_surface,
                    .user = out};
    if (!lay_grid(file, level, &bake.grid, error) || !measure_agent(file, &bake, error))
        return false;
    td_buffer_write(out, &file->snap_distance, sizeof file->snap_distance);
    td_buffer_u32(out, file->seeds.count);
    td_buffer_write(out, file->seeds.items, file->seeds.count * sizeof *file->seeds.items);
    const char *fault = nav_bake(&bake);
    return !fault || td_fail(error, "%s", fault);
}

bool nav_cook(TdAssetLoad *load, TdBuffer *out, TdError *error) {
    TdArena arena = {0};
    TdValue source;
    NavFile file;
    NavLevel level = {0};
    bool ok = td_data_format_read(&nav_file_format, load, &file, &arena, &source, error) &&
              (file.level || td_fail(error, "it needs a \"level\": a scene or a model")) &&
              (nav_level_read(&level, load, file.level, file.mask, error) ||
               td_fail_there(error, td_place_of_member(&source, "level"))) &&
              bake_level(&file, &level, out, error);
    TD_FREE_ARRAY(&level.corners, NULL);
    TD_FREE_ARRAY(&level.bodies, NULL);
    td_type_release(&nav_file_format.type, &file, NULL);
    td_arena_free(&arena);
    return ok;
}
