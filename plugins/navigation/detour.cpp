// Searching a surface, as one tile of Detour's.
#include "plugins/navigation/bridge.h"

#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <new>

struct NavIndex {
    dtNavMesh mesh;
    dtPolyRef first; // the others follow on
    int count;
};

// It has room for a way through every polygon, so no search is cut short.
struct NavSearch {
    const NavIndex *index;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    dtPolyRef *polygons;
    float *corners;
};

namespace {

template <typename Item> Item *allocate(size_t count) {
    return static_cast<Item *>(dtAlloc(count * sizeof(Item), DT_ALLOC_PERM));
}

template <typename Item> Item *create() {
    Item *room = allocate<Item>(1);
    return room ? new (room) Item{} : nullptr;
}

bool make_tile(const NavSurface &surface, unsigned char **tile, int *size) {
    unsigned short *flags = allocate<unsigned short>(surface.polygon_count);
    unsigned char *areas = allocate<unsigned char>(surface.polygon_count);
    for (uint32_t i = 0; flags && areas && i < surface.polygon_count; i++) {
        flags[i] = 1;
        areas[i] = 0;
    }
    dtNavMeshCreateParams params = {};
    params.verts = *surface.vertices;
    params.vertCount = int(surface.vertex_count);
    params.polys = surface.polygons->corners;
    params.polyFlags = flags;
    params.polyAreas = areas;
    params.polyCount = int(surface.polygon_count);
    params.nvp = NAV_CORNERS;
    params.detailMeshes = &surface.details->first_point;
    params.detailVerts = *surface.points;
    params.detailVertsCount = int(surface.point_count);
    params.detailTris = *surface.triangles;
    params.detailTriCount = int(surface.triangle_count);
    dtVcopy(params.bmin, surface.grid.low);
    dtVcopy(params.bmax, surface.grid.high);
    params.cs = surface.grid.cell_size;
    params.ch = surface.grid.cell_height;
    params.buildBvTree = true;
    bool ok = flags && areas && dtCreateNavMeshData(&params, tile, size);
    dtFree(flags);
    dtFree(areas);
    return ok;
}

} // namespace

NavIndex *nav_index_create(const NavSurface *surface) {
    NavIndex *index = create<NavIndex>();
    unsigned char *tile = nullptr;
    int size = 0;
    // A query visits every place for a tile within its reach, so the one tile spans all of space.
    const float far = 1e8F;
    const dtNavMeshParams layout = {
        {-far, 0, -far}, 2 * far, 2 * far, 1, int(surface->polygon_count)};
    if (!index || !make_tile(*surface, &tile, &size) || dtStatusFailed(index->mesh.init(&layout)) ||
        dtStatusFailed(index->mesh.addTile(tile, size, DT_TILE_FREE_DATA, 0, nullptr))) {
        dtFree(tile);
        nav_index_destroy(index);
        return nullptr;
    }
    const dtNavMesh &mesh = index->mesh;
    index->first = mesh.getPolyRefBase(mesh.getTile(0));
    index->count = int(surface->polygon_count);
    return index;
}

void nav_index_destroy(NavIndex *index) {
    if (index)
        index->~NavIndex();
    dtFree(index);
}

void nav_index_close(NavIndex *index, uint32_t polygon) {
    index->mesh.setPolyFlags(index->first + polygon, 0);
}

NavSearch *nav_search_create(const NavIndex *index) {
    NavSearch *search = create<NavSearch>();
    if (!search)
        return nullptr;
    search->index = index;
    search->polygons = allocate<dtPolyRef>(index->count);
    search->corners = allocate<float>(3 * (size_t(index->count) + 2));
    if (search->polygons && search->corners &&
        dtStatusSucceed(search->query.init(&index->mesh, index->count + 16)))
        return search;
    nav_search_destroy(search);
    return nullptr;
}

void nav_search_destroy(NavSearch *search) {
    if (!search)
        return;
    dtFree(search->polygons);
    dtFree(search->corners);
    search->~NavSearch();
    dtFree(search);
}

bool nav_nearest(NavSearch *search, const float point[3], float reach, NavPlace *place) {
    const float extents[] = {reach, reach, reach};
    dtPolyRef found = 0;
    search->query.findNearestPoly(point, extents, &search->filter, &found, place->point);
    place->polygon = found - search->index->first;
    return found != 0;
}

bool nav_settle(NavSearch *search, NavPlace *place) {
    float point[3];
    bool over = false;
    dtVcopy(point, place->point);
    search->query.closestPointOnPoly(search->index->first + place->polygon, point, place->point,
                                     &over);
    return over;
}

const float *nav_path(NavSearch *search, const NavPlace *from, const NavPlace *to, size_t *count,
                      bool *complete) {
    const NavIndex *index = search->index;
    int polygons = 0, corners = 0;
    search->query.findPath(index->first + from->polygon, index->first + to->polygon, from->point,
                           to->point, &search->filter, search->polygons, &polygons, index->count);
    NavPlace end = *to;
    end.polygon = polygons ? search->polygons[polygons - 1] - index->first : from->polygon;
    *complete = end.polygon == to->polygon;
    if (!*complete)
        nav_settle(search, &end);
    if (polygons)
        search->query.findStraightPath(from->point, end.point, search->polygons, polygons,
                                       search->corners, nullptr, nullptr, &corners,
                                       index->count + 2);
    *count = size_t(corners);
    return search->corners;
}

const uint32_t *nav_polygons_around(NavSearch *search, const NavPlace *centre, float radius,
                                    size_t *count) {
    const NavIndex *index = search->index;
    int found = 0;
    search->query.findPolysAroundCircle(index->first + centre->polygon, centre->point, radius,
                                        &search->filter, search->polygons, nullptr, nullptr, &found,
                                        index->count);
    for (int i = 0; i < found; i++)
        search->polygons[i] -= index->first;
    *count = size_t(found);
    return search->polygons;
}
