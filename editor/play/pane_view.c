// One pane in the Game panel: its header and menu, its picture, and what lies over that.
#include "editor/play/mode.h"
#include "systems/scene/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LINES_AROUND_FAULT = 1
};

#define TINT_SHADE 0x0d0e12e0u

float pane_header_height(void) {
    return td_gui_row_height() + td_gui_scaled(2);
}

// Setup ---------------------------------------------------------------------------------------

static void choose_scene(TdEditor *editor, PaneSetup *draft) {
    const char *start = "The project's start scene";
    if (!td_gui_begin_combo("##Scene", *draft->scene ? draft->scene : start))
        return;
    if (td_gui_selectable(start, !*draft->scene))
        *draft->scene = 0;
    const TdValue *files = &editor->workspace->files;
    for (uint32_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].text;
        if (td_is_scene_path(path) && td_gui_selectable(path, !strcmp(path, draft->scene)))
            (void)snprintf(draft->scene, sizeof draft->scene, "%s", path);
    }
    td_gui_end_combo();
}

static void draw_setup(TdEditor *editor, PlayMode *mode, Pane *pane) {
    PaneSetup *draft = &mode->draft;
    td_gui_heading(pane->name);
    td_gui_form_row("Scene", "What this pane begins in.", TD_TINT_LABEL);
    choose_scene(editor, draft);
    char seed[24];
    (void)snprintf(seed, sizeof seed, "%" PRIu64, draft->seed);
    td_gui_form_row("Seed", "Of its random stream.", TD_TINT_LABEL);
    if (td_gui_input("##Seed", NULL, seed, sizeof seed, TD_TEXT_SELECT))
        draft->seed = strtoull(seed, NULL, 10);
    td_gui_form_row("Settings", "Laid over the project's, for this pane alone.", TD_TINT_LABEL);
    (void)td_gui_input("##Settings", NULL, draft->settings, sizeof draft->settings, TD_TEXT_LINES);
    td_gui_wrapped(TD_TINT_DIM, "One setting to a line, as for --set: physics.gravity=[0,-4,0]");
    if (*mode->draft_error.message)
        td_gui_notice(TD_TINT_ERROR, mode->draft_error.message);
    td_gui_separator();
    float width = td_gui_scaled(96);
    td_gui_space(1, 1);
    td_gui_same_line_right(2 * width + td_gui_scaled(8));
    if (td_gui_tinted_button("Cancel", TD_TINT_RAISED, width) || td_gui_pressed(TD_KEY_ESCAPE))
        td_gui_close_popup();
    td_gui_same_line();
    if (td_gui_tinted_button("Restart", TD_TINT_CHOSEN, width) &&
        play_mode_restart(editor, pane, draft, &mode->draft_error))
        td_gui_close_popup();
}

// True when the user asks for the setup.
static bool draw_menu(TdEditor *editor, Pane *pane, PaneView *view) {
    TdError error;
    bool asks = td_gui_menu_item(TD_ICON_SLIDERS, "Scene, seed and settings", NULL, false, true);
    if (td_gui_menu_item(TD_ICON_REFRESH, "Restart", NULL, false, true) &&
        !play_mode_restart(editor, pane, &pane->setup, &error))
        td_editor_report(editor, &error);
    td_gui_separator();
    if (td_gui_menu_item(TD_ICON_CAMERA, "Free camera", NULL, view->viewport.is_free, true)) {
        view->viewport.is_free = !view->viewport.is_free;
        view->viewport.free.is_3d = view->viewport.camera.projection == TD_PERSPECTIVE;
        td_viewport_frame(&view->viewport, pane_instance(pane), NULL, 0);
    }
    if (td_gui_menu_item(TD_ICON_COLLIDER, "Show colliders", NULL, view->viewport.debug, true))
        view->viewport.debug = !view->viewport.debug;
    td_gui_separator();
    if (td_gui_menu_item(TD_ICON_SNAP, "Ignore changed files", NULL, pane->pinned, true))
        play_pin(pane, !pane->pinned);
    if (td_gui_menu_item(TD_ICON_FORK, "Stop following", NULL, false, pane->leader != NULL))
        play_detach(pane);
    return asks;
}

