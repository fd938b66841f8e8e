#include "runtime/base/memory.h"

#include "runtime/base/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees only what malloc hands out, so under it nothing is pooled or kept.
#ifdef __SANITIZE_ADDRESS__
enum {
    POOLING = false
};
#else
enum {
    POOLING = true
};
#endif

enum {
    LARGEST_POOLED = 4096,
    POOL_COUNT = 49,
    CLASS_COUNT = 320,
    SMALLEST_CHUNK = 8 << 10,
    LARGEST_CHUNK = 128 << 10,
};

#define LARGEST_BLOCK ((size_t)1 << 40)

// Heads each large allocation, and each chunk that the pools are cut from.
typedef struct Block {
    _Alignas(16) struct Block *next;
    struct Block *previous;
    size_t size; // with this header
} Block;

typedef struct FreeItem {
    struct FreeItem *next;
} FreeItem;

struct TdBlockCache {
    TdMutex lock;
    size_t room;
    atomic_size_t holders;
    Block *kept[CLASS_COUNT];
};

struct TdHeap {
    char *cut, *cut_end; // the unused rest of the newest chunk
    FreeItem *pools[POOL_COUNT];
    Block *blocks;
    size_t bytes, chunk_bytes;
    TdHeapDef def;
    bool hit_limit;
};

// Sizes go up in steps of 16 to 256, and then in eight steps to each doubling.
static inline unsigned size_class(size_t size, size_t *rounded) {
    if (size <= 256) {
        *rounded = size ? (size + 15) & ~(size_t)15 : 16;
        return (unsigned)(*rounded / 16);
    }
    unsigned shift = 60 - (unsigned)__builtin_clzll(size - 1);
    size_t steps = ((size - 1) >> shift) + 1;
    *rounded = steps << shift;
    return 8 + (shift - 5) * 8 + (unsigned)steps;
}

static inline bool is_pooled(size_t size) {
    return POOLING && size <= LARGEST_POOLED;
}

TdBlockCache *td_block_cache_create(size_t most_bytes_kept) {
    TdBlockCache *cache = calloc(1, sizeof *cache);
    if (cache) {
        cache->room = most_bytes_kept;
        cache->holders = 1;
    }
    return cache;
}

TdBlockCache *td_block_cache_retain(TdBlockCache *cache) {
    atomic_fetch_add(&cache->holders, 1);
    return cache;
}

size_t td_block_cache_room(TdBlockCache *cache) {
    td_mutex_lock(&cache->lock);
    size_t room = cache->room;
    td_mutex_unlock(&cache->lock);
    return room;
}

void td_block_cache_destroy(TdBlockCache *cache) {
    if (!cache || atomic_fetch_sub(&cache->holders, 1) > 1)
        return;
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        for (Block *block = cache->kept[i], *next; block; block = next) {
            next = block->next;
            free(block);
        }
    }
    free(cache);
}

static Block *cache_take(TdBlockCache *cache, size_t size) {
    Block *block = NULL;
    if (cache && POOLING) {
        Block **kept = &cache->kept[size_class(size, &size)];
        td_mutex_lock(&cache->lock);
        block = *kept;
        if (block) {
            *kept = block->next;
            cache->room += size;
        }
        td_mutex_unlock(&cache->lock);
    }
    return block ? block : malloc(size);
}

static void cache_give(TdBlockCache *cache, Block *block) {
    if (cache && POOLING) {
        size_t size;
        Block **kept = &cache->kept[size_class(block->size, &size)];
        td_mutex_lock(&cache->lock);
        if (size <= cache->room) {
            cache->room -= size;
            block->next = *kept;
            *kept = block;
            block = NULL;
        }
        td_mutex_unlock(&cache->lock);
    }
    free(block);
}

static bool charge(TdHeap *heap, size_t size) {
    for (const TdHeap *payer = heap; payer; payer = payer->def.parent) {
        if (payer->def.limit && payer->bytes + size > payer->def.limit) {
            heap->hit_limit = true;
            return false;
        }
    }
    for (TdHeap *payer = heap; payer; payer = payer->def.parent)
        payer->bytes += size;
    return true;
}

static void refund(TdHeap *heap, size_t size) {
    for (TdHeap *payer = heap; payer; payer = payer->def.parent)
        payer->bytes -= size;
}

