#include "runtime/render/counted.h"

#include "runtime/base/memory.h"

#include <stdatomic.h>

typedef struct Header {
    _Alignas(16) atomic_size_t count;
    size_t size;
    void (*empty)(void *block);
} Header;

static Header *header_of(const void *block) {
    return (Header *)block - 1;
}

void *td_counted_create(size_t size, void (*empty)(void *block), TdError *error) {
    Header *header = td_alloc_zeroed(NULL, sizeof(Header) + size);
    if (!header) {
        (void)td_fail_memory(error);
        return NULL;
    }
    atomic_init(&header->count, 1);
    header->size = sizeof(Header) + size;
    header->empty = empty;
    return header + 1;
}

const void *td_counted_retain(const void *block) {
    atomic_fetch_add_explicit(&header_of(block)->count, 1, memory_order_relaxed);
    return block;
}

void td_counted_release(const void *block) {
    if (!block || atomic_fetch_sub(&header_of(block)->count, 1) != 1)
        return;
    Header *header = header_of(block);
    if (header->empty)
        header->empty(header + 1);
    td_free(NULL, header, header->size);
}

size_t td_counted_holders(const void *block) {
    return atomic_load(&header_of(block)->count);
}
