// Declarations, defaults, and the memory that objects own.
#include "runtime/base/reflect_private.h"

#include <assert.h>

// The bytes of one value of a kind; 0 for TD_FIXED, which has no size of its own.
static uint32_t kind_size(TdKind kind, const TdType *type) {
    switch (kind) {
    case TD_BOOL:
        return 1;
    case TD_INT:
    case TD_UINT:
    case TD_FLOAT:
    case TD_CHOICE:
        return 4;
    case TD_INT64:
    case TD_DOUBLE:
    case TD_VEC2:
    case TD_ENTITY:
    case TD_NAME:
    case TD_ASSET:
        return 8;
    case TD_VEC3:
        return 12;
    case TD_VEC4:
    case TD_QUAT:
    case TD_COLOR:
        return 16;
    case TD_STRUCT:
        return type ? type->size : 0;
    case TD_ARRAY:
    case TD_TEXT:
    case TD_DATA:
        return sizeof(TdArray);
    default:
        return 0;
    }
}

TdField td_field_element(const TdField *field) {
    TdField element = *field;
    element.kind = field->element;
    element.offset = 0;
    element.size = kind_size(field->element, field->type);
    return element;
}

static bool has_elements(const TdField *field) {
    return field->kind == TD_FIXED || field->kind == TD_ARRAY;
}

// The kind of the field's values, whether it holds one or many.
static TdKind value_kind(const TdField *field) {
    return has_elements(field) ? field->element : field->kind;
}

enum {
    MOST_TYPE_DEPTH = 32
};

static bool check_type(const TdType *type, int depth, TdError *error);

static bool check_field(const TdField *field, int depth, TdError *error) {
    TdKind kind = value_kind(field);
    uint32_t size = kind_size(kind, field->type);
    if (!size || kind == TD_ARRAY)
        return td_fail(error,
                       "it needs a kind, an `element` that is no array, or a struct's `type`");
    if (field->kind == TD_FIXED ? field->size % size
                                : field->size != kind_size(field->kind, field->type))
        return td_fail(error, "its member has %u bytes, which does not fit its kind", field->size);
    if (kind == TD_CHOICE) {
        int count = 0;
        while (field->choices && field->choices[count])
            count++;
        if (field->initial.number < 0 || field->initial.number >= count)
            return td_fail(error, "it needs `choices`, with its default among them");
    }
    if (field->initial.text && kind != TD_NAME && kind != TD_ASSET)
        return td_fail(error, "only a name or an asset can have a default text");
    return kind != TD_STRUCT || check_type(field->type, depth + 1, error);
}

static bool check_type(const TdType *type, int depth, TdError *error) {
    if (depth > MOST_TYPE_DEPTH)
        return td_fail(error, "a type cannot contain itself");
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        if (!field->name || field->offset + field->size > type->size)
            return td_fail(error, "field %zu has no name, or lies outside its struct", i + 1);
        if (!check_field(field, depth, error))
            return td_fail_within(error, "field \"%s\"", field->name);
        for (const TdField *other = type->fields.items; other < field; other++)
            if (!strcmp(other->name, field->name) || (other->offset < field->offset + field->size &&
                                                      field->offset < other->offset + other->size))
                return td_fail(error, "fields \"%s\" and \"%s\" share a name or a member",
                               other->name, field->name);
    }
    return true;
}

bool td_type_check(const TdType *type, TdError *error) {
    return check_type(type, 0, error);
}

const TdField *td_type_find(const TdType *type, const char *name, TdError *error) {
    const TdField *fields = type->fields.items;
    for (size_t i = 0; i < type->fields.count; i++)
        if (!(fields[i].flags & TD_FIELD_INTERNAL) && !strcmp(fields[i].name, name))
            return &fields[i];
    TdSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < type->fields.count; i++)
        if (!(fields[i].flags & TD_FIELD_INTERNAL))
            td_suggestion_offer(&suggestion, fields[i].name);
    td_fail(error, "%s has no field \"%s\"", type->name, name);
    td_error_suggest(error, &suggestion);
    return NULL;
}

bool td_field_owns_memory(const TdField *field) {
    TdKind kind = field->kind == TD_FIXED ? field->element : field->kind;
    return kind_owns_memory(kind) || (kind == TD_STRUCT && td_type_owns_memory(field->type));
}

bool td_type_owns_memory(const TdType *type) {
    for (size_t i = 0; i < type->fields.count; i++)
        if (td_field_owns_memory(&type->fields.items[i]))
            return true;
    return false;
}

void td_field_init(const TdField *field, void *object) {
    char *value = memset(field_at(field, object), 0, field->size);
    double number = field->initial.number;
    const float *vector = field->initial.vector;
    switch (field->kind) {
    case TD_BOOL:
        *(bool *)value = number != 0;
        break;
    case TD_INT:
    case TD_CHOICE:
        *(int32_t *)value = (int32_t)number;
        break;
    case TD_UINT:
        *(uint32_t *)value = (uint32_t)number;
        break;
    case TD_INT64:
        *(int64_t *)value = (int64_t)number;
        break;
    case TD_FLOAT:
        *(float *)value = (float)number;
        break;
    case TD_DOUBLE:
        *(double *)value = number;
        break;
    case TD_VEC2:
    case TD_VEC3:
    case TD_VEC4:
    case TD_COLOR:
    case TD_QUAT:
        memcpy(value, vector, field->size);
        if (field->kind == TD_QUAT && vector[0] == 0 && vector[1] == 0 && vector[2] == 0)
            ((float *)value)[3] = 1;
        break;
    case TD_NAME:
    case TD_ASSET:
        *(TdName *)value = field->initial.text ? td_name(field->initial.text) : 0;
        break;
    case TD_STRUCT:
        td_type_init(field->type, value);
        break;
    case TD_FIXED: {
        TdField element = td_field_element(field);
        for (uint32_t at = 0; at < field->size; at += element.size)
            td_field_init(&element, value + at);
        break;
    }
    default:
        break;
    }
}

