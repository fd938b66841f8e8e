// JSON files whose whole content is one reflected struct. Declaring one gives its reader, and
// registering it gives text editors its schema:
// td_registry_add(registry, TD_KIND_DATA_FORMAT, format.type.name, &format, error)
#pragma once

#include "resources/assets.h"
#include "runtime/base/reflect.h"

#define TD_KIND_DATA_FORMAT "data format"

typedef struct TdDataFormatDecl {
    TdType type; // without "format" and "$schema", which every such file may have
    int version; // the newest, from 1
} TdDataFormatDecl;

// In a loader: fills an object that owns nothing, and gives the file as a value in `arena`, for the
// places of later errors. Whatever comes of it, free the object with td_type_release and no heap.
TD_API bool td_data_format_read(const TdDataFormatDecl *format, const TdAssetLoad *load,
                                void *object, TdArena *arena, TdValue *file, TdError *error);

// Where to report a fault in an object's member or a list's item: there, or else in what holds it.
TD_API const TdValue *td_place_of_member(const TdValue *object, const char *key);
TD_API const TdValue *td_place_of_item(const TdValue *object, const char *key, uint32_t index);

// Gives an error the place of a value, unless it has one, and returns false.
static inline bool td_fail_there(TdError *error, const TdValue *place) {
    if (place)
        td_error_locate(error, place->file, place->line);
    return false;
}
