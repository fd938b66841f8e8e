// What the mouse does on a graph.
#include "editor/nodes/view.h"

static TdVec2 pointer_place(const GraphView *view) {
    return view_from_window(view, td_gui_pointer());
}

static void navigate(GraphView *view, bool hovered, bool held) {
    if (held && (td_gui_down(TD_MOUSE_MIDDLE) || td_gui_dragging(TD_MOUSE_RIGHT))) {
        view->origin.x -= td_gui_pointer_motion().x / view_scale(view);
        view->origin.y -= td_gui_pointer_motion().y / view_scale(view);
    }
    if (hovered && td_gui_wheel() != 0) {
        const TdVec2 before = pointer_place(view);
        view->zoom = fmaxf(0.15f, fminf(2, view->zoom * powf(1.15f, td_gui_wheel())));
        const TdVec2 after = pointer_place(view);
        view->origin.x += before.x - after.x;
        view->origin.y += before.y - after.y;
    }
}

static Port value_at(const GraphView *view, int64_t node, TdVec2 place) {
    Port port = {PORT_INPUT, (uint32_t)node};
    for (; node >= 0 && port.pin < view_node(view, port.node)->type.inputs.count; port.pin++)
        if (td_gui_box_holds(value_box(view, port), place))
            return port;
    return (Port){0};
}

// With `whole`, only the nodes that lie wholly inside; comments always must.
static void select_within(GraphView *view, TdGuiBox area, bool whole) {
    for (uint32_t i = 0; i < view->graph.own_count; i++) {
        const TdGuiBox box = node_box(view, i);
        const bool inside = td_gui_box_holds(area, (TdVec2){box.x, box.y}) &&
                            td_gui_box_holds(area, (TdVec2){box.x + box.width, box.y + box.height});
        const bool touches = box.x < area.x + area.width && area.x < box.x + box.width &&
                             box.y < area.y + area.height && area.y < box.y + box.height;
        if (whole || is_comment(view_node(view, i)) ? inside : touches)
            view_select(view, i, true);
    }
}

static bool adding(void) {
    return td_gui_modifiers() & (TD_MODIFIER_SHIFT | TD_MODIFIER_CONTROL);
}

static void press_node(GraphView *view, uint32_t node, TdVec2 place) {
    const bool comment = is_comment(view_node(view, node)), was = view_selected(view, node);
    view->port = (Port){PORT_NONE, node};
    if (comment && td_gui_double_clicked()) {
        popups_open_value(view, (Port){PORT_INPUT, node});
        return;
    }
    if (!was && !adding())
        view->document->selection.count = 0;
    view_select(view, node, !was || !adding());
    view->gesture =
        comment && place.y >= node_box(view, node).y + NODE_HEADER ? GESTURE_RESIZE : GESTURE_MOVE;
    if (comment && view->gesture == GESTURE_MOVE && (td_gui_modifiers() & TD_MODIFIER_ALT) == 0)
        select_within(view, node_box(view, node), true);
}

static void press(GraphView *view) {
    const TdVec2 place = pointer_place(view);
    const int64_t node = node_at(view, place);
    const Port port = port_at(view, place), value = value_at(view, node, place);
    view->shift = (TdVec2){0};
    if (port.kind || value.kind) {
        view->port = port.kind ? port : value;
        view->gesture = port.kind ? GESTURE_WIRE : GESTURE_VALUE;
    } else if (node >= 0) {
        press_node(view, (uint32_t)node, place);
    } else {
        view->gesture = GESTURE_BOX;
        if (!adding())
            view->document->selection.count = 0;
    }
}

