// A system's declared types as data, and back.
#include "runtime/game/save_section.h"

enum {
    MOST_NESTING = 16,
    MOST_MEMBERS = 4096, // fields of a type, choices of a field, or components of a system
    MOST_TYPE_BYTES = 16 << 20,
    MOST_SCHEMA_BYTES = 1 << 20,
};

// Kinds are stored by name, so that TdKind is free to change.
static const char *const kind_names[] = {
    [TD_BOOL] = "bool",     [TD_INT] = "int",       [TD_UINT] = "uint",   [TD_INT64] = "int64",
    [TD_FLOAT] = "float",   [TD_DOUBLE] = "double", [TD_VEC2] = "vec2",   [TD_VEC3] = "vec3",
    [TD_VEC4] = "vec4",     [TD_QUAT] = "quat",     [TD_COLOR] = "color", [TD_CHOICE] = "choice",
    [TD_ENTITY] = "entity", [TD_NAME] = "name",     [TD_ASSET] = "asset", [TD_STRUCT] = "struct",
    [TD_FIXED] = "fixed",   [TD_ARRAY] = "array",   [TD_TEXT] = "text",   [TD_DATA] = "data",
};

static bool type_to_value(const TdType *type, int depth, TdArena *arena, TdValue *value);

static bool field_to_value(const TdField *field, int depth, TdArena *arena, TdValue *value) {
    bool has_items = field->kind == TD_FIXED || field->kind == TD_ARRAY;
    TdKind inner = has_items ? field->element : field->kind;
    *value = td_object();
    td_value_add(arena, value, "name", td_string(field->name));
    td_value_add(arena, value, "offset", td_integer(field->offset));
    td_value_add(arena, value, "size", td_integer(field->size));
    td_value_add(arena, value, "kind", td_string(kind_names[field->kind]));
    if (has_items)
        td_value_add(arena, value, "element", td_string(kind_names[inner]));
    if (field->flags & TD_FIELD_LABEL)
        td_value_add(arena, value, "label", td_boolean(true));
    if (inner == TD_CHOICE) {
        TdValue choices = td_list();
        for (const char *const *choice = field->choices; *choice; choice++)
            td_value_add(arena, &choices, NULL, td_string(*choice));
        td_value_add(arena, value, "choices", choices);
    }
    if (inner == TD_STRUCT) {
        TdValue type;
        if (!type_to_value(field->type, depth + 1, arena, &type))
            return false;
        td_value_add(arena, value, "type", type);
    }
    return true;
}

static bool type_to_value(const TdType *type, int depth, TdArena *arena, TdValue *value) {
    TdValue fields = td_list(), field;
    if (depth > MOST_NESTING)
        return false;
    for (size_t i = 0; i < type->fields.count; i++) {
        if (!field_to_value(&type->fields.items[i], depth, arena, &field))
            return false;
        td_value_add(arena, &fields, NULL, field);
    }
    *value = td_object();
    td_value_add(arena, value, "size", td_integer(type->size));
    td_value_add(arena, value, "fields", fields);
    return true;
}

static bool system_to_value(const TdGameSystemDecl *system, TdArena *arena, TdValue *value) {
    TdValue state, components = td_list();
    if (!type_to_value(&system->state, 0, arena, &state))
        return false;
    for (size_t i = 0; i < system->components.count; i++) {
        const TdComponentDecl *decl = &system->components.items[i];
        TdValue component;
        if (!type_to_value(&decl->type, 0, arena, &component))
            return false;
        td_value_add(arena, &component, "name", td_string(decl->type.name));
        td_value_add(arena, &component, "on_every_entity", td_boolean(decl->on_every_entity));
        td_value_add(arena, &component, "repeatable", td_boolean(decl->repeatable));
        td_value_add(arena, &components, NULL, component);
    }
    *value = td_object();
    td_value_add(arena, value, "state", state);
    td_value_add(arena, value, "components", components);
    return true;
}

bool td_schema_write(const TdGameSystemDecl *system, TdBuffer *out, TdError *error) {
    TdArena arena = {0};
    TdValue schema;
    bool fits = system_to_value(system, &arena, &schema), have_memory = !arena.failed;
    if (fits && have_memory)
        td_value_pack(&schema, out);
    td_arena_free(&arena);
    if (!have_memory || out->failed)
        return td_fail_memory(error);
    return (fits && out->size <= MOST_SCHEMA_BYTES) ||
           td_fail(error,
                   "it could not be saved: its types nest more than %d deep, or are too many",
                   MOST_NESTING);
}

static const TdValue *member(const TdValue *object, const char *key, TdValueKind kind) {
    const TdValue *value = td_value_find(object, key);
    if (!value || value->kind != kind || (kind == TD_VALUE_LIST && value->count > MOST_MEMBERS))
        return NULL;
    return value;
}

static bool is_true(const TdValue *object, const char *key) {
    const TdValue *value = member(object, key, TD_VALUE_BOOLEAN);
    return value && value->boolean;
}

