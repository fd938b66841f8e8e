// Drawing a graph. Each node and pin is also marked, so that tests can find it.
#include "editor/nodes/view.h"

#include "runtime/base/json.h"

#define FLOW_TINT 0xe8eaf0ffu
#define BODY_TINT 0x292c34f8u

static TdTint port_tint(const GraphView *view, Port port) {
    static const TdTint tints[] = {
        [TD_PARAMETER_ANY] = 0xa4aab8ff,     [TD_PARAMETER_BOOLEAN] = 0xf07878ff,
        [TD_PARAMETER_INTEGER] = 0x4fd6c0ff, [TD_PARAMETER_NUMBER] = 0x8fd968ff,
        [TD_PARAMETER_STRING] = 0xee8ad6ff,  [TD_PARAMETER_ENTITY] = 0x62aaffff,
        [TD_PARAMETER_VEC2] = 0xf2c94cff,    [TD_PARAMETER_VEC3] = 0xf2c94cff,
        [TD_PARAMETER_QUAT] = 0xb9a4ffff,    [TD_PARAMETER_COLOR] = 0xff9f5aff,
        [TD_PARAMETER_TABLE] = 0xb9a4ffff,   [TD_PARAMETER_HANDLE] = 0x62aaffff,
    };
    return port_is_flow(port) ? FLOW_TINT : tints[port_pin(view, port)->type];
}

TdTint type_tint(const TdNodeType *type) {
    if (type->role == TD_NODE_EVENT || type->role == TD_NODE_RETURN)
        return 0xa8434dff;
    if (type->role == TD_NODE_UNKNOWN)
        return 0x5a3036ff;
    if (type->role >= TD_NODE_WAIT)
        return 0xa06c22ff;
    if (type->role >= TD_NODE_BRANCH)
        return 0x565d6eff;
    if (type->role == TD_NODE_NOTE || !strcmp(type->group, "Variables"))
        return 0x694fa6ff;
    return type->role == TD_NODE_CALL ? 0x3163a8ff : 0x35795aff;
}

const char *value_text(TdEditor *editor, const TdValue *value) {
    if (value->kind == TD_VALUE_STRING || value->kind == TD_VALUE_NULL)
        return value->kind == TD_VALUE_STRING ? value->text : "";
    TdBuffer buffer = {0};
    td_json_write(value, TD_JSON_COMPACT, &buffer);
    const char *text = td_editor_format(editor, "%s", td_buffer_text(&buffer));
    td_buffer_free(&buffer);
    return text;
}

// Its first line is centred on a row at the top of the box. `align` is 0 for left and 1 for right.
static void write_text(const GraphView *view, TdGuiBox box, float row, float align, TdTint tint,
                       const char *text) {
    if (view->zoom < 0.3f)
        return;
    const TdGuiBox shown = view_box_to_window(view, box);
    const float size = 16 * view_scale(view);
    const float width = td_gui_text_size(text).x * size / td_gui_line_height();
    td_gui_push_clip(shown);
    td_gui_write_sized((TdVec2){roundf(shown.x + fmaxf(0, shown.width - width) * align),
                                roundf(shown.y + (row * view_scale(view) - size) / 2)},
                       size, tint, text);
    td_gui_pop_clip();
}

static void draw_grid(const GraphView *view) {
    const TdGuiBox canvas = view->canvas;
    const float pitch = (view->zoom < 0.5f ? 128 : 32) * view_scale(view);
    const TdVec2 zero = view_to_window(view, (TdVec2){0});
    const TdVec2 first = {canvas.x + fmodf(zero.x - canvas.x, pitch),
                          canvas.y + fmodf(zero.y - canvas.y, pitch)};
    td_gui_fill(canvas, TD_TINT_FIELD, 0);
    for (int i = 0; i <= (int)(canvas.width / pitch) + 1; i++)
        td_gui_fill((TdGuiBox){floorf(first.x + (float)i * pitch), canvas.y, 1, canvas.height},
                    0xffffff08, 0);
    for (int i = 0; i <= (int)(canvas.height / pitch) + 1; i++)
        td_gui_fill((TdGuiBox){canvas.x, floorf(first.y + (float)i * pitch), canvas.width, 1},
                    0xffffff08, 0);
}