// Header --------------------------------------------------------------------------------------

static const char *subtitle(TdEditor *editor, const Pane *pane) {
    TdGameInstance *instance = pane_instance(pane);
    if (pane->leader)
        return td_editor_format(editor, "follows %s from tick %" PRIu64, pane->leader->name,
                                pane->forked_at);
    const TdGameContext *scene = td_instance_context(instance, "scene");
    const char *path = scene ? td_names_text(scene->names, td_scene_current(scene->system)) : "";
    const char *settings = pane->setup.settings;
    return td_editor_format(editor, "%s · seed %" PRIu64 "%s%.*s",
                            td_editor_file_title(editor, *path ? path : pane->setup.scene),
                            td_instance_seed(instance), *settings ? " · " : "",
                            (int)strcspn(settings, "\n"), settings);
}

static void draw_header(TdEditor *editor, PlayMode *mode, Pane *pane, PaneView *view,
                        TdGuiBox box) {
    bool is_focused = pane == mode->session.focused;
    float row = td_gui_row_height(), pad = td_gui_scaled(8);
    td_gui_fill(box, is_focused ? TD_TINT_RAISED : TD_TINT_PANEL, 0);
    td_gui_write_in((TdGuiBox){box.x, box.y, 3 * pad, box.height}, 0.5f, play_tint(pane->id - 1),
                    pane_leader(pane)->paused ? TD_ICON_PAUSE : TD_ICON_PLAY);
    float left = box.x + 2.75f * pad, right = box.x + box.width - 2 * row;
    td_gui_push_font(TD_FONT_BOLD);
    td_gui_write_in((TdGuiBox){left, box.y, right - left, box.height}, 0,
                    is_focused ? TD_TINT_TEXT : TD_TINT_LABEL, pane->name);
    left += td_gui_text_size(pane->name).x + pad;
    td_gui_pop_font();
    float text_end = right - (pane->hears ? row : 0);
    if (text_end > left) {
        td_gui_write_in((TdGuiBox){left, box.y, text_end - left, box.height}, 0, TD_TINT_DIM,
                        subtitle(editor, pane));
        if (pane->hears)
            td_gui_write_in((TdGuiBox){text_end, box.y, row, box.height}, 0.5f,
                            mode->has_keyboard ? TD_TINT_ACCENT : TD_TINT_DIM, TD_ICON_KEYBOARD);
    }
    td_gui_set_cursor((TdVec2){box.x, box.y});
    if (td_gui_hit_area("Header", (TdVec2){fmaxf(1, right - box.x), box.height}, false))
        play_focus(&mode->session, pane);
    mode->alone ^= td_gui_hovered() && is_focused && td_gui_double_clicked();

    td_gui_set_cursor((TdVec2){right, box.y + (box.height - row) / 2});
    if (td_gui_icon_button(TD_ICON_MORE, "Options", false))
        td_gui_open_popup("Menu");
    td_gui_same_line_gap(0);
    if (td_gui_icon_button(TD_ICON_CLOSE, "Close", false)) {
        view->closing = true;
        td_editor_redraw(editor, 0);
    }
    bool asks_for_setup = false;
    if (td_gui_begin_popup("Menu")) {
        asks_for_setup = draw_menu(editor, pane, view);
        td_gui_end_popup();
    }
    if (asks_for_setup) {
        mode->draft = pane->setup;
        mode->draft_error = (TdError){0};
        td_gui_open_popup("Pane setup");
    }
    if (td_gui_begin_dialog("Pane setup", (TdVec2){td_gui_scaled(480), 0})) {
        draw_setup(editor, mode, pane);
        td_gui_end_popup();
    }
}

// Over the picture ----------------------------------------------------------------------------

