// The commands that edit the current scene, and switch its tools.
#include "editor/scene/scenes.h"

#define CONTROL TD_MODIFIER_CONTROL
#define CONTROL_SHIFT (TD_MODIFIER_CONTROL | TD_MODIFIER_SHIFT)

// As it is: asking whether a command is enabled should not make the stage anew.
static const TdSceneTab *tab_of(const TdEditor *editor) {
    return editor->scene ? editor->scene->view : NULL;
}

static bool is_editing(TdEditor *editor, void *state) {
    return tab_of(editor) && editor->document == editor->scene && !editor->scene->broken;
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
    TdScenes *scenes = td_scenes(editor);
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
    td_scenes(editor)->focus_search = true;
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

// Prefabs ----------------------------------------------------------------------------------------

static void open_prefab(TdEditor *editor, void *state) {
    td_editor_open_file(editor, selected_prefab(editor));
}

static void apply_overrides(TdEditor *editor, void *state) {
    TdSceneTab *tab = td_scene_tab(editor);
    const char *prefab = td_editor_format(editor, "%s", selected_prefab(editor));
    TdError error;
    if (!td_scene_did(editor, td_edit_apply_overrides(&tab->stage, td_scene_primary(tab), &error),
                      &error))
        return;
    td_editor_open_file(editor, prefab);
    td_editor_open_file(editor, tab->stage.document->path);
    td_editor_say(editor, TD_LOG_INFO, "The overrides are now in %s, which is yet to be saved.",
                  prefab);
}

// Tools -------------------------------------------------------------------------------------------

#define TOOL(name, value)                                                                          \
    static void use_##name(TdEditor *editor, void *state) {                                        \
        td_scenes(editor)->tool = value;                                                           \
    }                                                                                              \
    static bool uses_##name(TdEditor *editor, void *state) {                                       \
        return td_scenes(editor)->tool == (value);                                                 \
    }
#define SWITCH(name)                                                                               \
    static void toggle_##name(TdEditor *editor, void *state) {                                     \
        td_scenes(editor)->name ^= true;                                                           \
    }                                                                                              \
    static bool has_##name(TdEditor *editor, void *state) {                                        \
        return td_scenes(editor)->name;                                                            \
    }

TOOL(move, TD_TOOL_MOVE)
TOOL(rotate, TD_TOOL_ROTATE)
TOOL(scale, TD_TOOL_SCALE)
SWITCH(grid)
SWITCH(snap)
SWITCH(local)
SWITCH(shapes)

static bool is_3d(TdEditor *editor, void *state) {
    return tab_of(editor) && tab_of(editor)->viewport.free.is_3d;
}

static void toggle_3d(TdEditor *editor, void *state) {
    TdViewport *viewport = &td_scene_tab(editor)->viewport;
    viewport->free.is_3d ^= true;
    viewport->is_free = true;
}

static bool is_game_view(TdEditor *editor, void *state) {
    return tab_of(editor) && !tab_of(editor)->viewport.is_free;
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
    {"Attach a new script", "Scene", TD_ICON_SCRIPT, td_scene_ask_for_script,
     .enabled = has_selection},
    {"Make a prefab", "Scene", TD_ICON_PREFAB, td_scene_ask_for_prefab, .enabled = has_selection,
     SEPARATED},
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

TD_EDITOR_MODULE(scene_commands, .order = -80, .commands = TD_LIST(commands));