static bool read_size(const TdValue *object, const char *key, uint32_t *size) {
    const TdValue *value = member(object, key, TD_VALUE_INTEGER);
    if (!value || value->integer < 0 || value->integer > MOST_TYPE_BYTES)
        return false;
    *size = (uint32_t)value->integer;
    return true;
}

static bool read_kind(const TdValue *object, const char *key, TdKind *kind) {
    const TdValue *value = member(object, key, TD_VALUE_STRING);
    for (*kind = TD_BOOL; value && *kind < TD_COUNT(kind_names); ++*kind)
        if (!strcmp(kind_names[*kind], value->text))
            return true;
    return false;
}

static bool read_choices(const TdValue *list, TdArena *arena, TdField *field) {
    const char **choices = list ? td_arena_alloc(arena, (list->count + 1) * sizeof *choices) : NULL;
    for (uint32_t i = 0; choices && i < list->count; i++) {
        if (list->items[i].kind != TD_VALUE_STRING)
            return false;
        choices[i] = list->items[i].text;
    }
    field->choices = choices;
    return choices != NULL;
}

// What the field's address must be a multiple of, or 0 if something inside it is out of line.
static uint32_t alignment(const TdField *field) {
    TdKind kind = field->kind == TD_FIXED ? field->element : field->kind;
    uint32_t inner = 1;
    for (size_t i = 0; field->type && i < field->type->fields.count; i++) {
        const TdField *part = &field->type->fields.items[i];
        uint32_t needed = alignment(part);
        if (!needed || part->offset % needed || field->type->size % needed)
            return 0;
        inner = needed > inner ? needed : inner;
    }
    if (kind == TD_STRUCT || kind == TD_BOOL)
        return inner;
    return kind == TD_INT64 || kind == TD_DOUBLE || kind >= TD_NAME ? 8 : 4;
}

static bool read_type(const TdValue *value, const char *name, int depth, TdArena *arena,
                      TdType *type);

static bool read_field(const TdValue *value, int depth, TdArena *arena, TdField *field) {
    const TdValue *name = member(value, "name", TD_VALUE_STRING);
    if (!name || !read_size(value, "offset", &field->offset) ||
        !read_size(value, "size", &field->size) || !read_kind(value, "kind", &field->kind))
        return false;
    field->name = name->text;
    field->flags = field->kind == TD_NAME && is_true(value, "label") ? TD_FIELD_LABEL : 0;
    bool has_items = field->kind == TD_FIXED || field->kind == TD_ARRAY;
    if (has_items && !read_kind(value, "element", &field->element))
        return false;
    TdKind inner = has_items ? field->element : field->kind;
    if (inner == TD_CHOICE)
        return read_choices(member(value, "choices", TD_VALUE_LIST), arena, field);
    if (inner != TD_STRUCT)
        return true;
    TdType *type = td_arena_alloc(arena, sizeof *type);
    field->type = type;
    return type && read_type(td_value_find(value, "type"), field->name, depth + 1, arena, type) &&
           type->size;
}

static bool read_type(const TdValue *value, const char *name, int depth, TdArena *arena,
                      TdType *type) {
    const TdValue *list = member(value, "fields", TD_VALUE_LIST);
    if (depth > MOST_NESTING || !list || !read_size(value, "size", &type->size))
        return false;
    TdField *fields = td_arena_alloc(arena, (list->count + 1) * sizeof *fields);
    for (uint32_t i = 0; fields && i < list->count; i++)
        if (!read_field(&list->items[i], depth, arena, &fields[i]))
            return false;
    type->name = name;
    type->fields.items = fields;
    type->fields.count = list->count;
    return fields && (depth || alignment(&(TdField){.kind = TD_STRUCT, .type = type}));
}

static bool read_system(const TdValue *schema, TdArena *arena, TdGameSystemDecl *system) {
    const TdValue *list = member(schema, "components", TD_VALUE_LIST);
    if (!list || !read_type(td_value_find(schema, "state"), "state", 0, arena, &system->state))
        return false;
    TdComponentDecl *components = td_arena_alloc(arena, (list->count + 1) * sizeof *components);
    for (uint32_t i = 0; components && i < list->count; i++) {
        const TdValue *value = &list->items[i], *name = member(value, "name", TD_VALUE_STRING);
        if (!name || !read_type(value, name->text, 0, arena, &components[i].type))
            return false;
        components[i].on_every_entity = is_true(value, "on_every_entity");
        components[i].repeatable = is_true(value, "repeatable");
    }
    system->components.items = components;
    system->components.count = list->count;
    return components != NULL;
}

bool td_schema_read(TdReader schema, TdArena *arena, TdGameSystemDecl *system, TdError *error) {
    TdValue value;
    if (schema.left > MOST_SCHEMA_BYTES || !td_value_unpack(&schema, arena, &value, error) ||
        !read_system(&value, arena, system))
        return arena->failed ? td_fail_memory(error) : td_fail(error, "its schema is damaged");
    bool sound = td_type_check(&system->state, error);
    for (size_t i = 0; sound && i < system->components.count; i++)
        sound = td_type_check(&system->components.items[i].type, error);
    return sound || td_fail_within(error, "its schema is damaged");
}
