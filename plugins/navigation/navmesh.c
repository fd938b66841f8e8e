// Loading a baked surface. Detour trusts what it is given, so all of that is checked here.
#include "plugins/navigation/navmesh.h"

#define DAMAGED "the baked navigation mesh is damaged"

static void *take_array(NavMesh *mesh, TdReader *reader, size_t count, size_t item_size) {
    const uint8_t *bytes = td_reader_take(reader, count * item_size);
    void *items = bytes ? td_arena_alloc(&mesh->arena, count * item_size + 1) : NULL;
    return items ? memcpy(items, bytes, count * item_size) : NULL;
}

static void read_surface(NavMesh *mesh, TdReader *reader) {
    NavSurface *s = &mesh->surface;
    td_reader_read(reader, &s->grid, sizeof s->grid);
    s->vertex_count = td_reader_u32(reader);
    s->polygon_count = td_reader_u32(reader);
    s->point_count = td_reader_u32(reader);
    s->triangle_count = td_reader_u32(reader);
    s->vertices = take_array(mesh, reader, s->vertex_count, sizeof *s->vertices);
    s->polygons = take_array(mesh, reader, s->polygon_count, sizeof *s->polygons);
    s->details = take_array(mesh, reader, s->polygon_count, sizeof *s->details);
    s->points = take_array(mesh, reader, s->point_count, sizeof *s->points);
    s->triangles = take_array(mesh, reader, s->triangle_count, sizeof *s->triangles);
}

static bool is_in_grid(const NavGrid *grid, const float point[3], float margin) {
    for (int axis = 0; axis < 3; axis++)
        if (!(point[axis] >= grid->low[axis] - margin && point[axis] <= grid->high[axis] + margin))
            return false;
    return true;
}

static bool is_sound_grid(const NavGrid *grid) {
    for (int axis = 0; axis < 3; axis++)
        if (!(-NAV_FARTHEST < grid->low[axis] && grid->low[axis] < grid->high[axis] &&
              grid->high[axis] < NAV_FARTHEST))
            return false;
    return grid->cell_size > 1e-6F && grid->cell_size < NAV_FARTHEST && grid->cell_height > 0 &&
           grid->cell_height < NAV_FARTHEST;
}

static bool is_sound_detail(const NavSurface *surface, const NavDetail *detail, int corners) {
    enum {
        ON_AN_EDGE = 0x15 // the low one of two bits for each edge
    };
    if (detail->point_count < (uint32_t)corners || detail->point_count > UINT8_MAX ||
        !detail->triangle_count || detail->triangle_count > UINT8_MAX ||
        (uint64_t)detail->first_point + detail->point_count > surface->point_count ||
        (uint64_t)detail->first_triangle + detail->triangle_count > surface->triangle_count)
        return false;
    uint8_t(*triangles)[4] = surface->triangles + detail->first_triangle, edges = 0;
    for (uint32_t i = 0; i < detail->triangle_count; i++) {
        for (int k = 0; k < 3; k++)
            if (triangles[i][k] >= detail->point_count)
                return false;
        edges |= triangles[i][3];
    }
    if (!(edges & ON_AN_EDGE)) // Detour needs one, and a sliver may be baked without
        triangles[0][3] |= ON_AN_EDGE;
    return true;
}

static bool is_sound_polygon(const NavSurface *surface, uint32_t index) {
    const NavPolygon *polygon = &surface->polygons[index];
    int count = nav_corner_count(polygon);
    for (int i = 0; i < count; i++)
        if (polygon->corners[i] >= surface->vertex_count ||
            (polygon->neighbours[i] != NAV_NONE &&
             polygon->neighbours[i] >= surface->polygon_count))
            return false;
    return count >= 3 && is_sound_detail(surface, &surface->details[index], count);
}

static bool is_sound(const NavSurface *surface) {
    const NavGrid *grid = &surface->grid;
    bool ok = is_sound_grid(grid) && surface->vertex_count < NAV_NONE &&
              surface->polygon_count < 0x8000 && surface->point_count < 1 << 24 &&
              surface->triangle_count < 1 << 24;
    for (uint32_t i = 0; ok && i < surface->polygon_count; i++)
        ok = is_sound_polygon(surface, i);
    for (uint32_t i = 0; ok && i < surface->point_count; i++)
        ok = is_in_grid(grid, surface->points[i], 4 * (grid->cell_size + grid->cell_height));
    return ok;
}

// Seeds ---------------------------------------------------------------------------------------