static void draw_curve(const GraphView *view, TdVec2 from, TdVec2 to, TdTint tint,
                       float thickness) {
    const float scale = view_scale(view);
    const float reach = fminf(160 * scale, fmaxf(28 * scale, fabsf(to.x - from.x) / 2));
    td_gui_curve((TdVec2[]){from, {from.x + reach, from.y}, {to.x - reach, to.y}, to}, tint,
                 fmaxf(1, thickness * scale));
}

void draw_wire(const GraphView *view, Port port, TdVec2 from, TdVec2 to) {
    draw_curve(view, from, to, td_tint_alpha(port_tint(view, port), 0.85f),
               port_is_flow(port) ? 2.8f : 1.8f);
}

static void draw_links(const GraphView *view, uint32_t node) {
    for (Port near = {PORT_EXIT, node}; near.kind <= PORT_INPUT; near.kind++) {
        for (near.pin = 0; near.pin < port_count(&view_node(view, node)->type, near.kind);
             near.pin++) {
            const Port far = port_far_end(view, near);
            if (!far.kind)
                continue;
            const Port from = near.kind == PORT_EXIT ? near : far,
                       to = near.kind == PORT_EXIT ? far : near;
            const TdVec2 a = view_to_window(view, port_place(view, from)),
                         b = view_to_window(view, port_place(view, to));
            const float glow = tracing_glow(view, view_node(view, to.node));
            draw_wire(view, from, a, b);
            if (port_is_flow(from) && glow > 0 &&
                tracing_glow(view, view_node(view, from.node)) > 0)
                draw_curve(view, a, b, td_tint_alpha(TD_TINT_WARNING, glow), 4);
        }
    }
}

static void draw_value(const GraphView *view, Port input) {
    const TdPin *pin = port_pin(view, input);
    const TdValue *value = pin->value ? pin->value : &pin->initial;
    const TdGuiBox box = value_box(view, input), shown = view_box_to_window(view, box);
    const bool missing = !pin->value && !pin->optional, code = box.height > NODE_ROW;
    const char *text = missing                        ? "required"
                       : !pin->value && pin->receiver ? "self"
                                                      : value_text(view->editor, value);
    td_gui_fill(shown, TD_TINT_FIELD, 3 * view_scale(view));
    td_gui_mark(td_editor_format(view->editor, "=%s", pin->name), shown, text);
    if (pin->type == TD_PARAMETER_COLOR && value->kind == TD_VALUE_LIST && value->count == 4 &&
        !view_node(view, input.node)->problem) {
        TdTint tint = 0;
        for (int i = 0; i < 4; i++)
            tint = tint << 8 | (TdTint)(255 * fmax(0, fmin(1, td_value_number(&value->items[i]))));
        td_gui_fill(view_box_to_window(
                        view, (TdGuiBox){box.x + 3, box.y + 3, box.width - 6, box.height - 6}),
                    tint, 2 * view_scale(view));
        return;
    }
    td_gui_push_font(code ? TD_FONT_CODE : TD_FONT_PLAIN);
    write_text(view, (TdGuiBox){box.x + 5, box.y, box.width - 8, box.height - 2}, NODE_ROW - 4, 0,
               missing      ? TD_TINT_ERROR
               : pin->value ? TD_TINT_TEXT
                            : TD_TINT_DIM,
               text);
    td_gui_pop_font();
}

