// Which panels there are, where they stand, and remembering that.
#include "editor/shell/shell.h"

#include <assert.h>
#include <stdio.h>

static const float usual_splits[TD_SPLIT_COUNT] = {0.17f, 0.32f, 0.72f, 0.5f, 0.55f, 0.6f, 0.5f};

static TdOpenPanel *find(const TdEditor *editor, const char *name) {
    const TdLayout *layout = &editor->shell->layout;
    for (uint32_t i = 0; i < layout->panels.count; i++)
        if (!layout->panels.items[i]->closing && !strcmp(layout->panels.items[i]->name, name))
            return layout->panels.items[i];
    return NULL;
}

static const TdValue *recalled(const TdEditor *editor, const TdOpenPanel *panel, const char *key) {
    return td_value_at(td_editor_recall(editor, "layout"), TD_NAMES("panels", panel->name, key));
}

static TdOpenPanel *add(TdEditor *editor, const TdPanel *def, void *state) {
    TdOpenPanel *panel = TD_NEW(NULL, TdOpenPanel);
    if (!panel || !TD_APPEND(&editor->shell->layout.panels, NULL, panel)) {
        TD_DELETE(NULL, panel);
        return NULL;
    }
    *panel = (TdOpenPanel){*def, .state = state, .dock = def->dock,
                           .open = !(def->flags & TD_PANEL_CLOSED)};
    (void)snprintf(panel->name, sizeof panel->name, "%s", def->name);
    (void)snprintf(panel->title, sizeof panel->title, "%s", def->title ? def->title : def->name);
    (void)snprintf(panel->icon, sizeof panel->icon, "%s", def->icon ? def->icon : "");
    const TdValue *dock = recalled(editor, panel, "dock");
    if (dock && dock->kind == TD_VALUE_INTEGER && (uint64_t)dock->integer < TD_DOCK_COUNT)
        panel->dock = (TdDock)dock->integer;
    return panel;
}

bool td_shell_add_module_panels(TdEditor *editor) {
    TdLayout *layout = &editor->shell->layout;
    const TdValue *splits = td_value_find(td_editor_recall(editor, "layout"), "splits");
    for (uint32_t i = 0; i < TD_SPLIT_COUNT; i++) {
        bool known = splits && splits->kind == TD_VALUE_LIST && i < splits->count &&
                     td_value_is_number(&splits->items[i]);
        layout->splits[i] = known ? (float)td_value_number(&splits->items[i]) : usual_splits[i];
    }
    void *state;
    const TdEditorModule *module;
    for (size_t i = 0; (module = td_editor_module(editor, i, &state)); i++) {
        for (size_t j = 0; j < module->panels.count; j++) {
            TdOpenPanel *panel = add(editor, &module->panels.items[j], state);
            if (!panel)
                return false;
            const TdValue *open = recalled(editor, panel, "open");
            const TdValue *front = recalled(editor, panel, "front");
            panel->open = open && open->kind == TD_VALUE_BOOLEAN ? open->boolean : panel->open;
            if (front && front->kind == TD_VALUE_BOOLEAN && front->boolean)
                panel->raised = ++layout->raises;
        }
    }
    return true;
}

void td_shell_remember_layout(TdEditor *editor) {
    const TdLayout *layout = &editor->shell->layout;
    TdArena *arena = &editor->frame;
    TdValue all = td_object(), panels = td_object();
    for (uint32_t i = 0; i < layout->panels.count; i++) {
        const TdOpenPanel *panel = layout->panels.items[i];
        if (panel->added && panel->dock == panel->panel.dock)
            continue;
        TdValue place = td_object();
        td_value_add(arena, &place, "dock", td_integer(panel->dock));
        td_value_add(arena, &place, "open", td_boolean(panel->open));
        td_value_add(arena, &place, "front", td_boolean(panel->visible));
        td_value_add(arena, &panels, panel->name, place);
    }
    td_value_add(arena, &all, "splits", td_value_floats(arena, layout->splits, TD_SPLIT_COUNT));
    td_value_add(arena, &all, "panels", panels);
    if (!arena->failed)
        td_editor_remember(editor, "layout", all);
}

