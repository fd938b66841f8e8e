// Reading a graph's file and those that it uses, and the compiler's passes in order.
#include "scripting/graph/internal.h"

#include "runtime/base/json.h"
#include "runtime/base/project_path.h"
#include "runtime/base/text.h"

#include <stdarg.h>
#include <stdio.h>

void td_node_fail(TdGraph *graph, TdNode *node, const char *format, ...) {
    if (node->problem)
        return;
    char text[TD_ERROR_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    node->problem = td_graph_format(graph, "%s", text);
    graph->problem_count++;
}

bool td_node_check(const TdNode *node, TdError *error) {
    return !node->problem || td_fail_value(error, node->source, "node \"%s\": %s",
                                           node->id + strlen(node->scope), node->problem);
}

bool td_graph_check(const TdGraph *graph, TdError *error) {
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (!td_node_check(&graph->nodes.items[i], error))
            return false;
    return true;
}

TdNode *td_graph_find(const TdGraph *graph, const char *id) {
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (!strcmp(graph->nodes.items[i].id, id))
            return &graph->nodes.items[i];
    return NULL;
}

TdNode *td_graph_node_at(const TdGraph *graph, int line) {
    return line > 0 && (uint32_t)line <= graph->lines.count ? graph->lines.items[line - 1] : NULL;
}

static const char *text_of(const TdValue *object, const char *key) {
    const TdValue *value = td_value_find(object, key);
    return value && value->kind == TD_VALUE_STRING ? value->text : "";
}

const char *td_node_setting(const TdNode *node, const char *name) {
    return text_of(td_value_find(node->source, "values"), name);
}

static bool is_word(const char *text) {
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return length && !text[length] && (*text < '0' || *text > '9');
}

bool td_graph_is_name(const char *text) {
    const char *const *keyword = TD_NAMES(
        "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if",
        "in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while");
    while (*keyword && strcmp(*keyword, text) != 0)
        keyword++;
    return !*keyword && is_word(text);
}

static void check_node(TdGraph *graph, TdNode *node) {
    TdError error;
    if (!td_value_check_keys(node->source, "a node",
                             TD_NAMES("id", "type", "at", "values", "wires", "flow"), &error))
        td_node_fail(graph, node, "%s", error.message);
    if (!is_word(text_of(node->source, "id")))
        td_node_fail(graph, node,
                     "a node needs an \"id\" of letters, digits and _, with no digit first");
    if (td_graph_find(graph, node->id) != node)
        td_node_fail(graph, node, "another node has this id");
    for (const char *const *key = TD_NAMES("values", "wires", "flow"); *key; key++) {
        const TdValue *member = td_value_find(node->source, *key);
        if (member && !td_value_is_object(member))
            td_node_fail(graph, node, "\"%s\" must be an object, with a member for each pin", *key);
    }
}

static bool add_nodes(TdGraph *graph, const TdValue *nodes, const char *scope, TdError *error) {
    if (graph->nodes.count + nodes->count > TD_GRAPH_MOST_NODES)
        return td_fail(error, "a graph may have %d nodes at most", TD_GRAPH_MOST_NODES);
    for (uint32_t i = 0; i < nodes->count; i++) {
        const TdValue *source = &nodes->items[i];
        const TdNode node = {td_graph_format(graph, "%s%s", scope, text_of(source, "id")), scope,
                             source, .type.name = text_of(source, "type")};
        if (!TD_APPEND(&graph->nodes, NULL, node))
            return td_fail_memory(error);
        check_node(graph, &graph->nodes.items[graph->nodes.count - 1]);
    }
    return true;
}

static const TdValue *parse(TdGraph *graph, const char *path, const void *text, size_t size,
                            TdError *error) {
    TdValue root;
    if (!td_json_parse(text, size, path, 1, &graph->arena, &root, error) ||
        !td_value_check_format(&root, TD_GRAPH_FORMAT, error) ||
        !td_value_check_keys(&root, "a graph", TD_NAMES("$schema", "format", "nodes"), error))
        return NULL;
    const TdValue *nodes = td_value_find(&root, "nodes");
    if (nodes && nodes->kind == TD_VALUE_LIST)
        return nodes;
    td_fail_value(error, &root, "a graph needs a list of \"nodes\"");
    return NULL;
}

static bool use_file(TdGraph *graph, const char *path, const char *scope, TdError *error) {
    const bool module = td_text_ends_with(path, ".lua");
    if (!module && !td_text_ends_with(path, TD_GRAPH_EXTENSION))
        return td_fail(error, "\"file\" must name a .lua or a " TD_GRAPH_EXTENSION " file");
    TdBuffer text = {0};
    bool ok =
        graph->def.read(graph->def.user, path, &text, error) && td_text_decode(&text, path, error);
    if (ok && module) {
        ok = td_graph_add_module_types(graph, path, td_buffer_text(&text), error);
    } else if (ok) {
        const TdValue *nodes = parse(graph, path, td_buffer_text(&text), text.size, error);
        ok = nodes && add_nodes(graph, nodes, scope, error);
    }
    td_buffer_free(&text);
    return ok;
}

// Each file is taken in once, however many ask for it.
static void use_files(TdGraph *graph) {
    TdValue used = td_object();
    td_value_add(&graph->arena, &used, graph->def.path, td_boolean(true));
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const TdNode *node = &graph->nodes.items[i];
        const char *path = td_node_setting(node, "file");
        if (!td_node_is(node, "use") || !*path)
            continue;
        char tidy[TD_PROJECT_PATH_SIZE];
        TdError error;
        if (td_project_path_tidy(path, tidy, &error)) // its nodes are named after it
            path = td_graph_format(graph, "%s", tidy);
        if (td_value_find(&used, path))
            continue;
        td_value_add(&graph->arena, &used, path, td_boolean(true));
        if (!use_file(graph, path, td_graph_format(graph, "%s_", node->id), &error))
            td_node_fail(graph, &graph->nodes.items[i], "%s",
                         td_error_text(&error, (char[TD_ERROR_TEXT_SIZE]){0}));
    }
}

bool td_graph_compile(TdGraph *graph, const TdGraphDef *def, const TdValue *nodes, TdError *error) {
    graph->def = *def;
    td_graph_add_builtin_types(graph);
    td_graph_add_declared_types(graph);
    if (!add_nodes(graph, nodes, "", error))
        return false;
    graph->own_count = graph->nodes.count;
    use_files(graph);
    td_graph_shape_nodes(graph);
    td_graph_join_nodes(graph);
    if (!graph->problem_count && !graph->arena.failed)
        td_emit_script(graph);
    return (!graph->arena.failed && !graph->lua.failed) || td_fail_memory(error);
}

bool td_graph_compile_text(TdGraph *graph, const TdGraphDef *def, const void *text, size_t size,
                           TdError *error) {
    const TdValue *nodes = parse(graph, def->path, text, size, error);
    return nodes && td_graph_compile(graph, def, nodes, error);
}

void td_graph_free(TdGraph *graph) {
    td_arena_free(&graph->arena);
    TD_FREE_ARRAY(&graph->types, NULL);
    TD_FREE_ARRAY(&graph->nodes, NULL);
    TD_FREE_ARRAY(&graph->lines, NULL);
    td_buffer_free(&graph->lua);
    *graph = (TdGraph){0};
}
