// The tools that plugins register, each in a tab of one panel, and the widgets port behind them.
#include "editor/model/stage.h"
#include "editor/play/mode.h"
#include "runtime/ports/widgets.h"

#include <stdio.h>

#define PANEL "Plugin tools"

typedef struct ToolView {
    TdName label;
    TdViewport viewport;
} ToolView;

typedef struct ToolScene {
    TdName path;
    TdGameInstance *instance;
} ToolScene;

struct TdToolHost {
    TdEditor *editor;
    const TdToolDecl *decl;
    void *state;
    TD_ARRAY_OF(ToolView) views;
    TD_ARRAY_OF(ToolScene) scenes;
    uint64_t serial; // of the workspace when the scenes were made
};

typedef struct PluginTools {
    TdRegistry *registry; // keeps the tools' code loaded
    TD_ARRAY_OF(TdToolHost) hosts;
} PluginTools;

// The port ------------------------------------------------------------------------------------

static void text(TdToolHost *host, const char *line) {
    (void)host;
    td_gui_wrapped(TD_TINT_TEXT, "%s", line);
    td_gui_mark(line, td_gui_item_box(), NULL);
}

static void same_line(TdToolHost *host) {
    (void)host;
    td_gui_same_line();
}

static void separator(TdToolHost *host) {
    (void)host;
    td_gui_separator();
}

static bool button(TdToolHost *host, const char *label) {
    (void)host;
    return td_gui_button(label);
}

static bool row(TdToolHost *host, const char *label, bool selected) {
    (void)host;
    return td_gui_selectable(label, selected);
}

static void plot(TdToolHost *host, const char *label, const float *values, size_t count) {
    float low = 0, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = fminf(low, values[i]);
        high = fmaxf(high, values[i]);
    }
    td_gui_text(TD_TINT_LABEL, "%.*s", (int)strcspn(label, "#"), label);
    td_gui_plot(td_editor_format(host->editor, "##%s", label), values, count, low,
                high > low ? high : 1, (TdVec2){td_gui_room().x, td_gui_scaled(64)}, false);
}

static void tree(TdToolHost *host, const char *label, const TdValue *value) {
    td_value_tree(host->editor, label, value, false);
}

static bool form(TdToolHost *host, const TdType *type, void *object) {
    TdEditor *editor = host->editor;
    TdNames *names = td_resource_names(td_workspace_resource(editor->workspace));
    bool changed = false;
    td_gui_push(type->name);
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        if (field->flags & TD_FIELD_INTERNAL)
            continue;
        TdValue value =
            td_field_to_value(field, object, &(TdToValue){&editor->frame, names, .readable = true});
        TdError error;
        if (!td_field_row(&(TdFieldContext){editor}, field, &value, NULL))
            continue;
        if (td_field_from_value(field, object, &value, &(TdFromValue){.names = names}, &error))
            changed = true;
        else
            td_editor_report(editor, &error);
    }
    td_gui_pop();
    return changed;
}

static TdViewport *viewport_of(TdToolHost *host, const char *label) {
    for (uint32_t i = 0; i < host->views.count; i++)
        if (host->views.items[i].label == td_name(label))
            return &host->views.items[i].viewport;
    return TD_APPEND(&host->views, NULL,
                     (ToolView){td_name(label), {.is_free = true, .markers = true}})
               ? &host->views.items[host->views.count - 1].viewport
               : NULL;
}

static bool view(TdToolHost *host, const char *label, TdGameInstance *instance, float height,
                 TdEntity *selected) {
    TdViewport *viewport = viewport_of(host, label);
    if (!viewport)
        return false;
    td_viewport_draw(host->editor, viewport, label, instance,
                     (TdVec2){0, height * td_gui_row_height()});
    if (!instance || !selected)
        return false;
    if (viewport->clicked)
        *selected = td_viewport_pick(viewport, instance, td_gui_pointer(), *selected);
    if (td_entity_alive(td_instance_world(instance), *selected))
        td_viewport_outline(viewport, instance, *selected, TD_TINT_WARNING);
    return viewport->clicked;
}

static TdGameInstance *running(TdToolHost *host, TdEntity *selected) {
    PlayMode *mode = play_mode(host->editor);
    const Pane *pane = mode->session.focused;
    const PaneView *pane_view = pane ? play_view(mode, pane) : NULL;
    if (selected)
        *selected = pane_view ? pane_view->selected : (TdEntity){0};
    // After a reload that a pane has not followed, its structs are not this plugin's.
    bool current = pane && td_resource_registry(td_instance_resource(pane_instance(pane))) ==
                               td_resource_registry(td_workspace_resource(host->editor->workspace));
    return current ? pane_instance(pane) : NULL;
}

