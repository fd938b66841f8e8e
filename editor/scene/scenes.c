// The open scenes, and the commands that edit them.
#include "editor/scene/scenes.h"

#include "runtime/base/text.h"
#include "systems/scene/template.h"

#include <stdio.h>

#define CONTROL TD_MODIFIER_CONTROL
#define CONTROL_SHIFT (TD_MODIFIER_CONTROL | TD_MODIFIER_SHIFT)
#define SCENE_SUFFIX ".scene.json"

static const char new_scene[] = "{\n  \"format\": 1,\n  \"entities\": []\n}\n";

static const char new_script[] = "local Script = {\n"
                                 "  -- Each of these shows in the inspector, and is in `self`.\n"
                                 "  properties = { speed = 100.0 },\n"
                                 "}\n"
                                 "\n"
                                 "function Script:start()\n"
                                 "end\n"
                                 "\n"
                                 "---@param dt number\n"
                                 "function Script:update(dt)\n"
                                 "  local x, y, z = self.entity:position()\n"
                                 "  self.entity:set_position(x + self.speed * dt, y, z)\n"
                                 "end\n"
                                 "\n"
                                 "return Script\n";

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

const char *td_scene_file_name(TdEditor *editor, const char *name, const char *suffix) {
    return td_editor_format(editor, "%s%s", name, td_text_ends_with(name, suffix) ? "" : suffix);
}

// Tabs --------------------------------------------------------------------------------------------

