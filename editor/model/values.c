#include "editor/model/values.h"

#include "runtime/base/text.h"

#include <math.h>

TdValue td_value_with(TdArena *arena, const TdValue *root, const char *const *path,
                      const TdValue *value) {
    const TdValue *old = td_value_find(root, *path);
    TdValue inner = path[1] ? td_value_with(arena, old, path + 1, value) : (TdValue){0};
    bool keeps = path[1] ? value || inner.count : value != NULL;
    if (!path[1] && value)
        inner = *value;
    TdValue result = td_object();
    for (uint32_t i = 0; root && root->kind == TD_VALUE_OBJECT && i < root->count; i++) {
        const TdValue *member = &root->items[i];
        bool is_old = old && member == old;
        if (!is_old || keeps)
            td_value_add(arena, &result, member->key, is_old ? inner : *member);
    }
    if (!old && keeps)
        td_value_add(arena, &result, *path, inner);
    return result;
}

const TdValue *td_value_at(const TdValue *root, const char *const *path) {
    for (; *path; path++)
        root = td_value_find(root, *path);
    return root;
}

const char *td_value_text(const TdValue *object, const char *key) {
    const TdValue *member = td_value_find(object, key);
    return member && member->kind == TD_VALUE_STRING ? member->text : "";
}

TdValue td_value_tidy(double number) {
    return number == floor(number) && fabs(number) < 1e15 ? td_integer((int64_t)number)
                                                          : td_number(number);
}

TdValue td_value_short_floats(TdArena *arena, const float *floats, size_t count) {
    TdValue list = td_list();
    for (size_t i = 0; i < count; i++)
        td_value_add(arena, &list, NULL,
                     td_value_tidy(td_number_widen((float)(round(floats[i] * 1e6) / 1e6))));
    return list;
}
