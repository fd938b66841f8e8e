// Hashes, and names: strings that state holds as their 64-bit hash, which is the same in every
// process. Ids, tags and asset paths are names. Text that changes freely is TD_TEXT instead.
#pragma once

#include "runtime/base/buffer.h"
#include "runtime/base/error.h"

// 0 is the empty string.
typedef uint64_t TdName;

// An asset's id is the name of its path within the project.
typedef TdName TdAssetId;

TD_API uint64_t td_hash(const void *bytes, size_t size);
TD_API TdName td_name(const char *text);

// Remembers the spelling of names, for messages, scripts and saves. Thread-safe. It only grows, up
// to TD_NAMES_MOST_BYTES, and nothing in it can change a simulation's result.
typedef struct TdNames TdNames;

enum {
    TD_NAME_MOST_BYTES = 1024,
    TD_NAMES_MOST_BYTES = 256 << 20
};

TD_API TdNames *td_names_create(void);
TD_API void td_names_destroy(TdNames *names);
TD_API bool td_names_add(TdNames *names, const char *text, TdName *name, TdError *error);

// Another way into the same table, which lives in `heap` and goes with it. What is added through it
// counts against the heap's limit in place of the table's, so it cannot crowd out any other user.
TdNames *td_names_share(const TdNames *names, TdHeap *heap);

// The spelling, which lives as long as the table; "" for 0 and for a name that was never added.
TD_API const char *td_names_text(TdNames *names, TdName name);

// Appends the spelling of each known name in the list, once, with its terminator.
void td_names_spell(TdNames *names, const TdName *list, size_t count, TdBuffer *out);
