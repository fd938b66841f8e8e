#include "scripting/layout.h"

enum {
    // Of a table's flags: those that say which metamethods it is known to lack.
    LACKED_METAMETHODS = 0x3f
};

bool td_lua_copy_keys(TdLuaRawTable *table, const TdLuaRawTable *model) {
    if (table->node_bits != model->node_bits || !table->last_free || !model->last_free)
        return false;
    TdLuaNode *to = table->nodes;
    const TdLuaNode *from = model->nodes;
    for (size_t i = 0, count = td_lua_node_count(table); i < count; i++) {
        to[i] = from[i];
        to[i].value_tag = TD_CELL_EMPTY;
    }
    table->last_free = to + (model->last_free - from);
    table->flags &= (uint8_t)~LACKED_METAMETHODS;
    return true;
}

// Its arguments are false, true, 7, 0.5, the thread as a light userdata, "key" and a table.
static bool stack_holds(lua_State *L) {
    const uint8_t tags[] = {TD_CELL_FALSE,   TD_CELL_TRUE,         TD_CELL_INTEGER, TD_CELL_FLOAT,
                            TD_CELL_POINTER, TD_CELL_SHORT_STRING, TD_CELL_TABLE};
    if (td_lua_top_cell(L).as.pointer != lua_topointer(L, -1) || td_lua_height(L) != lua_gettop(L))
        return false;
    const TdLuaCell *frame = td_lua_frame(L);
    for (size_t i = 0; i < sizeof tags; i++)
        if (frame[i + 1].tag != tags[i])
            return false;
    return frame[3].as.integer == 7 && frame[4].as.number == 0.5 && frame[5].as.pointer == L &&
           frame[6].as.string->text == lua_tostring(L, 6) &&
           frame->as.closure->upvalues[0].as.pointer == lua_touserdata(L, lua_upvalueindex(1));
}

enum {
    FLOAT = 4,
    KEY = 6,
    TABLE
};

// The table has room for two items and four keys, and is empty.
static bool table_holds(lua_State *L) {
    const TdLuaRawTable *table = td_lua_frame(L)[TABLE].as.table;
    lua_pushvalue(L, TABLE);
    lua_setmetatable(L, TABLE);
    if (table->metatable != table || !(table->colour & TD_LUA_WHITES) || table->item_limit != 2 ||
        td_lua_node_count(table) != 4 || table->last_free != table->nodes + 4 ||
        table->nodes[3].value_tag != TD_CELL_EMPTY)
        return false;
    const bool lacked = table->flags & 1; // __index
    lua_pushvalue(L, FLOAT);
    lua_rawseti(L, TABLE, 2);
    lua_pushvalue(L, KEY);
    lua_pushvalue(L, FLOAT);
    lua_rawset(L, TABLE);
    const TdLuaNode *node = td_lua_find_node(table, td_lua_frame(L)[KEY].as.string);
    return lacked && !(table->flags & LACKED_METAMETHODS) && table->items[1].as.number == 0.5 &&
           node && node->value_tag == TD_CELL_FLOAT && node->value.number == 0.5;
}

static int probe(lua_State *L) {
    lua_pushboolean(L, stack_holds(L) && table_holds(L));
    return 1;
}

bool td_lua_layout_holds(lua_State *L) {
    lua_pushlightuserdata(L, L);
    lua_pushcclosure(L, probe, 1);
    lua_pushboolean(L, false);
    lua_pushboolean(L, true);
    lua_pushinteger(L, 7);
    lua_pushnumber(L, 0.5);
    lua_pushlightuserdata(L, L);
    lua_pushliteral(L, "key");
    lua_createtable(L, 2, 4);
    lua_call(L, TABLE, 1);
    const bool holds = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return holds;
}
