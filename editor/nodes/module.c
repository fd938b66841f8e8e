// The node editor's place in the shell: a panel for each graph, and its commands.
#include "editor/nodes/view.h"

#define LEAST_OPENING_ZOOM 0.7f

static bool read_file(void *assets, const char *path, TdBuffer *out, TdError *error) {
    return td_assets_read(assets, path, out, error);
}

// The rest of an error's message, if it begins by naming the node.
static const char *said_of(const GraphView *view, const TdError *error, const TdNode *node) {
    const char *prefix = td_editor_format(view->editor, "node \"%s\": ", node->id);
    return strncmp(error->message, prefix, strlen(prefix)) ? NULL : error->message + strlen(prefix);
}

const char *node_problem(const GraphView *view, const TdNode *node) {
    return node->problem || !*view->tracing.fault.message
               ? node->problem
               : said_of(view, &view->tracing.fault, node);
}

// Only loading the graph shows a mistake inside a Lua node.
static void try_loading(GraphView *view, const TdGameResource *resource) {
    TdError error;
    TdAssetId id;
    TdAsset *asset = td_names_add(td_resource_names(resource), view->document->path, &id, &error)
                         ? td_assets_acquire(td_resource_assets(resource), id, "script", &error)
                         : NULL;
    for (uint32_t i = 0; !asset && i < view->graph.own_count; i++) {
        TdNode *node = view_node(view, i);
        const char *problem = said_of(view, &error, node);
        if (problem) {
            node->problem = td_arena_format(&view->graph.arena, "%s", problem);
            view->graph.problem_count++;
            return;
        }
    }
    if (!asset)
        view->trouble = error;
    td_asset_release(asset);
}

static void refresh(GraphView *view) {
    TdWorkspace *workspace = view->editor->workspace;
    const TdDocument *document = view->document;
    if (view->registry && view->serial == td_workspace_serial(workspace))
        return;
    // A change to another file waits, so that it does not take a node or a wire out of the hand.
    if (view->registry && view->version == document->version && (view->gesture || view->has_popup))
        return;
    view->version = document->version;
    const TdGameResource *resource = td_workspace_resource(workspace);
    td_graph_free(&view->graph);
    if (view->registry)
        td_registry_release(view->registry);
    view->registry = td_registry_retain(td_resource_registry(resource));
    view->serial = td_workspace_serial(workspace);
    view->gesture = GESTURE_NONE;
    view->port = (Port){0};
    view->trouble = document->broken ? document->error : (TdError){0};

    TdArena *arena = &view->graph.arena;
    TdValue nodes = td_list();
    for (uint32_t i = 0; i < document->entries.count; i++)
        td_value_add(arena, &nodes, NULL, td_value_copy(arena, &document->entries.items[i]->value));
    const TdGraphDef def = {view->registry, document->path, read_file,
                            td_resource_assets(resource)};
    if (!td_graph_compile(&view->graph, &def, &nodes, &view->trouble))
        view->graph.own_count = 0;
    else if (!view->graph.problem_count && !document->broken)
        try_loading(view, resource);
}

// The panel -------------------------------------------------------------------------------------

static void draw_problems(GraphView *view) {
    const TdGraph *graph = &view->graph;
    TdError error = *view->tracing.fault.message ? view->tracing.fault : view->trouble;
    const bool sound = !*error.message && td_graph_check(graph, &error);
    td_gui_same_line_gap(td_gui_scaled(12));
    td_gui_mark("problems", (TdGuiBox){0}, sound ? "none" : error.message);
    if (sound) {
        td_gui_align_text();
        td_gui_text(TD_TINT_DIM, TD_ICON_CHECK " No problems");
        return;
    }
    const char *more = graph->problem_count > 1 ? td_editor_format(view->editor, " (and %u more)",
                                                                   graph->problem_count - 1)
                                                : "";
    if (!td_gui_tinted_button(
            td_editor_format(view->editor, TD_ICON_ERROR " %s%s##problem", error.message, more),
            0x5a3036ff, 0))
        return;
    for (uint32_t i = 0; i < graph->own_count; i++)
        view_select(view, i, node_problem(view, view_node(view, i)));
    view_frame(view, 0.15f);
}