static void draw_socket(const GraphView *view, Port port, bool joined) {
    const TdVec2 at = view_to_window(view, port_place(view, port));
    const float size = 5 * view_scale(view), line = fmaxf(1, size * 0.3f);
    const bool dragged =
        view->gesture == GESTURE_WIRE && memcmp(&port, &view->port, sizeof port) != 0;
    const TdTint tint = td_tint_alpha(port_tint(view, port),
                                      dragged && join_refusal(view, view->port, port) ? 0.2f : 1);
    if (port_is_flow(port)) {
        const TdVec2 arrow[] = {{at.x - size, at.y - size * 1.15f},
                                {at.x + size * 1.2f, at.y},
                                {at.x - size, at.y + size * 1.15f}};
        td_gui_polygon(arrow, 3, joined ? tint : TD_TINT_FIELD);
        td_gui_polyline(arrow, 3, joined ? tint : tint & 0xffffff9f, line, true);
    } else {
        td_gui_circle(at, size, joined ? tint : TD_TINT_FIELD, 0);
        td_gui_circle(at, size * 0.9f, tint, line);
    }
    const TdPin *pin = port_pin(view, port);
    td_gui_mark(!pin ? "entry"
                     : td_editor_format(view->editor, "%s%s", port.kind == PORT_INPUT ? "<" : ">",
                                        pin->name),
                (TdGuiBox){at.x - size, at.y - size, 2 * size, 2 * size},
                joined ? "joined" : "free");
}

static void draw_port(const GraphView *view, Port port) {
    const TdPin *pin = port_pin(view, port);
    if (!pin || !pin->setting || pin->source)
        draw_socket(view, port,
                    pin ? pin->linked || pin->readers : view_node(view, port.node)->entries > 0);
    if (!pin || port_in_header(view, port))
        return;
    const bool input = port.kind == PORT_INPUT;
    const TdGuiBox node = node_box(view, port.node),
                   value = input ? value_box(view, port) : (TdGuiBox){0};
    const TdGuiBox label = {node.x + 12, port_place(view, port).y - NODE_ROW / 2.0f,
                            value.width > 0 ? value.x - node.x - 14 : NODE_WIDTH - 24, NODE_ROW};
    if (label.width > 0)
        write_text(view, label, NODE_ROW, !input, pin->stray ? TD_TINT_ERROR : TD_TINT_LABEL,
                   pin->name);
    if (value.width > 0)
        draw_value(view, port);
}

static void draw_comment(const GraphView *view, uint32_t index) {
    const TdGuiBox box = node_box(view, index), shown = view_box_to_window(view, box);
    const float scale = view_scale(view);
    const TdVec2 corner = {shown.x + shown.width - 4 * scale, shown.y + shown.height - 4 * scale};
    td_gui_fill(shown, 0x8fa6d80d, 8 * scale);
    td_gui_outline(shown, view_selected(view, index) ? TD_TINT_ACCENT : 0x8fa6d82a, 8 * scale, 1);
    td_gui_polygon(
        (TdVec2[]){corner, {corner.x - 10 * scale, corner.y}, {corner.x, corner.y - 10 * scale}}, 3,
        0x8fa6d840);
    const char *text = td_node_setting(view_node(view, index), "text");
    td_gui_push_font(TD_FONT_BOLD);
    write_text(view, (TdGuiBox){box.x + 14, box.y + 4, box.width - 28, box.height - 8}, NODE_HEADER,
               0, TD_TINT_LABEL, *text ? text : "Double-click to write");
    td_gui_pop_font();
}

static void draw_tracing(const GraphView *view, uint32_t index) {
    const TdNode *node = view_node(view, index);
    const TdGuiBox box = node_box(view, index), shown = view_box_to_window(view, box);
    const float glow = tracing_glow(view, node), scale = view_scale(view);
    if (glow > 0 && !node_problem(view, node))
        td_gui_outline(shown, td_tint_alpha(TD_TINT_WARNING, glow), 6 * scale, 2);
    if (tracing_breaks_at(view, node->id)) {
        const TdVec2 at = {shown.x + shown.width - 24 * scale, shown.y};
        td_gui_circle(at, 9 * scale, TD_TINT_FIELD, 0);
        td_gui_circle(at, 7 * scale, TD_TINT_ERROR, 0);
    }
    for (Port port = {PORT_OUTPUT, index}; port.pin < node->type.outputs.count; port.pin++) {
        const char *text = tracing_value(view, port_pin(view, port));
        const float y = port_in_header(view, port) ? box.y - NODE_ROW + 2
                                                   : port_place(view, port).y - NODE_ROW / 2.0f;
        const TdGuiBox room = {box.x + 12, y, NODE_WIDTH - (port_in_header(view, port) ? 24 : 72),
                               NODE_ROW};
        if (!text)
            continue;
        write_text(view, room, NODE_ROW, port_in_header(view, port), TD_TINT_WARNING, text);
        td_gui_mark(td_editor_format(view->editor, "live %s", port_pin(view, port)->name),
                    view_box_to_window(view, room), text);
    }
}

