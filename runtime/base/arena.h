// Arenas: many small allocations that are freed together. Start one as {.heap = heap}.
// One thread at a time.
#pragma once

#include "runtime/base/memory.h"

typedef struct TdArena {
    TdHeap *heap;
    struct TdArenaChunk *chunk; // the engine's own, as is `used`
    size_t used;
    bool failed; // some allocation has failed since the last reset
} TdArena;

// Zeroed memory, or NULL.
TD_API void *td_arena_alloc(TdArena *arena, size_t size);

// A terminated copy of `length` bytes, or NULL.
TD_API char *td_arena_text(TdArena *arena, const char *text, size_t length);
TD_API char *td_arena_format(TdArena *arena, const char *format, ...) TD_PRINTF(2, 3);

// Forgets every allocation but keeps the largest chunk, so steady use allocates nothing.
TD_API void td_arena_reset(TdArena *arena);
TD_API void td_arena_free(TdArena *arena);
