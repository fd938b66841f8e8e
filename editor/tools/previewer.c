// The Preview panel: any asset or prefab, drawn by the engine in an instance of its own.
//
// An asset is shown as its type's TdPreviewDecl says, or else by whichever component can be
// measured and has a field for its type, so a plugin's own assets need no code here.
#include "editor/model/references.h"
#include "editor/model/stage.h"
#include "editor/play/live.h"
#include "editor/widgets/knobs.h"
#include "runtime/app/pacer.h"
#include "runtime/base/json.h"

#include <stdio.h>

#define PANEL "Preview"
#define STAND_SCENE "preview of an asset.scene.json" // never on disk
#define STAND_ID "shown"

typedef struct Previewer {
    char path[1024];
    uint64_t serial; // of the workspace, when it was built
    bool stale, runs, frames;
    bool as_in_game; // through its own cameras, with its widgets
    TdPacer pacer;
    TdGameInstance *instance;
    bool failed;
    TdError error;
    TdArena arena;
    TdValue facts;
    const TdPreviewDecl *decl; // if it has controls. The instance keeps its code loaded.
    TdValue components;        // of the entity that shows an asset
    TdViewport viewport;
} Previewer;

static const TdField *field_for(const TdComponentDecl *component, const char *asset_type) {
    for (size_t i = 0; i < component->type.fields.count; i++) {
        const TdField *field = &component->type.fields.items[i];
        if (field->kind == TD_ASSET && field->asset_type && !strcmp(field->asset_type, asset_type))
            return field;
    }
    return NULL;
}

// Of several components, the one that names the asset first and has the most to set is its own.
static TdValue plain_stand(const TdRegistry *registry, const char *type, const char *path,
                           TdArena *arena) {
    const TdComponentDecl *best = NULL;
    const TdBoundsDecl *bounds;
    for (size_t i = 0; (bounds = td_registry_at(registry, TD_KIND_BOUNDS, i)); i++) {
        const TdField *field = field_for(bounds->component, type);
        if (field && (!best || field == bounds->component->type.fields.items))
            best = bounds->component;
    }
    TdValue name = td_string(path);
    return best ? td_value_with(arena, NULL, TD_NAMES(best->type.name, field_for(best, type)->name),
                                &name)
                : td_object();
}

static bool read_asset(Previewer *previewer, const TdGameResource *game) {
    TdName id;
    TdAsset *asset = td_names_add(td_resource_names(game), previewer->path, &id, &previewer->error)
                         ? td_assets_acquire(td_resource_assets(game), id, NULL, &previewer->error)
                         : NULL;
    if (!asset)
        return false;
    td_value_add(&previewer->arena, &previewer->facts, "type",
                 td_string(td_asset_type(asset)->name));
    if (td_asset_type(asset)->describe)
        td_asset_type(asset)->describe(td_asset_data(asset), &previewer->arena, &previewer->facts);
    previewer->facts = td_value_copy(&previewer->arena, &previewer->facts);
    const TdRegistry *registry = td_resource_registry(game);
    const char *type = td_asset_type(asset)->name;
    previewer->decl = td_registry_find(registry, TD_KIND_PREVIEW, type, NULL);
    previewer->components =
        previewer->decl ? previewer->decl->components(previewer->path, td_asset_data(asset),
                                                      td_resource_names(game), &previewer->arena)
                        : plain_stand(registry, type, previewer->path, &previewer->arena);
    previewer->components = td_value_copy(&previewer->arena, &previewer->components);
    td_asset_release(asset);
    return true;
}

static void make_instance(Previewer *previewer, const TdGameResource *game, TdRevisionDef def) {
    TdError *error = &previewer->error;
    TdGameResource *revision = td_resource_revise(game, &def, error);
    if (revision && (previewer->runs || previewer->decl)) {
        previewer->instance =
            td_instance_create(revision, &(TdInstanceDef){.detached = true}, error);
        previewer->failed = previewer->instance && !td_instance_start(previewer->instance, error);
    } else if (revision) {
        previewer->instance = td_stage_instance_create(revision, def.start_scene, error);
    }
    previewer->failed |= !previewer->instance;
    td_resource_release(revision);
}

