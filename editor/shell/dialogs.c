// The shell's dialogs: unsaved work, a question, the palette, and the list of shortcuts.
#include "editor/shell/shell.h"

#include <stdio.h>

#define DIALOG_UNSAVED "Unsaved"
#define DIALOG_QUESTION "Question"

int td_shell_buttons(const char *const *labels) {
    int count = 0, pressed = -1;
    while (labels[count])
        count++;
    float width = td_gui_scaled(96), gap = td_gui_scaled(8);
    td_gui_space(0, td_gui_scaled(2));
    td_gui_space(0, 0);
    td_gui_same_line_right((width + gap) * (float)count - gap);
    for (int i = 0; i < count; i++) {
        if (td_gui_tinted_button(labels[i], i ? TD_TINT_HOVER : 0x3a70c4ff, width))
            pressed = i;
        td_gui_same_line_gap(gap);
    }
    return pressed;
}

// Unsaved work ------------------------------------------------------------------------------------

static bool is_at_stake(const TdDocument *document, const TdDocument *only) {
    return (!only || document == only) && td_document_dirty(document);
}

bool td_shell_save(TdEditor *editor, TdDocument *document) {
    TdWorkspace *workspace = editor->workspace;
    bool ok = true;
    for (uint32_t i = 0; i < workspace->documents.count; i++) {
        TdDocument *each = workspace->documents.items[i];
        TdError error;
        if (each != document && !is_at_stake(each, document))
            continue;
        if (!td_workspace_save(workspace, each, false, &error)) {
            td_editor_report(editor, &error);
            ok = false;
        } else if (ok) {
            td_editor_say(editor, TD_LOG_INFO, "Saved %s", each->path);
        }
    }
    return ok;
}

static void go(TdEditor *editor, bool discard) {
    TdShell *shell = editor->shell;
    TdDialogs *dialogs = &shell->dialogs;
    bool whole = dialogs->leaving != TD_LEAVING_PANEL;
    if (whole)
        shell->left = dialogs->leaving;
    for (uint32_t i = 0; !whole && i < shell->layout.panels.count; i++)
        if (shell->layout.panels.items[i]->panel.document == dialogs->leaving_document)
            td_editor_close_panel(editor, shell->layout.panels.items[i]->name);
    if (whole && discard)
        td_workspace_forget_autosaves(editor->workspace);
    td_editor_redraw(editor, 0);
}

void td_shell_leave(TdEditor *editor, TdLeaving leaving, TdDocument *document) {
    TdDialogs *dialogs = &editor->shell->dialogs;
    dialogs->leaving = leaving;
    dialogs->leaving_document = document;
    for (uint32_t i = 0; editor->workspace && i < editor->workspace->documents.count; i++) {
        if (is_at_stake(editor->workspace->documents.items[i], document)) {
            dialogs->opening = DIALOG_UNSAVED;
            return;
        }
    }
    go(editor, editor->workspace != NULL);
}

static void draw_unsaved(TdEditor *editor) {
    TdDocument *only = editor->shell->dialogs.leaving_document;
    td_gui_heading("Save your changes?");
    for (uint32_t i = 0; i < editor->workspace->documents.count; i++)
        if (is_at_stake(editor->workspace->documents.items[i], only))
            td_gui_text(TD_TINT_LABEL, TD_ICON_FILE " %s",
                        editor->workspace->documents.items[i]->path);
    int pressed = td_shell_buttons(TD_NAMES("Save", "Don't save", "Cancel"));
    pressed = td_gui_pressed(TD_KEY_ENTER) && !td_gui_appearing() ? 0 : pressed;
    if (pressed == 1 || (pressed == 0 && td_shell_save(editor, only)))
        go(editor, true);
    if (pressed >= 0)
        td_gui_close_popup();
}

// A question --------------------------------------------------------------------------------------

