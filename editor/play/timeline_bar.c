// The timeline under the panes: the focused group's past as a track to scrub, and its transport.
#include "editor/play/mode.h"

#include <inttypes.h>

// A short run does not fill the track, so that its marks hold still at first.
enum {
    LEAST_TICKS_SHOWN = 5 * TD_TICKS_PER_SECOND
};

typedef struct Track {
    TdGuiBox box;
    uint64_t first, last, span;
} Track;

static float track_height(void) {
    return td_gui_scaled(30);
}

float timeline_height(void) {
    return track_height() + td_gui_row_height() + td_gui_scaled(18);
}

static float x_of(const Track *track, uint64_t tick) {
    double part = ((double)tick - (double)track->first) / (double)track->span;
    return track->box.x + track->box.width * (float)fmin(1, fmax(0, part));
}

static uint64_t tick_at(const Track *track, float x) {
    double part = fmin(1, fmax(0, (x - track->box.x) / track->box.width));
    uint64_t tick = track->first + (uint64_t)round(part * (double)track->span);
    return tick < track->last ? tick : track->last;
}

static void draw_ruler(TdEditor *editor, const Track *track) {
    static const uint64_t steps[] = {1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 36000};
    float per_second = track->box.width * TD_TICKS_PER_SECOND / (float)track->span;
    size_t choice = 0;
    while (choice + 1 < TD_COUNT(steps) && (float)steps[choice] * per_second < td_gui_scaled(56))
        choice++;
    uint64_t step = steps[choice] * TD_TICKS_PER_SECOND;
    td_gui_push_font(TD_FONT_SMALL);
    for (uint64_t tick = (track->first + step - 1) / step * step; tick < track->first + track->span;
         tick += step) {
        float x = floorf(x_of(track, tick));
        uint64_t seconds = tick / TD_TICKS_PER_SECOND;
        td_gui_fill((TdGuiBox){x, track->box.y, 1, track->box.height}, TD_TINT_LINE, 0);
        td_gui_write(
            (TdVec2){x + td_gui_scaled(4), track->box.y + td_gui_scaled(1)}, TD_TINT_DIM,
            td_editor_format(editor, "%" PRIu64 ":%02d", seconds / 60, (int)(seconds % 60)));
    }
    td_gui_pop_font();
}

static void draw_marker(const Track *track, uint64_t tick, TdTint tint) {
    float x = x_of(track, tick), size = td_gui_scaled(5);
    float y = track->box.y + track->box.height - td_gui_scaled(9);
    td_gui_polygon((TdVec2[]){{x, y - size}, {x + size, y}, {x, y + size}, {x - size, y}}, 4, tint);
}

static void draw_markers(const Track *track, const Pane *focused) {
    const PlaySession *session = focused->session;
    for (uint32_t i = 0; i < session->panes.count; i++) {
        const Pane *pane = session->panes.items[i];
        if (!pane_in_group(pane, focused))
            continue;
        if (pane->leader && pane->comparison.differs)
            draw_marker(track, pane->comparison.first_tick, TD_TINT_WARNING);
        if (pane->faulted)
            draw_marker(track, pane_tick(pane), TD_TINT_ERROR);
    }
}

static void draw_track(TdEditor *editor, Pane *pane, TdGuiBox box) {
    Track track = {box, pane_first_tick(pane), pane_last_tick(pane)};
    track.span = track.last - track.first;
    track.span = track.span < LEAST_TICKS_SHOWN ? LEAST_TICKS_SHOWN : track.span;
    td_gui_set_cursor((TdVec2){box.x, box.y});
    (void)td_gui_hit_area("Timeline", (TdVec2){box.width, box.height}, false);
    uint64_t pointed = tick_at(&track, td_gui_pointer().x);
    bool hovered = td_gui_hovered();
    if (td_gui_active() && pane->started && (pointed != pane_tick(pane) || td_gui_activated())) {
        play_mode_seek(editor, pane, pointed);
        td_editor_redraw(editor, 0);
    }

    td_gui_fill(box, TD_TINT_FIELD, td_gui_scaled(4));
    td_gui_push_clip(box);
    draw_ruler(editor, &track);
    TdTint tint = play_tint(pane->id - 1);
    float now = x_of(&track, pane_tick(pane)), thick = td_gui_scaled(6);
    float y = box.y + box.height - td_gui_scaled(12);
    td_gui_fill((TdGuiBox){box.x, y, x_of(&track, track.last) - box.x, thick},
                td_tint_alpha(tint, 0.3f), thick / 2);
    td_gui_fill((TdGuiBox){box.x, y, now - box.x, thick}, tint, thick / 2);
    if (hovered)
        td_gui_fill((TdGuiBox){x_of(&track, pointed), box.y, 1, box.height}, TD_TINT_DIM, 0);
    td_gui_pop_clip();
    td_gui_fill((TdGuiBox){now - td_gui_scaled(1), box.y, td_gui_scaled(2), box.height},
                TD_TINT_TEXT, 0);
    td_gui_circle((TdVec2){now, y + thick / 2}, td_gui_scaled(5.5f), TD_TINT_TEXT, 0);
    draw_markers(&track, pane);
}