static bool is_scene(const TdDocument *document) {
    return document && document->view && td_text_ends_with(document->path, SCENE_SUFFIX);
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
    if (!td_text_ends_with(path, SCENE_SUFFIX))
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
    const char *name = strrchr(tidy, '/') ? strrchr(tidy, '/') + 1 : tidy;
    TdPanel panel = {
        tidy,
        TD_ICON_SCENE,
        TD_DOCK_CENTER,
        td_scene_draw_view,
        TD_PANEL_BARE,
        td_editor_format(editor, "%.*s", (int)(strlen(name) - strlen(SCENE_SUFFIX)), name),
        document,
        close_tab};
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

// Commands ----------------------------------------------------------------------------------------

static bool is_editing(TdEditor *editor, void *state) {
    return is_scene(editor->scene) && editor->document == editor->scene && !editor->scene->broken;
}

static bool has_selection(TdEditor *editor, void *state) {
    return is_editing(editor, state) && editor->scene->selection.count;
}

static const char *selected_prefab(TdEditor *editor) {
    int64_t place =
        td_document_find(editor->scene, td_item_key(td_scene_primary(editor->scene->view)));
    return place < 0 ? "" : td_value_text(&editor->scene->entries.items[place]->value, "prefab");
}

static bool has_copy(TdEditor *editor, void *state) {
    return has_selection(editor, state) && *selected_prefab(editor);
}

static bool edit(TdEditor *editor, bool (*how)(TdStage *stage, TdError *error)) {
    TdError error;
    return td_scene_did(editor, how(&td_scene_tab(editor)->stage, &error), &error);
}

static bool copy_to_clipboard(TdStage *stage, TdError *error) {
    TdBuffer text = {0};
    bool ok = td_edit_copy(stage, &text, error);
    if (ok)
        td_gui_set_clipboard(td_buffer_text(&text));
    td_buffer_free(&text);
    return ok;
}

static bool paste_from_clipboard(TdStage *stage, TdError *error) {
    return td_edit_paste(stage, td_gui_clipboard(), error);
}

static void copy(TdEditor *editor, void *state) {
    edit(editor, copy_to_clipboard);
}

static void cut(TdEditor *editor, void *state) {
    if (edit(editor, copy_to_clipboard))
        edit(editor, td_edit_delete);
}

static void paste(TdEditor *editor, void *state) {
    edit(editor, paste_from_clipboard);
}

static void duplicate(TdEditor *editor, void *state) {
    edit(editor, td_edit_duplicate);
}

static void delete_selection(TdEditor *editor, void *state) {
    edit(editor, td_edit_delete);
}

static void revert_overrides(TdEditor *editor, void *state) {
    edit(editor, td_edit_revert_overrides);
}

static void rename_entity(TdEditor *editor, void *state) {
    TdScenes *scenes = state;
    scenes->renaming = td_scene_primary(td_scene_tab(editor));
    scenes->renaming_begins = true;
    scenes->revealed = 0;
    td_scene_tab(editor)->filter[0] = 0; // or its row might not show
    td_editor_show_panel(editor, "Entities", true);
}

static void select_all(TdEditor *editor, void *state) {
    TdDocument *document = editor->scene;
    if (TD_RESIZE(&document->selection, NULL, document->entries.count))
        for (uint32_t i = 0; i < document->entries.count; i++)
            document->selection.items[i] = document->entries.items[i]->key;
}

static void select_none(TdEditor *editor, void *state) {
    editor->scene->selection.count = 0;
}

static void find_entity(TdEditor *editor, void *state) {
    ((TdScenes *)state)->focus_search = true;
    td_editor_show_panel(editor, "Entities", true);
}

static void add_entity(TdEditor *editor, void *state) {
    TdSceneTab *tab = td_scene_tab(editor);
    td_scene_add(editor, tab, NULL, 0, tab->viewport.free.focus);
}

static void frame_selection(TdEditor *editor, void *state) {
    TdSceneTab *tab = td_scene_tab(editor);
    const TdSelection *selection = &editor->scene->selection;
    TdEntity *entities = td_arena_alloc(&editor->frame, (selection->count + 1) * sizeof *entities);
    if (!entities || !tab->stage.instance)
        return;
    for (uint32_t i = 0; i < selection->count; i++)
        entities[i] = td_stage_entity(&tab->stage, td_stage_node(&tab->stage, selection->items[i]));
    tab->viewport.is_free = true;
    td_viewport_frame(&tab->viewport, tab->stage.instance, entities, selection->count);
}

// Files -------------------------------------------------------------------------------------------

static bool check_name(const char *name, TdError *error) {
    return (*name && !td_text_ends_with(name, "/")) || td_fail(error, "give it a name");
}

static bool create_scene(TdEditor *editor, void *state, const char *name, TdError *error) {
    const char *path = td_scene_file_name(editor, name, SCENE_SUFFIX);
    return check_name(name, error) &&
           td_workspace_create_file(editor->workspace, path, new_scene, error) &&
           open_file(editor, state, path);
}

static bool create_script(TdEditor *editor, void *state, const char *name, TdError *error) {
    const char *path = td_scene_file_name(editor, name, ".lua");
    if (!check_name(name, error) ||
        !td_workspace_create_file(editor->workspace, path, new_script, error))
        return false;
    td_editor_say(editor, TD_LOG_INFO, "Made %s. Double-click it under Assets to write it.", path);
    return true;
}

static bool attach_script(TdEditor *editor, void *state, const char *name, TdError *error) {
    TdValue file = td_string(td_scene_file_name(editor, name, ".lua"));
    TdChange change = {TD_CHANGE_ADD, "script",
                       .value = td_value_with(&editor->frame, NULL, TD_NAMES("file"), &file)};
    return create_script(editor, state, name, error) &&
           td_edit_components(&td_scene_tab(editor)->stage, &change, error);
}

static bool create_prefab(TdEditor *editor, void *state, const char *name, TdError *error) {
    return check_name(name, error) &&
           td_edit_make_prefab(&td_scene_tab(editor)->stage,
                               td_scene_file_name(editor, name, SCENE_SUFFIX), error);
}

// The selected entity's id, in the folder of that name if the project has one.
static const char *suggested_name(TdEditor *editor, const char *folder) {
    TdSceneTab *tab = td_scene_tab(editor);
    const TdStageNode *node = tab ? td_stage_node(&tab->stage, td_scene_primary(tab)) : NULL;
    bool exists =
        td_file_info(td_editor_format(editor, "%s/%s", editor->workspace->folder, folder)).kind ==
        TD_FILE_FOLDER;
    return td_editor_format(editor, "%s%s", exists ? folder : "", node ? node->id : "");
}

#define PATH_DOC "Its name, or a path within the project."

static void ask_for_scene(TdEditor *editor, void *state) {
    td_editor_ask(editor, &(TdQuestion){"New scene", PATH_DOC, "", "Create", create_scene, state});
}

static void ask_for_script(TdEditor *editor, void *state) {
    td_editor_ask(editor, &(TdQuestion){"New script", PATH_DOC, "", "Create", create_script});
}

static void ask_to_attach(TdEditor *editor, void *state) {
    td_editor_ask(editor, &(TdQuestion){"New script", PATH_DOC, suggested_name(editor, "scripts/"),
                                        "Create", attach_script});
}

static void ask_for_prefab(TdEditor *editor, void *state) {
    td_editor_ask(editor,
                  &(TdQuestion){"Make a prefab", PATH_DOC, suggested_name(editor, "prefabs/"),
                                "Create", create_prefab});
}

static void open_prefab(TdEditor *editor, void *state) {
    open_file(editor, state, selected_prefab(editor));
}

static void apply_overrides(TdEditor *editor, void *state) {
    TdSceneTab *tab = td_scene_tab(editor);
    const char *prefab = td_editor_format(editor, "%s", selected_prefab(editor));
    TdError error;
    if (!td_scene_did(editor, td_edit_apply_overrides(&tab->stage, td_scene_primary(tab), &error),
                      &error))
        return;
    open_file(editor, state, prefab);
    open_file(editor, state, tab->stage.document->path);
    td_editor_say(editor, TD_LOG_INFO, "The overrides are now in %s, which is yet to be saved.",
                  prefab);
}

// Tools -------------------------------------------------------------------------------------------

#define TOOL(name, value)                                                                          \
    static void use_##name(TdEditor *editor, void *state) {                                        \
        ((TdScenes *)state)->tool = value;                                                         \
    }                                                                                              \
    static bool uses_##name(TdEditor *editor, void *state) {                                       \
        return ((TdScenes *)state)->tool == (value);                                               \
    }
