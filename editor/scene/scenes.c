// The open scenes: their tabs, and which of them is being edited.
#include "editor/scene/scenes.h"

#include "systems/scene/template.h"

TdScenes *td_scenes(const TdEditor *editor) {
    return td_editor_state(editor, "scenes");
}

TdSceneTab *td_scene_tab(TdEditor *editor) {
    TdSceneTab *tab = editor->scene ? editor->scene->view : NULL;
    if (tab)
        td_stage_sync(&tab->stage);
    return tab;
}

TdItem td_scene_primary(const TdSceneTab *tab) {
    const TdSelection *selection = &tab->stage.document->selection;
    return selection->count ? selection->items[selection->count - 1] : 0;
}

bool td_scene_did(TdEditor *editor, bool ok, const TdError *error) {
    if (!ok)
        td_editor_report(editor, error);
    TdSceneTab *tab = editor->scene ? editor->scene->view : NULL;
    if (tab && tab->stage.warning.message[0]) {
        td_editor_say(editor, TD_LOG_WARNING, "%s", tab->stage.warning.message);
        tab->stage.warning.message[0] = 0;
    }
    td_editor_redraw(editor, 0);
    return ok;
}

// Tabs --------------------------------------------------------------------------------------------

static bool is_scene(const TdDocument *document) {
    return document && document->view && td_is_scene_path(document->path);
}

static void close_tab(TdEditor *editor, void *state) {
    TdSceneTab *tab = state;
    tab->stage.document->view = NULL;
    td_stage_free(&tab->stage);
    td_viewport_free(editor, &tab->viewport);
    td_map_free(&tab->folded, NULL);
    TD_FREE_ARRAY(&tab->drag.items, NULL);
    TD_FREE_ARRAY(&tab->drag.starts, NULL);
    TD_DELETE(NULL, tab);
}

static bool open_file(TdEditor *editor, void *state, const char *path) {
    if (!td_is_scene_path(path))
        return false;
    TdError error;
    const char *tidy =
        td_assets_resolve(td_resource_assets(editor->workspace->resource), path, &error);
    TdDocument *document = tidy ? td_workspace_document(editor->workspace, tidy, &error) : NULL;
    if (!td_scene_did(editor, document != NULL, &error))
        return true;
    editor->scene = document;
    TdSceneTab *tab = td_editor_show_panel(editor, tidy, true) ? NULL : TD_NEW(NULL, TdSceneTab);
    if (!tab)
        return true;
    *tab = (TdSceneTab){{editor->workspace, document}, {.is_free = true, .markers = true}};
    TdPanel panel = {tidy,           TD_ICON_SCENE,
                     TD_DOCK_CENTER, td_scene_draw_view,
                     TD_PANEL_BARE,  td_editor_file_title(editor, tidy),
                     document,       close_tab};
    for (uint32_t i = 0; i < document->entries.count; i++)
        tab->viewport.is_free &=
            !td_value_at(&document->entries.items[i]->value, TD_NAMES("components", "widget"));
    document->view = tab;
    if (!td_editor_add_panel(editor, &panel, tab))
        close_tab(editor, tab);
    return true;
}

static const char *tabs_key(TdEditor *editor) {
    return td_editor_format(editor, "scenes of %s", editor->workspace->folder);
}

static bool recall_flag(const TdEditor *editor, const char *key, bool usual) {
    const TdValue *flag = td_editor_recall(editor, key);
    return flag && flag->kind == TD_VALUE_BOOLEAN ? flag->boolean : usual;
}

static void open_module(TdEditor *editor, void *state) {
    TdScenes *scenes = state;
    *scenes = (TdScenes){.grid = recall_flag(editor, "grid", true),
                         .snap = recall_flag(editor, "snap", false),
                         .shapes = true};
    const TdValue *last = td_editor_recall(editor, tabs_key(editor));
    TdAssets *assets = td_resource_assets(editor->workspace->resource);
    for (uint32_t i = 0; last && last->kind == TD_VALUE_LIST && i < last->count; i++)
        if (last->items[i].kind == TD_VALUE_STRING &&
            td_assets_check_path(assets, last->items[i].text, TD_ASSET_SCENE, &(TdError){0}))
            open_file(editor, state, last->items[i].text);
    if (!editor->scene)
        open_file(editor, state, td_resource_start_scene(editor->workspace->resource));
}

// Follows the focus, and remembers the open scenes, with the current one again at the end.
static void update(TdEditor *editor, void *state) {
    const TdScenes *scenes = state;
    const TdWorkspace *workspace = editor->workspace;
    TdValue open = td_list();
    if (is_scene(editor->document))
        editor->scene = editor->document;
    for (uint32_t i = 0; i < workspace->documents.count; i++) {
        TdDocument *document = workspace->documents.items[i];
        if (!is_scene(document))
            continue;
        td_value_add(&editor->frame, &open, NULL, td_string(document->path));
        if (!editor->scene && td_editor_panel_visible(editor, document->path))
            editor->scene = document;
    }
    if (!editor->document)
        editor->document = editor->scene;
    if (editor->scene)
        td_value_add(&editor->frame, &open, NULL, td_string(editor->scene->path));
    td_editor_remember(editor, tabs_key(editor), open);
    td_editor_remember(editor, "grid", td_boolean(scenes->grid));
    td_editor_remember(editor, "snap", td_boolean(scenes->snap));
}

static void draw_status(TdEditor *editor, void *state) {
    const TdSceneTab *tab = editor->scene ? editor->scene->view : NULL;
    if (tab && tab->stage.instance)
        td_gui_text(TD_TINT_DIM, "%u entit%s%s", tab->stage.nodes.count,
                    tab->stage.nodes.count == 1 ? "y" : "ies",
                    editor->scene->selection.count
                        ? td_editor_format(editor, ", %u selected", editor->scene->selection.count)
                        : "");
}

static const TdPanel panels[] = {
    {"Entities", TD_ICON_TREE, TD_DOCK_LEFT, td_scene_draw_tree},
    {"Inspector", TD_ICON_SLIDERS, TD_DOCK_RIGHT, td_scene_draw_inspector},
};

TD_EDITOR_MODULE(scenes, .order = -80, .size = sizeof(TdScenes), .panels = TD_LIST(panels),
                 .open = open_module, .update = update, .status = draw_status,
                 .open_file = open_file);