static void open_polygon(NavMesh *mesh, bool *is_open, uint32_t polygon) {
    if (polygon == NAV_NONE || is_open[polygon])
        return;
    is_open[polygon] = true;
    mesh->open[mesh->open_count++] = polygon;
}

static bool open_seeds(NavMesh *mesh, bool *is_open, const TdVec3 *seeds, uint32_t count,
                       TdError *error) {
    NavQuery query;
    bool ok = nav_query_begin(&query, mesh, error);
    for (uint32_t i = 0; ok && i < count; i++) {
        NavPlace place;
        if ((ok = nav_snap(&query, seeds[i], mesh->snap_distance, &place)))
            open_polygon(mesh, is_open, place.polygon);
        else
            td_fail(error, "seed %u is farther than snap_distance from any floor", i + 1);
    }
    nav_query_end(&query);
    return ok;
}

static bool open_polygons(NavMesh *mesh, const TdVec3 *seeds, uint32_t seed_count, TdError *error) {
    uint32_t count = mesh->surface.polygon_count;
    bool *is_open = td_arena_alloc(&mesh->arena, count * sizeof *is_open);
    mesh->open = td_arena_alloc(&mesh->arena, count * sizeof *mesh->open);
    mesh->index = mesh->arena.failed ? NULL : nav_index_create(&mesh->surface);
    if (!mesh->index)
        return td_fail_memory(error);
    if (!open_seeds(mesh, is_open, seeds, seed_count, error))
        return false;
    for (uint32_t i = 0; !seed_count && i < count; i++)
        open_polygon(mesh, is_open, i);
    for (size_t i = 0; i < mesh->open_count; i++) {
        const NavPolygon *polygon = &mesh->surface.polygons[mesh->open[i]];
        for (int k = 0; k < nav_corner_count(polygon); k++)
            open_polygon(mesh, is_open, polygon->neighbours[k]);
        mesh->area += nav_area(mesh, mesh->open[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!is_open[i])
            nav_index_close(mesh->index, i);
    return true;
}

// The asset type ------------------------------------------------------------------------------

static bool read_mesh(NavMesh *mesh, TdReader reader, TdError *error) {
    td_reader_read(&reader, &mesh->snap_distance, sizeof mesh->snap_distance);
    uint32_t seed_count = td_reader_u32(&reader);
    const TdVec3 *seeds = take_array(mesh, &reader, seed_count, sizeof *seeds);
    read_surface(mesh, &reader);
    if (mesh->arena.failed)
        return td_fail_memory(error);
    if (reader.failed || reader.left || !is_sound(&mesh->surface) ||
        !(mesh->snap_distance > 0 && mesh->snap_distance < NAV_FARTHEST))
        return td_fail(error, DAMAGED);
    if (!mesh->surface.polygon_count)
        return td_fail(error, "the level has no floor that is wide, high and flat enough for this "
                              "agent; check radius, height, max_slope and min_area");
    return open_polygons(mesh, seeds, seed_count, error);
}

static void unload(void *data) {
    NavMesh *mesh = data;
    for (int i = 0; i < NAV_SPARE_SEARCHES; i++)
        nav_search_destroy(mesh->spare[i]);
    nav_index_destroy(mesh->index);
    td_arena_free(&mesh->arena);
    TD_DELETE(NULL, mesh);
}

static bool load_mesh(TdAssetLoad *load, TdError *error) {
    NavMesh *mesh = TD_NEW(NULL, NavMesh);
    if (!mesh)
        return td_fail_memory(error);
    if (!read_mesh(mesh, (TdReader){load->bytes, load->size}, error)) {
        unload(mesh);
        return false;
    }
    load->data = mesh;
    load->data_size = sizeof *mesh + 3 * load->size; // with Detour's copy and its tree
    return true;
}

static void describe(const void *data, TdArena *arena, TdValue *object) {
    const NavMesh *mesh = data;
    td_value_set(arena, object, "polygons", td_integer((int64_t)mesh->open_count));
    td_value_set(arena, object, "area", td_number(round(mesh->area * 100) / 100));
}

const TdAssetTypeDecl nav_asset_type = {
    .name = NAV_ASSET_TYPE,
    .doc = "Where an agent can walk in a level, baked when it is first needed.",
    .extensions = TD_NAMES(".navmesh.json"),
    .is_text = true,
    .load = load_mesh,
    .unload = unload,
    .describe = describe,
    .cook = nav_cook,
    .cook_version = NAV_COOK_VERSION,
};
