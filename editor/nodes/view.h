// The node editor: one view for each open graph. For the main thread.
//
// The document is the truth. `graph` is compiled from it again after each change, and its first
// nodes are the document's entries in order. Places are in the graph's units unless said otherwise.
#pragma once

#include "editor/shell/editor.h"
#include "runtime/base/map.h"
#include "runtime/base/text.h"
#include "scripting/graph/graph.h"

enum {
    NODE_WIDTH = 192,
    NODE_HEADER = 28,
    NODE_ROW = 24,
    NODE_GRID = 8
};

typedef enum PortKind {
    PORT_NONE,
    PORT_ENTRY,
    PORT_EXIT,
    PORT_INPUT,
    PORT_OUTPUT,
} PortKind;

// Where a wire or a flow can end.
typedef struct Port {
    PortKind kind;
    uint32_t node, pin;
} Port;

typedef enum Gesture {
    GESTURE_NONE,
    GESTURE_MOVE,
    GESTURE_RESIZE,
    GESTURE_BOX,
    GESTURE_WIRE,
    GESTURE_VALUE,
} Gesture;

typedef struct TracedValue {
    char text[40];
} TracedValue;

// What the focused game has been seen to do in a graph. The maps are by hashes of names.
typedef struct Tracing {
    TdMap breakpoints;
    uint32_t pane;
    uint64_t tick, break_tick;
    bool running;
    TdEntity entity, selected; // the one that is followed, and the one that the user would prefer
    char title[64];
    TdError fault; // if it has a message
    TdMap ticks;   // when each node last ran
    TdMap places;  // of each output in `values`, from 1
    TD_ARRAY_OF(TracedValue) values;
} Tracing;

typedef struct GraphView {
    TdEditor *editor;
    TdDocument *document;
    TdGraph graph;
    TdRegistry *registry; // held, since the graph points into its declarations
    uint64_t serial;      // the workspace's, when the graph was compiled
    uint64_t version;     // the document's, then
    bool has_popup;       // which refers to `port`
    TdError trouble;      // with the whole graph, if it has a message

    TdGuiBox canvas; // in the window
    TdVec2 origin;   // the place at the canvas's top left corner
    float zoom;      // 0 until it is first shown
    Gesture gesture;
    Port port;    // that the gesture, or the open popup, is about
    TdVec2 shift; // of a move or a resize that is under way
    TdVec2 drop;  // where the palette puts its node
    char filter[64];
    size_t offer; // the palette's highlighted row
    char typed[16384];
    bool wants_palette, shows_lua;
    Tracing tracing;
} GraphView;

// NULL for any other document.
static inline GraphView *view_of_document(const TdDocument *document) {
    return document && td_text_ends_with(document->path, TD_GRAPH_EXTENSION) ? document->view
                                                                             : NULL;
}

static inline TdNode *view_node(const GraphView *view, uint32_t index) {
    return &view->graph.nodes.items[index];
}

static inline bool is_comment(const TdNode *node) {
    return !strcmp(node->type.name, "comment");
}

static inline bool port_is_flow(Port port) {
    return port.kind == PORT_ENTRY || port.kind == PORT_EXIT;
}

// layout.c

float view_scale(const GraphView *view); // pixels to a unit
TdVec2 view_to_window(const GraphView *view, TdVec2 place);
TdGuiBox view_box_to_window(const GraphView *view, TdGuiBox box);
TdVec2 view_from_window(const GraphView *view, TdVec2 point);
TdVec2 node_place(const TdValue *node); // as its file has it
TdGuiBox node_box(const GraphView *view, uint32_t node);
uint32_t port_count(const TdNodeType *type, PortKind kind);
TdPin *port_pin(const GraphView *view, Port port); // NULL for an entry
TdVec2 port_place(const GraphView *view, Port port);
bool port_in_header(const GraphView *view, Port port);
// Where an input's value is shown; empty if it has a wire.
TdGuiBox value_box(const GraphView *view, Port input);
// The other end of an input's wire or of an exit's flow, if it has one.
Port port_far_end(const GraphView *view, Port port);
// The topmost node at a place, or -1. Only the title and the corner of a comment count.
int64_t node_at(const GraphView *view, TdVec2 place);
Port port_at(const GraphView *view, TdVec2 place);
// Brings the selection into view, or with none the whole graph.
void view_frame(GraphView *view, float least_zoom);

// edits.c: each edit is one step to undo.

bool view_selected(const GraphView *view, uint32_t node);
void view_select(GraphView *view, uint32_t node, bool selected);
// Why two ports cannot be joined, or NULL.
const char *join_refusal(const GraphView *view, Port a, Port b);
// The first port of a type of node that `from` could be joined to.
Port type_port_for(const GraphView *view, const TdNodeType *type, Port from);
void edit_join(GraphView *view, Port a, Port b);
void edit_unjoin(GraphView *view, Port port);
void edit_value(GraphView *view, Port input, const TdValue *value); // NULL for the default
void edit_add(GraphView *view, const TdNodeType *type, TdVec2 place, Port from);
void edit_move(GraphView *view, TdVec2 by);
void edit_delete(GraphView *view);
const char *view_copy(GraphView *view); // the selection as a graph's text, for this turn
void edit_paste(GraphView *view, const char *text, TdVec2 place);

// module.c, draw.c, canvas.c, popups.c

// What is wrong with a node, or how it stopped the focused game; or NULL.
const char *node_problem(const GraphView *view, const TdNode *node);

TdTint type_tint(const TdNodeType *type);
const char *value_text(TdEditor *editor, const TdValue *value);
void draw_graph(GraphView *view);
// From a port that gives to one that takes, in the window.
void draw_wire(const GraphView *view, Port port, TdVec2 from, TdVec2 to);
void canvas_draw(GraphView *view);
void popups_open_palette(GraphView *view, TdVec2 place, Port from);
void popups_open_value(GraphView *view, Port input);
void popups_draw(GraphView *view);

// tracing.c

TdEditorCall tracing_update;
void tracing_free(Tracing *tracing);
void tracing_toggle_breakpoint(GraphView *view, const char *id);
bool tracing_breaks_at(const GraphView *view, const char *id);
float tracing_glow(const GraphView *view, const TdNode *node); // 1 if it has just run, fading to 0
const char *tracing_value(const GraphView *view, const TdPin *output); // or NULL