// Gives where the next one goes.
static TdVec2 draw_badge(TdVec2 at, TdTint tint, const char *text) {
    td_gui_push_font(TD_FONT_SMALL);
    TdVec2 size = td_gui_text_size(text);
    TdGuiBox box = {at.x, at.y, size.x + td_gui_scaled(14), size.y + td_gui_scaled(6)};
    td_gui_fill(box, TINT_SHADE, box.height / 2);
    td_gui_write_in(box, 0.5f, tint, text);
    td_gui_pop_font();
    return (TdVec2){at.x + box.width + td_gui_scaled(4), at.y};
}

static const char *condition_of(Pane *pane) {
    const Pane *leader = pane_leader(pane);
    if (pane->faulted)
        return "Faulted";
    if (pane->quit)
        return "Quit";
    if (leader->paused && !leader->searching)
        return "Paused";
    return pane_tick(pane) < pane_last_tick(pane) ? "Replaying" : "Running";
}

static void draw_badges(TdEditor *editor, Pane *pane, TdGuiBox picture) {
    TdVec2 at = {picture.x + td_gui_scaled(6), picture.y + picture.height - td_gui_scaled(26)};
    const char *condition = condition_of(pane);
    td_gui_mark("Condition", picture, condition);
    td_gui_mark("Tick", picture, td_editor_format(editor, "%" PRIu64, pane_tick(pane)));
    if (!strcmp(condition, "Replaying") && pane->hears)
        condition = "Replaying · press a key to take over";
    if (pane->quit || (strcmp(condition, "Running") != 0 && !pane_leader(pane)->paused))
        at = draw_badge(at, TD_TINT_TEXT, condition);
    if (pane->stale)
        at = draw_badge(at, TD_TINT_LABEL, "Older files");
    const Comparison *comparison = &pane->comparison;
    if (pane->leader && comparison->differs && pane_tick(pane) >= comparison->first_tick)
        (void)draw_badge(
            at, TD_TINT_WARNING,
            td_editor_format(editor, "Differs since tick %" PRIu64, comparison->first_tick));
    else if (pane->leader && !pane->faulted)
        (void)draw_badge(at, TD_TINT_GOOD, "Same so far");
}

static void read_excerpt(const Pane *pane, PaneView *view) {
    TdBuffer source = {0};
    TdError ignored;
    view->excerpt_version = pane->version;
    view->excerpt.size = 0;
    view->excerpt_line = 0;
    TdAssets *assets = td_resource_assets(pane->session->game);
    bool found = pane->fault.line && td_assets_read(assets, pane->fault.file, &source, &ignored);
    const char *text = found ? td_buffer_text(&source) : "";
    for (int line = 1; *text && line <= pane->fault.line + LINES_AROUND_FAULT; line++) {
        if (line >= pane->fault.line - LINES_AROUND_FAULT) {
            view->excerpt_line = view->excerpt_line ? view->excerpt_line : line;
            td_buffer_format(&view->excerpt, "%4d  %.*s\n", line, (int)strcspn(text, "\r\n"), text);
        }
        text += strcspn(text, "\n");
        text += *text != 0;
    }
    td_buffer_free(&source);
}

static void draw_excerpt(TdEditor *editor, const Pane *pane, PaneView *view) {
    if (view->excerpt_version != pane->version)
        read_excerpt(pane, view);
    td_gui_push_font(TD_FONT_CODE);
    td_gui_push_spacing(0, 0);
    const char *text = td_buffer_text(&view->excerpt);
    for (int line = view->excerpt_line; *text; line++, text += strcspn(text, "\n") + 1) {
        const char *row = td_editor_format(editor, "%.*s", (int)strcspn(text, "\n"), text);
        TdGuiBox box = {td_gui_cursor().x, td_gui_cursor().y, td_gui_room().x,
                        td_gui_line_height() + td_gui_scaled(3)};
        if (line == pane->fault.line) {
            td_gui_fill(box, td_tint_alpha(TD_TINT_ERROR, 0.2f), td_gui_scaled(2));
            td_gui_mark("Line", box, row);
        }
        td_gui_write_in(box, 0, line == pane->fault.line ? TD_TINT_TEXT : TD_TINT_DIM, row);
        td_gui_space(box.width, box.height);
    }
    td_gui_pop_spacing();
    td_gui_pop_font();
}

