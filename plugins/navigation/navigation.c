// The navigation plugin: the component that names a scene's mesh, the queries of scripts, and the
// drawing. It has no state but the component.
#include "plugins/navigation/navmesh.h"
#include "resources/plugin.h"
#include "runtime/game/draw.h"
#include "systems/scene/bounds.h"

typedef struct NavComponent {
    TdAssetId file;
    bool debug_draw;
} NavComponent;

typedef struct Navigation {
    const TdColumn *column;
    TdAssets *assets;
} Navigation;

static const TdField component_fields[] = {
    TD_FIELD(NavComponent, file, TD_ASSET, .asset_type = NAV_ASSET_TYPE,
             .doc = "The mesh, which lies where its level does, wherever this entity is."),
    TD_FIELD(NavComponent, debug_draw, TD_BOOL, .doc = "Draws it in the game too."),
};

static const TdComponentDecl components[] = {
    {TD_TYPE("navmesh", NavComponent, component_fields),
     "A navigation mesh. The first in the scene serves the queries that name none."},
};

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(Navigation *)context->system = (Navigation){td_world_column(context->world, components),
                                                  td_resource_assets(context->resource)};
    return true;
}

// Scripts -------------------------------------------------------------------------------------

static bool choose_file(const TdCall *call, const TdValue *given, TdAssetId *file) {
    if (given->kind == TD_VALUE_STRING)
        return td_names_add(call->context->names, given->text, file, call->error);
    const TdColumn *column = ((const Navigation *)call->context->system)->column;
    *file = 0;
    for (uint32_t row = 0; !*file && row < column->count; row++)
        if (column->slots[row])
            *file = ((const NavComponent *)td_column_row(column, row))->file;
    return *file || td_fail(call->error, "the scene has no navigation mesh; give an entity a "
                                         "\"navmesh\" with a file, or name the file here");
}

// Runs a query on the mesh that the argument of that index names.
static bool ask(TdCall *call, int file_argument, void (*answer)(TdCall *, const NavQuery *)) {
    const Navigation *navigation = call->context->system;
    TdAssetId file;
    if (!choose_file(call, &call->arguments[file_argument], &file))
        return false;
    TdAsset *asset = td_assets_acquire(navigation->assets, file, NAV_ASSET_TYPE, call->error);
    NavQuery query;
    bool ok = asset && nav_query_begin(&query, td_asset_data(asset), call->error);
    if (ok) {
        answer(call, &query);
        nav_query_end(&query);
    }
    td_asset_release(asset);
    return ok && (!call->arena->failed || td_fail_memory(call->error));
}

static bool snap_argument(const TdCall *call, const NavQuery *query, int index, NavPlace *place) {
    return nav_snap(query, td_argument_vec3(call, index), query->mesh->snap_distance, place);
}

static TdValue point_value(TdCall *call, TdVec3 point) {
    return td_value_floats(call->arena, (float[]){point.x, point.y, point.z}, 3);
}

static float distance_argument(const TdCall *call, int index) {
    double distance = call->arguments[index].number;
    return distance < 0 ? 0 : distance > NAV_FARTHEST ? NAV_FARTHEST : (float)distance;
}

static void answer_path(TdCall *call, const NavQuery *query) {
    NavPlace from, to;
    size_t count = 0;
    bool complete = false;
    const float *corners =
        snap_argument(call, query, 0, &from) && snap_argument(call, query, 1, &to)
            ? nav_path(query->search, &from, &to, &count, &complete)
            : NULL;
    TdValue points = count ? td_list() : (TdValue){0};
    for (size_t i = 0; i < count; i++)
        td_value_add(call->arena, &points, NULL, td_value_floats(call->arena, corners + 3 * i, 3));
    td_return(call, points);
    td_return(call, td_boolean(complete && count));
}

static void answer_nearest(TdCall *call, const NavQuery *query) {
    bool given = call->arguments[1].kind != TD_VALUE_NULL;
    NavPlace place;
    bool found = nav_snap(query, td_argument_vec3(call, 0),
                          given ? distance_argument(call, 1) : query->mesh->snap_distance, &place);
    td_return(call, found ? point_value(call, nav_point(&place)) : (TdValue){0});
}

static void answer_raycast(TdCall *call, const NavQuery *query) {
    NavPlace from;
    NavHit hit = {td_argument_vec3(call, 0)};
    TdVec3 to = td_argument_vec3(call, 1);
    if (snap_argument(call, query, 0, &from) && td_vec3_length(to) < 4 * NAV_FARTHEST &&
        !nav_raycast(query, from, to, &hit)) {
        td_return(call, (TdValue){0});
        return;
    }
    TdValue result = td_object();
    td_value_add(call->arena, &result, "point", point_value(call, hit.point));
    td_value_add(call->arena, &result, "normal", point_value(call, hit.normal));
    td_value_add(call->arena, &result, "fraction", td_number(hit.fraction));
    td_return(call, result);
}

static void answer_random(TdCall *call, const NavQuery *query) {
    td_return(call, point_value(call, nav_random(query, call->context->random)));
}

static void answer_random_near(TdCall *call, const NavQuery *query) {
    NavPlace centre;
    td_return(call,
              snap_argument(call, query, 0, &centre)
                  ? point_value(call, nav_random_around(query, centre, distance_argument(call, 1),
                                                        call->context->random))
                  : (TdValue){0});
}

