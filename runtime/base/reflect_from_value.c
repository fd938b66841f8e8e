// Setting fields from values, with every check that a declaration implies.
#include "runtime/base/reflect_private.h"

#include "runtime/base/project_path.h"
#include "runtime/base/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static bool fail_range(TdError *error, const TdValue *value, double minimum, double maximum) {
    char low[TD_NUMBER_TEXT_SIZE], high[TD_NUMBER_TEXT_SIZE], expected[96];
    td_number_text(minimum, low);
    if (maximum >= FLT_MAX)
        snprintf(expected, sizeof expected, "a number of at least %s", low);
    else
        snprintf(expected, sizeof expected, "a number from %s to %s", low,
                 td_number_text(maximum, high));
    return td_fail_expected(error, value, expected);
}

static bool read_number(const TdField *field, const TdValue *value, const TdFromValue *how,
                        double *number, TdError *error) {
    if (!td_value_is_number(value))
        return td_fail_expected(error, value, "a number");
    *number = td_value_number(value);
    if (how->state)
        return true;
    bool narrow = field->kind != TD_DOUBLE;
    if (!(fabs(*number) <= (narrow ? FLT_MAX : DBL_MAX)))
        return td_fail_expected(error, value, "a finite number");
    if ((field->flags & TD_FIELD_POSITIVE) && !((narrow ? (float)*number : *number) > 0))
        return td_fail_expected(error, value, "a number above 0");
    bool ranged = field->minimum != 0 || field->maximum != 0;
    double minimum = field->minimum, maximum = ranged ? field->maximum : 1;
    if (maximum < minimum)
        maximum = DBL_MAX;
    // A float that was read at the edge of its range must be allowed back in.
    bool at_edge = narrow && field->kind >= TD_FLOAT &&
                   ((float)*number == (float)minimum || *number == (float)fmin(maximum, FLT_MAX));
    if ((ranged || field->kind == TD_COLOR) && !at_edge && (*number < minimum || *number > maximum))
        return fail_range(error, value, minimum, maximum);
    return true;
}

static bool read_integer(const TdField *field, void *to, const TdValue *value,
                         const TdFromValue *how, TdError *error) {
    double number = td_value_is_number(value) ? td_value_number(value) : 0.5;
    if (value->kind != TD_VALUE_INTEGER && !(number == floor(number) && fabs(number) < 0x1p63))
        return td_fail_expected(error, value, "a whole number");
    if (!read_number(field, value, how, &number, error))
        return false;
    int64_t integer = value->kind == TD_VALUE_INTEGER ? value->integer : (int64_t)number;
    if (field->kind == TD_INT64) {
        *(int64_t *)to = integer;
        return true;
    }
    double minimum = field->kind == TD_INT ? INT32_MIN : 0;
    double maximum = field->kind == TD_INT ? INT32_MAX : UINT32_MAX;
    if (number < minimum || number > maximum)
        return fail_range(error, value, minimum, maximum);
    *(uint32_t *)to = (uint32_t)integer;
    return true;
}

static bool fail_count(TdError *error, const TdValue *value, uint32_t count, const char *items) {
    char expected[64];
    snprintf(expected, sizeof expected, "a list of %" PRIu32 " %s", count, items);
    return td_fail_expected(error, value, expected);
}

// A rotation that is already of length 1 keeps its bits, so getting and setting changes nothing.
static bool normalize(double numbers[4], const TdValue *value, TdError *error) {
    double square = 0;
    for (int i = 0; i < 4; i++)
        square += numbers[i] * numbers[i];
    if (square < 1e-12)
        return td_fail_value(error, value, "a rotation cannot be all zeros; none is [0, 0, 0, 1]");
    for (int i = 0; i < 4 && fabs(square - 1) > 1e-6; i++)
        numbers[i] /= sqrt(square);
    return true;
}

