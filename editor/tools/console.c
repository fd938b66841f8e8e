// The Console panel: what the editor and each pane have logged, and a Lua prompt.
#include "editor/play/mode.h"

#include <inttypes.h>
#include <stdio.h>

#define PANEL "Console"

enum {
    PROMPT_SIZE = 2048,
    HISTORY_LINES = 32
};

typedef struct Console {
    char filter[96];
    uint32_t pane; // whose lines show; 0 for all
    bool only_problems;
    TD_ARRAY_OF(uint32_t) shown;
    uint64_t lines_seen;
    TdError opened; // the place of a line that was clicked

    char prompt[PROMPT_SIZE];
    char history[HISTORY_LINES][PROMPT_SIZE]; // a ring
    uint32_t entered, back;
    bool refocuses;
} Console;

static void gather_lines(Console *console, const ConsoleLog *log) {
    console->shown.count = 0;
    for (uint32_t i = 0; i < log->lines.count; i++) {
        const ConsoleLine *line = &log->lines.items[i];
        if ((!console->pane || line->pane == console->pane) &&
            (!console->only_problems || line->level >= TD_LOG_WARNING) &&
            td_gui_matches(line->text, console->filter))
            (void)TD_APPEND(&console->shown, NULL, i);
    }
}

static void copy_lines(Console *console, ConsoleLog *log) {
    TdBuffer text = {0};
    td_mutex_lock(&log->mutex);
    gather_lines(console, log);
    for (uint32_t i = 0; i < console->shown.count; i++)
        td_buffer_format(&text, "%s\n", log->lines.items[console->shown.items[i]].text);
    td_mutex_unlock(&log->mutex);
    td_gui_set_clipboard(td_buffer_text(&text));
    td_buffer_free(&text);
}

static void draw_bar(Console *console, PlayMode *mode) {
    const Pane *chosen = play_find(&mode->session, console->pane);
    console->pane = chosen ? chosen->id : 0;
    td_gui_next_width(td_gui_scaled(130));
    if (td_gui_begin_combo("##Source", chosen ? chosen->name : "Everything")) {
        if (td_gui_selectable("Everything", !chosen))
            console->pane = 0;
        for (uint32_t i = 0; i < mode->session.panes.count; i++) {
            const Pane *pane = mode->session.panes.items[i];
            if (td_gui_selectable(pane->name, pane->id == console->pane))
                console->pane = pane->id;
        }
        td_gui_end_combo();
    }
    td_gui_same_line();
    td_gui_next_width(td_gui_scaled(200));
    (void)td_gui_search("Filter", console->filter, sizeof console->filter);
    td_gui_same_line();
    if (td_gui_icon_button(TD_ICON_ALERT, "Only warnings and errors", console->only_problems))
        console->only_problems = !console->only_problems;
    td_gui_same_line_right(2 * td_gui_row_height() + td_gui_scaled(2));
    if (td_gui_icon_button(TD_ICON_COPY, "Copy", false))
        copy_lines(console, &mode->console);
    td_gui_same_line_gap(td_gui_scaled(2));
    if (td_gui_icon_button(TD_ICON_DELETE, "Clear", false))
        console_log_clear(&mode->console);
}

static TdTint tint_of(TdLogLevel level) {
    static const TdTint tints[] = {TD_TINT_TEXT, TD_TINT_LABEL, TD_TINT_WARNING, TD_TINT_ERROR};
    return tints[level];
}

static void draw_line(TdEditor *editor, Console *console, const ConsoleLine *line, float pitch) {
    bool clicked = td_gui_hit_area("Line", (TdVec2){td_gui_room().x, pitch}, false);
    TdGuiBox box = td_gui_item_box();
    TdError place = {0};
    bool has_place = console_find_place(line->text, &place), hovered = td_gui_hovered();
    if (line->level >= TD_LOG_WARNING)
        td_gui_fill(box, td_tint_alpha(tint_of(line->level), 0.08f), 0);
    if (hovered)
        td_gui_fill(box, td_tint_alpha(TD_TINT_TEXT, 0.05f), 0);
    float digit = td_gui_text_size("0").x, x = box.x + digit;
    td_gui_write_in((TdGuiBox){x, box.y, 8 * digit, pitch}, 0,
                    line->pane ? play_tint(line->pane - 1) : TD_TINT_DIM, line->source);
    if (line->pane)
        td_gui_write_in((TdGuiBox){x + 8 * digit, box.y, 7 * digit, pitch}, 1, TD_TINT_DIM,
                        td_editor_format(editor, "%" PRIu64, line->tick));
    const char *repeats = line->repeats ? td_editor_format(editor, "×%u ", line->repeats + 1) : "";
    TdGuiBox text = {x + 17 * digit, box.y, box.width - 18 * digit - td_gui_text_size(repeats).x,
                     pitch};
    td_gui_write_in(text, 0, tint_of(line->level), line->text);
    td_gui_write_in(box, 1, TD_TINT_DIM, repeats);
    if (hovered && has_place)
        td_gui_set_pointer(TD_POINTER_HAND);
    if (hovered && td_gui_text_size(line->text).x > text.width)
        td_gui_tip(line->text);
    else if (hovered && has_place)
        td_gui_tip(td_editor_format(editor, "Open %s at line %d", place.file, place.line));
    if (clicked && has_place)
        console->opened = place;
}

