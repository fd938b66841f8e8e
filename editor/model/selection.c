#include "editor/model/selection.h"

bool td_selection_has(const TdSelection *selection, uint64_t item) {
    for (uint32_t i = 0; i < selection->count; i++)
        if (selection->items[i] == item)
            return true;
    return false;
}

void td_selection_set(TdSelection *selection, uint64_t item) {
    selection->count = 0;
    if (item)
        (void)TD_APPEND(selection, NULL, item);
}

void td_selection_toggle(TdSelection *selection, uint64_t item) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < selection->count; i++)
        if (selection->items[i] != item)
            selection->items[kept++] = selection->items[i];
    if (kept < selection->count)
        selection->count = kept;
    else if (item)
        (void)TD_APPEND(selection, NULL, item);
}
