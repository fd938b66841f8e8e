// What the files of the reflection module share.
#pragma once

#include "runtime/base/reflect.h"

static inline void *field_at(const TdField *field, const void *object) {
    return (char *)object + field->offset;
}

static inline bool kind_owns_memory(TdKind kind) {
    return kind >= TD_ARRAY;
}

bool td_field_owns_memory(const TdField *field);