#define SWITCH(name)                                                                               \
    static void toggle_##name(TdEditor *editor, void *state) {                                     \
        ((TdScenes *)state)->name ^= true;                                                         \
    }                                                                                              \
    static bool has_##name(TdEditor *editor, void *state) {                                        \
        return ((TdScenes *)state)->name;                                                          \
    }

TOOL(move, TD_TOOL_MOVE)
TOOL(rotate, TD_TOOL_ROTATE)
TOOL(scale, TD_TOOL_SCALE)
SWITCH(grid)
SWITCH(snap)
SWITCH(local)
SWITCH(shapes)

static bool is_3d(TdEditor *editor, void *state) {
    return is_scene(editor->scene) && ((TdSceneTab *)editor->scene->view)->viewport.free.is_3d;
}

static void toggle_3d(TdEditor *editor, void *state) {
    TdViewport *viewport = &td_scene_tab(editor)->viewport;
    viewport->free.is_3d ^= true;
    viewport->is_free = true;
}

static bool is_game_view(TdEditor *editor, void *state) {
    return is_scene(editor->scene) && !((TdSceneTab *)editor->scene->view)->viewport.is_free;
}

static void toggle_game_view(TdEditor *editor, void *state) {
    td_scene_tab(editor)->viewport.is_free ^= true;
}

void td_scene_selection_menu(TdEditor *editor) {
    for (const char *const *name =
             TD_NAMES("Rename", "Duplicate", "Cut", "Copy", "Paste", "Delete");
         *name; name++)
        td_editor_menu_item(editor, *name);
    td_gui_separator();
    td_editor_menu_item(editor, "Frame the selection");
    td_editor_menu_item(editor, has_copy(editor, NULL) ? "Open the prefab" : "Make a prefab");
}

#define SEPARATED .flags = TD_COMMAND_SEPARATED

static const TdEditorCommand file_commands[] = {
    {"New scene", "File", TD_ICON_SCENE, ask_for_scene, {TD_KEY_N, CONTROL}},
    {"New script", "File", TD_ICON_SCRIPT, ask_for_script},
};

