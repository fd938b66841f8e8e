// A stable radix sort of items that each begin with a uint64_t order. Private to the renderer.
#pragma once

#include "runtime/base/array.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t td_order_of(const void *items, size_t index, size_t size) {
    uint64_t order;
    memcpy(&order, (const char *)items + index * size, sizeof order);
    return order;
}

// The bits in which some orders differ, or 0 if they are sorted already.
static inline uint64_t td_orders_unsorted(const void *items, uint32_t count, size_t size) {
    uint64_t varying = 0;
    bool sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        varying |= td_order_of(items, i, size) ^ td_order_of(items, 0, size);
        sorted &= td_order_of(items, i - 1, size) <= td_order_of(items, i, size);
    }
    return sorted ? 0 : varying;
}

// Skips the bytes in which `varying` has no bit. `scratch` has room for all the items.
__attribute__((always_inline)) static inline void
td_orders_sort(void *items, void *scratch, uint32_t count, size_t size, uint64_t varying) {
    char *from = items, *to = scratch;
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(uint8_t)(varying >> shift))
            continue;
        uint32_t places[UINT8_MAX + 2] = {0};
        for (uint32_t i = 0; i < count; i++)
            places[(uint8_t)(td_order_of(from, i, size) >> shift) + 1]++;
        for (int digit = 1; digit <= UINT8_MAX; digit++)
            places[digit] += places[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            memcpy(to + places[(uint8_t)(td_order_of(from, i, size) >> shift)]++ * size,
                   from + i * size, size);
        char *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * size);
}
