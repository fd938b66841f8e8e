// A plugin made with the installed headers alone: an asset type, and a system that reads input,
// asks the camera, and draws in each player's pane.
#include "resources/plugin.h"
#include "runtime/game/call.h"
#include "runtime/game/pen.h"
#include "systems/input/input.h"
#include "systems/players/players.h"

// A ".range" file is as many units long as it has bytes.
static bool load_range(TdAssetLoad *load, TdError *error) {
    size_t *range = TD_NEW(NULL, size_t);
    if (!range)
        return td_fail_memory(error);
    *range = load->size;
    load->data = range;
    load->data_size = sizeof *range;
    return true;
}

static void unload_range(void *data) {
    TD_DELETE(NULL, (size_t *)data);
}

static const TdAssetTypeDecl range_type = {.name = "range",
                                           .doc = "How far a radar sees.",
                                           .extensions = TD_NAMES(".range"),
                                           .load = load_range,
                                           .unload = unload_range};

typedef struct Radar {
    float reach;
} Radar;

static const TdField fields[] = {TD_FIELD(Radar, reach, TD_FLOAT)};

// While player 2 moves right: the world's X at the view's left edge, plus the range.
static bool update(TdGameContext *context, TdError *error) {
    if (!td_input_action(td_context_system(context, "input"), td_name("move_x"), 2).down)
        return true;
    TdName file;
    TdAsset *range =
        td_names_add(context->names, "far.range", &file, error)
            ? td_assets_acquire(td_resource_assets(context->resource), file, "range", error)
            : NULL;
    TdArena arena = {0};
    TdValue place;
    bool ok = range && td_call(context, "camera.screen_to_world",
                               (TdValue[]){td_integer(0), td_integer(0)}, 2, &arena, &place, error);
    if (ok)
        ((Radar *)context->system)->reach =
            (float)td_value_number(&place.items[0]) + (float)*(const size_t *)td_asset_data(range);
    td_arena_free(&arena);
    td_asset_release(range);
    return ok;
}

typedef struct Overlay {
    TdDraw *draw;
    TdRegion pane;
} Overlay;

static void paint_pane(const void *user, size_t first, size_t end, TdQuads *quads) {
    (void)first, (void)end;
    const Overlay *overlay = user;
    TdPen pen = td_pen_for_overlay(overlay->draw, quads);
    TdRegion pane = overlay->pane;
    TdBox box = {pane.x * pen.clip.right, pane.y * pen.clip.bottom,
                 (pane.x + pane.width) * pen.clip.right, (pane.y + pane.height) * pen.clip.bottom};
    td_pen_paint(&pen, &(TdPaint){0}, (TdBox){0, 0, 1, 1}, box, (TdColor){0, 1, 0, 1});
}

static bool overlay(const TdGameContext *context, TdDraw *draw, TdError *error) {
    Overlay job = {.draw = draw};
    return !td_players_pane(td_context_system(context, "players"), 2, &job.pane) ||
           td_draw_quads(draw, 1, paint_pane, &job, error);
}

static bool reach(TdCall *call) {
    return td_return(call, td_number(((const Radar *)call->context->system)->reach));
}

static bool relay(TdCall *call) {
    TdValue results;
    return td_call(call->context, call->arguments[0].text, call->arguments + 1,
                   (size_t)call->argument_count - 1, call->arena, &results, call->error) &&
           td_return(call, results);
}

static const TdFunction functions[] = {
    {"reach() -> number", reach, .doc = "What it last measured."},
    {"relay(name: string, ...) -> table", relay, .doc = "Calls a function from C."},
};

static const TdGameSystemDecl radar_system = {.name = "radar",
                                              .doc = "Measures, and paints player 2's pane.",
                                              .version = 1,
                                              .needs = TD_NAMES("input", "camera", "players"),
                                              .state = TD_TYPE("radar", Radar, fields),
                                              .functions = TD_LIST(functions),
                                              .update = update,
                                              .overlay = overlay};

TD_PLUGIN(radar, .asset_types = TD_ASSET_TYPES(&range_type), .systems = TD_SYSTEMS(&radar_system));
