// Changing a graph's document. Whatever an edit does not touch stays as it was written.
#include "editor/nodes/view.h"

#include "runtime/base/json.h"

bool view_selected(const GraphView *view, uint32_t node) {
    const TdDocument *document = view->document;
    return node < document->entries.count &&
           td_selection_has(&document->selection, document->entries.items[node]->key);
}

void view_select(GraphView *view, uint32_t node, bool selected) {
    if (view_selected(view, node) != selected)
        td_selection_toggle(&view->document->selection, view->document->entries.items[node]->key);
}

static const TdValue *entry(const GraphView *view, uint32_t node) {
    return &view->document->entries.items[node]->value;
}

static void put(GraphView *view, uint32_t node, const char *const *path, const TdValue *value) {
    const TdValue changed = td_value_with(&view->editor->frame, entry(view, node), path, value);
    td_document_replace(view->document, node, &changed);
}

static void finish(GraphView *view) {
    TdError error;
    if (!td_document_end(view->document, &error))
        td_editor_report(view->editor, &error);
    td_editor_redraw(view->editor, 0);
}

// Wires -----------------------------------------------------------------------------------------

static PortKind opposite(PortKind kind) {
    static const PortKind kinds[] = {PORT_NONE, PORT_EXIT, PORT_ENTRY, PORT_OUTPUT, PORT_INPUT};
    return kinds[kind];
}

static bool depends_on(const TdNode *node, const TdNode *on, const TdNode *first, bool *seen) {
    if (node == on)
        return true;
    if (seen[node - first])
        return false;
    seen[node - first] = true;
    for (uint32_t i = 0; i < node->type.inputs.count; i++)
        if (node->type.inputs.items[i].linked &&
            depends_on(node->type.inputs.items[i].linked, on, first, seen))
            return true;
    return false;
}

const char *join_refusal(const GraphView *view, Port a, Port b) {
    if (port_is_flow(a) != port_is_flow(b))
        return "A flow cannot be joined to a value.";
    if (b.kind != opposite(a.kind))
        return "Join the right side of one node to the left side of another.";
    if (port_is_flow(a))
        return NULL;
    const Port input = a.kind == PORT_INPUT ? a : b, output = a.kind == PORT_INPUT ? b : a;
    const TdPin *to = port_pin(view, input), *from = port_pin(view, output);
    if (to->setting)
        return "That is typed in, and takes no wire.";
    if (!td_pin_fits(from->type, to->type))
        return td_editor_format(view->editor, "\"%s\" takes the type %s, not %s.", to->name,
                                td_parameter_type_name(to->type),
                                td_parameter_type_name(from->type));
    bool seen[TD_GRAPH_MOST_NODES] = {0};
    if (depends_on(view_node(view, output.node), view_node(view, input.node), view_node(view, 0),
                   seen))
        return "A value cannot depend on itself.";
    return NULL;
}

Port type_port_for(const GraphView *view, const TdNodeType *type, Port from) {
    Port port = {opposite(from.kind)};
    const TdPins *pins = port.kind == PORT_INPUT ? &type->inputs : &type->outputs;
    for (; port.kind && port.pin < port_count(type, port.kind); port.pin++) {
        if (port_is_flow(from))
            return port;
        const TdPin *pin = &pins->items[port.pin], *other = port_pin(view, from);
        if (!pin->setting && (port.kind == PORT_INPUT ? td_pin_fits(other->type, pin->type)
                                                      : td_pin_fits(pin->type, other->type)))
            return port;
    }
    return (Port){0};
}

// The file writes a wire at its input, and a flow at its exit.
static bool holds_link(PortKind kind) {
    return kind == PORT_INPUT || kind == PORT_EXIT;
}

static const char *pin_name(const TdNodeType *type, Port port) {
    return port.kind == PORT_EXIT    ? type->exits.items[port.pin].name
           : port.kind == PORT_INPUT ? type->inputs.items[port.pin].name
                                     : type->outputs.items[port.pin].name;
}

static void write_link(GraphView *view, Port a, const TdNodeType *a_type, Port b,
                       const TdNodeType *b_type) {
    if (!holds_link(a.kind)) {
        write_link(view, b, b_type, a, a_type);
        return;
    }
    const char *id = td_value_text(entry(view, b.node), "id");
    const TdValue end = td_string(
        a.kind == PORT_EXIT ? id
                            : td_editor_format(view->editor, "%s.%s", id, pin_name(b_type, b)));
    put(view, a.node, TD_NAMES(a.kind == PORT_EXIT ? "flow" : "wires", pin_name(a_type, a)), &end);
}