void td_shell_reset_layout(TdEditor *editor) {
    TdLayout *layout = &editor->shell->layout;
    memcpy(layout->splits, usual_splits, sizeof usual_splits);
    layout->maximised = NULL;
    for (uint32_t i = 0; i < layout->panels.count; i++) {
        TdOpenPanel *panel = layout->panels.items[i];
        panel->dock = panel->panel.dock;
        panel->open = panel->added || !(panel->panel.flags & TD_PANEL_CLOSED);
    }
}

void td_shell_focus(TdEditor *editor, TdOpenPanel *panel) {
    editor->shell->layout.focused = panel;
    if (panel->panel.document)
        editor->document = panel->panel.document;
}

static void show(TdEditor *editor, TdOpenPanel *panel, bool focus) {
    TdLayout *layout = &editor->shell->layout;
    panel->open = true;
    panel->raised = ++layout->raises;
    if (focus && layout->maximised && layout->maximised->dock != panel->dock)
        layout->maximised = NULL;
    if (focus)
        td_shell_focus(editor, panel);
    editor->shell->frames_owed = 2;
}

bool td_editor_add_panel(TdEditor *editor, const TdPanel *panel, void *state) {
    TdOpenPanel *added = add(editor, panel, state);
    if (!added)
        return false;
    added->added = true;
    show(editor, added, true);
    return true;
}

bool td_editor_show_panel(TdEditor *editor, const char *name, bool focus) {
    TdOpenPanel *panel = find(editor, name);
    if (panel)
        show(editor, panel, focus);
    return panel != NULL;
}

void td_editor_close_panel(TdEditor *editor, const char *name) {
    TdOpenPanel *panel = find(editor, name);
    if (!panel)
        return;
    panel->open = panel->visible = false;
    panel->closing = panel->added;
    editor->shell->frames_owed = 2;
}

void td_editor_follow_documents(TdEditor *editor) {
    const TdLayout *layout = &editor->shell->layout;
    for (uint32_t i = 0; i < layout->panels.count; i++) {
        TdOpenPanel *panel = layout->panels.items[i];
        if (!panel->panel.document)
            continue;
        const char *path = panel->panel.document->path;
        (void)snprintf(panel->name, sizeof panel->name, "%s", path);
        (void)snprintf(panel->title, sizeof panel->title, "%s", td_editor_file_title(editor, path));
    }
}

void td_shell_ask_to_close(TdEditor *editor, TdOpenPanel *panel) {
    if (panel->panel.document)
        td_shell_leave(editor, TD_LEAVING_PANEL, panel->panel.document);
    else
        td_editor_close_panel(editor, panel->name);
}

bool td_editor_panel_visible(const TdEditor *editor, const char *name) {
    const TdOpenPanel *panel = find(editor, name);
    return panel && panel->visible;
}

const char *td_editor_focused_panel(const TdEditor *editor) {
    const TdOpenPanel *panel = editor->shell->layout.focused;
    return panel && panel->open ? panel->name : "";
}

// A document goes with its panel, unless the whole project is closing.
void td_shell_sweep_panels(TdEditor *editor, bool all) {
    TdLayout *layout = &editor->shell->layout;
    for (uint32_t i = layout->panels.count; i--;) {
        TdOpenPanel *panel = layout->panels.items[i];
        assert(panel);
        if (!all && !panel->closing)
            continue;
        memmove(layout->panels.items + i, layout->panels.items + i + 1,
                (--layout->panels.count - i) * sizeof(TdOpenPanel *));
        layout->focused = layout->focused == panel ? NULL : layout->focused;
        layout->maximised = layout->maximised == panel ? NULL : layout->maximised;
        TdDocument *document = panel->panel.document;
        if (panel->added && panel->panel.closed)
            panel->panel.closed(editor, panel->state);
        if (document && !all) {
            editor->scene = editor->scene == document ? NULL : editor->scene;
            editor->document = editor->document == document ? editor->scene : editor->document;
            td_workspace_discard(editor->workspace, document);
        }
        TD_DELETE(NULL, panel);
    }
    if (all)
        TD_FREE_ARRAY(&layout->panels, NULL);
}