static Block *block_create(TdHeap *heap, size_t room) {
    size_t size = (room < LARGEST_BLOCK ? room : LARGEST_BLOCK) + sizeof(Block);
    if (POOLING)
        size_class(size, &size);
    if (!charge(heap, size))
        return NULL;
    Block *block = room < LARGEST_BLOCK ? cache_take(heap->def.cache, size) : NULL;
    if (!block) {
        refund(heap, size);
        return NULL;
    }
    *block = (Block){.next = heap->blocks, .size = size};
    if (heap->blocks)
        heap->blocks->previous = block;
    heap->blocks = block;
    return block;
}

static void block_destroy(TdHeap *heap, Block *block) {
    if (block == heap->blocks)
        heap->blocks = block->next;
    else
        block->previous->next = block->next;
    if (block->next)
        block->next->previous = block->previous;
    refund(heap, block->size);
    cache_give(heap->def.cache, block);
}

static bool add_chunk(TdHeap *heap) {
    size_t size = SMALLEST_CHUNK;
    while (size < LARGEST_CHUNK && size * 4 <= heap->chunk_bytes)
        size *= 2;
    Block *chunk = block_create(heap, size - sizeof(Block));
    if (!chunk)
        return false;
    heap->chunk_bytes += size;
    heap->cut = (char *)(chunk + 1);
    heap->cut_end = (char *)chunk + size;
    return true;
}

// A heap's own struct is a cached block too, so that making one calls no system allocator.
enum {
    HEAP_BLOCK_SIZE = 512
};
_Static_assert(sizeof(Block) + sizeof(TdHeap) <= HEAP_BLOCK_SIZE, "TdHeap has outgrown its block");

TdHeap *td_heap_create(const TdHeapDef *def) {
    Block *block = cache_take(def ? def->cache : NULL, HEAP_BLOCK_SIZE);
    if (!block)
        return NULL;
    block->size = HEAP_BLOCK_SIZE;
    TdHeap *heap = (TdHeap *)(block + 1);
    *heap = (TdHeap){.def = def ? *def : (TdHeapDef){0}};
    return heap;
}

void td_heap_destroy(TdHeap *heap) {
    if (!heap)
        return;
    while (heap->blocks)
        block_destroy(heap, heap->blocks);
    cache_give(heap->def.cache, (Block *)heap - 1);
}

void td_heap_set_limit(TdHeap *heap, size_t limit) {
    heap->def.limit = limit;
}

size_t td_heap_limit(const TdHeap *heap) {
    return heap->def.limit;
}

size_t td_heap_bytes(const TdHeap *heap) {
    return heap->bytes;
}

bool td_heap_hit_limit(const TdHeap *heap) {
    return heap->hit_limit;
}

void *td_alloc(TdHeap *heap, size_t size) {
    if (!heap)
        return size < LARGEST_BLOCK ? malloc(size ? size : 1) : NULL;
    if (!is_pooled(size)) {
        Block *block = block_create(heap, size);
        return block ? block + 1 : NULL;
    }
    FreeItem **pool = &heap->pools[size_class(size, &size)];
    FreeItem *item = *pool;
    if (item) {
        *pool = item->next;
        return item;
    }
    if ((!heap->cut || size > (size_t)(heap->cut_end - heap->cut)) && !add_chunk(heap))
        return NULL;
    heap->cut += size;
    return heap->cut - size;
}

void *td_alloc_zeroed(TdHeap *heap, size_t size) {
    void *block = td_alloc(heap, size);
    return block ? memset(block, 0, size) : NULL;
}

static bool fits_in_place(const void *block, size_t old_size, size_t new_size) {
    if (!POOLING || is_pooled(old_size) != is_pooled(new_size))
        return false;
    size_t rounded;
    if (is_pooled(old_size))
        return size_class(old_size, &rounded) == size_class(new_size, &rounded);
    size_t room = ((const Block *)block - 1)->size - sizeof(Block);
    return new_size <= room && new_size > room / 2;
}

void *td_resize(TdHeap *heap, void *block, size_t old_size, size_t new_size) {
    if (!block)
        return td_alloc(heap, new_size);
    if (!heap)
        return new_size < LARGEST_BLOCK ? realloc(block, new_size ? new_size : 1) : NULL;
    if (fits_in_place(block, old_size, new_size))
        return block;
    void *moved = td_alloc(heap, new_size);
    if (moved) {
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
        td_free(heap, block, old_size);
    }
    return moved;
}

void td_free(TdHeap *heap, void *block, size_t size) {
    if (!heap || !block) {
        free(block);
    } else if (is_pooled(size)) {
        FreeItem **pool = &heap->pools[size_class(size, &size)];
        ((FreeItem *)block)->next = *pool;
        *pool = block;
    } else {
        block_destroy(heap, (Block *)block - 1);
    }
}
