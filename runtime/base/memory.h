// Heaps: capped, accounted allocators with pools for small objects.
//
// A heap belongs to one thread at a time. Frees name their size, so small objects need no header.
// Destroying a heap frees all that came from it. A NULL heap is the system allocator, for hosts.
// All memory is aligned to 16 bytes.
#pragma once

#include "runtime/base/api.h"

typedef struct TdHeap TdHeap;

// Keeps the large blocks that heaps give back, so that making and dropping instances calls no
// system allocator and takes no page fault. Thread-safe; must outlive its heaps.
typedef struct TdBlockCache TdBlockCache;

TdBlockCache *td_block_cache_create(size_t most_bytes_kept);
void td_block_cache_destroy(TdBlockCache *cache);
size_t td_block_cache_room(TdBlockCache *cache); // for so many more bytes

// Keeps it for one more call of td_block_cache_destroy.
TdBlockCache *td_block_cache_retain(TdBlockCache *cache);

typedef struct TdHeapDef {
    size_t limit;        // bytes; 0 for none
    TdHeap *parent;      // is charged too, must outlive this heap, and shares its thread
    TdBlockCache *cache; // the engine's own
} TdHeapDef;

TD_API TdHeap *td_heap_create(const TdHeapDef *def);
TD_API void td_heap_destroy(TdHeap *heap);

// 0 for none. A limit below what the heap holds refuses only further growth.
TD_API void td_heap_set_limit(TdHeap *heap, size_t limit);
TD_API size_t td_heap_limit(const TdHeap *heap);

// The bytes that the heap and its children hold: the figure that the limit bounds.
TD_API size_t td_heap_bytes(const TdHeap *heap);

// Whether a limit has ever refused this heap a request.
TD_API bool td_heap_hit_limit(const TdHeap *heap);

// These return NULL when the limit or the system refuses; a failed resize keeps the old block.
TD_API void *td_alloc(TdHeap *heap, size_t size);
TD_API void *td_alloc_zeroed(TdHeap *heap, size_t size);
TD_API void *td_resize(TdHeap *heap, void *block, size_t old_size, size_t new_size);
TD_API void td_free(TdHeap *heap, void *block, size_t size);

#define TD_NEW(heap, Type) ((Type *)td_alloc_zeroed(heap, sizeof(Type)))
#define TD_DELETE(heap, pointer) td_free(heap, pointer, sizeof *(pointer))
