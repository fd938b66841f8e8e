// The bytes that hold an instance's Lua state, in snapshots and in saves. They need nothing else to
// be read. A game with no scripts and an empty `state` has none at all.
//
// Counts are unsigned LEB128. In order:
//   the format's version (8 bits), and the offset of the sizes from there (64 bits)
//   a count of kinds; each is its file, a count, and the names of its properties, all as values
//   a count of scripts, in the order of their rows; each is a count of the rows before it that
//     have no script (their hook failed), its entity's index and generation, and twice the index of
//     its kind, plus 1 if it has started
//   a count of timers, in the order in which they were set; each is its script's index, its tick
//     and its count of arguments
//   rounds, until one has no links; each is
//     the number of tables in it (32 bits), and for each table in turn its metatable or nil, its
//       items from 1 up, and its other keys and values
//     a count of links; each is a table's number, a key and a value
//   the sizes: a count of tables, and for each its count of items and of other keys
//
// Table 0 is `state`. Then come each script's `self`, each timer's {method, arguments...}, and the
// rest in the order in which they are first mentioned.
//
// In canonical form keys are in the order of `pairs`. A key that is a table or a function has no
// such order, so its entry is a link, written once the key has a number or a path to go by. One
// whose key nothing else refers to can never be looked up again, and is left out.
#pragma once

#include "runtime/game/world.h"

enum {
    TD_LUA_FORMAT = 1
};

// A value is one of these bytes, and what it says.
typedef enum TdLuaTag {
    TD_TAG_NIL,
    TD_TAG_FALSE,
    TD_TAG_TRUE,
    TD_TAG_INTEGER,    // a count, zigzag encoded
    TD_TAG_FLOAT,      // its 64 bits, so that -0 and each NaN stay what they are
    TD_TAG_ENTITY,     // its index and generation
    TD_TAG_TABLE,      // its number
    TD_TAG_NEW_STRING, // a length and the bytes; strings are numbered from 0
    TD_TAG_STRING,     // its number
    TD_TAG_NEW_EXPORT, // a length and the path; exports are numbered from 0
    TD_TAG_EXPORT,     // its number
} TdLuaTag;

// A path is a file's name and then steps from what that file returns, each one of these characters
// and its text. Every part ends in a zero byte. With no file's name, the steps are from the
// globals.
typedef enum TdLuaStep {
    TD_STEP_FIELD = '.',     // a name
    TD_STEP_INDEX = '[',     // a whole number, in decimal
    TD_STEP_METATABLE = 'm', // no text
    TD_STEP_CLASS = 'c',     // only as the first: the name of a class that the file made
    TD_STEP_SELVES = 's',    // only as the first: the metatable of the script's selves
} TdLuaStep;

// A path for people, such as "lib/items.lua:sword.damage[2]".
enum {
    TD_PATH_TEXT_SIZE = 400
};
const char *td_lua_path_text(const char *path, size_t length, char text[TD_PATH_TEXT_SIZE]);

// Reading ---------------------------------------------------------------------------------------

typedef struct TdLuaItem {
    TdLuaTag tag;
    uint32_t number; // also the length of a new string or path
    union {
        int64_t integer;
        double real;
        TdEntity entity;
        const char *text; // not terminated, though a path ends in zero
    };
} TdLuaItem;

// Whatever is wrong with the bytes sets `body.failed`; from then on all reads give zero or nil. No
// count is larger than the bytes can hold, and no number is beyond what it refers to.
typedef struct TdLuaInput {
    TdReader body, sizes;
    uint32_t table_count, string_count, export_count;
} TdLuaInput;

// Takes all that is left in `reader`, which is not empty, and reads the count of tables.
bool td_lua_input_open(TdLuaInput *input, TdReader *reader, TdError *error);

uint64_t td_lua_input_long_count(TdReader *reader);

static inline uint64_t td_lua_input_count(TdReader *reader) {
    const uint8_t *at = reader->at;
    if (reader->left < 2 || at[0] & at[1] & 0x80)
        return td_lua_input_long_count(reader);
    const size_t size = at[0] < 0x80 ? 1 : 2;
    reader->at += size;
    reader->left -= size;
    return size == 1 ? at[0] : (at[0] & 0x7fU) | (uint64_t)at[1] << 7;
}

// The counts of the next table.
static inline void td_lua_input_sizes(TdLuaInput *input, uint32_t *items, uint32_t *keys) {
    *items = (uint32_t)td_lua_input_count(&input->sizes);
    *keys = (uint32_t)td_lua_input_count(&input->sizes);
}

static inline uint32_t td_lua_input_below(TdLuaInput *input, uint64_t limit) {
    const uint64_t count = td_lua_input_count(&input->body);
    if (count < limit && count <= UINT32_MAX)
        return (uint32_t)count;
    input->body = (TdReader){.failed = true};
    return 0;
}

// A count of things that take at least a byte each.
static inline uint32_t td_lua_input_length(TdLuaInput *input) {
    return td_lua_input_below(input, input->body.left);
}

static inline TdEntity td_lua_input_entity(TdLuaInput *input) {
    TdEntity entity;
    entity.index = td_lua_input_below(input, TD_MOST_ENTITIES + 1);
    entity.generation = td_lua_input_below(input, UINT64_MAX);
    input->body.failed |= !entity.index;
    return entity;
}

// The rest of a new string or export.
void td_lua_input_text(TdLuaInput *input, TdLuaItem *item);

// Sets the tag, and the members that it needs.
static inline void td_lua_input_item(TdLuaInput *input, TdLuaItem *item) {
    item->tag = td_reader_u8(&input->body);
    switch (item->tag) {
    case TD_TAG_NIL:
    case TD_TAG_FALSE:
    case TD_TAG_TRUE:
        break;
    case TD_TAG_INTEGER: {
        const uint64_t zigzag = td_lua_input_count(&input->body);
        item->integer = (int64_t)(zigzag >> 1 ^ (0 - (zigzag & 1)));
        break;
    }
    case TD_TAG_FLOAT:
        td_reader_read(&input->body, &item->real, sizeof item->real);
        break;
    case TD_TAG_ENTITY:
        item->entity = td_lua_input_entity(input);
        break;
    case TD_TAG_TABLE:
        item->number = td_lua_input_below(input, input->table_count);
        break;
    case TD_TAG_STRING:
        item->number = td_lua_input_below(input, input->string_count);
        break;
    case TD_TAG_EXPORT:
        item->number = td_lua_input_below(input, input->export_count);
        break;
    case TD_TAG_NEW_STRING:
    case TD_TAG_NEW_EXPORT:
        td_lua_input_text(input, item);
        break;
    default:
        input->body.failed = true;
    }
    if (input->body.failed)
        item->tag = TD_TAG_NIL;
}

#define TD_LUA_DAMAGED "the stored state of the scripts is damaged"
