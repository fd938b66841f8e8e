// The writer of snapshots, as snapshot*.c and refusal.c share it.
#pragma once

#include "scripting/format.h"
#include "scripting/internal.h"

// What the writer keeps on the Lua stack.
enum {
    SELVES = 1,
    QUEUE, // by number, the tables that are not `state` or a self
    LINKS, // each link's key and value
    TABLE, // the one being written
};

enum {
    RECENT_COUNT = 64
};

// A string, table or export that has been written: its tag, and its number above that.
typedef uint64_t Mention;

typedef struct Sizes {
    uint32_t items, keys;
    uint32_t parent; // the table that first mentioned this one
} Sizes;

typedef struct Link {
    uint32_t table;
    uint32_t index;   // in LINKS
    const void *key;  // its address
    const char *path; // of a key that is exported
    size_t length;    // of the path; or the key's number
} Link;

typedef struct Text {
    const char *text;
    size_t length;
} Text;

typedef struct Writer {
    lua_State *L;
    TdLua *lua;
    TdHeap *heap;
    TdBuffer *out;
    bool canonical;

    TdMap mentions; // by address
    TdMapEntry recent[RECENT_COUNT];
    bool selves_listed; // in `mentions`; most games never need them there
    TdMap contents;     // strings by hash, since long ones may be equal and have two addresses
    TD_ARRAY_OF(Text) strings;
    uint32_t export_count;
    const void *last_metatable;

    TD_ARRAY_OF(uint32_t) slots;  // of the scripts, in order
    TD_ARRAY_OF(uint32_t) timers; // their places in the heap, in the order set
    TD_ARRAY_OF(Sizes) tables;
    uint32_t current;
    TD_ARRAY_OF(Link) links;
    TD_ARRAY_OF(uint32_t) order;
} Writer;

// refusal.c: refuses the value on top, which the current table holds, and names the way to it.
_Noreturn void td_lua_refuse(const Writer *writer, const char *what, const char *way_out);

// snapshot_tables.c
void td_lua_write_table(Writer *writer, uint32_t number);
bool td_lua_write_links(Writer *writer); // returns whether there were any

// snapshot_values.c -----------------------------------------------------------------------------

Mention td_lua_remember(Writer *writer, const void *address, TdLuaTag tag, uint64_t number);
void td_lua_list_selves(Writer *writer);

// Gives the table on top the next number, and pops it.
Mention td_lua_enqueue(Writer *writer);

// The text must last as long as the writer, since its address stands for it.
void td_lua_write_string(Writer *writer, const char *text, size_t length);

// Writes and pops a value that is not plain and has no mention.
void td_lua_write_top(Writer *writer);

// What is done for every value --------------------------------------------------------------------

static inline void need(const Writer *writer, bool allocated) {
    if (!allocated)
        td_lua_fail(writer->L, TD_OUT_OF_MEMORY);
}

// Where to encode up to this many counts, each with a tag. `commit` then takes their end.
static inline uint8_t *make_room(const Writer *writer, size_t counts) {
    enum {
        MOST_BYTES = 11
    };
    TdBuffer *out = writer->out;
    if (out->capacity - out->size <= counts * MOST_BYTES)
        need(writer, td_buffer_reserve(out, counts * MOST_BYTES));
    return out->bytes + out->size;
}

static inline void commit(const Writer *writer, const uint8_t *end) {
    writer->out->size = (size_t)(end - writer->out->bytes);
}

static inline uint8_t *encode_count(uint8_t *at, uint64_t count) {
    for (; count >= 0x80; count >>= 7)
        *at++ = (uint8_t)(count | 0x80);
    *at = (uint8_t)count;
    return at + 1;
}

static inline uint8_t *encode_tagged(uint8_t *at, uint8_t tag, uint64_t count) {
    *at = tag;
    return encode_count(at + 1, count);
}

static inline uint8_t *encode_entity(uint8_t *at, TdEntity entity) {
    return encode_count(encode_count(at, entity.index), entity.generation);
}

static inline void put_count(const Writer *writer, uint64_t count) {
    commit(writer, encode_count(make_room(writer, 1), count));
}

static inline void put(const Writer *writer, TdLuaTag tag, uint64_t count) {
    commit(writer, encode_tagged(make_room(writer, 1), (uint8_t)tag, count));
}

static inline void put_mention(const Writer *writer, Mention mention) {
    put(writer, (TdLuaTag)(mention & 0xff), mention >> 8);
}

// 0 for what has not been written.
static inline Mention find_mention(Writer *writer, const void *address) {
    TdMapEntry *recent = &writer->recent[((uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15)) >> 58];
    if (recent->key != (uintptr_t)address) {
        const TdMapEntry *entry = td_map_find(&writer->mentions, (uintptr_t)address);
        if (!entry)
            return 0;
        *recent = *entry;
    }
    return recent->value;
}

// Returns NULL for a value that is left to td_lua_write_top.
__attribute__((always_inline)) static inline uint8_t *encode_cell(Writer *writer, uint8_t *at,
                                                                  TdLuaCell cell) {
    const int type = cell.tag & TD_CELL_TYPE;
    if (type >= LUA_TSTRING) {
        const Mention mention =
            find_mention(writer, type == LUA_TSTRING ? cell.as.string->text : cell.as.pointer);
        return mention ? encode_tagged(at, (uint8_t)mention, mention >> 8) : NULL;
    }
    if (cell.tag == TD_CELL_FLOAT) {
        *at = TD_TAG_FLOAT;
        memcpy(at + 1, &cell.as.number, sizeof cell.as.number);
        return at + 1 + sizeof cell.as.number;
    }
    if (cell.tag == TD_CELL_INTEGER)
        return encode_tagged(at, TD_TAG_INTEGER,
                             (uint64_t)cell.as.integer << 1 ^
                                 (cell.as.integer < 0 ? UINT64_MAX : 0));
    if (cell.tag == TD_CELL_POINTER) {
        *at = TD_TAG_ENTITY;
        return encode_entity(at + 1, td_lua_pointer_entity(cell.as.pointer));
    }
    *at = cell.tag == TD_CELL_TRUE ? TD_TAG_TRUE : TD_TAG_FALSE;
    return at + 1;
}

// Writes a value that is not nil, and that the state holds.
__attribute__((always_inline)) static inline void write_cell(Writer *writer, TdLuaCell cell) {
    const uint8_t *end = encode_cell(writer, make_room(writer, 1), cell);
    if (end) {
        commit(writer, end);
    } else {
        td_lua_push_cell(writer->L, cell);
        td_lua_write_top(writer);
    }
}

static inline TdLuaCell numbered(const Writer *writer, uint32_t number) {
    if (number > writer->slots.count)
        return td_lua_item(writer->L, QUEUE, number - writer->slots.count);
    if (number)
        return td_lua_item(writer->L, SELVES, writer->slots.items[number - 1]);
    td_lua_push_table(writer->L, TD_LUA_STATE);
    return td_lua_pop_cell(writer->L);
}
