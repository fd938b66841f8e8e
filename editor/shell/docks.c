// The docks: splitters, tabs, and dragging a tab to another place.
#include "editor/shell/shell.h"

#define DRAG_TAB "tab"
#define DOCK(name) (1U << TD_DOCK_##name)

typedef struct Docks {
    TdEditor *editor;
    TdLayout *layout;
    uint32_t filled; // a bit for each dock that shows
    TdGuiBox boxes[TD_DOCK_COUNT];
} Docks;

// Splitters ---------------------------------------------------------------------------------------

// Cuts `*box` in two: it keeps the first part, and the second is returned. A part with no dock in
// use gives its room to the other. The right column's fraction is counted from the right.
static TdGuiBox split(Docks *docks, TdGuiBox *box, int which, bool across, uint32_t first,
                      uint32_t second) {
    static const char *const names[TD_SPLIT_COUNT] = {
        "left", "right", "bottom", "center", "left lower", "right lower", "bottom right"};
    TdGuiBox rest = *box;
    if (!(docks->filled & first) || !(docks->filled & second))
        return rest;
    float *fraction = &docks->layout->splits[which], gap = td_gui_scaled(4);
    float start = across ? box->x : box->y, length = across ? box->width : box->height;
    float least = fminf(td_gui_scaled(90), length / 3);
    float size = length * (which == TD_SPLIT_RIGHT ? 1 - *fraction : *fraction);
    size = floorf(fmaxf(least, fminf(size, length - least)));
    TdGuiBox bar = across ? (TdGuiBox){start + size, box->y, gap, box->height}
                          : (TdGuiBox){box->x, start + size, box->width, gap};
    td_gui_set_cursor((TdVec2){bar.x, bar.y});
    td_gui_hit_area(names[which], (TdVec2){bar.width, bar.height}, false);
    if (td_gui_hovered() || td_gui_active()) {
        td_gui_set_pointer(across ? TD_POINTER_LEFT_RIGHT : TD_POINTER_UP_DOWN);
        td_gui_fill(bar, td_gui_active() ? TD_TINT_ACCENT : TD_TINT_CHOSEN, 0);
    }
    if (td_gui_active()) {
        float at = ((across ? td_gui_pointer().x : td_gui_pointer().y) - gap / 2 - start) / length;
        *fraction = fmaxf(0, fminf(which == TD_SPLIT_RIGHT ? 1 - at : at, 1));
    }
    *(across ? &box->width : &box->height) = size;
    *(across ? &rest.x : &rest.y) += size + gap;
    *(across ? &rest.width : &rest.height) -= size + gap;
    return rest;
}

static void arrange(Docks *docks, TdGuiBox whole) {
    const uint32_t left = DOCK(LEFT) | DOCK(LEFT_LOWER), right = DOCK(RIGHT) | DOCK(RIGHT_LOWER);
    const uint32_t top = DOCK(CENTER) | DOCK(BESIDE), bottom = DOCK(BOTTOM) | DOCK(BOTTOM_RIGHT);
    TdGuiBox *boxes = docks->boxes, *center = &boxes[TD_DOCK_CENTER];
    td_gui_push("Splitter");
    boxes[TD_DOCK_LEFT] = whole;
    *center = split(docks, &boxes[TD_DOCK_LEFT], TD_SPLIT_LEFT, true, left, top | bottom | right);
    boxes[TD_DOCK_RIGHT] = split(docks, center, TD_SPLIT_RIGHT, true, top | bottom, right);
    boxes[TD_DOCK_BOTTOM] = split(docks, center, TD_SPLIT_BOTTOM, false, top, bottom);
    // Each dock has a second after it: beside those in the middle, and under those at the sides.
    const int seconds[] = {TD_SPLIT_CENTER, TD_SPLIT_LEFT_LOWER, TD_SPLIT_RIGHT_LOWER,
                           TD_SPLIT_BOTTOM_RIGHT};
    for (int dock = 0; dock < TD_DOCK_COUNT; dock += 2)
        boxes[dock + 1] = split(docks, &boxes[dock], seconds[dock / 2], (top | bottom) & 1U << dock,
                                1U << dock, 2U << dock);
    td_gui_pop();
}