static bool path(TdCall *call) {
    return ask(call, 2, answer_path);
}

static bool nearest(TdCall *call) {
    return ask(call, 2, answer_nearest);
}

static bool raycast(TdCall *call) {
    return ask(call, 2, answer_raycast);
}

static bool random_point(TdCall *call) {
    return ask(call, 0, answer_random);
}

static bool random_point_near(TdCall *call) {
    return ask(call, 2, answer_random_near);
}

static const TdFunction functions[] = {
    {"path(from: vec3, to: vec3, file: string?) -> points: table?, complete: boolean", path,
     "The corners of a short way, with both ends. If there is none it leads as near as it can. "
     "Nil if an end is off the mesh."},
    {"nearest(point: vec3, within: number?, file: string?) -> vec3?", nearest,
     "The nearest point of the mesh, or nil. `within` defaults to its snap_distance."},
    {"raycast(from: vec3, to: vec3, file: string?) -> table?", raycast,
     "Where walking straight would leave the mesh: point, normal and fraction. Nil if it does "
     "not."},
    {"random_point(file: string?) -> vec3", random_point, "A point anywhere on the mesh."},
    {"random_point_near(centre: vec3, radius: number, file: string?) -> vec3?", random_point_near,
     "A point within a radius that can be walked to. Nil if the centre is off the mesh."},
};

// Drawing -------------------------------------------------------------------------------------

typedef struct Outline {
    const TdDraw *draw;
    const NavMesh *mesh;
} Outline;

static void add_edges(const void *user, size_t first, size_t end, TdQuads *quads) {
    const TdColor border = {0.1F, 0.9F, 1, 1}, seam = {0.1F, 0.7F, 0.9F, 0.3F};
    const Outline *outline = user;
    const NavMesh *mesh = outline->mesh;
    for (const uint32_t *at = mesh->open + first; at < mesh->open + end; at++) {
        const NavPolygon *polygon = &mesh->surface.polygons[*at];
        for (int i = 0; i < nav_corner_count(polygon); i++)
            if (polygon->neighbours[i] > *at)
                td_draw_line(outline->draw, quads, nav_corner(mesh, *at, i),
                             nav_corner(mesh, *at, i + 1),
                             polygon->neighbours[i] == NAV_NONE ? border : seam);
    }
}

// A hurried view does not wait for a bake, which each edit of the level brings on.
static TdAsset *acquire_to_show(const Navigation *navigation, TdAssetId file, bool hurried) {
    TdError error;
    bool pending = false;
    if (!file)
        return NULL;
    TdAsset *asset =
        hurried ? td_assets_try_acquire(navigation->assets, file, NAV_ASSET_TYPE, &pending, &error)
                : td_assets_acquire(navigation->assets, file, NAV_ASSET_TYPE, &error);
    if (!asset && !pending)
        td_assets_warn(navigation->assets, file, &error);
    return asset;
}

static bool draw_meshes(const TdGameContext *context, TdDraw *draw, TdError *error) {
    const Navigation *navigation = context->system;
    bool ok = true;
    for (uint32_t row = 0; ok && row < navigation->column->count; row++) {
        const NavComponent *component = td_column_row(navigation->column, row);
        TdAsset *asset = navigation->column->slots[row] && (draw->debug || component->debug_draw)
                             ? acquire_to_show(navigation, component->file, draw->hurried)
                             : NULL;
        Outline outline = {draw, asset ? td_asset_data(asset) : NULL};
        ok = !asset || td_draw_quads(draw, outline.mesh->open_count, add_edges, &outline, error);
        td_asset_release(asset);
    }
    return ok;
}

static bool measure(const TdGameContext *context, const void *row, TdEntityBounds *bounds) {
    TdAsset *asset = acquire_to_show(context->system, ((const NavComponent *)row)->file, true);
    if (!asset)
        return false;
    const NavGrid *grid = &((const NavMesh *)td_asset_data(asset))->surface.grid;
    *bounds = (TdEntityBounds){{grid->low[0], grid->low[1], grid->low[2]},
                               {grid->high[0], grid->high[1], grid->high[2]},
                               TD_BOUNDS_UNSEEN};
    td_asset_release(asset);
    return true;
}

// Its box is for framing: a click belongs to the level that it covers.
static bool meet(const TdGameContext *context, const void *row, TdRay ray, float *distance) {
    (void)context;
    (void)row;
    (void)ray;
    *distance = 0;
    return false;
}

static const TdGameSystemDecl navigation_system = {
    .name = "navigation",
    .doc = "Paths over navigation meshes.",
    .version = 1,
    .needs = TD_NAMES("scene"),
    .size = sizeof(Navigation),
    .components = TD_LIST(components),
    .functions = TD_LIST(functions),
    .init = init,
    .draw = draw_meshes,
};

static bool register_more(TdRegistry *registry, TdError *error) {
    static const TdBoundsDecl bounds = {components, measure, meet, .is_solid = true};
    return td_registry_add(registry, TD_KIND_BOUNDS, "navmesh", &bounds, error) &&
           td_registry_add(registry, TD_KIND_DATA_FORMAT, NAV_ASSET_TYPE, &nav_file_format, error);
}

TD_PLUGIN(navigation, .doc = "Navigation meshes baked from levels, and paths over them.",
          .asset_types = TD_ASSET_TYPES(&nav_asset_type), .systems = TD_SYSTEMS(&navigation_system),
          .register_more = register_more);
