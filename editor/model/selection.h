// What is selected in a document: numbers that its editor gives a meaning, the latest last.
#pragma once

#include "runtime/base/array.h"

typedef TD_ARRAY_OF(uint64_t) TdSelection;

bool td_selection_has(const TdSelection *selection, uint64_t item);
void td_selection_set(TdSelection *selection, uint64_t item); // 0 for none
void td_selection_toggle(TdSelection *selection, uint64_t item);