void td_editor_ask(TdEditor *editor, const TdQuestion *question) {
    TdDialogs *dialogs = &editor->shell->dialogs;
    dialogs->question = *question;
    (void)snprintf(dialogs->title, sizeof dialogs->title, "%s", question->title);
    (void)snprintf(dialogs->doc, sizeof dialogs->doc, "%s", question->doc ? question->doc : "");
    (void)snprintf(dialogs->verb, sizeof dialogs->verb, "%s",
                   question->verb ? question->verb : "OK");
    (void)snprintf(dialogs->answer, sizeof dialogs->answer, "%s",
                   question->initial ? question->initial : "");
    dialogs->error.message[0] = 0;
    dialogs->opening = DIALOG_QUESTION;
    td_editor_redraw(editor, 0);
}

// True on Enter.
static bool draw_answer(TdDialogs *dialogs) {
    if (dialogs->question.only_confirms)
        return td_gui_pressed(TD_KEY_ENTER) && !td_gui_appearing();
    if (!td_gui_any_active() && !td_gui_down(TD_MOUSE_LEFT))
        td_gui_focus_next();
    td_gui_next_width(-1);
    return td_gui_input("##answer", NULL, dialogs->answer, sizeof dialogs->answer,
                        TD_TEXT_ENTER |
                            (dialogs->question.is_path ? TD_TEXT_SELECT_STEM : TD_TEXT_SELECT));
}

static void draw_question(TdEditor *editor) {
    TdDialogs *dialogs = &editor->shell->dialogs;
    td_gui_heading(dialogs->title);
    if (dialogs->doc[0])
        td_gui_wrapped(TD_TINT_LABEL, "%s", dialogs->doc);
    bool entered = draw_answer(dialogs);
    if (dialogs->question.draw_more)
        dialogs->question.draw_more(editor, dialogs->question.state);
    if (dialogs->error.message[0])
        td_gui_wrapped(TD_TINT_ERROR, "%s",
                       td_error_text(&dialogs->error, (char[TD_ERROR_TEXT_SIZE]){0}));
    int pressed = td_shell_buttons(TD_NAMES(dialogs->verb, "Cancel"));
    if (pressed == 1 ||
        ((entered || pressed == 0) && dialogs->question.accept(editor, dialogs->question.state,
                                                               dialogs->answer, &dialogs->error)))
        td_gui_close_popup();
}

// The palette -------------------------------------------------------------------------------------

typedef struct Offer {
    const char *name, *icon, *keys;
} Offer;

static size_t gather_offers(TdEditor *editor, Offer **offers) {
    const TdDialogs *dialogs = &editor->shell->dialogs;
    const TdValue *files = &editor->workspace->files;
    TdBoundCommand *commands = NULL;
    size_t all = dialogs->lists_files ? files->count : td_shell_commands(editor, &commands);
    size_t count = 0;
    *offers = td_arena_alloc(&editor->frame, all * sizeof **offers);
    for (size_t i = 0; *offers && i < all; i++) {
        const TdEditorCommand *command = commands ? commands[i].command : NULL;
        const char *name = command ? command->name : files->items[i].text;
        if ((command && !commands[i].enabled) || !td_gui_matches(name, dialogs->filter))
            continue;
        (*offers)[count++] =
            (Offer){name, command ? command->icon : td_editor_file_icon(editor, name),
                    command ? td_shell_shortcut_text(editor, command->shortcut) : ""};
    }
    return count;
}