static void changed(TdToolHost *host) {
    Pane *pane = play_mode(host->editor)->session.focused;
    TdError error;
    if (pane && !play_changed(pane, &error))
        td_editor_report(host->editor, &error);
}

static TdGameInstance *scene(TdToolHost *host, const char *path, TdError *error) {
    for (uint32_t i = 0; i < host->scenes.count; i++)
        if (host->scenes.items[i].path == td_name(path))
            return host->scenes.items[i].instance;
    TdGameInstance *instance =
        td_stage_instance_create(td_workspace_resource(host->editor->workspace), path, error);
    if (!instance || TD_APPEND(&host->scenes, NULL, (ToolScene){td_name(path), instance}))
        return instance;
    td_instance_destroy(instance);
    (void)td_fail_memory(error);
    return NULL;
}

static void play(TdToolHost *host, const char *path, uint64_t seed) {
    PaneSetup setup = {.seed = seed};
    (void)snprintf(setup.scene, sizeof setup.scene, "%s", path);
    (void)play_mode_open(host->editor, &setup, NULL);
}

static void redraw(TdToolHost *host) {
    td_editor_redraw(host->editor, 0);
}

static const TdWidgets widgets = {TD_WIDGETS_VERSION,
                                  text,
                                  same_line,
                                  separator,
                                  button,
                                  row,
                                  plot,
                                  tree,
                                  form,
                                  view,
                                  running,
                                  changed,
                                  scene,
                                  play,
                                  redraw};

// The panel -----------------------------------------------------------------------------------

static void drop_scenes(TdToolHost *host) {
    for (uint32_t i = 0; i < host->scenes.count; i++)
        td_instance_destroy(host->scenes.items[i].instance);
    TD_FREE_ARRAY(&host->scenes, NULL);
}

static void close_tools(TdEditor *editor, void *state) {
    PluginTools *tools = state;
    for (uint32_t i = 0; i < tools->hosts.count; i++) {
        TdToolHost *host = &tools->hosts.items[i];
        if (host->decl->close)
            host->decl->close(host->state);
        td_free(NULL, host->state, host->decl->size + 1);
        for (uint32_t j = 0; j < host->views.count; j++)
            td_viewport_free(editor, &host->views.items[j].viewport);
        TD_FREE_ARRAY(&host->views, NULL);
        drop_scenes(host);
    }
    TD_FREE_ARRAY(&tools->hosts, NULL);
    td_registry_release(tools->registry);
    tools->registry = NULL;
}

static void follow_registry(TdEditor *editor, PluginTools *tools) {
    const TdRegistry *registry = td_resource_registry(td_workspace_resource(editor->workspace));
    if (registry == tools->registry)
        return;
    close_tools(editor, tools);
    tools->registry = td_registry_retain(registry);
    const TdToolDecl *decl;
    for (size_t i = 0; (decl = td_registry_at(registry, TD_KIND_TOOL, i)); i++) {
        void *state = td_alloc_zeroed(NULL, decl->size + 1);
        if (state &&
            !(decl->draw && TD_APPEND(&tools->hosts, NULL, (TdToolHost){editor, decl, state})))
            td_free(NULL, state, decl->size + 1);
    }
}

static void draw_panel(TdEditor *editor, void *state) {
    PluginTools *tools = state;
    follow_registry(editor, tools);
    if (!tools->hosts.count) {
        td_gui_placeholder(TD_ICON_SLIDERS, "None of this project's plugins has a tool.");
        return;
    }
    if (!td_gui_begin_tabs("Tools"))
        return;
    for (uint32_t i = 0; i < tools->hosts.count; i++) {
        TdToolHost *host = &tools->hosts.items[i];
        if (host->serial != td_workspace_serial(editor->workspace))
            drop_scenes(host);
        host->serial = td_workspace_serial(editor->workspace);
        bool shown = td_gui_begin_tab(host->decl->name);
        td_gui_tip(host->decl->doc);
        if (shown) {
            host->decl->draw(&widgets, host, host->state);
            td_gui_end_tab();
        }
    }
    td_gui_end_tabs();
}

static void show(TdEditor *editor, void *state) {
    (void)state;
    (void)td_editor_show_panel(editor, PANEL, true);
}

static const TdPanel panels[] = {
    {PANEL, TD_ICON_COMPONENT, TD_DOCK_BESIDE, draw_panel, TD_PANEL_CLOSED}};
static const TdEditorCommand commands[] = {
    {PANEL, "Tools", TD_ICON_COMPONENT, show, .flags = TD_COMMAND_SEPARATED}};

TD_EDITOR_MODULE(plugin_tools, .order = 9, .size = sizeof(PluginTools), .panels = TD_LIST(panels),
                 .commands = TD_LIST(commands), .close = close_tools);
