// JSON Schemas (draft 7) for projects, scenes and other data files.
#include "editor/cli/api/declarations.h"
#include "runtime/base/json.h"

static TdValue parse(const TdApi *api, const char *json) {
    TdValue value = td_object();
    TdError error;
    if (!td_json_parse(json, strlen(json), NULL, 1, api->arena, &value, &error))
        api->arena->failed = true;
    return value;
}

static void put(const TdApi *api, TdValue *object, const char *key, TdValue value) {
    td_value_set(api->arena, object, key, value);
}

static TdValue with(const TdApi *api, TdValue object, const char *key, TdValue value) {
    put(api, &object, key, value);
    return object;
}

static TdValue described(const TdApi *api, TdValue schema, const char *doc) {
    return doc ? with(api, schema, "description", td_string(doc)) : schema;
}

static TdValue typed(const TdApi *api, const char *type) {
    return with(api, td_object(), "type", td_string(type));
}

static TdValue closed_object(const TdApi *api, TdValue properties) {
    TdValue schema = with(api, typed(api, "object"), "additionalProperties", td_boolean(false));
    return with(api, schema, "properties", properties);
}

static TdValue list_of(const TdApi *api, TdValue item) {
    return with(api, typed(api, "array"), "items", item);
}

static TdValue counted(const TdApi *api, TdValue list, int64_t least, int64_t most) {
    return with(api, with(api, list, "minItems", td_integer(least)), "maxItems", td_integer(most));
}

static TdValue number_schema(const TdApi *api, const TdField *field, const char *type) {
    TdValue schema = typed(api, type);
    double minimum, maximum;
    td_api_range(field, &minimum, &maximum);
    if (field->flags & TD_FIELD_POSITIVE)
        put(api, &schema, "exclusiveMinimum", td_integer(0));
    if (isfinite(minimum))
        put(api, &schema, "minimum", td_number(minimum));
    if (isfinite(maximum))
        put(api, &schema, "maximum", td_number(maximum));
    return schema;
}

static TdValue choice_schema(const TdApi *api, const char *const *choices) {
    TdValue list = td_list();
    for (; *choices; choices++)
        td_value_add(api->arena, &list, NULL, td_string(*choices));
    return with(api, td_object(), "enum", list);
}

static TdValue type_schema(const TdApi *api, const TdType *type, int depth);

static TdValue kind_schema(const TdApi *api, const TdField *field, int depth) {
    int64_t floats = field->size / (int64_t)sizeof(float);
    switch (field->kind) {
    case TD_BOOL:
        return typed(api, "boolean");
    case TD_INT:
    case TD_UINT:
    case TD_INT64:
        return number_schema(api, field, "integer");
    case TD_FLOAT:
    case TD_DOUBLE:
        return number_schema(api, field, "number");
    case TD_VEC2:
    case TD_VEC3:
    case TD_VEC4:
    case TD_QUAT:
    case TD_COLOR:
        return counted(api, list_of(api, number_schema(api, field, "number")),
                       field->kind == TD_COLOR ? 3 : floats, floats);
    case TD_CHOICE:
        return choice_schema(api, field->choices);
    case TD_ENTITY:
    case TD_NAME:
    case TD_ASSET:
        return parse(api, "{\"type\": [\"string\", \"null\"]}");
    case TD_TEXT:
        return typed(api, "string");
    case TD_STRUCT:
        return type_schema(api, field->type, depth + 1);
    case TD_FIXED:
    case TD_ARRAY: {
        TdField element = td_field_element(field);
        TdValue list = list_of(api, kind_schema(api, &element, depth));
        int64_t count = field->size / element.size;
        return field->kind == TD_FIXED ? counted(api, list, count, count) : list;
    }
    case TD_DATA:
        break;
    }
    return td_object();
}

static TdValue type_schema(const TdApi *api, const TdType *type, int depth) {
    if (depth > TD_API_MOST_DEPTH)
        return typed(api, "object");
    TdValue properties = td_object();
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        if (!td_api_shows(field) || (field->flags & TD_FIELD_READ_ONLY))
            continue;
        TdValue schema = described(api, kind_schema(api, field, depth), field->doc);
        TdValue initial = td_api_default(api, field);
        if (initial.kind != TD_VALUE_NULL)
            put(api, &schema, "default", initial);
        put(api, &properties, field->name, schema);
    }
    return closed_object(api, properties);
}

