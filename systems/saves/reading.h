// What runtime/game/outside.h reads from the disk, without the wait counting against the scripts'
// time budget.
#pragma once

#include "runtime/game/outside.h"

TdSave *td_saves_read_slot(const TdGameInstance *instance, const char *slot, bool backup,
                           TdError *error);
bool td_saves_read_list(const TdGameInstance *instance, TdArena *arena, TdValue *list,
                        TdError *error);
bool td_saves_read_profile(const TdGameInstance *instance, const char *key, TdArena *arena,
                           TdValue *value, TdError *error);