static void draw_palette(TdEditor *editor) {
    TdDialogs *dialogs = &editor->shell->dialogs;
    if (!td_gui_any_active() && !td_gui_down(TD_MOUSE_LEFT))
        td_gui_focus_next();
    td_gui_next_width(-1);
    if (td_gui_search(dialogs->lists_files ? "Open a file" : "Run a command", dialogs->filter,
                      sizeof dialogs->filter))
        dialogs->chosen = 0;
    Offer *offers;
    int count = (int)gather_offers(editor, &offers), picked = -1;
    int step = td_gui_pressed(TD_KEY_DOWN) - td_gui_pressed(TD_KEY_UP);
    dialogs->chosen = count ? (dialogs->chosen + step + count) % count : 0;
    td_gui_begin_child("offers", (TdVec2){0}, 0);
    if (!count)
        td_gui_text(TD_TINT_DIM, "%s",
                    dialogs->lists_files ? "No file matches." : "No such command can be run now.");
    td_gui_push_spacing(0, 0);
    float pitch = td_gui_scaled(26);
    if (step)
        td_gui_set_scroll((float)dialogs->chosen * pitch - td_gui_area().height / 2);
    TdRows rows = td_gui_begin_rows((size_t)count, pitch);
    for (int i = (int)rows.first; i < (int)rows.end; i++) {
        picked =
            td_gui_hit_area(offers[i].name, (TdVec2){td_gui_room().x, pitch}, false) ? i : picked;
        TdGuiBox box = td_gui_item_box();
        if (i == dialogs->chosen || td_gui_hovered())
            td_gui_fill(box, i == dialogs->chosen ? TD_TINT_CHOSEN : TD_TINT_HOVER,
                        td_gui_scaled(4));
        box = (TdGuiBox){box.x + td_gui_scaled(7), box.y, box.width - td_gui_scaled(14), pitch};
        td_gui_write_in(box, 0, TD_TINT_LABEL, offers[i].icon ? offers[i].icon : "");
        td_gui_write_in(box, 1, TD_TINT_LABEL, offers[i].keys);
        td_gui_write_in((TdGuiBox){box.x + pitch, box.y, box.width - pitch, pitch}, 0, TD_TINT_TEXT,
                        offers[i].name);
    }
    td_gui_end_rows(rows);
    td_gui_pop_spacing();
    td_gui_end_child();
    picked = count && td_gui_pressed(TD_KEY_ENTER) ? dialogs->chosen : picked;
    if (picked < 0)
        return;
    td_gui_close_popup();
    if (dialogs->lists_files)
        td_editor_open_file(editor, offers[picked].name);
    else
        td_editor_run(editor, offers[picked].name);
}

static void shortcut_row(const char *what, const char *how) {
    td_gui_next_cell();
    td_gui_text(TD_TINT_TEXT, "%s", what);
    td_gui_next_cell();
    td_gui_text(TD_TINT_LABEL, "%s", how);
}

static void draw_shortcuts(TdEditor *editor) {
    td_gui_heading("Mouse and keyboard");
    if (td_gui_begin_table("shortcuts", TD_NAMES("To", "Use"), -td_gui_scaled(48))) {
        shortcut_row("Zoom", "Wheel");
        shortcut_row("Pan", "Middle drag; right drag in 2D");
        shortcut_row("Orbit in 3D", "Right drag");
        shortcut_row("Select more", "Ctrl or Shift with a click");
        shortcut_row("Select what is beneath", "Click again");
        shortcut_row("Snap, or not, for one drag", "Hold Ctrl");
        TdBoundCommand *commands;
        for (size_t i = 0, count = td_shell_commands(editor, &commands); i < count; i++)
            if (commands[i].command->shortcut.key)
                shortcut_row(commands[i].command->name,
                             td_shell_shortcut_text(editor, commands[i].command->shortcut));
        td_gui_end_table();
    }
    if (td_shell_buttons(TD_NAMES("Close")) == 0)
        td_gui_close_popup();
}

void td_shell_draw_dialogs(TdEditor *editor) {
    static const struct {
        const char *name;
        float width, height;
        void (*draw)(TdEditor *editor);
    } all[] = {{DIALOG_UNSAVED, 420, 0, draw_unsaved},
               {DIALOG_QUESTION, 460, 0, draw_question},
               {TD_DIALOG_PALETTE, 560, 380, draw_palette},
               {TD_DIALOG_SHORTCUTS, 560, 620, draw_shortcuts}};
    TdDialogs *dialogs = &editor->shell->dialogs;
    if (dialogs->opening) {
        td_gui_open_popup(dialogs->opening);
        dialogs->opening = NULL;
        dialogs->filter[0] = 0;
        dialogs->chosen = 0;
        editor->shell->frames_owed = 4;
    }
    for (size_t i = 0; i < TD_COUNT(all); i++) {
        if (td_gui_begin_dialog(
                all[i].name, (TdVec2){td_gui_scaled(all[i].width), td_gui_scaled(all[i].height)})) {
            all[i].draw(editor);
            td_gui_end_popup();
        }
    }
}