static void write_schema(const TdApi *api, const char *title, TdValue properties) {
    TdValue head = parse(api, "{\"$schema\": \"http://json-schema.org/draft-07/schema#\","
                              "\"allowComments\": true, \"allowTrailingCommas\": true}");
    put(api, &head, "title", td_string(title));
    put(api, &properties, "$schema", typed(api, "string"));
    TdValue body = closed_object(api, properties);
    TdValue schema = td_value_merge(api->arena, &head, &body);
    td_json_write(&schema, TD_JSON_PRETTY, api->out);
    td_buffer_format(api->out, "\n");
}

#define FORMAT_PROPERTY                                                                            \
    "\"format\": {\"const\": 1, \"description\": \"The version of this file's format.\"}"

void td_api_write_project_schema(const TdApi *api) {
    TdValue properties =
        parse(api, "{" FORMAT_PROPERTY ","
                   "\"name\": {\"type\": \"string\", \"description\": \"The game's name.\"},"
                   "\"start_scene\": {\"type\": \"string\", \"description\": \"The first scene.\"},"
                   "\"plugins\": {\"type\": \"array\", \"items\": {\"type\": \"string\"},"
                   "  \"description\": \"Native plugins, by name.\"}}");

    TdValue systems = td_list(), extensions = td_object();
    const TdGameSystemDecl *system;
    for (size_t i = 0; (system = td_registry_at(api->registry, TD_KIND_SYSTEM, i)); i++)
        td_value_add(api->arena, &systems, NULL, td_string(system->name));
    put(api, &properties, "systems",
        described(api, list_of(api, with(api, td_object(), "enum", systems)),
                  "Run only these systems and those that they need."));

    const TdExtensionDecl *extension;
    for (size_t i = 0; (extension = td_registry_at(api->registry, TD_KIND_EXTENSION, i)); i++)
        put(api, &extensions, extension->settings.name,
            described(api, type_schema(api, &extension->settings, 0), extension->doc));
    put(api, &properties, "extensions",
        described(api, closed_object(api, extensions), "Settings, by extension."));
    write_schema(api, "Tandem project", properties);
}

void td_api_write_format_schema(const TdApi *api) {
    TdValue body = type_schema(api, &api->format->type, 0);
    const TdValue *properties = td_value_find(&body, "properties");
    const char *title = td_arena_format(api->arena, "Tandem %s", api->format->type.name);
    TdValue format = with(api, typed(api, "integer"), "minimum", td_integer(1));
    put(api, &format, "maximum", td_integer(api->format->version));
    if (properties && title)
        write_schema(api, title,
                     with(api, *properties, "format",
                          described(api, format, "The version of this file's format.")));
}

// Null drops a prefab's component.
static TdValue component_schema(const TdApi *api, const TdComponentDecl *component) {
    TdValue one = type_schema(api, &component->type, 0),
            schema = type_schema(api, &component->type, 0);
    put(api, &schema, "type",
        parse(api, component->repeatable ? "[\"object\", \"array\", \"null\"]"
                                         : "[\"object\", \"null\"]"));
    if (component->repeatable)
        put(api, &schema, "items", one);
    return described(api, schema, component->doc);
}

void td_api_write_scene_schema(const TdApi *api) {
    TdValue components = td_object();
    const TdComponentDecl *component;
    for (size_t i = 0; (component = td_registry_at(api->registry, TD_KIND_COMPONENT, i)); i++) {
        if (!component->internal)
            put(api, &components, component->type.name, component_schema(api, component));
    }
    TdValue entity = parse(
        api, "{\"id\": {\"type\": \"string\", \"description\": \"Names it within this file.\"},"
             "\"parent\": {\"type\": \"string\", \"description\": \"The id of its parent.\"},"
             "\"prefab\": {\"type\": \"string\","
             "  \"description\": \"A scene file to copy, which its components override.\"},"
             "\"overrides\": {\"type\": \"object\","
             "  \"description\": \"Components for entities inside the prefab, by id.\","
             "  \"additionalProperties\": {\"$ref\": "
             "    \"#/properties/entities/items/properties/components\"}}}");
    put(api, &entity, "components", closed_object(api, components));
    TdValue properties = parse(api, "{" FORMAT_PROPERTY "}");
    put(api, &properties, "entities", list_of(api, closed_object(api, entity)));
    write_schema(api, "Tandem scene", properties);
}