static bool transport_button(const char *icon, const char *name, bool enabled) {
    td_gui_begin_disabled(!enabled);
    bool clicked = td_gui_icon_button(icon, name, false);
    td_gui_end_disabled();
    td_gui_same_line_gap(td_gui_scaled(2));
    return clicked;
}

static void choose_speed(Pane *leader) {
    static const float speeds[] = {0.1f, 0.25f, 0.5f, 1, 2, 4, 8};
    int choice = 0;
    while (choice + 1 < (int)TD_COUNT(speeds) && speeds[choice] < leader->speed)
        choice++;
    td_gui_next_width(td_gui_scaled(76));
    if (td_gui_choice("##Speed", &choice,
                      TD_NAMES("0.1×", "0.25×", "0.5×", "1×", "2×", "4×", "8×")))
        leader->speed = speeds[choice];
}

static void draw_transport(TdEditor *editor, Pane *pane) {
    Pane *leader = pane_leader(pane);
    uint64_t tick = pane_tick(pane), first = pane_first_tick(pane), last = pane_last_tick(pane);
    bool can_run = !pane_stopped_member(pane), running = !leader->paused || leader->searching;
    if (transport_button(TD_ICON_REWIND, "To the beginning", tick > first))
        play_mode_seek(editor, pane, first);
    if (transport_button(TD_ICON_BACK, "A tick back", tick > first))
        play_mode_seek(editor, pane, tick - 1);
    if (transport_button(running ? TD_ICON_PAUSE : TD_ICON_PLAY, running ? "Pause" : "Go on",
                         can_run)) {
        leader->paused = running;
        leader->searching = false;
        td_editor_redraw(editor, 0);
    }
    if (transport_button(TD_ICON_FORWARD, "A tick on", can_run))
        play_step(pane);
    if (transport_button(TD_ICON_TO_END, "To the end", tick < last))
        play_mode_seek(editor, pane, last);
    choose_speed(leader);

    td_gui_same_line_gap(td_gui_scaled(12));
    td_gui_align_text();
    td_gui_push_font(TD_FONT_CODE);
    td_gui_text(TD_TINT_TEXT, "%s", time_text(editor, tick));
    td_gui_same_line();
    if (tick < last)
        td_gui_text(TD_TINT_DIM, "tick %" PRIu64 " of %" PRIu64, tick, last);
    else
        td_gui_text(TD_TINT_DIM, "tick %" PRIu64, tick);
    td_gui_pop_font();
}

static void draw_fork_buttons(TdEditor *editor, const Pane *pane) {
    float narrow = td_gui_scaled(70), wide = td_gui_scaled(154), gap = td_gui_scaled(6);
    if (td_gui_area().width < td_gui_scaled(720)) {
        td_gui_same_line_right(2 * td_gui_row_height() + gap);
        td_editor_button(editor, "Fork");
        td_gui_same_line_gap(0);
        td_editor_button(editor, "Fork and compare");
        return;
    }
    td_gui_begin_disabled(!pane->started);
    td_gui_same_line_right(narrow + wide + 2 * gap);
    if (td_gui_tinted_button(TD_ICON_FORK " Fork", TD_TINT_RAISED, narrow))
        td_editor_run(editor, "Fork");
    td_gui_tip("Copies this moment into a new pane, to play on in another way (F9)");
    td_gui_same_line_gap(gap);
    if (td_gui_tinted_button(TD_ICON_COMPARE " Fork and compare", TD_TINT_RAISED, wide))
        td_editor_run(editor, "Fork and compare");
    td_gui_tip("Copies this moment into a pane that gets the same input. Change a property or a "
               "script there, and see where the two part (Shift+F9)");
    td_gui_end_disabled();
}

void timeline_draw(TdEditor *editor, Pane *pane) {
    TdVec2 at = td_gui_cursor();
    float margin = td_gui_scaled(6), width = td_gui_room().x;
    td_gui_push("Time");
    draw_track(
        editor, pane,
        (TdGuiBox){at.x + 2 * margin, at.y + margin, fmaxf(1, width - 4 * margin), track_height()});
    td_gui_set_cursor((TdVec2){at.x + margin, at.y + track_height() + 2 * margin});
    draw_transport(editor, pane);
    draw_fork_buttons(editor, pane);
    td_gui_pop();
}