static void build(TdEditor *editor, Previewer *previewer) {
    const TdGameResource *game = td_workspace_resource(editor->workspace);
    td_instance_destroy(previewer->instance);
    td_arena_reset(&previewer->arena);
    previewer->instance = NULL;
    previewer->serial = td_workspace_serial(editor->workspace);
    previewer->stale = false;
    previewer->facts = td_object();
    previewer->pacer = (TdPacer){0};
    previewer->failed = !read_asset(previewer, game);
    if (previewer->failed)
        return;
    if (td_is_scene_path(previewer->path))
        make_instance(previewer, game, (TdRevisionDef){previewer->path});
    if (td_is_scene_path(previewer->path) || !previewer->components.count)
        return;
    TdBuffer stand = {0};
    td_buffer_format(&stand, "{\"entities\": [{\"id\": \"" STAND_ID "\", \"components\": ");
    td_json_write(&previewer->components, TD_JSON_COMPACT, &stand);
    td_buffer_format(&stand, "}]}");
    make_instance(previewer, game,
                  (TdRevisionDef){STAND_SCENE, .file_count = 1,
                                  .files = &(TdFileChange){STAND_SCENE, stand.bytes, stand.size}});
    td_buffer_free(&stand);
}

static void preview(TdEditor *editor, Previewer *previewer, const char *path) {
    (void)snprintf(previewer->path, sizeof previewer->path, "%s", path);
    previewer->stale = previewer->frames = true;
    previewer->runs = false;
    (void)td_editor_show_panel(editor, PANEL, false);
}

static void draw_bar(TdEditor *editor, Previewer *previewer) {
    const TdValue *files = &editor->workspace->files;
    const TdAssets *assets = td_resource_assets(td_workspace_resource(editor->workspace));
    td_gui_next_width(-3 * td_gui_row_height() - td_gui_scaled(12));
    if (td_gui_begin_combo("##File", *previewer->path ? previewer->path : "Choose a file")) {
        for (uint32_t i = 0; i < files->count; i++) {
            const char *path = files->items[i].text;
            if (td_assets_type_of(assets, path) &&
                td_gui_selectable(path, !strcmp(path, previewer->path)))
                preview(editor, previewer, path);
        }
        td_gui_end_combo();
    }
    td_gui_same_line();
    td_gui_begin_disabled(!previewer->instance);
    if (td_gui_icon_button(TD_ICON_PLAY, "Run it", previewer->runs)) {
        previewer->runs = !previewer->runs;
        previewer->stale = !previewer->decl;
        previewer->pacer = (TdPacer){0};
    }
    td_gui_same_line_gap(td_gui_scaled(2));
    if (td_gui_icon_button(TD_ICON_CAMERA, "Through its own camera, with its widgets",
                           previewer->as_in_game))
        previewer->as_in_game = !previewer->as_in_game;
    td_gui_same_line_gap(td_gui_scaled(2));
    previewer->frames |= td_gui_icon_button(TD_ICON_FRAME, "Frame it", false);
    td_gui_end_disabled();
}

static void draw_facts(TdEditor *editor, const TdValue *facts) {
    TdBuffer line = {0};
    for (uint32_t i = 0; i < facts->count; i++) {
        const TdValue *fact = &facts->items[i];
        bool is_list = fact->kind == TD_VALUE_LIST;
        if (strstr(fact->key, "crc") || (is_list && !fact->count))
            continue;
        if (i)
            td_buffer_format(&line, " · %s ", fact->key);
        if (fact->kind == TD_VALUE_STRING)
            td_buffer_format(&line, "%s", fact->text);
        else if (is_list && fact->items[0].kind == TD_VALUE_STRING) // a model may have thousands
            td_buffer_format(&line, "%u", fact->count);
        else
            td_json_write(fact, TD_JSON_COMPACT, &line);
    }
    td_gui_wrapped(TD_TINT_DIM, "%s", td_buffer_text(&line));
    td_gui_mark("Facts", td_gui_item_box(), td_editor_format(editor, "%s", td_buffer_text(&line)));
    td_buffer_free(&line);
}

static void draw_controls(TdEditor *editor, Previewer *previewer) {
    const TdColumn *column =
        td_world_column(td_instance_world(previewer->instance), previewer->decl->component);
    if (!column)
        return;
    TdEntity entity =
        td_scene_find(td_context_system(column->owner, "scene"), (TdEntity){0}, STAND_ID);
    TdKnobs knobs = td_knobs(editor);
    TdError error;
    if (entity.index && !(previewer->decl->controls(column->owner, entity, &knobs, &error) &&
                          td_instance_settle(previewer->instance, &error)))
        td_editor_report(editor, &error);
}

