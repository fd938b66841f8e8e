// The Saves panel: each slot as a game of its own, to look at, inspect, compare and play from.
#include "editor/play/mode.h"
#include "editor/tools/save_shelf.h"
#include "runtime/app/pacer.h"

#include <inttypes.h>

#define PANEL "Saves"
#define SECONDS_BETWEEN_SCANS 1.0

enum {
    MOST_CARDS_SHOWN = 24
};

typedef struct SaveViewer {
    SaveShelf shelf;
    double next_scan;
    uint64_t disk_serial;
    uint32_t chosen, other; // the second is compared with the first
    bool runs, has_run;
    TdPacer pacer;

    TdViewport cards[MOST_CARDS_SHOWN], views[2];
    TdEntity selected;
    EntityList entities;
    LiveState live;
    Differences differences;
    const TdSave *compared[2];
} SaveViewer;

static ShelfSave *opened(TdEditor *editor, SaveViewer *viewer, uint32_t id) {
    ShelfSave *save = shelf_find(&viewer->shelf, id);
    if (save && !save->tried) {
        shelf_open(&viewer->shelf, save, td_workspace_resource(editor->workspace));
        viewer->compared[0] = NULL;
    }
    return save;
}

static const char *title_of(TdEditor *editor, const ShelfSave *save) {
    return *save->owner ? td_editor_format(editor, "%s (%s)", save->slot, save->owner) : save->slot;
}

static const char *details_of(TdEditor *editor, const ShelfSave *save) {
    const TdValue *header = save->save ? td_save_header(save->save) : NULL;
    const TdValue *written = td_value_find(header, "time"), *tick = td_value_find(header, "tick");
    if (!save->instance || !written || !tick)
        return "cannot be opened";
    int64_t age = td_calendar_time() - (int64_t)td_value_number(written);
    const char *when = age < 60     ? "just now"
                       : age < 7200 ? td_editor_format(editor, "%" PRId64 " min ago", age / 60)
                       : age < 172800
                           ? td_editor_format(editor, "%" PRId64 " h ago", age / 3600)
                           : td_editor_format(editor, "%" PRId64 " days ago", age / 86400);
    return td_editor_format(editor, "%s played · %s",
                            time_text(editor, (uint64_t)td_value_number(tick)), when);
}

// Cards ---------------------------------------------------------------------------------------

static void draw_card(TdEditor *editor, SaveViewer *viewer, ShelfSave *save, TdViewport *viewport,
                      TdVec2 size) {
    TdVec2 at = td_gui_cursor();
    float pad = td_gui_scaled(5), line = td_gui_line_height();
    TdGuiBox box = {at.x, at.y, size.x, size.y - pad};
    bool chosen = save->id == viewer->chosen || save->id == viewer->other;
    td_gui_push(title_of(editor, save));
    td_gui_fill(box, chosen ? TD_TINT_CHOSEN : TD_TINT_RAISED, td_gui_scaled(4));
    TdVec2 picture = {box.width - 2 * pad, box.height - 2 * line - 3 * pad};
    td_gui_set_cursor((TdVec2){at.x + pad, at.y + pad});
    viewport->aspect = save->instance ? game_aspect(save->instance) : 0;
    td_viewport_draw(editor, viewport, "Picture", save->instance, picture);
    if (!save->instance)
        td_gui_write_in(viewport->box, 0.5f, TD_TINT_ERROR, TD_ICON_ALERT);
    TdGuiBox text = {at.x + pad, at.y + picture.y + 2 * pad, picture.x, line};
    td_gui_set_cursor((TdVec2){at.x, text.y - pad});
    bool clicked =
        td_gui_hit_area("Caption", (TdVec2){size.x, at.y + size.y - text.y + pad}, false);
    td_gui_push_font(TD_FONT_BOLD);
    td_gui_write_in(text, 0, TD_TINT_TEXT, title_of(editor, save));
    td_gui_pop_font();
    text.y += line;
    td_gui_push_font(TD_FONT_SMALL);
    td_gui_write_in(text, 0, TD_TINT_LABEL, details_of(editor, save));
    td_gui_pop_font();
    td_gui_pop();
    if (!clicked && !viewport->clicked)
        return;
    if (td_gui_modifiers() & (TD_MODIFIER_CONTROL | TD_MODIFIER_SHIFT)) {
        viewer->other = save->id;
    } else {
        viewer->chosen = save->id;
        viewer->other = 0;
        viewer->selected = (TdEntity){0};
    }
}

static void draw_cards(TdEditor *editor, SaveViewer *viewer) {
    td_gui_begin_child("Slots", (TdVec2){td_gui_scaled(196), 0}, 0);
    td_gui_push_spacing(0, 0);
    TdVec2 size = {td_gui_room().x, td_gui_scaled(124) + 2 * td_gui_line_height()};
    TdRows rows = td_gui_begin_rows(viewer->shelf.saves.count, size.y);
    for (size_t i = rows.first; i < rows.end && i < rows.first + MOST_CARDS_SHOWN; i++)
        draw_card(editor, viewer, opened(editor, viewer, viewer->shelf.saves.items[i]->id),
                  &viewer->cards[i % MOST_CARDS_SHOWN], size);
    td_gui_end_rows(rows);
    td_gui_pop_spacing();
    td_gui_end_child();
}