static void draw_node(const GraphView *view, uint32_t index) {
    const TdNode *node = view_node(view, index);
    const TdGuiBox box = node_box(view, index), shown = view_box_to_window(view, box);
    const float scale = view_scale(view), round = 6 * scale, header = NODE_HEADER * scale;
    const TdGuiBox canvas = view->canvas;
    const char *problem = node_problem(view, node);
    if (shown.x > canvas.x + canvas.width || shown.y > canvas.y + canvas.height ||
        shown.x + shown.width < canvas.x || shown.y + shown.height + header < canvas.y)
        return;
    td_gui_mark(node->id, (TdGuiBox){shown.x, shown.y, shown.width, header}, problem);
    td_gui_fill((TdGuiBox){shown.x - scale, shown.y + 2 * scale, shown.width + 2 * scale,
                           shown.height + 2 * scale},
                0x00000058, round * 1.3f);
    td_gui_fill(shown, BODY_TINT, round);
    td_gui_fill((TdGuiBox){shown.x, shown.y, shown.width, header}, type_tint(&node->type), round);
    if (box.height > NODE_HEADER)
        td_gui_fill((TdGuiBox){shown.x, shown.y + header / 2, shown.width, header / 2},
                    type_tint(&node->type), 0);
    td_gui_push_font(TD_FONT_BOLD);
    write_text(view, (TdGuiBox){box.x + 14, box.y, box.width - 24, NODE_HEADER}, NODE_HEADER, 0,
               0xffffffff, node->type.title);
    td_gui_pop_font();
    // "Value" or "Play" says little without its system.
    const float words = td_gui_text_size(td_editor_format(view->editor, "%s %s", node->type.title,
                                                          node->type.group))
                            .x;
    if (node->type.role == TD_NODE_CALL && strpbrk(node->type.name, "./") &&
        words < td_gui_scaled(NODE_WIDTH - 48))
        write_text(view, (TdGuiBox){box.x, box.y, box.width - 14, NODE_HEADER}, NODE_HEADER, 1,
                   0xffffff80, node->type.group);
    if (view_selected(view, index))
        td_gui_outline((TdGuiBox){shown.x - 2, shown.y - 2, shown.width + 4, shown.height + 4},
                       TD_TINT_ACCENT, round + 2, 2);
    if (problem)
        td_gui_outline(shown, TD_TINT_ERROR, round, 2);
    if (problem)
        write_text(view, (TdGuiBox){box.x, box.y + box.height + 2, 4 * NODE_WIDTH, NODE_ROW},
                   NODE_ROW - 4, 0, TD_TINT_ERROR, problem);
    td_gui_push(node->id);
    draw_tracing(view, index);
    for (Port port = {PORT_ENTRY, index}; port.kind <= PORT_OUTPUT; port.kind++)
        for (port.pin = 0; port.pin < port_count(&node->type, port.kind); port.pin++)
            draw_port(view, port);
    td_gui_pop();
}

void draw_graph(GraphView *view) {
    draw_grid(view);
    for (uint32_t i = 0; i < view->graph.own_count; i++)
        if (is_comment(view_node(view, i)))
            draw_comment(view, i);
    for (uint32_t i = 0; i < view->graph.own_count; i++)
        draw_links(view, i);
    for (uint32_t i = 0; i < view->graph.own_count; i++)
        if (!is_comment(view_node(view, i)))
            draw_node(view, i);
}
