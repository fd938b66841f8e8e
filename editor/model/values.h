// Reading and building the values that documents hold. Any thread may call these.
#pragma once

#include "runtime/base/value.h"

// `root` with the member at a path of keys (TD_NAMES) set, or with a NULL `value` removed. Objects
// on the way are made as needed, and go when a removal empties them. It shares what did not change.
TdValue td_value_with(TdArena *arena, const TdValue *root, const char *const *path,
                      const TdValue *value);
const TdValue *td_value_at(const TdValue *root, const char *const *path);
// A member that is a string, or else "".
const char *td_value_text(const TdValue *object, const char *key);
// A number as files have it best: a whole one without a fraction.
TdValue td_value_tidy(double number);
// Floats as a file has them best: few digits, and whole ones without a fraction.
TdValue td_value_short_floats(TdArena *arena, const float *floats, size_t count);