static TdGuiBox swept(const GraphView *view) {
    const TdVec2 a = view_from_window(view, td_gui_press_point(TD_MOUSE_LEFT)),
                 b = pointer_place(view);
    return (TdGuiBox){fminf(a.x, b.x), fminf(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
}

static void drop_wire(GraphView *view) {
    const TdVec2 place = pointer_place(view);
    const int64_t node = node_at(view, place);
    Port to = port_at(view, place);
    if (!to.kind && node >= 0) {
        to = type_port_for(view, &view_node(view, (uint32_t)node)->type, view->port);
        to.node = (uint32_t)node;
    }
    const char *refusal =
        to.kind ? join_refusal(view, view->port, to) : "That node has no pin for it.";
    if (!to.kind && node < 0)
        popups_open_palette(view, place, view->port);
    else if (refusal)
        td_editor_say(view->editor, TD_LOG_WARNING, "%s", refusal);
    else
        edit_join(view, view->port, to);
}

static void resize_comment(GraphView *view) {
    const TdGuiBox box = node_box(view, view->port.node);
    TdValue size[] = {td_integer(llroundf(box.width)), td_integer(llroundf(box.height))};
    edit_value(view, (Port){PORT_INPUT, view->port.node, 1},
               &(TdValue){TD_VALUE_LIST, 2, .items = size});
}

static void release(GraphView *view) {
    const bool dragged = td_gui_dragging(TD_MOUSE_LEFT);
    const bool shifted = view->shift.x != 0 || view->shift.y != 0;
    if (view->gesture == GESTURE_MOVE && shifted)
        edit_move(view, view->shift);
    else if (view->gesture == GESTURE_RESIZE && shifted)
        resize_comment(view);
    else if (view->gesture == GESTURE_BOX && dragged)
        select_within(view, swept(view), false);
    else if (view->gesture == GESTURE_WIRE && dragged)
        drop_wire(view);
    else if (view->gesture == GESTURE_VALUE)
        popups_open_value(view, view->port);
    view->gesture = GESTURE_NONE;
    td_editor_redraw(view->editor, 0);
}

static void draw_gesture(const GraphView *view) {
    if (view->gesture == GESTURE_BOX) {
        const TdGuiBox box = view_box_to_window(view, swept(view));
        td_gui_fill(box, td_tint_alpha(TD_TINT_ACCENT, 0.12f), 0);
        td_gui_outline(box, TD_TINT_ACCENT, 0, 1);
    } else if (view->gesture == GESTURE_WIRE) {
        const TdVec2 fixed = view_to_window(view, port_place(view, view->port)),
                     loose = td_gui_pointer();
        const bool gives = view->port.kind == PORT_EXIT || view->port.kind == PORT_OUTPUT;
        draw_wire(view, view->port, gives ? fixed : loose, gives ? loose : fixed);
    }
}

static const char *tip_at(const GraphView *view, TdVec2 place) {
    const int64_t index = node_at(view, place);
    Port port = port_at(view, place);
    port = port.kind ? port : value_at(view, index, place);
    if (port.kind && !port_is_flow(port)) {
        const TdPin *pin = port_pin(view, port);
        return td_editor_format(view->editor, "%s: %s%s%s", pin->name,
                                td_parameter_type_name(pin->type), pin->doc ? "\n" : "",
                                pin->doc ? pin->doc : "");
    }
    if (index < 0)
        return NULL;
    const TdNode *node = view_node(view, (uint32_t)index);
    return td_editor_format(view->editor, "%s (%s)\n%s", node->id, node->type.name,
                            node->problem ? node->problem : node->type.doc);
}

void canvas_draw(GraphView *view) {
    td_gui_set_cursor((TdVec2){view->canvas.x, view->canvas.y});
    td_gui_hit_area("canvas", (TdVec2){view->canvas.width, view->canvas.height}, false);
    const bool hovered = td_gui_hovered();
    navigate(view, hovered, td_gui_active());
    if (hovered && !view->gesture)
        td_gui_tip(tip_at(view, pointer_place(view)));
    if (hovered && td_gui_pressed(TD_MOUSE_LEFT))
        press(view);
    if (view->gesture && td_gui_dragging(TD_MOUSE_LEFT)) {
        const TdVec2 from = view_from_window(view, td_gui_press_point(TD_MOUSE_LEFT)),
                     to = pointer_place(view);
        view->shift = (TdVec2){roundf((to.x - from.x) / NODE_GRID) * NODE_GRID,
                               roundf((to.y - from.y) / NODE_GRID) * NODE_GRID};
    }

    td_gui_push_clip(view->canvas);
    draw_graph(view);
    draw_gesture(view);
    if (!view->graph.own_count)
        td_gui_write_in(view->canvas, 0.5f, TD_TINT_DIM,
                        "Right-click to add a node. Begin with an event, such as On start.");
    td_gui_pop_clip();

    if (view->gesture && !td_gui_down(TD_MOUSE_LEFT)) {
        release(view);
    } else if (hovered && td_gui_released(TD_MOUSE_RIGHT) && !td_gui_dragging(TD_MOUSE_RIGHT)) {
        const Port port = port_at(view, pointer_place(view));
        if (port.kind)
            edit_unjoin(view, port);
        else
            popups_open_palette(view, pointer_place(view), (Port){0});
    } else if (view->wants_palette) {
        const TdVec2 middle = {view->canvas.x + view->canvas.width / 3,
                               view->canvas.y + view->canvas.height / 3};
        popups_open_palette(view, hovered ? pointer_place(view) : view_from_window(view, middle),
                            (Port){0});
    }
    view->wants_palette = false;
    popups_draw(view);
}
