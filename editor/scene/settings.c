// The Project settings panel: project.json through the declarations of its extensions. A change is
// checked, can be undone, and is saved as soon as its drag or typing ends.
#include "editor/scene/scenes.h"

#include "editor/widgets/fields.h"
#include "runtime/base/text.h"

#define PANEL "Project settings"

typedef struct Settings {
    char filter[128];
    uint64_t tried; // the version that was last saved, or could not be
} Settings;

static const TdValue *project_of(const TdEditor *editor) {
    return &editor->workspace->project->entries.items[0]->value;
}

// The game takes a setting only if it opens with it, which the plugins that it has now can tell.
static bool check(TdEditor *editor, const char *extension, const TdValue *project, TdError *error) {
    TdValue alone = td_value_with(&editor->frame, NULL, TD_NAMES("extensions", extension),
                                  td_value_at(project, TD_NAMES("extensions", extension)));
    TdResourceDef def = {td_resource_registry(editor->workspace->resource), &alone,
                         editor->workspace->folder, .log = editor->log};
    TdGameResource *resource = td_resource_create(&def, error);
    td_resource_release(resource);
    return resource != NULL;
}

static void set(TdEditor *editor, const char *const *path, const TdValue *value) {
    TdDocument *document = editor->workspace->project;
    TdValue next = td_value_with(&editor->frame, project_of(editor), path, value);
    const char *label = td_editor_format(editor, "Set %s", path[1] ? path[2] : path[0]);
    TdError error;
    if (!td_scene_did(editor, !path[1] || check(editor, path[1], &next, &error), &error))
        return;
    td_document_begin(document, label, td_name(label));
    td_document_replace(document, 0, &next);
    td_scene_did(editor, td_document_end(document, &error), &error);
    editor->document = document;
}

static void draw_field(TdEditor *editor, const TdField *field, const char *const *path) {
    const TdValue *own = td_value_at(project_of(editor), path);
    TdValue usual = td_field_default(editor, field),
            value = own ? td_value_copy(&editor->frame, own) : usual;
    bool reset = false;
    if (td_field_row(&(TdFieldContext){editor}, field, &value,
                     own && path[1] && !td_value_equal(own, &usual) ? &reset : NULL) ||
        reset)
        set(editor, path, reset || value.kind == TD_VALUE_NULL ? NULL : &value);
}

static bool shows(const Settings *settings, const TdType *type, const TdField *field) {
    return !(field->flags & TD_FIELD_INTERNAL) && (td_gui_matches(type->name, settings->filter) ||
                                                   td_gui_matches(field->name, settings->filter));
}

static void draw_extension(TdEditor *editor, const Settings *settings,
                           const TdExtensionDecl *decl) {
    const TdType *type = &decl->settings;
    size_t first = 0;
    while (first < type->fields.count && !shows(settings, type, &type->fields.items[first]))
        first++;
    if (first == type->fields.count)
        return;
    td_gui_push(type->name);
    bool open = td_gui_section(NULL, td_field_title(editor, type->name), true);
    td_gui_tip(decl->doc);
    for (size_t i = first; open && i < type->fields.count; i++)
        if (shows(settings, type, &type->fields.items[i]))
            draw_field(editor, &type->fields.items[i],
                       TD_NAMES("extensions", type->name, type->fields.items[i].name));
    td_gui_pop();
}

static void draw(TdEditor *editor, void *state) {
    static const TdField general[] = {
        {"name", .size = sizeof(TdName), .kind = TD_NAME,
         .doc = "The game's name, for its window and its saves."},
        {"start_scene", .size = sizeof(TdAssetId), .kind = TD_ASSET, .asset_type = "scene",
         .doc = "The scene that a new game begins in."},
        {"plugins", .size = sizeof(TdArray), .kind = TD_ARRAY, .element = TD_NAME,
         .doc = "Native plugins to load."},
    };
    Settings *settings = state;
    TdWorkspace *workspace = editor->workspace;
    if (td_gui_area_hovered() && td_gui_pressed(TD_MOUSE_LEFT))
        editor->document = workspace->project;
    if (workspace->trouble.message[0])
        td_gui_notice(TD_TINT_WARNING,
                      td_error_text(&workspace->trouble, (char[TD_ERROR_TEXT_SIZE]){0}));
    if (workspace->project->broken)
        return;
    float width = fminf(td_gui_room().x, td_gui_scaled(680));
    td_gui_next_width(width);
    td_gui_search("Search settings", settings->filter, sizeof settings->filter);
    td_gui_begin_child("Settings", (TdVec2){width, 0}, TD_CHILD_PADDED);
    if (!settings->filter[0] && td_gui_section(NULL, "Project", true))
        for (size_t i = 0; i < TD_COUNT(general); i++)
            draw_field(editor, &general[i], TD_NAMES(general[i].name));
    const TdExtensionDecl *decl;
    for (size_t i = 0;
         (decl = td_registry_at(td_resource_registry(workspace->resource), TD_KIND_EXTENSION, i));
         i++)
        draw_extension(editor, settings, decl);
    td_gui_end_child();
}

static void save_when_idle(TdEditor *editor, void *state) {
    Settings *settings = state;
    TdWorkspace *workspace = editor->workspace;
    TdDocument *document = workspace->project;
    if (td_gui_any_active() || settings->tried == document->version)
        return;
    settings->tried = document->version;
    TdError error;
    if (td_document_dirty(document) &&
        !td_scene_did(editor, td_workspace_save(workspace, document, false, &error), &error) &&
        document->conflicts)
        td_document_revert(document);
    td_workspace_resource(workspace);
}

static void show(TdEditor *editor, void *state) {
    td_editor_show_panel(editor, PANEL, true);
    editor->document = editor->workspace->project;
}

static bool open_file(TdEditor *editor, void *state, const char *path) {
    if (strcmp(path, TD_PROJECT_FILE) != 0)
        return false;
    show(editor, state);
    return true;
}

static void add_to_file_menu(TdEditor *editor, void *state, const char *path) {
    TdValue file = td_string(path);
    if (td_is_scene_path(path) && !editor->workspace->project->broken &&
        td_gui_menu_item(TD_ICON_STAR, "Start the game here", NULL,
                         !strcmp(path, td_value_text(project_of(editor), "start_scene")), true))
        set(editor, TD_NAMES("start_scene"), &file);
}

static const TdPanel panels[] = {{PANEL, TD_ICON_SETTINGS, TD_DOCK_CENTER, draw, TD_PANEL_CLOSED}};

static const TdEditorCommand commands[] = {
    {PANEL,
     "Edit",
     TD_ICON_SETTINGS,
     show,
     {TD_KEY_COMMA, TD_MODIFIER_CONTROL},
     .flags = TD_COMMAND_SEPARATED},
};

TD_EDITOR_MODULE(settings, .order = -60, .size = sizeof(Settings), .panels = TD_LIST(panels),
                 .commands = TD_LIST(commands), .overlay = save_when_idle, .open_file = open_file,
                 .file_menu = add_to_file_menu);
