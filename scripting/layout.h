// How Lua 5.4 lays out its stack and its tables, for the three loops that run once for each script:
// calling `update` and the engine's functions, writing a snapshot, and reading one. Through the API
// a value costs some forty instructions to look at, and a key two hundred to add.
//
// Lua's installed headers do not describe this, so each new VM first checks it against the API.
// All other code uses the API.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

_Static_assert(LUA_VERSION_NUM == 504, "this describes Lua 5.4");

// A value's type in the low four bits, then its variant, and whether the collector owns it.
enum {
    TD_CELL_TYPE = 0x0f,
    TD_CELL_EMPTY = LUA_TNIL | 0x10, // in a table, where there is no entry
    TD_CELL_FALSE = LUA_TBOOLEAN,
    TD_CELL_TRUE = LUA_TBOOLEAN | 0x10,
    TD_CELL_POINTER = LUA_TLIGHTUSERDATA,
    TD_CELL_INTEGER = LUA_TNUMBER,
    TD_CELL_FLOAT = LUA_TNUMBER | 0x10,
    TD_CELL_SHORT_STRING = LUA_TSTRING | 0x40, // equal ones have one address
    TD_CELL_TABLE = LUA_TTABLE | 0x40,
};

typedef union TdLuaPayload {
    lua_Integer integer;
    lua_Number number;
    void *pointer;
    struct TdLuaString *string;
    struct TdLuaRawTable *table;
    struct TdLuaClosure *closure;
} TdLuaPayload;

// A value on the stack or in a list. Lua has uses for the padding, so set the members one by one.
typedef struct TdLuaCell {
    TdLuaPayload as;
    uint8_t tag;
} TdLuaCell;

// A place in a table's hash part. A key whose value is empty is not in the table.
typedef struct TdLuaNode {
    TdLuaPayload value;
    uint8_t value_tag, key_tag;
    int next; // from here to the next node of its chain, or 0
    TdLuaPayload key;
} TdLuaNode;

#define TD_LUA_OBJECT_HEAD                                                                         \
    void *next_object;                                                                             \
    uint8_t object_type, colour

enum {
    TD_LUA_WHITES = 0x18 // of a colour: one is set in an object that has not been marked
};

typedef struct TdLuaString {
    TD_LUA_OBJECT_HEAD;
    unsigned hash;
    size_t link;
    char text[];
} TdLuaString;

typedef struct TdLuaRawTable {
    TD_LUA_OBJECT_HEAD;
    uint8_t flags;
    uint8_t node_bits;   // it has two to this power of nodes
    unsigned item_limit; // it has at least this many cells in `items`
    TdLuaCell *items;    // NULL without a list part
    TdLuaNode *nodes;
    TdLuaNode *last_free; // NULL without a hash part; `nodes` is then one that all tables share
    struct TdLuaRawTable *metatable;
} TdLuaRawTable;

typedef struct TdLuaClosure {
    TD_LUA_OBJECT_HEAD;
    void *gray_list;
    lua_CFunction function;
    TdLuaCell upvalues[];
} TdLuaClosure;

typedef struct TdLuaThread {
    TD_LUA_OBJECT_HEAD;
    TdLuaCell *top;
    void *shared;
    TdLuaCell *const *call; // its first member is the running function's place on the stack
} TdLuaThread;

// Whether this file is true of the Lua that is linked. May raise an error for want of memory.
bool td_lua_layout_holds(lua_State *L);

// The stack ---------------------------------------------------------------------------------------

// The running C function, followed by its stack. Any call of the API may move these.
static inline const TdLuaCell *td_lua_frame(lua_State *L) {
    return *((const TdLuaThread *)L)->call;
}

static inline int td_lua_height(lua_State *L) {
    return (int)(((const TdLuaThread *)L)->top - td_lua_frame(L)) - 1;
}

static inline bool td_lua_stack_ends_at(lua_State *L, const TdLuaCell *last) {
    return ((const TdLuaThread *)L)->top == last + 1;
}

// As with the API, the caller sees to it that there is room.
static inline void td_lua_push_cell(lua_State *L, TdLuaCell cell) {
    TdLuaCell *top = ((TdLuaThread *)L)->top++;
    top->as = cell.as;
    top->tag = cell.tag;
}

static inline TdLuaCell td_lua_top_cell(lua_State *L) {
    const TdLuaCell *top = ((const TdLuaThread *)L)->top - 1;
    return (TdLuaCell){top->as, top->tag};
}

// Nothing keeps the value from being collected afterwards.
static inline TdLuaCell td_lua_pop_cell(lua_State *L) {
    const TdLuaCell cell = td_lua_top_cell(L);
    ((TdLuaThread *)L)->top--;
    return cell;
}

// Tables ------------------------------------------------------------------------------------------

// An item that is there, of the table at a positive index of the stack.
static inline TdLuaCell td_lua_item(lua_State *L, int list, lua_Integer number) {
    const TdLuaRawTable *table = td_lua_frame(L)[list].as.table;
    if ((lua_Unsigned)number - 1 < table->item_limit)
        return (TdLuaCell){table->items[number - 1].as, table->items[number - 1].tag};
    lua_rawgeti(L, list, number);
    return td_lua_pop_cell(L);
}

static inline size_t td_lua_node_count(const TdLuaRawTable *table) {
    return (size_t)1 << table->node_bits;
}

// The node that has this short string as its key, with a value or not; or NULL.
static inline TdLuaNode *td_lua_find_node(const TdLuaRawTable *table, const TdLuaString *key) {
    TdLuaNode *node = &table->nodes[key->hash & (td_lua_node_count(table) - 1)];
    for (; node->key_tag != TD_CELL_SHORT_STRING || node->key.string != key; node += node->next)
        if (!node->next)
            return NULL;
    return node;
}

// Writing to a table without the API tells the collector nothing. That is sound only for a *fresh*
// table, one that it has yet to look inside: made while it is stopped, or whitened by a collection.

// Whether the collector is partway through a cycle, which begins by marking the main thread.
static inline bool td_lua_is_collecting(lua_State *main) {
    return !(((const TdLuaThread *)main)->colour & TD_LUA_WHITES);
}

// For a fresh table that was made with room for the item.
static inline void td_lua_set_fresh_item(TdLuaRawTable *table, size_t number, TdLuaCell cell) {
    table->items[number - 1].as = cell.as;
    table->items[number - 1].tag = cell.tag;
}

// Empties the hash part of a fresh table and lays it out as the model's, so that each of the
// model's keys has a node that lacks only a value. False, and no change, if their sizes differ.
bool td_lua_copy_keys(TdLuaRawTable *table, const TdLuaRawTable *model);