// Tabs --------------------------------------------------------------------------------------------

static TdOpenPanel *front_of(const TdLayout *layout, TdDock dock) {
    TdOpenPanel *front = NULL;
    for (uint32_t i = 0; i < layout->panels.count; i++) {
        TdOpenPanel *panel = layout->panels.items[i];
        if (panel->open && panel->dock == dock && (!front || panel->raised > front->raised))
            front = panel;
    }
    return front;
}

static float tab_width(const TdOpenPanel *panel) {
    return td_gui_text_size(panel->title).x + td_gui_scaled(58);
}

static void tab_menu(Docks *docks, TdOpenPanel *panel) {
    static const char *const places[TD_DOCK_COUNT] = {
        "Centre", "Beside the centre", "Left",   "Lower left",
        "Right",  "Lower right",       "Bottom", "Bottom right"};
    TdLayout *layout = docks->layout;
    if (td_gui_menu_item(TD_ICON_MAXIMISE, "Maximise", NULL, layout->maximised, true))
        layout->maximised = layout->maximised ? NULL : panel;
    if (td_gui_begin_menu("Move to")) {
        for (int i = 0; i < TD_DOCK_COUNT; i++)
            if (td_gui_menu_item(NULL, places[i], NULL, (int)panel->dock == i, true))
                panel->dock = (TdDock)i;
        td_gui_end_menu();
    }
    if (td_gui_menu_item(TD_ICON_CLOSE, "Close", NULL, false, true))
        td_shell_ask_to_close(docks->editor, panel);
}

static void draw_tab(Docks *docks, TdOpenPanel *panel, TdGuiBox box, bool front) {
    TdLayout *layout = docks->layout;
    td_gui_push(panel->name);
    td_gui_set_cursor((TdVec2){box.x, box.y});
    bool clicked = td_gui_hit_area("tab", (TdVec2){box.width, box.height}, false);
    bool hovered = td_gui_hovered();
    TdGuiBox close = {box.x + box.width - td_gui_scaled(24), box.y, td_gui_scaled(20), box.height};
    bool on_close = hovered && td_gui_box_holds(close, td_gui_pointer());
    td_gui_mark("close", close, NULL);
    if (td_gui_activated() && !on_close)
        td_editor_show_panel(docks->editor, panel->name, true);
    if (hovered && !on_close && td_gui_double_clicked())
        layout->maximised = layout->maximised ? NULL : panel;
    if ((clicked && on_close) || (hovered && td_gui_released(TD_MOUSE_MIDDLE)))
        td_shell_ask_to_close(docks->editor, panel);
    td_gui_drag(DRAG_TAB, &panel, sizeof(TdOpenPanel *), panel->title);
    td_gui_tip(strcmp(panel->name, panel->title) != 0 ? panel->name : NULL);
    if (td_gui_begin_context_menu("menu")) {
        tab_menu(docks, panel);
        td_gui_end_popup();
    }
    td_gui_pop();

    if (front || hovered)
        td_gui_fill(box, front ? TD_TINT_PANEL : 0x1e2026ff, 0);
    if (front && layout->focused == panel)
        td_gui_fill((TdGuiBox){box.x, box.y, box.width, td_gui_scaled(2)}, TD_TINT_ACCENT, 0);
    TdGuiBox words = {box.x + td_gui_scaled(10), box.y, td_gui_scaled(20), box.height};
    td_gui_write_in(words, 0, front ? TD_TINT_LABEL : TD_TINT_DIM, panel->icon);
    words.x += td_gui_scaled(21);
    words.width = close.x - words.x;
    td_gui_write_in(words, 0, front ? TD_TINT_TEXT : TD_TINT_DIM, panel->title);
    if (!on_close && panel->panel.document && td_document_dirty(panel->panel.document))
        td_gui_circle((TdVec2){close.x + close.width / 2, close.y + close.height / 2},
                      td_gui_scaled(4), TD_TINT_WARNING, 0);
    else if (hovered || (front && panel->added))
        td_gui_write_in(close, 0.5f, on_close ? TD_TINT_TEXT : TD_TINT_DIM, TD_ICON_CLOSE);
}

