// What surrounds the panels: the menus, the toolbar and the status bar.
#include "editor/shell/shell.h"

static void draw_panel_items(TdEditor *editor) {
    const TdLayout *layout = &editor->shell->layout;
    for (uint32_t i = 0; i < layout->panels.count; i++) {
        const TdOpenPanel *panel = layout->panels.items[i];
        if (!panel->added && td_gui_menu_item(panel->icon, panel->name, NULL, false, true))
            td_editor_show_panel(editor, panel->name, true);
    }
}

static void draw_menus(TdEditor *editor, const TdBoundCommand *commands, size_t count) {
    const char *const *menus =
        TD_NAMES("File", "Edit", "Scene", "View", "Play", "Tools", "Window", "Help");
    td_gui_space(td_gui_scaled(1), 0);
    for (; *menus; menus++) {
        size_t first = 0;
        while (first < count &&
               !(commands[first].command->menu && !strcmp(commands[first].command->menu, *menus)))
            first++;
        if (first == count || !td_gui_begin_menu(*menus))
            continue;
        bool lists_panels = !strcmp(*menus, "Window");
        if (lists_panels)
            draw_panel_items(editor);
        for (size_t i = first; i < count; i++) {
            const TdEditorCommand *command = commands[i].command;
            if (!command->menu || strcmp(command->menu, *menus) != 0)
                continue;
            if (command->flags & TD_COMMAND_SEPARATED && (i > first || lists_panels))
                td_gui_separator();
            td_editor_menu_item(editor, command->name);
        }
        td_gui_end_menu();
    }
}

static void draw_toolbar(TdEditor *editor, const TdBoundCommand *commands, size_t count,
                         TdGuiBox box) {
    td_gui_begin_panel("Toolbar", box, TD_TINT_FRAME, TD_CHILD_FIXED);
    float y = box.y + td_gui_scaled(3);
    td_gui_set_cursor((TdVec2){box.x, y});
    td_gui_push_spacing(td_gui_scaled(3), 0);
    for (const char *const *name = TD_NAMES("Save", "Undo", "Redo"); *name; name++) {
        td_editor_button(editor, *name);
        td_gui_same_line();
    }
    td_gui_divider();
    for (size_t i = 0; i < count; i++) {
        if (commands[i].command->flags & TD_COMMAND_TOOLBAR) {
            td_editor_button(editor, commands[i].command->name);
            td_gui_same_line();
        }
    }
    td_gui_pop_spacing();
    void *state;
    const TdEditorModule *module;
    for (size_t i = 0; (module = td_editor_module(editor, i, &state)); i++) {
        if (module->toolbar) {
            module->toolbar(editor, state);
            td_gui_same_line();
        }
    }
    td_gui_end_child();
}

static void draw_status(TdEditor *editor, TdGuiBox box) {
    TdShell *shell = editor->shell;
    const TdError *trouble = &editor->workspace->trouble;
    const char *text = editor->workspace->folder;
    TdLogLevel level = TD_LOG_OUTPUT;
    if (editor->now < shell->message_until && shell->message[0]) {
        text = shell->message;
        level = shell->message_level;
        td_editor_redraw(editor, shell->message_until - editor->now);
    } else if (trouble->message[0]) {
        text =
            td_editor_format(editor, "%s", td_error_text(trouble, (char[TD_ERROR_TEXT_SIZE]){0}));
        level = TD_LOG_WARNING;
    }
    static const TdTint tints[] = {TD_TINT_DIM, TD_TINT_LABEL, TD_TINT_WARNING, TD_TINT_ERROR};
    td_gui_begin_panel("Status", box, TD_TINT_FRAME, TD_CHILD_FIXED);
    td_gui_push_font(TD_FONT_SMALL);
    TdGuiBox words = {box.x + td_gui_scaled(10), box.y, box.width * 0.72f, box.height};
    td_gui_write_in(words, 0, tints[level], text);
    td_gui_space(words.width + td_gui_scaled(20), box.height);
    td_gui_tip(level >= TD_LOG_WARNING ? text : NULL);
    td_gui_mark("message", words, text);
    td_gui_set_cursor((TdVec2){words.x + words.width + td_gui_scaled(10),
                               box.y + floorf((box.height - td_gui_line_height()) / 2)});
    void *state;
    const TdEditorModule *module;
    for (size_t i = 0; (module = td_editor_module(editor, i, &state)); i++) {
        if (module->status) {
            td_gui_begin_group();
            module->status(editor, state);
            td_gui_end_group();
            td_gui_same_line_gap(td_gui_scaled(16));
        }
    }
    td_gui_pop_font();
    td_gui_end_child();
}

static void draw_project(TdEditor *editor, TdVec2 size) {
    TdBoundCommand *commands;
    size_t count = td_shell_commands(editor, &commands);
    float menus = td_gui_scaled(28), bar = td_gui_scaled(32), status = td_gui_scaled(24);
    if (td_gui_begin_menu_bar()) {
        draw_menus(editor, commands, count);
        td_gui_end_menu_bar();
    }
    draw_toolbar(editor, commands, count, (TdGuiBox){td_gui_scaled(8), menus, size.x, bar});
    td_shell_draw_docks(editor, (TdGuiBox){0, menus + bar, size.x, size.y - menus - bar - status});
    draw_status(editor, (TdGuiBox){0, size.y - status, size.x, status});
    void *state;
    const TdEditorModule *module;
    for (size_t i = 0; (module = td_editor_module(editor, i, &state)); i++)
        if (module->overlay)
            module->overlay(editor, state);
    td_shell_run_commands(editor);
    td_shell_draw_dialogs(editor);
    td_shell_sweep_panels(editor, false);
    // A drag or a stretch of typing is one step to undo.
    for (uint32_t i = 0; !td_gui_any_active() && i < editor->workspace->documents.count; i++)
        td_document_seal(editor->workspace->documents.items[i]);
}

void td_shell_draw(TdEditor *editor, TdVec2 size) {
    if (editor->workspace)
        draw_project(editor, size);
    else
        td_shell_draw_start(editor, size);
}