// The chosen save -----------------------------------------------------------------------------

static void keep_for_player(TdEditor *editor, SaveViewer *viewer, const ShelfSave *save) {
    const char *folder = viewer->shelf.folder;
    const char *path = td_editor_format(editor, "%s/%s" TD_SLOT_SUFFIX, folder, save->slot);
    TdError error;
    if (td_folder_make(folder, &error) && td_save_write(save->save, path, &error))
        td_editor_say(editor, TD_LOG_INFO, "wrote %s", path);
    else
        td_editor_report(editor, &error);
    viewer->next_scan = 0;
}

static void choose_other(TdEditor *editor, SaveViewer *viewer, const ShelfSave *other) {
    td_gui_next_width(td_gui_scaled(170));
    const char *shown =
        other ? td_editor_format(editor, "Against %s", title_of(editor, other)) : "Compare with…";
    if (!td_gui_begin_combo("##Compare", shown))
        return;
    if (td_gui_selectable("Nothing", !other))
        viewer->other = 0;
    for (uint32_t i = 0; i < viewer->shelf.saves.count; i++) {
        const ShelfSave *save = viewer->shelf.saves.items[i];
        if (save->id != viewer->chosen && td_gui_selectable(title_of(editor, save), save == other))
            viewer->other = save->id;
    }
    td_gui_end_combo();
}

static void draw_bar(TdEditor *editor, SaveViewer *viewer, const ShelfSave *save,
                     const ShelfSave *other) {
    td_gui_begin_disabled(!save->instance);
    if (td_gui_tinted_button(TD_ICON_PLAY " Play from here", TD_TINT_CHOSEN, 0))
        (void)play_mode_open(editor, &(PaneSetup){0}, save->save);
    td_gui_end_disabled();
    td_gui_same_line();
    choose_other(editor, viewer, other);
    td_gui_same_line();
    if (td_gui_icon_button(TD_ICON_MOTION, "Let the saves run", viewer->runs)) {
        viewer->runs = !viewer->runs;
        viewer->pacer = (TdPacer){0};
    }
    if (*save->owner && save->save) {
        td_gui_same_line();
        if (td_gui_button(TD_ICON_SAVE " Keep"))
            keep_for_player(editor, viewer, save);
        td_gui_tip("A pane's saves go when it closes. This copies one among the player's own, "
                   "where a slot of the same name becomes its backup.");
    }
}

static void draw_view(TdEditor *editor, TdViewport *viewport, const ShelfSave *save, TdVec2 size) {
    td_gui_begin_child(title_of(editor, save), size, TD_CHILD_FIXED);
    if (save->instance) {
        viewport->aspect = game_aspect(save->instance);
        td_viewport_draw(editor, viewport, "View", save->instance, (TdVec2){0});
    } else {
        problem_draw(&save->error);
    }
    td_gui_end_child();
}

static void draw_one(TdEditor *editor, SaveViewer *viewer, const ShelfSave *save) {
    TdViewport *viewport = &viewer->views[0];
    TdGameInstance *instance = save->instance;
    if (!instance) {
        draw_view(editor, viewport, save, (TdVec2){0});
        return;
    }
    viewport->aspect = game_aspect(instance);
    td_viewport_draw(editor, viewport, "View", instance,
                     (TdVec2){fmaxf(1, td_gui_room().x - td_gui_scaled(176)), 0});
    if (viewport->clicked)
        viewer->selected = td_viewport_pick(viewport, instance, td_gui_pointer(), viewer->selected);
    td_gui_push_clip(viewport->box);
    if (td_entity_alive(td_instance_world(instance), viewer->selected))
        td_viewport_outline(viewport, instance, viewer->selected, TD_TINT_WARNING);
    td_gui_pop_clip();
    td_gui_same_line();
    td_gui_begin_child("List", (TdVec2){0}, TD_CHILD_FIXED);
    (void)entity_list_draw(editor, &viewer->entities, instance, &viewer->selected);
    td_gui_end_child();
}

static void draw_two(TdEditor *editor, SaveViewer *viewer, const ShelfSave *a, const ShelfSave *b) {
    TdVec2 room = td_gui_room(), size = {floorf(room.x / 2 - td_gui_scaled(4)), room.y / 2};
    if (a->instance)
        size.y = fminf(size.y, floorf(size.x / game_aspect(a->instance)));
    draw_view(editor, &viewer->views[0], a, size);
    td_gui_same_line();
    draw_view(editor, &viewer->views[1], b, size);
    if (!a->save || !b->save)
        return;
    TdError error;
    if (viewer->compared[0] != a->save || viewer->compared[1] != b->save) {
        viewer->compared[0] = a->save;
        viewer->compared[1] = b->save;
        differences_clear(&viewer->differences);
        if (!td_diff_saves(a->save, b->save,
                           td_resource_registry(td_workspace_resource(editor->workspace)),
                           differences_add, &viewer->differences, &error))
            td_editor_report(editor, &error);
    }
    if (viewer->differences.total)
        (void)differences_draw(editor, &viewer->differences, title_of(editor, a),
                               title_of(editor, b));
    else
        td_gui_text(TD_TINT_GOOD, "The two hold the same state.");
}

