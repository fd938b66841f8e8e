// Checked access to the members of a glTF document.
#include "plugins/assimp/gltf/gltf.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

bool gltf_fail(Gltf *gltf, const TdValue *at, const char *format, ...) {
    TdError cause = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    td_error_locate(&cause, gltf->import->load->path, at && !gltf->is_binary ? at->line : 0);
    return import_fail_with(gltf->import, &cause);
}

static bool expect(Gltf *gltf, const TdValue *value, bool holds, const char *expected) {
    TdError cause;
    if (holds)
        return true;
    td_fail_expected(&cause, value, expected);
    return gltf_fail(gltf, value, "%s%s%s", value->key ? value->key : "", value->key ? ": " : "",
                     cause.message);
}

static const TdValue *member(Gltf *gltf, const TdValue *object, const char *key, TdValueKind kind,
                             const char *expected) {
    const TdValue *value = td_value_find(object, key);
    return value && expect(gltf, value, value->kind == kind, expected) ? value : NULL;
}

const TdValue *gltf_object(Gltf *gltf, const TdValue *object, const char *key) {
    return member(gltf, object, key, TD_VALUE_OBJECT, "an object");
}

const TdValue *gltf_list(Gltf *gltf, const TdValue *object, const char *key) {
    static const TdValue empty = {.kind = TD_VALUE_LIST};
    const TdValue *list = member(gltf, object, key, TD_VALUE_LIST, "a list");
    return list ? list : &empty;
}

const char *gltf_text(Gltf *gltf, const TdValue *object, const char *key, const char *absent) {
    const TdValue *value = member(gltf, object, key, TD_VALUE_STRING, "a string");
    return value ? value->text : absent;
}

bool gltf_flag(Gltf *gltf, const TdValue *object, const char *key) {
    const TdValue *value = member(gltf, object, key, TD_VALUE_BOOLEAN, "true or false");
    return value && value->boolean;
}

static uint32_t whole(Gltf *gltf, const TdValue *value, uint32_t absent) {
    double number = value && td_value_is_number(value) ? td_value_number(value) : -1;
    bool holds = number >= 0 && number <= INT32_MAX && number == floor(number);
    return value && expect(gltf, value, holds, "a whole number from 0 to 2147483647")
               ? (uint32_t)number
               : absent;
}

uint32_t gltf_whole(Gltf *gltf, const TdValue *object, const char *key, uint32_t absent) {
    return whole(gltf, td_value_find(object, key), absent);
}

static float number(Gltf *gltf, const TdValue *value, float absent) {
    bool holds = value && td_value_is_number(value) && fabs(td_value_number(value)) <= FLT_MAX;
    return value && expect(gltf, value, holds, "a number that fits a float")
               ? (float)td_value_number(value)
               : absent;
}

float gltf_float(Gltf *gltf, const TdValue *object, const char *key, float absent) {
    return number(gltf, td_value_find(object, key), absent);
}

bool gltf_floats(Gltf *gltf, const TdValue *object, const char *key, size_t count, float *out) {
    const TdValue *list = member(gltf, object, key, TD_VALUE_LIST, "a list of numbers");
    if (list && list->count != count)
        return gltf_fail(gltf, list, "%s: expected %u numbers, found %u", key, (unsigned)count,
                         list->count);
    for (size_t i = 0; list && i < count; i++)
        out[i] = number(gltf, &list->items[i], out[i]);
    return list != NULL;
}

const TdValue *gltf_extension(Gltf *gltf, const TdValue *object, const char *name) {
    return gltf_object(gltf, gltf_object(gltf, object, "extensions"), name);
}

const TdValue *gltf_pick_from(Gltf *gltf, const TdValue *list, const TdValue *index) {
    uint32_t at = whole(gltf, index, 0);
    if (!index || gltf->import->failed)
        return NULL;
    if (at >= list->count) {
        gltf_fail(gltf, index, "%s: there is no item %u among the %u %s",
                  index->key ? index->key : "an index", at, list->count,
                  list->key ? list->key : "that the file lists");
        return NULL;
    }
    const TdValue *item = &list->items[at];
    return expect(gltf, item, item->kind == TD_VALUE_OBJECT, "an object") ? item : NULL;
}

const TdValue *gltf_pick(Gltf *gltf, const char *list, const TdValue *index) {
    return gltf_pick_from(gltf, gltf_list(gltf, &gltf->root, list), index);
}

uint32_t gltf_index(Gltf *gltf, const char *list, const TdValue *item) {
    return (uint32_t)(item - gltf_list(gltf, &gltf->root, list)->items);
}

const char *gltf_name(Gltf *gltf, const char *list, const TdValue *item, const char *kind) {
    const char *name = gltf_text(gltf, item, "name", "");
    return *name || !item ? import_text(gltf->import, "%s", name)
                          : import_text(gltf->import, "%s%u", kind, gltf_index(gltf, list, item));
}

void gltf_miss_extension(Gltf *gltf, const TdValue *object, const char *name, const char *loss) {
    if (gltf_extension(gltf, object, name))
        import_remark(gltf->import, TD_LOG_WARNING, "%s is not supported, so %s; export it without",
                      name, loss);
}

TdMapEntry *gltf_memo(Gltf *gltf, TdMap *map, uint64_t key, bool *is_new) {
    *is_new = !td_map_find(map, key);
    TdMapEntry *entry = td_map_put(map, NULL, key);
    if (!entry)
        import_fail(gltf->import, TD_OUT_OF_MEMORY);
    return entry;
}