static bool read_vector(const TdField *field, float *to, const TdValue *value,
                        const TdFromValue *how, TdError *error) {
    uint32_t count = field->size / (uint32_t)sizeof(float);
    bool opaque = field->kind == TD_COLOR && value->count == 3;
    if (value->kind != TD_VALUE_LIST || (value->count != count && !opaque))
        return fail_count(error, value, count, "numbers");
    double numbers[4] = {0, 0, 0, 1};
    for (uint32_t i = 0; i < value->count; i++)
        if (!read_number(field, &value->items[i], how, &numbers[i], error))
            return false;
    if (field->kind == TD_QUAT && !how->state && !normalize(numbers, value, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        to[i] = (float)numbers[i];
    return true;
}

static bool read_choice(const TdField *field, int32_t *to, const TdValue *value, TdError *error) {
    const char *text = value->kind == TD_VALUE_STRING ? value->text : "";
    for (int32_t i = 0; field->choices[i]; i++) {
        if (value->kind == TD_VALUE_STRING && !strcmp(field->choices[i], text)) {
            *to = i;
            return true;
        }
    }
    TdSuggestion suggestion = {.wanted = text};
    TdError expected = {.message = "one of"};
    for (size_t i = 0; field->choices[i]; i++) {
        td_error_append(&expected, "%s \"%s\"", i ? "," : "", field->choices[i]);
        td_suggestion_offer(&suggestion, field->choices[i]);
    }
    td_fail_expected(error, value, expected.message);
    td_error_suggest(error, &suggestion);
    return false;
}

static bool read_entity(TdEntity *to, const TdValue *value, const TdFromValue *how,
                        TdError *error) {
    if (value->kind == TD_VALUE_STRING && how->find_entity)
        return how->find_entity(how->user, value, to, error);
    if (value->kind != TD_VALUE_ENTITY && value->kind != TD_VALUE_NULL)
        return td_fail_expected(error, value, how->find_entity ? "an entity's id" : "an entity");
    *to = value->kind == TD_VALUE_ENTITY ? value->entity : (TdEntity){0};
    return true;
}

static bool read_name(const TdField *field, TdName *to, const TdValue *value,
                      const TdFromValue *how, TdError *error) {
    if (value->kind == TD_VALUE_NULL || (value->kind == TD_VALUE_INTEGER && how->state)) {
        *to = value->kind == TD_VALUE_NULL ? 0 : (TdName)value->integer;
        return true;
    }
    if (value->kind != TD_VALUE_STRING)
        return td_fail_expected(error, value,
                                field->kind == TD_ASSET ? "a file's path" : "a string");
    TdValue name = *value;
    char path[TD_PROJECT_PATH_SIZE];
    if (field->kind == TD_ASSET && value->count) {
        // A path that cannot be tidied is refused, or warned of, by whoever looks for its file.
        if (td_project_path_tidy(value->text, path, error)) {
            name.text = path;
            name.count = (uint32_t)strlen(path);
        }
        if (how->check_asset && !how->check_asset(how->user, field, &name, error))
            return false;
    }
    return td_names_add(how->names, name.text, to, error);
}

static bool read_field(const TdField *field, void *object, const TdValue *value,
                       const TdFromValue *how, TdError *error);

static bool read_items(const TdField *field, void *object, const TdValue *value,
                       const TdFromValue *how, TdError *error) {
    TdField element = td_field_element(field);
    char *items = field_at(field, object);
    uint32_t count = value->count;
    if (field->kind == TD_FIXED) {
        uint32_t room = field->size / element.size;
        if (value->kind != TD_VALUE_LIST || (count != room && !how->state))
            return fail_count(error, value, room, "items");
        count = count < room ? count : room;
    } else {
        if (value->kind != TD_VALUE_LIST && (value->kind != TD_VALUE_OBJECT || count))
            return td_fail_expected(error, value, "a list");
        TdArray *array = (TdArray *)items;
        td_field_release(field, object, how->heap);
        if (!td_array_resize(array, how->heap, element.size, count))
            return td_fail_memory(error);
        items = array->items;
        for (size_t i = 0; i < count; i++)
            td_field_init(&element, items + i * element.size);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_field(&element, items + i * element.size, &value->items[i], how, error)) {
            td_error_locate(error, value->items[i].file, value->items[i].line);
            return td_fail_within(error, "item %zu", i + 1);
        }
    }
    return true;
}

static bool read_field(const TdField *field, void *object, const TdValue *value,
                       const TdFromValue *how, TdError *error) {
    void *to = field_at(field, object);
    double number = 0;
    switch (field->kind) {
    case TD_BOOL:
        if (value->kind != TD_VALUE_BOOLEAN)
            return td_fail_expected(error, value, "true or false");
        *(bool *)to = value->boolean;
        return true;
    case TD_INT:
    case TD_UINT:
    case TD_INT64:
        return read_integer(field, to, value, how, error);
    case TD_FLOAT:
    case TD_DOUBLE:
        if (!read_number(field, value, how, &number, error))
            return false;
        if (field->kind == TD_FLOAT)
            *(float *)to = (float)number;
        else
            *(double *)to = number;
        return true;
    case TD_VEC2:
    case TD_VEC3:
    case TD_VEC4:
    case TD_QUAT:
    case TD_COLOR:
        return read_vector(field, to, value, how, error);
    case TD_CHOICE:
        return read_choice(field, to, value, error);
    case TD_ENTITY:
        return read_entity(to, value, how, error);
    case TD_NAME:
    case TD_ASSET:
        return read_name(field, to, value, how, error);
    case TD_STRUCT:
        return td_type_from_value(field->type, to, value, how, error);
    case TD_FIXED:
    case TD_ARRAY:
        return read_items(field, object, value, how, error);
    case TD_TEXT:
        if (value->kind != TD_VALUE_STRING)
            return td_fail_expected(error, value, "a string");
        return td_text_set(to, how->heap, value->text) || td_fail_memory(error);
    case TD_DATA:
        return td_data_set(to, how->heap, value) || td_fail_memory(error);
    }
    return td_fail(error, "the field has no kind");
}

static bool set_field(const TdField *field, void *object, const TdValue *value,
                      const TdFromValue *how, TdError *error) {
    bool ok = (field->flags & TD_FIELD_READ_ONLY) && !how->state
                  ? td_fail(error, "it is read-only")
                  : read_field(field, object, value, how, error);
    if (!ok)
        td_error_locate(error, value->file, value->line);
    return ok;
}

bool td_field_from_value(const TdField *field, void *object, const TdValue *value,
                         const TdFromValue *how, TdError *error) {
    return set_field(field, object, value, how, error) || td_fail_within(error, "%s", field->name);
}

static const TdField *find_field(const TdType *type, const char *name, const TdFromValue *how,
                                 TdError *error) {
    for (size_t i = 0; how->state && i < type->fields.count; i++)
        if (!strcmp(type->fields.items[i].name, name))
            return &type->fields.items[i];
    return td_type_find(type, name, error);
}

bool td_type_from_value(const TdType *type, void *object, const TdValue *value,
                        const TdFromValue *how, TdError *error) {
    if (!td_value_is_object(value)) {
        td_fail_expected(error, value, "an object");
        return td_fail_within(error, "%s", type->name);
    }
    for (uint32_t i = 0; i < value->count; i++) {
        const TdValue *member = &value->items[i];
        const TdField *field = find_field(type, member->key, how, error);
        if (!field) {
            td_error_locate(error, member->file, member->line);
            return false;
        }
        if (td_value_find(value, member->key) != member)
            return td_fail_value(error, member, "%s has \"%s\" twice", type->name, member->key);
        if (!set_field(field, object, member, how, error))
            return td_fail_within(error, "%s.%s", type->name, field->name);
    }
    return true;
}