static void draw_instance(TdEditor *editor, Previewer *previewer) {
    TdViewport *viewport = &previewer->viewport;
    if (previewer->runs && !td_instance_fault(previewer->instance)) {
        for (int ticks = td_pacer_advance(&previewer->pacer, editor->now); ticks > 0; ticks--)
            previewer->failed = !td_instance_step(previewer->instance, NULL, &previewer->error);
        td_editor_redraw(editor, 0);
    }
    viewport->is_free = !previewer->as_in_game;
    viewport->aspect = viewport->is_free ? 0 : game_aspect(previewer->instance);
    viewport->markers = viewport->debug = viewport->is_free && !previewer->runs;
    viewport->ground =
        viewport->free.height > 0 ? exp2f(roundf(log2f(viewport->free.height / 10))) : 0;
    if (previewer->frames)
        viewport->free.height = 0;
    previewer->frames = false;
    td_viewport_draw(editor, viewport, "View", previewer->instance, (TdVec2){0});
}

static void draw_panel(TdEditor *editor, void *state) {
    Previewer *previewer = state;
    draw_bar(editor, previewer);
    if (*previewer->path &&
        (previewer->stale || previewer->serial != td_workspace_serial(editor->workspace)))
        build(editor, previewer);
    if (*previewer->path)
        draw_facts(editor, &previewer->facts);
    if (previewer->failed)
        problem_draw(&previewer->error);
    else if (previewer->instance && previewer->decl)
        draw_controls(editor, previewer);
    td_gui_begin_child("Stand", (TdVec2){0}, TD_CHILD_FIXED);
    if (previewer->instance)
        draw_instance(editor, previewer);
    else
        td_gui_placeholder(TD_ICON_IMAGE, *previewer->path
                                              ? "There is nothing of this file to draw."
                                              : "Drop an asset or a prefab here.");
    td_gui_end_child();
    const char *dropped = td_gui_drop(TD_DRAG_ASSET, NULL);
    if (dropped)
        preview(editor, previewer, dropped);
}

static void add_file_items(TdEditor *editor, void *state, const char *path) {
    if (td_assets_type_of(td_resource_assets(td_workspace_resource(editor->workspace)), path) &&
        td_gui_menu_item(TD_ICON_EYE, "Preview", NULL, false, true))
        preview(editor, state, path);
}

// What has controls is previewed when it is opened, unless it is text to be written.
static bool open_file(TdEditor *editor, void *state, const char *path) {
    const TdGameResource *game = td_workspace_resource(editor->workspace);
    const TdAssetTypeDecl *type = td_assets_type_of(td_resource_assets(game), path);
    if (!type || type->is_text ||
        !td_registry_find(td_resource_registry(game), TD_KIND_PREVIEW, type->name, NULL))
        return false;
    preview(editor, state, path);
    return true;
}

static void follow_move(TdEditor *editor, void *state, const char *from, const char *to) {
    Previewer *previewer = state;
    const char *path = td_move_path(&(TdMove){from, to}, previewer->path, &editor->frame);
    if (path && path != previewer->path)
        (void)snprintf(previewer->path, sizeof previewer->path, "%s", path);
}

static void show(TdEditor *editor, void *state) {
    (void)state;
    (void)td_editor_show_panel(editor, PANEL, true);
}

static void close_module(TdEditor *editor, void *state) {
    Previewer *previewer = state;
    td_viewport_free(editor, &previewer->viewport);
    td_instance_destroy(previewer->instance);
    td_arena_free(&previewer->arena);
}

static const TdPanel panels[] = {{PANEL, TD_ICON_EYE, TD_DOCK_BESIDE, draw_panel, TD_PANEL_CLOSED}};
static const TdEditorCommand commands[] = {{"Previewer", "Tools", TD_ICON_EYE, show}};

TD_EDITOR_MODULE(previewer, .order = 5, .size = sizeof(Previewer), .panels = TD_LIST(panels),
                 .commands = TD_LIST(commands), .open_file = open_file, .file_menu = add_file_items,
                 .file_moved = follow_move, .close = close_module);
