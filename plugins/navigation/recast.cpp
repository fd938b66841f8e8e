// Baking: triangles become voxels, the voxels that an agent can stand on become regions, and those
// become convex polygons.
#include "plugins/navigation/bridge.h"

#include <Recast.h>
#include <math.h>

namespace {

const char *const out_of_memory = "out of memory";

// Meshes collide from both sides, so either may be the one that is walked on.
bool add_triangles(rcContext *context, const NavBake &bake, const NavBody &body,
                   rcHeightfield &field) {
    for (size_t i = body.first; i < body.first + body.count; i++) {
        const float *a = bake.corners + i * 9, *b = a + 3, *c = a + 6;
        float ab[3], ac[3], normal[3];
        rcVsub(ab, b, a);
        rcVsub(ac, c, a);
        rcVcross(normal, ab, ac);
        bool walkable = fabsf(normal[1]) > bake.least_upness * sqrtf(rcVdot(normal, normal));
        if (!rcRasterizeTriangle(context, a, b, c, walkable ? RC_WALKABLE_AREA : RC_NULL_AREA,
                                 field, bake.step))
            return false;
    }
    return true;
}

// Recast sees only surfaces, and would find a floor inside a large box. So a convex body is drawn
// by itself first, and filled from its bottom to its top.
bool add_solid(rcContext *context, const NavBake &bake, const NavBody &body, rcHeightfield &field) {
    float low[3], high[3];
    rcCalcBounds(bake.corners + body.first * 9, int(body.count * 3), low, high);
    int first[3] = {}, size[3] = {};
    for (int axis = 0; axis < 3; axis += 2) {
        int most = (axis ? field.height : field.width) - 1;
        first[axis] = rcClamp(int((low[axis] - field.bmin[axis]) / field.cs) - 1, 0, most);
        size[axis] =
            rcClamp(int((high[axis] - field.bmin[axis]) / field.cs) + 1, 0, most) - first[axis] + 1;
        low[axis] = field.bmin[axis] + float(first[axis]) * field.cs;
        high[axis] = low[axis] + float(size[axis]) * field.cs;
    }
    low[1] = field.bmin[1];
    high[1] = field.bmax[1];
    rcHeightfield own;
    if (!rcCreateHeightfield(context, own, size[0], size[2], low, high, field.cs, field.ch) ||
        !add_triangles(context, bake, body, own))
        return false;
    for (int i = 0; i < size[0] * size[2]; i++) {
        const rcSpan *bottom = own.spans[i], *top = bottom;
        while (top && top->next)
            top = top->next;
        if (top && !rcAddSpan(context, field, first[0] + i % size[0], first[2] + i / size[0],
                              bottom->smin, top->smax, top->area, bake.step))
            return false;
    }
    return true;
}

bool find_floor(rcContext *context, const NavBake &bake, rcCompactHeightfield &floor) {
    const NavGrid &grid = bake.grid;
    int width, depth;
    rcCalcGridSize(grid.low, grid.high, grid.cell_size, &width, &depth);
    rcHeightfield field;
    if (!rcCreateHeightfield(context, field, width, depth, grid.low, grid.high, grid.cell_size,
                             grid.cell_height))
        return false;
    for (const NavBody *body = bake.bodies; body < bake.bodies + bake.body_count; body++)
        if (!(body->is_convex ? add_solid : add_triangles)(context, bake, *body, field))
            return false;
    rcFilterLowHangingWalkableObstacles(context, bake.step, field);
    rcFilterLedgeSpans(context, bake.height, bake.step, field);
    rcFilterWalkableLowHeightSpans(context, bake.height, field);
    return rcBuildCompactHeightfield(context, bake.height, bake.step, field, floor) &&
           rcErodeWalkableArea(context, bake.radius, floor);
}

void hand_over(const NavBake &bake, const rcPolyMesh &mesh, const rcPolyMeshDetail &detail) {
    NavSurface surface = {bake.grid,
                          uint32_t(mesh.nverts),
                          uint32_t(mesh.npolys),
                          uint32_t(detail.nverts),
                          uint32_t(detail.ntris),
                          reinterpret_cast<uint16_t(*)[3]>(mesh.verts),
                          reinterpret_cast<NavPolygon *>(mesh.polys),
                          reinterpret_cast<NavDetail *>(detail.meshes),
                          reinterpret_cast<float(*)[3]>(detail.verts),
                          reinterpret_cast<uint8_t(*)[4]>(detail.tris)};
    bake.take(bake.user, &surface);
}

const char *make_polygons(rcContext *context, const NavBake &bake, rcCompactHeightfield &floor,
                          rcPolyMeshDetail &detail) {
    const int merged_area = 400, longest_edge = 80; // in cells, as are the next two
    const float outline_error = 1.1F, sample_distance = 6;
    rcContourSet contours;
    rcPolyMesh mesh;
    if (!rcBuildDistanceField(context, floor) ||
        !rcBuildRegions(context, floor, 0, bake.least_area, merged_area) ||
        !rcBuildContours(context, floor, outline_error, longest_edge, contours) ||
        !rcBuildPolyMesh(context, contours, NAV_CORNERS, mesh) || mesh.npolys >= 0x8000 ||
        !rcBuildPolyMeshDetail(context, mesh, floor, sample_distance * floor.cs, floor.ch, detail))
        return "the level is too intricate for one navigation mesh; raise cell_size, or split it";
    hand_over(bake, mesh, detail);
    return nullptr;
}

} // namespace

const char *nav_bake(const NavBake *bake) {
    rcContext context(false);
    rcCompactHeightfield floor;
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
    const char *fault = detail && find_floor(&context, *bake, floor)
                            ? make_polygons(&context, *bake, floor, *detail)
                            : out_of_memory;
    rcFreePolyMeshDetail(detail);
    return fault;
}