static void draw_bar(GraphView *view, TdGuiBox area) {
    td_gui_set_cursor((TdVec2){area.x + td_gui_scaled(6), area.y + td_gui_scaled(4)});
    view->wants_palette |= td_gui_button(TD_ICON_ADD " Add node");
    td_gui_same_line();
    if (td_gui_icon_button(TD_ICON_FRAME, "Frame", false))
        view_frame(view, 0.15f);
    td_gui_same_line();
    view->shows_lua ^= td_gui_icon_button(TD_ICON_SCRIPT, "Show the Lua", view->shows_lua);
    if (*view->tracing.title) {
        td_gui_same_line_gap(td_gui_scaled(12));
        td_gui_align_text();
        td_gui_text(TD_TINT_WARNING, TD_ICON_EYE " %s", view->tracing.title);
        td_gui_mark("following", td_gui_item_box(), view->tracing.running ? "running" : "paused");
    }
    draw_problems(view);
}

static void draw_lua(GraphView *view, TdGuiBox box) {
    td_gui_set_cursor((TdVec2){box.x, box.y});
    td_gui_begin_child("Lua", (TdVec2){box.width, box.height}, TD_CHILD_PADDED | TD_CHILD_SIDEWAYS);
    td_gui_push_font(TD_FONT_CODE);
    td_gui_push_spacing(0, 0);
    const char *at = view->graph.problem_count ? "-- Mend the problems first.\n"
                                               : td_buffer_text(&view->graph.lua);
    for (int line = 1; *at; line++) {
        const TdNode *node = td_graph_node_at(&view->graph, line);
        const bool lit = node && view_selected(view, (uint32_t)(node - view->graph.nodes.items));
        const int length = (int)strcspn(at, "\n");
        td_gui_text(lit ? TD_TINT_ACCENT : TD_TINT_LABEL, "%.*s", length, at);
        at += length + (at[length] != 0);
    }
    td_gui_pop_spacing();
    td_gui_pop_font();
    td_gui_end_child();
}

static void draw_panel(TdEditor *editor, void *state) {
    (void)editor;
    GraphView *view = state;
    refresh(view);
    if (view->document->broken) {
        td_gui_placeholder(TD_ICON_ALERT,
                           td_error_text(&view->trouble, (char[TD_ERROR_TEXT_SIZE]){0}));
        return;
    }
    const TdGuiBox area = td_gui_area();
    const float bar = td_gui_row_height() + td_gui_scaled(8),
                side = view->shows_lua ? floorf(area.width * 0.4f) : 0;
    view->canvas = (TdGuiBox){area.x, area.y + bar, area.width - side, area.height - bar};
    if (view->zoom == 0)
        view_frame(view, LEAST_OPENING_ZOOM);
    draw_bar(view, area);
    if (side > 0)
        draw_lua(view,
                 (TdGuiBox){area.x + area.width - side, area.y + bar, side, area.height - bar});
    canvas_draw(view);
}

static void close_panel(TdEditor *editor, void *state) {
    (void)editor;
    GraphView *view = state;
    view->document->view = NULL;
    tracing_free(&view->tracing);
    td_graph_free(&view->graph);
    if (view->registry)
        td_registry_release(view->registry);
    TD_DELETE(NULL, view);
}

static bool open_file(TdEditor *editor, void *state, const char *path) {
    (void)state;
    if (!td_text_ends_with(path, TD_GRAPH_EXTENSION))
        return false;
    if (td_editor_show_panel(editor, path, true))
        return true;
    TdError error;
    td_fail_memory(&error);
    TdDocument *document = td_workspace_document(editor->workspace, path, &error);
    GraphView *view = document ? TD_NEW(NULL, GraphView) : NULL;
    const TdPanel panel = {path,       TD_ICON_GRAPH, TD_DOCK_CENTER,
                           draw_panel, TD_PANEL_BARE, td_editor_file_title(editor, path),
                           document,   close_panel};
    if (view && td_editor_add_panel(editor, &panel, view)) {
        view->editor = editor;
        view->document = document;
        document->view = view;
    } else {
        TD_DELETE(NULL, view);
        td_editor_report(editor, &error);
    }
    return true;
}

// Commands --------------------------------------------------------------------------------------

// The view of the document that is being worked on, up to date; or NULL.
static GraphView *active(const TdEditor *editor) {
    GraphView *view = view_of_document(editor->document);
    return view && !view->document->broken && view->zoom > 0 ? view : NULL;
}

static GraphView *fresh(const TdEditor *editor) {
    GraphView *view = editor->document->view;
    refresh(view);
    return view;
}

static bool has_graph(TdEditor *editor, void *state) {
    (void)state;
    return active(editor);
}

