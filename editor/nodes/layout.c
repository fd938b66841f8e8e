// Where nodes and their pins are. Under a node's header come its exits, its outputs and its inputs,
// a row each; the header holds its entry, and its only exit or else its only output.
#include "editor/nodes/view.h"

enum {
    FOOT = 6,
    CODE_ROWS = 4,
    PIN_REACH = 11
};

float view_scale(const GraphView *view) {
    return td_gui_scaled(1) * view->zoom;
}

TdVec2 view_to_window(const GraphView *view, TdVec2 place) {
    return (TdVec2){view->canvas.x + (place.x - view->origin.x) * view_scale(view),
                    view->canvas.y + (place.y - view->origin.y) * view_scale(view)};
}

TdGuiBox view_box_to_window(const GraphView *view, TdGuiBox box) {
    const TdVec2 at = view_to_window(view, (TdVec2){box.x, box.y});
    return (TdGuiBox){at.x, at.y, box.width * view_scale(view), box.height * view_scale(view)};
}

TdVec2 view_from_window(const GraphView *view, TdVec2 point) {
    return (TdVec2){view->origin.x + (point.x - view->canvas.x) / view_scale(view),
                    view->origin.y + (point.y - view->canvas.y) / view_scale(view)};
}

static TdVec2 pair(const TdValue *list, TdVec2 otherwise) {
    if (!list || list->kind != TD_VALUE_LIST || list->count != 2 ||
        !td_value_is_number(&list->items[0]) || !td_value_is_number(&list->items[1]))
        return otherwise;
    return (TdVec2){(float)fmax(-1e6, fmin(1e6, td_value_number(&list->items[0]))),
                    (float)fmax(-1e6, fmin(1e6, td_value_number(&list->items[1])))};
}

TdVec2 node_place(const TdValue *node) {
    return pair(td_value_find(node, "at"), (TdVec2){0});
}

uint32_t port_count(const TdNodeType *type, PortKind kind) {
    return kind == PORT_ENTRY   ? td_node_has_entry(type)
           : kind == PORT_EXIT  ? type->exits.count
           : kind == PORT_INPUT ? type->inputs.count
                                : type->outputs.count;
}

TdPin *port_pin(const GraphView *view, Port port) {
    const TdNodeType *type = &view_node(view, port.node)->type;
    const TdPins *pins = port.kind == PORT_EXIT    ? &type->exits
                         : port.kind == PORT_INPUT ? &type->inputs
                                                   : &type->outputs;
    return port.kind > PORT_ENTRY ? &pins->items[port.pin] : NULL;
}

static uint32_t rows_of(const TdNodeType *type, PortKind kind) {
    const uint32_t count = port_count(type, kind);
    const bool in_header =
        count == 1 && (kind == PORT_EXIT || (kind == PORT_OUTPUT && !type->exits.count));
    return kind == PORT_ENTRY || in_header ? 0 : count;
}

bool port_in_header(const GraphView *view, Port port) {
    return !rows_of(&view_node(view, port.node)->type, port.kind);
}

static bool is_code(const TdPin *pin) {
    return pin->setting && !strcmp(pin->name, "code");
}

// How many rows come before a pin; for one past the last input, how many there are.
static uint32_t row_of(const TdNodeType *type, PortKind kind, uint32_t pin) {
    uint32_t row = pin;
    row += kind != PORT_EXIT ? rows_of(type, PORT_EXIT) : 0;
    row += kind == PORT_INPUT ? rows_of(type, PORT_OUTPUT) : 0;
    for (uint32_t i = 0; kind == PORT_INPUT && i < pin; i++)
        row += is_code(&type->inputs.items[i]) ? CODE_ROWS - 1 : 0;
    return row;
}

TdGuiBox node_box(const GraphView *view, uint32_t node) {
    const TdNode *it = view_node(view, node);
    const uint32_t rows = row_of(&it->type, PORT_INPUT, it->type.inputs.count);
    TdVec2 at = node_place(it->source);
    TdVec2 size = {NODE_WIDTH, (float)(NODE_HEADER + rows * NODE_ROW + (rows ? FOOT : 0))};
    if (is_comment(it))
        size = pair(td_value_at(it->source, TD_NAMES("values", "size")), (TdVec2){320, 200});
    if (view->gesture == GESTURE_MOVE && view_selected(view, node))
        at = (TdVec2){at.x + view->shift.x, at.y + view->shift.y};
    if (view->gesture == GESTURE_RESIZE && view->port.node == node)
        size = (TdVec2){size.x + view->shift.x, size.y + view->shift.y};
    return (TdGuiBox){at.x, at.y, fmaxf(size.x, NODE_WIDTH), fmaxf(size.y, NODE_HEADER)};
}