static const TdEditorCommand commands[] = {
    {"Cut", "Edit", TD_ICON_CUT, cut, {TD_KEY_X, CONTROL}, .enabled = has_selection, SEPARATED},
    {"Copy", "Edit", TD_ICON_COPY, copy, {TD_KEY_C, CONTROL}, .enabled = has_selection},
    {"Paste", "Edit", TD_ICON_PASTE, paste, {TD_KEY_V, CONTROL}, .enabled = is_editing},
    {"Duplicate",
     "Edit",
     TD_ICON_DUPLICATE,
     duplicate,
     {TD_KEY_D, CONTROL},
     .enabled = has_selection},
    {"Delete", "Edit", TD_ICON_DELETE, delete_selection, {TD_KEY_DELETE}, .enabled = has_selection},
    {"Rename", "Edit", TD_ICON_EDIT, rename_entity, {TD_KEY_F2}, .enabled = has_selection},
    {"Select all", "Edit", NULL, select_all, {TD_KEY_A, CONTROL}, .enabled = is_editing, SEPARATED},
    {"Select none", "Edit", NULL, select_none, {TD_KEY_ESCAPE}, .enabled = has_selection},
    {"Find an entity",
     "Edit",
     TD_ICON_SEARCH,
     find_entity,
     {TD_KEY_F, CONTROL},
     .enabled = is_editing},
    {"Add an entity",
     "Scene",
     TD_ICON_ADD,
     add_entity,
     {TD_KEY_N, CONTROL_SHIFT},
     .enabled = is_editing},
    {"Attach a new script", "Scene", TD_ICON_SCRIPT, ask_to_attach, .enabled = has_selection},
    {"Make a prefab", "Scene", TD_ICON_PREFAB, ask_for_prefab, .enabled = has_selection, SEPARATED},
    {"Open the prefab", "Scene", TD_ICON_OPEN, open_prefab, .enabled = has_copy},
    {"Apply overrides to the prefab", "Scene", TD_ICON_EXPORT, apply_overrides,
     .enabled = has_copy},
    {"Revert overrides", "Scene", TD_ICON_RESET, revert_overrides, .enabled = has_copy},
    {"Move", "Scene", TD_ICON_MOVE, use_move, {TD_KEY_W}, {0}, is_editing, uses_move, SEPARATED},
    {"Rotate", "Scene", TD_ICON_ROTATE, use_rotate, {TD_KEY_E}, {0}, is_editing, uses_rotate},
    {"Scale", "Scene", TD_ICON_SCALE, use_scale, {TD_KEY_R}, {0}, is_editing, uses_scale},
    {"Use the entity's own axes",
     "Scene",
     TD_ICON_TRANSFORM,
     toggle_local,
     {TD_KEY_L},
     {0},
     is_editing,
     has_local},
    {"Snap",
     "Scene",
     TD_ICON_SNAP,
     toggle_snap,
     {TD_KEY_G, TD_MODIFIER_SHIFT},
     {0},
     is_editing,
     has_snap},
    {"Frame the selection", "View", TD_ICON_FRAME, frame_selection, {TD_KEY_F}, {0}, is_editing},
    {"3D view", "View", TD_ICON_CUBE, toggle_3d, {TD_KEY_3}, {0}, is_editing, is_3d},
    {"The game's view, with widgets",
     "View",
     TD_ICON_CAMERA,
     toggle_game_view,
     {TD_KEY_C},
     {0},
     is_editing,
     is_game_view},
    {"Grid", "View", TD_ICON_GRID, toggle_grid, {TD_KEY_G}, {0}, is_editing, has_grid},
    {"Colliders and helpers",
     "View",
     TD_ICON_COLLIDER,
     toggle_shapes,
     {0},
     {0},
     is_editing,
     has_shapes},
};

static const TdPanel panels[] = {
    {"Entities", TD_ICON_TREE, TD_DOCK_LEFT, td_scene_draw_tree},
    {"Inspector", TD_ICON_SLIDERS, TD_DOCK_RIGHT, td_scene_draw_inspector},
};

TD_EDITOR_MODULE(new_files, .order = -95, .commands = TD_LIST(file_commands));
TD_EDITOR_MODULE(scenes, .order = -80, .size = sizeof(TdScenes), .panels = TD_LIST(panels),
                 .commands = TD_LIST(commands), .open = open_module, .update = update,
                 .status = draw_status, .open_file = open_file);