void td_type_init(const TdType *type, void *object) {
    if (type->size)
        memset(object, 0, type->size);
    for (size_t i = 0; i < type->fields.count; i++)
        td_field_init(&type->fields.items[i], object);
}

// The items of a TD_FIXED or TD_ARRAY field.
static TdArray elements_of(const TdField *field, const TdField *element, void *object) {
    assert(element->size); // td_type_check saw to that
    void *value = field_at(field, object);
    return field->kind == TD_ARRAY ? *(TdArray *)value
                                   : (TdArray){value, field->size / element->size, 0};
}

static size_t item_size(const TdField *field) {
    return field->kind == TD_ARRAY ? kind_size(field->element, field->type) : 1;
}

void td_field_release(const TdField *field, void *object, TdHeap *heap) {
    if (field->kind == TD_STRUCT)
        td_type_release(field->type, field_at(field, object), heap);
    if (has_elements(field)) {
        TdField element = td_field_element(field);
        TdArray items = elements_of(field, &element, object);
        for (size_t i = td_field_owns_memory(&element) ? items.count : 0; i--;)
            td_field_release(&element, (char *)items.items + i * element.size, heap);
    }
    if (kind_owns_memory(field->kind))
        td_array_free(field_at(field, object), heap, item_size(field));
}

void td_type_release(const TdType *type, void *object, TdHeap *heap) {
    for (size_t i = 0; i < type->fields.count; i++)
        td_field_release(&type->fields.items[i], object, heap);
}

// Once `*ok` is false it empties what it meets, so the copy never keeps another's memory.
static void detach(const TdField *field, void *object, TdHeap *heap, bool *ok) {
    void *value = field_at(field, object);
    if (kind_owns_memory(field->kind)) {
        TdArray *array = value, shared = *array;
        *array = (TdArray){0};
        *ok = *ok && td_array_reserve(array, heap, item_size(field), shared.count);
        if (*ok && shared.count) {
            memcpy(array->items, shared.items, shared.count * item_size(field));
            array->count = shared.count;
        }
    }
    for (size_t i = 0; field->kind == TD_STRUCT && i < field->type->fields.count; i++)
        detach(&field->type->fields.items[i], value, heap, ok);
    if (has_elements(field)) {
        TdField element = td_field_element(field);
        TdArray items = elements_of(field, &element, object);
        for (size_t i = td_field_owns_memory(&element) ? items.count : 0; i--;)
            detach(&element, (char *)items.items + i * element.size, heap, ok);
    }
}

bool td_type_detach(const TdType *type, void *copy, TdHeap *heap) {
    bool ok = true;
    for (size_t i = 0; i < type->fields.count; i++)
        detach(&type->fields.items[i], copy, heap, &ok);
    if (!ok)
        td_type_release(type, copy, heap);
    return ok;
}

static void visit_field(const TdField *field, void *object, TdKind kind,
                        void (*visit)(void *user, void *value), void *user) {
    if (field->kind == kind) {
        visit(user, field_at(field, object));
    } else if (field->kind == TD_STRUCT) {
        td_type_visit(field->type, field_at(field, object), kind, visit, user);
    } else if (has_elements(field) && (field->element == kind || field->element == TD_STRUCT)) {
        TdField element = td_field_element(field);
        TdArray items = elements_of(field, &element, object);
        for (size_t i = 0; i < items.count; i++)
            visit_field(&element, (char *)items.items + i * element.size, kind, visit, user);
    }
}

void td_type_visit(const TdType *type, void *object, TdKind kind,
                   void (*visit)(void *user, void *value), void *user) {
    for (size_t i = 0; i < type->fields.count; i++)
        visit_field(&type->fields.items[i], object, kind, visit, user);
}

bool td_type_add_names(const TdType *type, TdNames *names, TdError *error) {
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        TdName name;
        if (field->initial.text && !td_names_add(names, field->initial.text, &name, error))
            return false;
        if (value_kind(field) == TD_STRUCT && !td_type_add_names(field->type, names, error))
            return false;
    }
    return true;
}

bool td_text_set(TdText *text, TdHeap *heap, const char *value) {
    size_t size = value[0] ? strlen(value) + 1 : 0;
    if (!TD_RESERVE(text, heap, size))
        return false;
    if (size)
        memmove(text->items, value, size);
    text->count = (uint32_t)size;
    return true;
}

bool td_data_set(TdData *data, TdHeap *heap, const TdValue *value) {
    TdBuffer packed = {.heap = heap};
    if (value->kind != TD_VALUE_NULL)
        td_value_pack(value, &packed);
    bool ok = !packed.failed && TD_RESIZE(data, heap, packed.size);
    if (ok && packed.size)
        memcpy(data->items, packed.bytes, packed.size);
    td_buffer_free(&packed);
    return ok;
}

bool td_data_get(const TdData *data, TdArena *arena, TdValue *value, TdError *error) {
    *value = (TdValue){0};
    TdReader reader = {data->items, data->count};
    return !data->count || td_value_unpack(&reader, arena, value, error);
}