TdVec2 port_place(const GraphView *view, Port port) {
    const TdGuiBox box = node_box(view, port.node);
    const float x = box.x + (port.kind == PORT_EXIT || port.kind == PORT_OUTPUT ? box.width : 0);
    if (port_in_header(view, port))
        return (TdVec2){x, box.y + NODE_HEADER / 2.0f};
    const uint32_t row = row_of(&view_node(view, port.node)->type, port.kind, port.pin);
    return (TdVec2){x, box.y + NODE_HEADER + FOOT / 2.0f + ((float)row + 0.5f) * NODE_ROW};
}

TdGuiBox value_box(const GraphView *view, Port input) {
    const TdPin *pin = port_pin(view, input);
    if (pin->source || is_comment(view_node(view, input.node)))
        return (TdGuiBox){0};
    const TdVec2 at = port_place(view, input);
    const TdPins *inputs = &view_node(view, input.node)->type.inputs;
    float longest = 0;
    for (uint32_t i = 0; i < inputs->count; i++)
        longest =
            fmaxf(longest, inputs->items[i].source ? 0 : (float)strlen(inputs->items[i].name));
    const float left = is_code(pin) ? 8 : fminf(100, fmaxf(56, 20 + 7 * longest));
    return (TdGuiBox){at.x + left, at.y - 10, NODE_WIDTH - 8 - left,
                      (is_code(pin) ? CODE_ROWS * NODE_ROW : NODE_ROW) - 4};
}

Port port_far_end(const GraphView *view, Port port) {
    const TdPin *pin = port_pin(view, port);
    if (!pin || !pin->linked || pin->linked - view->graph.nodes.items >= view->graph.own_count)
        return (Port){0};
    const uint32_t node = (uint32_t)(pin->linked - view->graph.nodes.items);
    return port.kind == PORT_EXIT
               ? (Port){PORT_ENTRY, node}
               : (Port){PORT_OUTPUT, node,
                        (uint32_t)(pin->source - pin->linked->type.outputs.items)};
}

int64_t node_at(const GraphView *view, TdVec2 place) {
    int64_t comment = -1;
    for (uint32_t i = view->graph.own_count; i--;) {
        const TdGuiBox box = node_box(view, i);
        if (!td_gui_box_holds(box, place))
            continue;
        if (!is_comment(view_node(view, i)))
            return i;
        const bool corner =
            place.x > box.x + box.width - NODE_ROW && place.y > box.y + box.height - NODE_ROW;
        if (comment < 0 && (corner || place.y < box.y + NODE_HEADER))
            comment = i;
    }
    return comment;
}

Port port_at(const GraphView *view, TdVec2 place) {
    for (uint32_t i = view->graph.own_count; i--;) {
        for (Port port = {PORT_ENTRY, i}; port.kind <= PORT_OUTPUT; port.kind++) {
            for (port.pin = 0; port.pin < port_count(&view_node(view, i)->type, port.kind);
                 port.pin++) {
                const TdVec2 at = port_place(view, port);
                const TdPin *pin = port_pin(view, port);
                if (fabsf(at.x - place.x) < PIN_REACH && fabsf(at.y - place.y) < PIN_REACH &&
                    (!pin || !pin->setting || pin->source))
                    return port;
            }
        }
    }
    return (Port){0};
}

void view_frame(GraphView *view, float least_zoom) {
    TdVec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < view->graph.own_count; i++) {
        const TdGuiBox box = node_box(view, i);
        if (view->document->selection.count && !view_selected(view, i))
            continue;
        low = (TdVec2){fminf(low.x, box.x - NODE_ROW), fminf(low.y, box.y - NODE_ROW)};
        high = (TdVec2){fmaxf(high.x, box.x + box.width + NODE_ROW),
                        fmaxf(high.y, box.y + box.height + NODE_ROW)};
    }
    if (low.x > high.x) {
        view->zoom = 1;
        view->origin = (TdVec2){0};
        return;
    }
    const float fit =
        fminf(view->canvas.width / (high.x - low.x), view->canvas.height / (high.y - low.y));
    view->zoom = fmaxf(least_zoom, fminf(1, fit / td_gui_scaled(1)));
    // What does not fit is shown from its top left corner.
    view->origin =
        (TdVec2){fminf(low.x, (low.x + high.x - view->canvas.width / view_scale(view)) / 2),
                 fminf(low.y, (low.y + high.y - view->canvas.height / view_scale(view)) / 2)};
}