static void draw_tabs(Docks *docks, TdDock dock, const TdOpenPanel *front, TdGuiBox bar) {
    const TdLayout *layout = docks->layout;
    float total = 0, x = bar.x;
    for (uint32_t i = 0; i < layout->panels.count; i++)
        if (layout->panels.items[i]->open && layout->panels.items[i]->dock == dock)
            total += tab_width(layout->panels.items[i]);
    td_gui_fill(bar, TD_TINT_BAR, 0);
    td_gui_push("Tabs");
    for (uint32_t i = 0; i < layout->panels.count; i++) {
        TdOpenPanel *panel = layout->panels.items[i];
        if (!panel->open || panel->dock != dock)
            continue;
        float width = floorf(tab_width(panel) * fminf(1, bar.width / total));
        draw_tab(docks, panel, (TdGuiBox){x, bar.y, width, bar.height}, panel == front);
        x += width;
    }
    td_gui_pop();
}

// Panels ------------------------------------------------------------------------------------------

// Gives the height that it took.
static float draw_conflict(TdEditor *editor, TdDocument *document, TdGuiBox box) {
    box.height = td_gui_row_height() + td_gui_scaled(16);
    td_gui_begin_panel(td_editor_format(editor, "Conflict##%s", document->path), box, 0x4a3d1eff,
                       TD_CHILD_PADDED | TD_CHILD_FIXED);
    td_gui_align_text();
    td_gui_text(TD_TINT_TEXT, TD_ICON_ALERT " This file has %s disk.",
                document->missing ? "gone from" : "changed on");
    td_gui_same_line();
    TdError error;
    if (td_gui_button("Keep mine") && !td_workspace_save(editor->workspace, document, true, &error))
        td_editor_report(editor, &error);
    td_gui_tip("Writes the file as you see it here.");
    if (document->conflicts) {
        td_gui_same_line();
        if (td_gui_button("Load theirs"))
            td_document_revert(document);
        td_gui_tip("Reads the file again. Undo brings back your version.");
    }
    td_gui_end_child();
    return box.height;
}

static void draw_dock(Docks *docks, TdDock dock) {
    TdEditor *editor = docks->editor;
    TdGuiBox box = docks->boxes[dock];
    TdOpenPanel *front = front_of(docks->layout, dock);
    if (!front) {
        td_gui_begin_panel("Empty", box, TD_TINT_BAR, TD_CHILD_FIXED);
        td_gui_placeholder(TD_ICON_SCENE,
                           "No scene is open\nCtrl+P opens one, and Ctrl+N makes one");
        td_gui_end_child();
        return;
    }
    float top = td_gui_scaled(30);
    draw_tabs(docks, dock, front, (TdGuiBox){box.x, box.y, box.width, top});
    if (!front->open)
        return;
    if (front->panel.document &&
        (front->panel.document->conflicts || front->panel.document->missing))
        top +=
            draw_conflict(editor, front->panel.document, (TdGuiBox){box.x, box.y + top, box.width});
    box = (TdGuiBox){box.x, box.y + top, box.width, box.height - top};
    td_gui_begin_panel(front->name, box, TD_TINT_PANEL,
                       front->panel.flags & TD_PANEL_BARE ? TD_CHILD_FIXED : TD_CHILD_PADDED);
    if (td_gui_area_hovered() && (td_gui_pressed(TD_MOUSE_LEFT) || td_gui_pressed(TD_MOUSE_RIGHT) ||
                                  td_gui_pressed(TD_MOUSE_MIDDLE)))
        td_shell_focus(editor, front);
    front->visible = true;
    front->panel.draw(editor, front->state);
    td_gui_end_child();
}