static void draw_fault(TdEditor *editor, Pane *pane, PaneView *view, TdGuiBox picture) {
    const TdError *fault = &pane->fault;
    float height = fminf(picture.height, td_gui_scaled(136));
    TdGuiBox box = {picture.x, picture.y + picture.height - height, picture.width, height};
    td_gui_set_cursor((TdVec2){box.x, box.y});
    td_gui_begin_child("Fault", (TdVec2){box.width, box.height}, TD_CHILD_PADDED | TD_CHILD_SUNKEN);
    td_gui_wrapped(TD_TINT_ERROR, TD_ICON_ERROR " %.*s", (int)strcspn(fault->message, "\n"),
                   fault->message);
    draw_excerpt(editor, pane, view);
    td_gui_space(1, td_gui_scaled(2));
    if (*fault->file) {
        const char *place = fault->line ? td_editor_format(editor, ":%d", fault->line) : "";
        if (td_gui_tinted_button(
                td_editor_format(editor, TD_ICON_OPEN " %s%s##Open", fault->file, place),
                TD_TINT_CHOSEN, 0))
            td_editor_open_outside(editor, fault->file, fault->line);
        td_gui_tip("Opens the file there. Save it mended, and the game goes on.");
        td_gui_same_line();
    }
    uint64_t tick = pane_tick(pane);
    if (pane->started && td_gui_button(TD_ICON_HISTORY " Rewind 1 s"))
        play_mode_seek(editor, pane, tick > TD_TICKS_PER_SECOND ? tick - TD_TICKS_PER_SECOND : 0);
    td_gui_end_child();
}

static void draw_picture(TdEditor *editor, PlayMode *mode, Pane *pane, PaneView *view,
                         TdGuiBox box) {
    const Pane *leader = pane_leader(pane);
    TdViewport *viewport = &view->viewport;
    TdGameInstance *instance = pane_instance(pane);
    viewport->aspect = viewport->is_free ? 0 : game_aspect(instance);
    viewport->run = pane->run;
    viewport->lag = leader->paused ? 0 : 1 - (float)leader->owed;
    td_gui_set_cursor((TdVec2){box.x, box.y});
    td_viewport_draw(editor, viewport, "Picture", instance, (TdVec2){box.width, box.height});
    bool selects = mode->selecting || leader->paused || viewport->is_free;
    bool is_heard = mode->session.input_to_all || pane_in_group(pane, mode->session.focused);
    if (viewport->hovered && !selects && is_heard && viewport->box.width > 0) {
        mode->pointed = pane->id;
        mode->pointed_box = viewport->box;
    }
    if (viewport->clicked && selects)
        view->selected = td_viewport_pick(viewport, instance, td_gui_pointer(), view->selected);
    if (viewport->clicked)
        play_focus(&mode->session, pane);
    td_gui_push_clip(box);
    if (selects && td_entity_alive(td_instance_world(instance), view->selected))
        td_viewport_outline(viewport, instance, view->selected, TD_TINT_WARNING);
    draw_badges(editor, pane, box);
    td_gui_pop_clip();
    if (pane->faulted)
        draw_fault(editor, pane, view, box);
}

void pane_draw(TdEditor *editor, PlayMode *mode, Pane *pane, TdGuiBox cell) {
    PaneView *view = play_view(mode, pane);
    float header = pane_header_height();
    if (!view || cell.height <= header)
        return;
    td_gui_push(pane->name);
    draw_header(editor, mode, pane, view, (TdGuiBox){cell.x, cell.y, cell.width, header});
    draw_picture(editor, mode, pane, view,
                 (TdGuiBox){cell.x, cell.y + header, cell.width, cell.height - header});
    float edge = td_gui_scaled(1);
    TdTint tint = pane->faulted                   ? TD_TINT_ERROR
                  : pane == mode->session.focused ? play_tint(pane->id - 1)
                                                  : TD_TINT_LINE;
    td_gui_outline(
        (TdGuiBox){cell.x - edge, cell.y - edge, cell.width + 2 * edge, cell.height + 2 * edge},
        tint, td_gui_scaled(2), edge);
    td_gui_pop();
}