static void draw_lines(TdEditor *editor, Console *console, ConsoleLog *log) {
    td_gui_begin_child("Lines", (TdVec2){0, -td_gui_row_height() - td_gui_scaled(6)},
                       TD_CHILD_SUNKEN);
    td_gui_push_font(TD_FONT_CODE);
    td_gui_push_spacing(0, 0);
    float pitch = td_gui_line_height() + td_gui_scaled(4);
    td_mutex_lock(&log->mutex);
    gather_lines(console, log);
    if (console->lines_seen != log->added && td_gui_scroll() >= td_gui_scroll_end() - pitch) {
        td_gui_set_scroll((float)console->shown.count * pitch);
        td_editor_redraw(editor, 0);
    }
    console->lines_seen = log->added;
    TdRows rows = td_gui_begin_rows(console->shown.count, pitch);
    for (size_t i = rows.first; i < rows.end; i++) {
        td_gui_push_number((int64_t)i);
        draw_line(editor, console, &log->lines.items[console->shown.items[i]], pitch);
        td_gui_pop();
    }
    td_gui_end_rows(rows);
    td_gui_mark("Last", td_gui_area(),
                console->shown.count
                    ? log->lines.items[console->shown.items[console->shown.count - 1]].text
                    : "");
    td_mutex_unlock(&log->mutex);
    td_gui_pop_spacing();
    td_gui_pop_font();
    td_gui_end_child();
}

static const char *recall(void *user, int direction) {
    Console *console = user;
    uint32_t held = console->entered < HISTORY_LINES ? console->entered : HISTORY_LINES;
    if (direction < 0 ? console->back == held : !console->back)
        return NULL;
    console->back = direction < 0 ? console->back + 1 : console->back - 1;
    return console->back ? console->history[(console->entered - console->back) % HISTORY_LINES]
                         : "";
}

static void draw_prompt(TdEditor *editor, Console *console, const PlaySession *session) {
    Pane *pane = console->pane ? play_find(session, console->pane) : session->focused;
    td_gui_begin_disabled(!pane);
    td_gui_push_font(TD_FONT_CODE);
    td_gui_next_width(-1);
    if (console->refocuses)
        td_gui_focus_next();
    const char *hint =
        pane ? td_editor_format(editor, "Lua in %s", pane->name) : "Play a game to run Lua in it";
    console->refocuses =
        td_gui_prompt("##Prompt", hint, console->prompt, PROMPT_SIZE, recall, console);
    td_gui_pop_font();
    td_gui_end_disabled();
    if (!console->refocuses || !pane || !*console->prompt)
        return;
    (void)play_eval(pane, console->prompt);
    memcpy(console->history[console->entered++ % HISTORY_LINES], console->prompt, PROMPT_SIZE);
    console->back = 0;
    *console->prompt = 0;
    td_editor_redraw(editor, 0);
}

static void draw_panel(TdEditor *editor, void *state) {
    Console *console = state;
    PlayMode *mode = play_mode(editor);
    draw_bar(console, mode);
    draw_lines(editor, console, &mode->console);
    // This may log, so it waits until the lines are unlocked.
    if (*console->opened.file)
        td_editor_open_outside(editor, console->opened.file, console->opened.line);
    *console->opened.file = 0;
    draw_prompt(editor, console, &mode->session);
}

static void show(TdEditor *editor, void *state) {
    ((Console *)state)->refocuses = true;
    (void)td_editor_show_panel(editor, PANEL, true);
}

static void close_module(TdEditor *editor, void *state) {
    (void)editor;
    TD_FREE_ARRAY(&((Console *)state)->shown, NULL);
}

static const TdPanel panels[] = {{PANEL, TD_ICON_CONSOLE, TD_DOCK_BOTTOM, draw_panel}};
static const TdEditorCommand commands[] = {{PANEL,
                                            "Tools",
                                            TD_ICON_CONSOLE,
                                            show,
                                            {TD_KEY_GRAVE_ACCENT, TD_MODIFIER_CONTROL},
                                            .flags = TD_COMMAND_GLOBAL}};

TD_EDITOR_MODULE(console, .order = 2, .size = sizeof(Console), .panels = TD_LIST(panels),
                 .commands = TD_LIST(commands), .close = close_module);