void edit_join(GraphView *view, Port a, Port b) {
    td_document_begin(view->document, "Join", 0);
    write_link(view, a, &view_node(view, a.node)->type, b, &view_node(view, b.node)->type);
    finish(view);
}

// Removes the links that end at `port`; or with PORT_NONE, at any selected node.
static void cut_links(GraphView *view, Port port) {
    for (uint32_t i = 0; i < view->graph.own_count; i++) {
        for (Port near = {PORT_EXIT, i}; near.kind <= PORT_INPUT; near.kind++) {
            for (near.pin = 0; near.pin < port_count(&view_node(view, i)->type, near.kind);
                 near.pin++) {
                const Port far = port_far_end(view, near);
                const char *const *path =
                    TD_NAMES(near.kind == PORT_EXIT ? "flow" : "wires", port_pin(view, near)->name);
                const bool cut = port.kind ? !memcmp(&near, &port, sizeof port) ||
                                                 !memcmp(&far, &port, sizeof port)
                                           : far.kind && view_selected(view, far.node);
                if (cut && td_value_at(entry(view, i), path))
                    put(view, i, path, NULL);
            }
        }
    }
}

void edit_unjoin(GraphView *view, Port port) {
    td_document_begin(view->document, "Cut wire", 0);
    cut_links(view, port);
    finish(view);
}

// Nodes -----------------------------------------------------------------------------------------

void edit_value(GraphView *view, Port input, const TdValue *value) {
    td_document_begin(view->document, "Set value", 0);
    put(view, input.node, TD_NAMES("values", port_pin(view, input)->name), value);
    finish(view);
}

static TdValue place_value(GraphView *view, TdVec2 place) {
    TdValue list = td_list();
    td_value_add(&view->editor->frame, &list, NULL,
                 td_integer(llroundf(place.x / NODE_GRID) * NODE_GRID));
    td_value_add(&view->editor->frame, &list, NULL,
                 td_integer(llroundf(place.y / NODE_GRID) * NODE_GRID));
    return list;
}

static bool has_id(const GraphView *view, const char *id) {
    for (uint32_t i = 0; i < view->document->entries.count; i++)
        if (!strcmp(td_value_text(entry(view, i), "id"), id))
            return true;
    return false;
}

static const char *free_id(const GraphView *view, const char *wanted) {
    int stem = (int)strlen(wanted);
    while (stem > 1 && wanted[stem - 1] >= '0' && wanted[stem - 1] <= '9')
        stem--;
    const char *id = wanted;
    for (int number = 2; has_id(view, id) && !view->editor->frame.failed; number++)
        id = td_editor_format(view->editor, "%.*s%d", stem, wanted, number);
    return id;
}

static uint32_t append(GraphView *view, const TdValue *node) {
    const uint32_t place = view->document->entries.count;
    td_document_insert(view->document, place, node);
    if (place < view->document->entries.count)
        view_select(view, place, true);
    return place;
}

void edit_add(GraphView *view, const TdNodeType *type, TdVec2 place, Port from) {
    TdArena *arena = &view->editor->frame;
    const char *word = type->name;
    for (const char *at = word; *at; at++)
        word = strchr(".:/", *at) ? at + 1 : word;
    Port port = type_port_for(view, type, from);
    if (port.kind == PORT_OUTPUT || port.kind == PORT_EXIT)
        place.x -= NODE_WIDTH;
    TdValue node = td_object();
    td_value_add(arena, &node, "id", td_string(free_id(view, word)));
    td_value_add(arena, &node, "type", td_string(type->name));
    td_value_add(arena, &node, "at",
                 place_value(view, (TdVec2){place.x, place.y - NODE_HEADER / 2.0f}));
    td_document_begin(view->document, "Add node", 0);
    view->document->selection.count = 0;
    port.node = append(view, &node);
    if (port.kind && port.node < view->document->entries.count)
        write_link(view, from, &view_node(view, from.node)->type, port, type);
    finish(view);
}

