// The types of node that come from declarations: each function, field and event of each system.
#include "scripting/graph/internal.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    FURTHER_ARGUMENTS = 3 // the pins that stand for a "..."
};

const char *td_graph_format(TdGraph *graph, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : td_arena_alloc(&graph->arena, (size_t)length + 1);
    if (!text)
        return "";
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void td_pins_add(TdGraph *graph, TdPins *pins, TdPin pin) {
    if (pins->count == pins->capacity) {
        const uint32_t capacity = pins->capacity * 2 + 2;
        TdPin *items = td_arena_alloc(&graph->arena, capacity * sizeof *items);
        if (!items)
            return;
        if (pins->count)
            memcpy(items, pins->items, pins->count * sizeof *items);
        *pins = (TdPins){items, pins->count, capacity};
    }
    pins->items[pins->count++] = pin;
}

TdPin *td_pins_find(const TdPins *pins, const char *name) {
    for (uint32_t i = 0; i < pins->count; i++)
        if (!strcmp(pins->items[i].name, name))
            return &pins->items[i];
    return NULL;
}

static void add_parameters(TdGraph *graph, TdPins *pins, const TdParameter *from, int count) {
    for (int i = 0; pins && i < count; i++) {
        const char *name = *from[i].name ? from[i].name : "result";
        if (td_pins_find(pins, name))
            name = td_graph_format(graph, "%s%d", name, i + 1);
        td_pins_add(graph, pins,
                    (TdPin){.name = name,
                            .type = from[i].type,
                            .optional = from[i].optional,
                            .initial = from[i].initial});
    }
}

bool td_pins_declare(TdGraph *graph, const char *text, TdPins *parameters, TdPins *results,
                     TdError *error) {
    const TdFunction function = {td_graph_format(graph, "node%s", *text ? text : "()"),
                                 .native = graph};
    TdSignature signature;
    if (!td_signature_parse(&function, "graph", &graph->arena, &signature, error)) {
        graph->arena.failed |= strstr(error->message, TD_OUT_OF_MEMORY) != NULL;
        return false;
    }
    add_parameters(graph, parameters, signature.parameters, signature.parameter_count);
    add_parameters(graph, results, signature.results, signature.result_count);
    return true;
}

void td_graph_add_type(TdGraph *graph, TdNodeType type) {
    const bool flows = type.role == TD_NODE_EVENT || td_node_has_entry(&type);
    if (flows && type.role != TD_NODE_RETURN && !type.exits.count)
        td_pins_add(graph, &type.exits, (TdPin){.name = "next"});
    type.doc = type.doc ? type.doc : "";
    graph->arena.failed |= !TD_APPEND(&graph->types, NULL, type);
}

const TdNodeType *td_graph_find_type(const TdGraph *graph, const char *name) {
    for (uint32_t i = 0; i < graph->types.count; i++)
        if (!strcmp(graph->types.items[i].name, name))
            return &graph->types.items[i];
    return NULL;
}

// "play_music" gives "Play music".
static const char *title_of(TdGraph *graph, const char *before, const char *name) {
    char *title = td_arena_format(&graph->arena, "%s%s", before, name);
    if (!title)
        return "";
    for (char *at = title; *at; at++)
        if (*at == '_')
            *at = ' ';
    if (*title >= 'a' && *title <= 'z')
        *title = (char)(*title - 'a' + 'A');
    return title;
}

static void add_function(TdGraph *graph, const TdSignature *signature) {
    const char *table = signature->table, *name = signature->name;
    const bool global = !strcmp(table, "_G"), own = signature->is_method && !strcmp(table, "self");
    if (!strcmp(table, "property")) // these declare, as a Property node does
        return;
    TdNodeType type = {
        .name = global ? name
                       : td_graph_format(graph, "%s%c%s", table, signature->is_method ? ':' : '.',
                                         name),
        .title = title_of(graph, "", name),
        .group = global ? "Lua" : title_of(graph, "", table),
        .doc = signature->function->doc,
        .role = TD_NODE_CALL,
    };
    type.code = signature->is_method && !own ? td_graph_format(graph, "$1:%s($*)", name)
                                             : td_graph_format(graph, "%s($*)", type.name);
    if (signature->is_method && !own) {
        const bool entity = !strcmp(table, "entity");
        td_pins_add(graph, &type.inputs,
                    (TdPin){.name = table,
                            .type = entity ? TD_PARAMETER_ENTITY : TD_PARAMETER_HANDLE,
                            .optional = entity,
                            .receiver = entity});
    }
    add_parameters(graph, &type.inputs, signature->parameters + signature->is_method,
                   signature->parameter_count - signature->is_method);
    for (int i = 1; signature->variadic && i <= FURTHER_ARGUMENTS; i++)
        td_pins_add(graph, &type.inputs,
                    (TdPin){.name = td_graph_format(graph, "argument%d", i), .optional = true});
    add_parameters(graph, &type.outputs, signature->results, signature->result_count);
    if (signature->more_results)
        add_parameters(graph, &type.outputs, &(TdParameter){.name = ""}, 1);
    td_graph_add_type(graph, type);
}

static TdParameterType type_of_field(const TdField *field) {
    static const TdParameterType types[] = {
        [TD_BOOL] = TD_PARAMETER_BOOLEAN,  [TD_INT] = TD_PARAMETER_INTEGER,
        [TD_UINT] = TD_PARAMETER_INTEGER,  [TD_INT64] = TD_PARAMETER_INTEGER,
        [TD_FLOAT] = TD_PARAMETER_NUMBER,  [TD_DOUBLE] = TD_PARAMETER_NUMBER,
        [TD_VEC2] = TD_PARAMETER_VEC2,     [TD_VEC3] = TD_PARAMETER_VEC3,
        [TD_VEC4] = TD_PARAMETER_TABLE,    [TD_QUAT] = TD_PARAMETER_QUAT,
        [TD_COLOR] = TD_PARAMETER_COLOR,   [TD_CHOICE] = TD_PARAMETER_STRING,
        [TD_ENTITY] = TD_PARAMETER_ENTITY, [TD_NAME] = TD_PARAMETER_STRING,
        [TD_ASSET] = TD_PARAMETER_STRING,  [TD_STRUCT] = TD_PARAMETER_TABLE,
        [TD_FIXED] = TD_PARAMETER_TABLE,   [TD_ARRAY] = TD_PARAMETER_TABLE,
        [TD_TEXT] = TD_PARAMETER_STRING,   [TD_DATA] = TD_PARAMETER_ANY,
    };
    return types[field->kind];
}

// Null where the field has no default that a pin could show.
static TdValue default_of(TdGraph *graph, const TdField *field) {
    if (field->kind == TD_NAME || field->kind == TD_ASSET || field->kind == TD_TEXT)
        return td_string(field->initial.text ? field->initial.text : "");
    TdField alone = *field;
    alone.offset = 0;
    void *object = field->kind <= TD_CHOICE ? td_arena_alloc(&graph->arena, field->size) : NULL;
    if (!object)
        return (TdValue){0};
    td_field_init(&alone, object);
    return td_field_to_value(&alone, object, &(TdToValue){&graph->arena, .readable = true});
}

static void add_field(TdGraph *graph, const char *component, const TdField *field, bool setter) {
    const char *verb = setter ? "set" : "get";
    TdNodeType type = {
        .name = td_graph_format(graph, "%s.%s.%s", verb, component, field->name),
        .title = title_of(graph, td_graph_format(graph, "%s %s ", verb, component), field->name),
        .group = title_of(graph, "", component),
        .doc = field->doc,
        .role = setter ? TD_NODE_CALL : TD_NODE_VALUE,
        .code = td_graph_format(graph, "$1:%s(\"%s\", \"%s\"%s)", verb, component, field->name,
                                setter ? ", $2" : ""),
    };
    TdPin value = {"value", field->doc, type_of_field(field), .choices = field->choices};
    if (setter)
        value.initial = default_of(graph, field);
    value.optional = value.initial.kind != TD_VALUE_NULL || field->kind == TD_ENTITY;
    td_pins_add(graph, &type.inputs,
                (TdPin){"entity", .type = TD_PARAMETER_ENTITY, .optional = true, .receiver = true});
    td_pins_add(graph, setter ? &type.inputs : &type.outputs, value);
    td_graph_add_type(graph, type);
}

static void add_component(TdGraph *graph, const TdComponentDecl *component) {
    for (size_t i = 0; !component->internal && i < component->type.fields.count; i++) {
        const TdField *field = &component->type.fields.items[i];
        if (!(field->flags & TD_FIELD_INTERNAL))
            add_field(graph, component->type.name, field, false);
        if (!(field->flags & (TD_FIELD_INTERNAL | TD_FIELD_READ_ONLY)))
            add_field(graph, component->type.name, field, true);
    }
}

static void add_event(TdGraph *graph, const TdEventDecl *event, bool wait) {
    const char *name = event->type.name;
    TdNodeType type = {
        .name = td_graph_format(graph, "%s.%s", wait ? "wait" : "on", name),
        .title = title_of(graph, wait ? "Wait for " : "On ", name),
        .group = wait ? "Waits" : "Events",
        .doc = event->doc,
        .role = wait ? TD_NODE_WAIT_EVENT : TD_NODE_EVENT,
        .code = td_graph_format(graph, "on_%s", name),
    };
    for (size_t i = 0; i < event->type.fields.count; i++) {
        const TdField *field = &event->type.fields.items[i];
        if (!(field->flags & TD_FIELD_INTERNAL))
            td_pins_add(graph, &type.outputs,
                        (TdPin){field->name, field->doc, type_of_field(field)});
    }
    td_graph_add_type(graph, type);
}

void td_graph_add_declared_types(TdGraph *graph) {
    const TdGameSystemDecl *system;
    for (size_t n = 0; (system = td_registry_at(graph->def.registry, TD_KIND_SYSTEM, n)); n++) {
        const TdSignature *signatures = td_registry_signatures(graph->def.registry, system);
        for (size_t i = 0; i < system->functions.count; i++)
            add_function(graph, &signatures[i]);
        for (size_t i = 0; i < system->components.count; i++)
            add_component(graph, &system->components.items[i]);
        for (size_t i = 0; i < system->events.count; i++) {
            add_event(graph, &system->events.items[i], false);
            add_event(graph, &system->events.items[i], true);
        }
    }
}

// `text` is "name(parameters) -> results -- documentation".
static bool add_module_type(TdGraph *graph, const char *module, const char *text, TdError *error) {
    const char *dashes = strstr(text, " -- ");
    const int length = (int)strcspn(text, "("),
              end = dashes ? (int)(dashes - text) : (int)strlen(text);
    const char *name = td_graph_format(graph, "%.*s", length, text);
    if (!td_graph_is_name(name) || length >= end)
        return td_fail(error,
                       "expected a signature, such as: ---@node double(n: number) -> number");
    TdNodeType type = {
        .name = td_graph_format(graph, "%s/%s", module, name),
        .title = title_of(graph, "", name),
        .group = module,
        .doc = dashes ? dashes + 4 : NULL,
        .role = TD_NODE_CALL,
        .code = td_graph_format(graph, "require(%s).%s($*)",
                                td_emit_literal(graph, (TdValue[]){td_string(module)}), name),
    };
    if (!td_pins_declare(graph, td_graph_format(graph, "%.*s", end - length, text + length),
                         &type.inputs, &type.outputs, error))
        return false;
    td_graph_add_type(graph, type);
    return true;
}

bool td_graph_add_module_types(TdGraph *graph, const char *path, const char *source,
                               TdError *error) {
    static const char mark[] = "---@node ";
    char *module = td_arena_text(&graph->arena, path, strlen(path) - strlen(".lua"));
    if (!module)
        return td_fail_memory(error);
    for (char *slash = module; (slash = strchr(slash, '/'));)
        *slash = '.';
    int line = 1;
    for (const char *at = source; *at; line++) {
        const int length = (int)strcspn(at, "\n"), skipped = sizeof mark - 1;
        if (!strncmp(at, mark, skipped) &&
            !add_module_type(graph, module,
                             td_graph_format(graph, "%.*s", length - skipped, at + skipped),
                             error)) {
            error->file[0] = 0;
            td_error_locate(error, path, line);
            return false;
        }
        at += length + (at[length] != 0);
    }
    return true;
}