static bool has_selection(TdEditor *editor, void *state) {
    return has_graph(editor, state) && editor->document->selection.count;
}

static void add_node(TdEditor *editor, void *state) {
    (void)state;
    fresh(editor)->wants_palette = true;
    td_editor_redraw(editor, 0);
}

static void copy(TdEditor *editor, void *state) {
    (void)state;
    td_gui_set_clipboard(view_copy(fresh(editor)));
}

static void delete_nodes(TdEditor *editor, void *state) {
    (void)state;
    edit_delete(fresh(editor));
}

static void cut(TdEditor *editor, void *state) {
    copy(editor, state);
    delete_nodes(editor, state);
}

static void paste_text(GraphView *view, const char *text) {
    const TdGuiBox canvas = view->canvas;
    const TdVec2 middle = {canvas.x + canvas.width / 2, canvas.y + canvas.height / 2};
    edit_paste(view, text,
               view_from_window(view, td_gui_box_holds(canvas, td_gui_pointer()) ? td_gui_pointer()
                                                                                 : middle));
}

static void paste(TdEditor *editor, void *state) {
    (void)state;
    const char *text = td_gui_clipboard();
    paste_text(fresh(editor), text ? text : "");
}

static void duplicate(TdEditor *editor, void *state) {
    (void)state;
    GraphView *view = fresh(editor);
    paste_text(view, view_copy(view));
}

static void select_all(TdEditor *editor, void *state) {
    (void)state;
    GraphView *view = fresh(editor);
    for (uint32_t i = 0; i < view->graph.own_count; i++)
        view_select(view, i, true);
}

static void frame(TdEditor *editor, void *state) {
    (void)state;
    view_frame(fresh(editor), 0.15f);
}

static void toggle_breakpoints(TdEditor *editor, void *state) {
    (void)state;
    GraphView *view = fresh(editor);
    for (uint32_t i = 0; i < view->graph.own_count; i++)
        if (view_selected(view, i))
            tracing_toggle_breakpoint(view, view_node(view, i)->id);
}

static bool create_graph(TdEditor *editor, void *state, const char *name, TdError *error) {
    const char *path = td_editor_create_file(
        editor, name, TD_GRAPH_EXTENSION,
        "{\n  \"format\": 1,\n  \"nodes\": [\n"
        "    {\"id\": \"start\", \"type\": \"on.start\", \"at\": [0, 0]},\n"
        "    {\"id\": \"update\", \"type\": \"on.update\", \"at\": [0, 160]}\n  ]\n}\n",
        error);
    return path && open_file(editor, state, path);
}

static void new_graph(TdEditor *editor, void *state) {
    td_editor_ask(editor, &(TdQuestion){"New node graph", "Its path within the project.", "script",
                                        "Create", create_graph, state});
}

#define CONTROL TD_MODIFIER_CONTROL

static const TdEditorCommand commands[] = {
    {"New node graph", "File", TD_ICON_GRAPH, new_graph},
    {"Cut", "Edit", TD_ICON_CUT, cut, {TD_KEY_X, CONTROL}, .enabled = has_selection},
    {"Copy", "Edit", TD_ICON_COPY, copy, {TD_KEY_C, CONTROL}, .enabled = has_selection},
    {"Paste", "Edit", TD_ICON_PASTE, paste, {TD_KEY_V, CONTROL}, .enabled = has_graph},
    {"Duplicate",
     "Edit",
     TD_ICON_DUPLICATE,
     duplicate,
     {TD_KEY_D, CONTROL},
     .enabled = has_selection},
    {"Delete", "Edit", TD_ICON_DELETE, delete_nodes, {TD_KEY_DELETE}, .enabled = has_selection},
    {"Select all", "Edit", NULL, select_all, {TD_KEY_A, CONTROL}, .enabled = has_graph},
    {"Add node", "Edit", TD_ICON_ADD, add_node, {TD_KEY_SPACE}, .enabled = has_graph},
    {"Toggle breakpoint",
     "Play",
     TD_ICON_BUG,
     toggle_breakpoints,
     {TD_KEY_B},
     .enabled = has_selection},
    {"Frame nodes", "View", TD_ICON_FRAME, frame, {TD_KEY_F}, .enabled = has_graph},
};

// After play mode, so that it sees the ticks of this turn.
TD_EDITOR_MODULE(nodes, .order = 100, .update = tracing_update, .commands = TD_LIST(commands),
                 .open_file = open_file);