// Where a tab would go if it were let go now: an empty dock by the edge that it would take, or else
// the dock under the pointer.
static void follow_drag(Docks *docks, TdOpenPanel *panel, TdGuiBox whole) {
    TdVec2 at = td_gui_pointer();
    int target = -1;
    TdGuiBox box = {0};
    for (int dock = 0; dock < TD_DOCK_COUNT; dock++) {
        if (!(docks->filled & 1U << dock) || !td_gui_box_holds(docks->boxes[dock], at))
            continue;
        target = dock;
        box = docks->boxes[dock];
        bool across = dock == TD_DOCK_CENTER || dock == TD_DOCK_BOTTOM;
        TdGuiBox half =
            across ? (TdGuiBox){box.x + box.width * 0.6f, box.y, box.width * 0.4f, box.height}
                   : (TdGuiBox){box.x, box.y + box.height * 0.6f, box.width, box.height * 0.4f};
        if (dock % 2 == 0 && !(docks->filled & 2U << dock) && td_gui_box_holds(half, at) &&
            at.y > box.y + td_gui_scaled(30)) {
            target = dock + 1;
            box = half;
        }
    }
    float edge = td_gui_scaled(80);
    const TdGuiBox edges[] = {{whole.x, whole.y, edge, whole.height},
                              {whole.x + whole.width - edge, whole.y, edge, whole.height},
                              {whole.x, whole.y + whole.height - edge, whole.width, edge}};
    for (int i = 0, dock = TD_DOCK_LEFT; i < 3; i++, dock += 2) {
        if (!(docks->filled & 3U << dock) && td_gui_box_holds(edges[i], at)) {
            target = dock;
            box = edges[i];
        }
    }
    if (target < 0)
        return;
    td_gui_draw_on_top(true);
    td_gui_fill(box, td_tint_alpha(TD_TINT_ACCENT, 0.18f), 0);
    td_gui_outline(box, TD_TINT_ACCENT, 0, 2);
    td_gui_draw_on_top(false);
    if (td_gui_released(TD_MOUSE_LEFT))
        panel->dock = (TdDock)target;
}

void td_shell_draw_docks(TdEditor *editor, TdGuiBox box) {
    TdLayout *layout = &editor->shell->layout;
    Docks docks = {editor, layout};
    if (layout->maximised && !layout->maximised->open)
        layout->maximised = NULL;
    TdOpenPanel *const *dragged = td_gui_dragged(DRAG_TAB), *moving = NULL;
    for (uint32_t i = 0; i < layout->panels.count; i++) {
        TdOpenPanel *panel = layout->panels.items[i];
        docks.filled |= (uint32_t)panel->open << panel->dock;
        moving = dragged && *dragged == panel ? panel : moving;
    }
    if (!(docks.filled & DOCK(BESIDE)))
        docks.filled |= DOCK(CENTER);
    if (layout->maximised)
        docks.filled = 1U << layout->maximised->dock;
    for (uint32_t i = 0; i < layout->panels.count; i++) {
        TdOpenPanel *panel = layout->panels.items[i];
        panel->visible = docks.filled & 1U << panel->dock && panel == front_of(layout, panel->dock);
    }
    arrange(&docks, box);
    for (int dock = 0; dock < TD_DOCK_COUNT; dock++)
        if (docks.filled & 1U << dock)
            draw_dock(&docks, (TdDock)dock);
    if (moving)
        follow_drag(&docks, moving, box);
    if (td_gui_released(TD_MOUSE_LEFT))
        td_shell_remember_layout(editor);
}