static void draw_panel(TdEditor *editor, void *state) {
    SaveViewer *viewer = state;
    if (!viewer->shelf.saves.count) {
        td_gui_placeholder(TD_ICON_SAVE,
                           "No saves yet. Call saves.write(\"slot\") in a running game.");
        return;
    }
    if (!shelf_find(&viewer->shelf, viewer->chosen))
        viewer->chosen = viewer->shelf.saves.items[0]->id;
    draw_cards(editor, viewer);
    td_gui_same_line();
    td_gui_begin_child("Save", (TdVec2){0}, TD_CHILD_FIXED);
    const ShelfSave *save = opened(editor, viewer, viewer->chosen);
    const ShelfSave *other =
        viewer->other != save->id ? opened(editor, viewer, viewer->other) : NULL;
    draw_bar(editor, viewer, save, other);
    if (other)
        draw_two(editor, viewer, save, other);
    else
        draw_one(editor, viewer, save);
    td_gui_end_child();
}

static bool inspect(TdEditor *editor, void *state) {
    SaveViewer *viewer = state;
    const ShelfSave *save =
        td_editor_panel_visible(editor, PANEL) ? opened(editor, viewer, viewer->chosen) : NULL;
    if (!save || !save->instance)
        return false;
    td_gui_text(TD_TINT_ACCENT, TD_ICON_SAVE " %s", title_of(editor, save));
    td_gui_same_line();
    td_gui_text(TD_TINT_DIM, "read-only");
    td_gui_separator();
    if (!viewer->selected.index)
        td_value_tree(editor, "Header", td_save_header(save->save), false);
    TdChange unused;
    (void)live_inspect(
        &(TdInspection){{editor, save->instance, viewer->selected}, .read_only = true},
        &viewer->live, save->version, &unused);
    return true;
}

static void run_saves(TdEditor *editor, SaveViewer *viewer) {
    uint64_t ticks = (uint64_t)td_pacer_advance(&viewer->pacer, editor->now);
    for (uint32_t i = 0; i < viewer->shelf.saves.count; i++) {
        ShelfSave *save = viewer->shelf.saves.items[i];
        if (save->instance)
            (void)td_instances_step(NULL, &save->instance, 1, ticks);
        save->version = ++viewer->shelf.last_version;
    }
    td_editor_redraw(editor, 0);
}

static void update(TdEditor *editor, void *state) {
    SaveViewer *viewer = state;
    if (!td_editor_panel_visible(editor, PANEL))
        return;
    if ((viewer->has_run && !viewer->runs) ||
        viewer->disk_serial != editor->workspace->disk_serial) {
        shelf_close_all(&viewer->shelf);
        td_editor_redraw(editor, 0);
    }
    viewer->has_run = viewer->runs;
    viewer->disk_serial = editor->workspace->disk_serial;
    if (editor->now >= viewer->next_scan) {
        viewer->next_scan = editor->now + SECONDS_BETWEEN_SCANS;
        if (shelf_scan(&viewer->shelf, td_workspace_resource(editor->workspace),
                       &play_mode(editor)->session))
            td_editor_redraw(editor, 0);
    }
    if (viewer->runs)
        run_saves(editor, viewer);
}

static void show(TdEditor *editor, void *state) {
    ((SaveViewer *)state)->next_scan = 0;
    (void)td_editor_show_panel(editor, PANEL, true);
}

static void close_module(TdEditor *editor, void *state) {
    SaveViewer *viewer = state;
    for (size_t i = 0; i < MOST_CARDS_SHOWN; i++)
        td_viewport_free(editor, &viewer->cards[i]);
    for (size_t i = 0; i < TD_COUNT(viewer->views); i++)
        td_viewport_free(editor, &viewer->views[i]);
    shelf_free(&viewer->shelf);
    entity_list_free(&viewer->entities);
    live_state_free(&viewer->live);
    differences_clear(&viewer->differences);
}

static const TdPanel panels[] = {
    {PANEL, TD_ICON_SAVE, TD_DOCK_CENTER, draw_panel, TD_PANEL_CLOSED}};
static const TdEditorCommand commands[] = {{"Save viewer", "Tools", TD_ICON_SAVE, show}};

TD_EDITOR_MODULE(save_viewer, .order = 4, .size = sizeof(SaveViewer), .panels = TD_LIST(panels),
                 .commands = TD_LIST(commands), .update = update, .inspect = inspect,
                 .close = close_module);
