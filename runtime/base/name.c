#include "runtime/base/name.h"

#include "runtime/base/arena.h"
#include "runtime/base/thread.h"

#include <stdatomic.h>
#include <string.h>
#include <xxhash.h>

// Instances on every thread look names up while they tick, so reading takes no lock: a slot is
// published once, by its text, and a table that has been outgrown stays in the arena.
typedef struct Slot {
    TdName name;
    const char *_Atomic text;
} Slot;

typedef struct Table {
    size_t capacity;
    Slot slots[];
} Table;

typedef struct Store {
    Table *_Atomic table;
    TdMutex lock; // for writers
    TdArena arena;
    size_t count;
} Store;

struct TdNames {
    Store *store;
    const TdHeap *heap; // of a share, whose limit is also the share's
    size_t bytes;       // added through this, under the lock
};

// A table is half full at most, and those that it has outgrown are together as large again.
enum {
    BYTES_PER_NAME = 4 * sizeof(Slot)
};

uint64_t td_hash(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

TdName td_name(const char *text) {
    if (!text[0])
        return 0;
    TdName name = td_hash(text, strlen(text));
    return name ? name : 1;
}

// The slot that has the name, or the empty one that ends the search.
static const Slot *find_slot(const Table *table, TdName name, const char **text) {
    for (size_t at = name;; at++) {
        const Slot *slot = &table->slots[at & (table->capacity - 1)];
        *text = atomic_load_explicit(&slot->text, memory_order_acquire);
        if (!*text || slot->name == name)
            return slot;
    }
}

static const char *find(const Table *table, TdName name) {
    const char *text;
    find_slot(table, name, &text);
    return text;
}

static void publish(Table *table, TdName name, const char *text) {
    size_t at = name & (table->capacity - 1);
    while (table->slots[at].text)
        at = (at + 1) & (table->capacity - 1);
    table->slots[at].name = name;
    table->slots[at].text = text;
}

static bool grow(Store *store) {
    const Table *old = store->table;
    size_t capacity = old ? old->capacity * 2 : 256;
    Table *table = td_arena_alloc(&store->arena, sizeof *table + capacity * sizeof(Slot));
    if (!table)
        return false;
    table->capacity = capacity;
    for (size_t i = 0; old && i < old->capacity; i++)
        if (old->slots[i].text)
            publish(table, old->slots[i].name, old->slots[i].text);
    store->table = table;
    return true;
}

TdNames *td_names_create(void) {
    TdNames *names = TD_NEW(NULL, TdNames);
    if (names && (!(names->store = TD_NEW(NULL, Store)) || !grow(names->store))) {
        td_names_destroy(names);
        return NULL;
    }
    return names;
}

void td_names_destroy(TdNames *names) {
    if (!names)
        return;
    if (names->store)
        td_arena_free(&names->store->arena);
    TD_DELETE(NULL, names->store);
    TD_DELETE(NULL, names);
}

TdNames *td_names_share(const TdNames *names, TdHeap *heap) {
    TdNames *share = td_alloc(heap, sizeof *share);
    if (share)
        *share = (TdNames){names->store, heap};
    return share;
}

// Gives the spelling that the table now has for the name, or NULL.
static const char *insert(TdNames *names, TdName name, const char *text, size_t length,
                          TdError *error) {
    Store *store = names->store;
    const char *known = find(store->table, name);
    if (known)
        return known;
    size_t limit = names->heap ? td_heap_limit(names->heap) : TD_NAMES_MOST_BYTES;
    if (limit && names->bytes > limit) {
        td_error_set(error, NULL, 0,
                     "there is no room for more ids, tags and paths: the limit is %zu MiB%s",
                     limit >> 20, names->heap ? " for each instance (the setting memory_mb)" : "");
        return NULL;
    }
    bool has_room = store->count * 2 < store->table->capacity || grow(store);
    const char *copy = has_room ? td_arena_text(&store->arena, text, length) : NULL;
    if (!copy) {
        (void)td_fail_memory(error);
        return NULL;
    }
    publish(store->table, name, copy);
    store->count++;
    names->bytes += length + 1 + BYTES_PER_NAME;
    return copy;
}

bool td_names_add(TdNames *names, const char *text, TdName *name, TdError *error) {
    size_t length = strlen(text);
    if (length > TD_NAME_MOST_BYTES)
        return td_fail(error, "the name \"%.40s...\" is longer than %d bytes", text,
                       TD_NAME_MOST_BYTES);
    TdName hash = td_name(text);
    const char *known = hash ? find(names->store->table, hash) : "";
    if (!known) {
        td_mutex_lock(&names->store->lock);
        known = insert(names, hash, text, length, error);
        td_mutex_unlock(&names->store->lock);
    }
    if (!known)
        return false;
    if (strcmp(known, text) != 0)
        return td_fail(error, "\"%s\" has the same hash as \"%s\"; rename one", text, known);
    *name = hash;
    return true;
}

const char *td_names_text(TdNames *names, TdName name) {
    const char *text = name ? find(names->store->table, name) : NULL;
    return text ? text : "";
}

void td_names_spell(TdNames *names, const TdName *list, size_t count, TdBuffer *out) {
    enum {
        LOOK_AHEAD = 16 // a large table is not in the processor's cache
    };
    const Table *table = names->store->table;
    uint8_t *written = count ? td_alloc_zeroed(NULL, table->capacity / 8) : NULL; // by slot
    out->failed |= count && !written;
    for (size_t i = 0; written && i < count; i++) {
        if (i + LOOK_AHEAD < count)
            __builtin_prefetch(&table->slots[list[i + LOOK_AHEAD] & (table->capacity - 1)]);
        const char *text;
        size_t at = (size_t)(find_slot(table, list[i], &text) - table->slots);
        if (text && !(written[at / 8] & 1 << at % 8)) {
            written[at / 8] |= (uint8_t)(1 << at % 8);
            td_buffer_write(out, text, strlen(text) + 1);
        }
    }
    td_free(NULL, written, table->capacity / 8);
}