void edit_move(GraphView *view, TdVec2 by) {
    td_document_begin(view->document, "Move", 0);
    for (uint32_t i = 0; i < view->graph.own_count; i++) {
        const TdVec2 at = node_place(entry(view, i));
        if (view_selected(view, i))
            put(view, i, TD_NAMES("at"),
                (TdValue[]){place_value(view, (TdVec2){at.x + by.x, at.y + by.y})});
    }
    finish(view);
}

void edit_delete(GraphView *view) {
    td_document_begin(view->document, "Delete", 0);
    cut_links(view, (Port){0});
    for (uint32_t i = view->graph.own_count; i--;)
        if (view_selected(view, i))
            td_document_remove(view->document, i);
    view->document->selection.count = 0;
    finish(view);
}

// The clipboard ---------------------------------------------------------------------------------

const char *view_copy(GraphView *view) {
    TdValue nodes = td_list(), root = td_object();
    for (uint32_t i = 0; i < view->graph.own_count; i++)
        if (view_selected(view, i))
            td_value_add(&view->editor->frame, &nodes, NULL, *entry(view, i));
    td_value_add(&view->editor->frame, &root, "format", td_integer(TD_GRAPH_FORMAT));
    td_value_add(&view->editor->frame, &root, "nodes", nodes);
    TdBuffer buffer = {0};
    td_json_write(&root, TD_JSON_PRETTY, &buffer);
    const char *text = td_editor_format(view->editor, "%s\n", td_buffer_text(&buffer));
    td_buffer_free(&buffer);
    return text;
}

// Links within what was pasted follow its new ids; the rest are dropped.
static void relink(GraphView *view, uint32_t node, const TdValue *original, const TdValue *ids) {
    for (const char *const *key = TD_NAMES("wires", "flow"); *key; key++) {
        const TdValue *links = td_value_find(original, *key);
        for (uint32_t i = 0; links && links->kind == TD_VALUE_OBJECT && i < links->count; i++) {
            const char *end = td_value_text(links, links->items[i].key);
            const int length = (int)strcspn(end, ".");
            const char *id =
                td_value_text(ids, td_editor_format(view->editor, "%.*s", length, end));
            const TdValue renamed =
                td_string(td_editor_format(view->editor, "%s%s", id, end + length));
            put(view, node, TD_NAMES(*key, links->items[i].key), *id ? &renamed : NULL);
        }
    }
}

void edit_paste(GraphView *view, const char *text, TdVec2 place) {
    TdArena *arena = &view->editor->frame;
    TdValue root = {0}, ids = td_object();
    TdError error;
    const TdValue *nodes = td_json_parse(text, strlen(text), "", 1, arena, &root, &error)
                               ? td_value_find(&root, "nodes")
                               : NULL;
    const uint32_t first = view->document->entries.count;
    bool sound = nodes && nodes->kind == TD_VALUE_LIST && nodes->count &&
                 first + nodes->count <= TD_GRAPH_MOST_NODES;
    TdVec2 corner = {INFINITY, INFINITY};
    for (uint32_t i = 0; sound && i < nodes->count; i++) {
        const TdVec2 at = node_place(&nodes->items[i]);
        corner = (TdVec2){fminf(corner.x, at.x), fminf(corner.y, at.y)};
        sound = nodes->items[i].kind == TD_VALUE_OBJECT;
    }
    if (!sound) {
        td_editor_say(view->editor, TD_LOG_WARNING, "The clipboard holds no nodes that fit here.");
        return;
    }
    td_document_begin(view->document, "Paste", 0);
    view->document->selection.count = 0;
    for (uint32_t i = 0; i < nodes->count; i++) {
        const TdVec2 at = node_place(&nodes->items[i]);
        const char *was = td_value_text(&nodes->items[i], "id");
        const TdValue id = td_string(free_id(view, was));
        const TdValue moved =
            place_value(view, (TdVec2){at.x - corner.x + place.x, at.y - corner.y + place.y});
        const TdValue named = td_value_with(arena, &nodes->items[i], TD_NAMES("id"), &id);
        td_value_add(arena, &ids, was, id);
        append(view, (TdValue[]){td_value_with(arena, &named, TD_NAMES("at"), &moved)});
    }
    for (uint32_t i = first; i < view->document->entries.count; i++)
        relink(view, i, &nodes->items[i - first], &ids);
    finish(view);
}
