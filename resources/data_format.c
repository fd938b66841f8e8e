#include "resources/data_format.h"

#include "runtime/base/json.h"

bool td_data_format_read(const TdDataFormatDecl *format, const TdAssetLoad *load, void *object,
                         TdArena *arena, TdValue *file, TdError *error) {
    td_type_init(&format->type, object);
    if (!td_json_parse(load->bytes, load->size, load->path, 1, arena, file, error) ||
        !td_value_check_format(file, format->version, error))
        return false;
    if (file->kind == TD_VALUE_OBJECT) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < file->count; i++)
            if (strcmp(file->items[i].key, "format") != 0 &&
                strcmp(file->items[i].key, "$schema") != 0)
                file->items[kept++] = file->items[i];
        file->count = kept;
    }
    return td_type_from_value(&format->type, object, file, &(TdFromValue){.names = load->names},
                              error);
}

const TdValue *td_place_of_member(const TdValue *object, const char *key) {
    const TdValue *member = td_value_find(object, key);
    return member ? member : object;
}

const TdValue *td_place_of_item(const TdValue *object, const char *key, uint32_t index) {
    const TdValue *list = td_place_of_member(object, key);
    return list && list->kind == TD_VALUE_LIST && index < list->count ? &list->items[index] : list;
}
