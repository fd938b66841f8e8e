// The Game panel: a bar of options, the panes in a grid, and the focused one's timeline.
#include "editor/play/mode.h"

static void toggle(const char *icon, const char *name, bool *value) {
    td_gui_same_line_gap(td_gui_scaled(2));
    if (td_gui_icon_button(icon, name, *value))
        *value = !*value;
}

static void draw_options(TdEditor *editor, PlayMode *mode) {
    PlaySession *session = &mode->session;
    if (td_gui_button(TD_ICON_ADD " Pane"))
        td_editor_run(editor, "Add a pane");
    td_gui_tip("Another instance of the focused scene, with the next seed (F8)");
    td_gui_same_line();
    td_editor_button(editor, "Restart");
    td_gui_divider();
    td_gui_align_text();
    td_gui_text(TD_TINT_DIM, TD_ICON_KEYBOARD " Input to");
    td_gui_same_line();
    int all = session->input_to_all;
    td_gui_next_width(td_gui_scaled(130));
    if (td_gui_choice("##Input to", &all, TD_NAMES("Focused pane", "All panes")))
        session->input_to_all = all;

    td_gui_same_line_right(3 * td_gui_row_height() + td_gui_scaled(10));
    if (td_gui_icon_button(TD_ICON_PICK, "Select entities", mode->selecting))
        mode->selecting = !mode->selecting;
    toggle(TD_ICON_MAXIMISE, "Only the focused pane", &mode->alone);
    bool muted = !session->speakers;
    toggle(muted ? TD_ICON_MUTE : TD_ICON_SOUND, "Mute", &muted);
    if (muted && session->speakers)
        td_speakers_follow(session->speakers, NULL);
    session->speakers = muted ? NULL : mode->speakers;
}

// The cell of a grid with this many columns in which a picture of that shape is largest.
static TdVec2 cell_size(TdGuiBox room, size_t count, size_t columns, float aspect, float gap) {
    size_t rows = (count + columns - 1) / columns;
    float width = (room.width + gap) / (float)columns - gap;
    float height = (room.height + gap) / (float)rows - gap - pane_header_height();
    width = floorf(fmaxf(1, fminf(width, height * aspect)));
    return (TdVec2){width, floorf(width / aspect) + pane_header_height()};
}

static void draw_grid(TdEditor *editor, PlayMode *mode, TdGuiBox room) {
    const PlaySession *session = &mode->session;
    size_t count = mode->alone ? 1 : session->panes.count, columns = 1;
    float gap = td_gui_scaled(8), aspect = game_aspect(pane_instance(session->focused));
    for (size_t more = 2; more <= count; more++)
        if (cell_size(room, count, more, aspect, gap).x >
            cell_size(room, count, columns, aspect, gap).x)
            columns = more;
    TdVec2 cell = cell_size(room, count, columns, aspect, gap);
    size_t rows = (count + columns - 1) / columns;
    float left = floorf(room.x + (room.width + gap - (cell.x + gap) * (float)columns) / 2);
    float top = floorf(room.y + (room.height + gap - (cell.y + gap) * (float)rows) / 2);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / columns, column = i % columns;
        pane_draw(editor, mode, mode->alone ? session->focused : session->panes.items[i],
                  (TdGuiBox){left + (float)column * (cell.x + gap),
                             top + (float)row * (cell.y + gap), cell.x, cell.y});
    }
}

void game_panel_draw(TdEditor *editor, void *state) {
    PlayMode *mode = state;
    mode->pointed = 0;
    if (!mode->session.focused) {
        td_gui_placeholder(TD_ICON_PLAY, "F5 plays the edited scene. Shift+F8 plays four at once.");
        return;
    }
    TdVec2 at = td_gui_cursor(), size = td_gui_room();
    float margin = td_gui_scaled(6), bar = td_gui_row_height() + 2 * margin;
    float bottom = at.y + size.y - timeline_height();
    td_gui_set_cursor((TdVec2){at.x + margin, at.y + margin});
    draw_options(editor, mode);

    td_gui_fill((TdGuiBox){at.x, at.y + bar, size.x, bottom - at.y - bar}, TD_TINT_FRAME, 0);
    draw_grid(editor, mode,
              (TdGuiBox){at.x + margin, at.y + bar + margin, size.x - 2 * margin,
                         bottom - at.y - bar - 2 * margin});
    td_gui_set_cursor((TdVec2){at.x, bottom});
    timeline_draw(editor, mode->session.focused);
}
