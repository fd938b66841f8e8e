// The error for a value that state cannot hold, with the way to it from `state` or a `self`.
#include "scripting/snapshot.h"

enum {
    MOST_STEPS = 24
};

// Pushes how the table at the top leads to a value: ".name", "[3]" and so on. Pops the table.
static void push_step(lua_State *L, int value) {
    const int table = lua_gettop(L);
    const lua_Integer count = td_lua_push_keys(L, table, &(bool){true});
    bool found = false;
    for (lua_Integer i = 1; i <= count && !found; i++) {
        lua_settop(L, table + 1);
        const bool is_name = lua_rawgeti(L, table + 1, i) == LUA_TSTRING;
        lua_pushvalue(L, -1);
        lua_rawget(L, table);
        found = lua_rawequal(L, -1, value);
        if (found)
            lua_pushfstring(L, is_name ? ".%s" : "[%s]", td_lua_push_text(L, -2, NULL));
    }
    if (!found) {
        const bool is_metatable = lua_getmetatable(L, table) && lua_rawequal(L, -1, value);
        lua_pushstring(L, is_metatable ? ".(metatable)" : "[...]");
    }
    lua_replace(L, table);
    lua_settop(L, table);
}

// Replaces the value on top with the steps to it, and returns the number of the table that they
// start from.
static uint32_t push_way(const Writer *writer) {
    lua_State *L = writer->L;
    const int value = lua_gettop(L), way = value + 1;
    const uint32_t roots = 1 + writer->slots.count + writer->lua->timers.count;
    uint32_t number = writer->current;
    lua_pushliteral(L, "");
    for (int steps = 0;; steps++, number = writer->tables.items[number].parent) {
        if (steps < MOST_STEPS) {
            td_lua_push_cell(L, numbered(writer, number));
            push_step(L, value);
            td_lua_push_cell(L, numbered(writer, number));
            lua_replace(L, value);
        } else {
            lua_pushstring(L, steps == MOST_STEPS ? ".." : "");
        }
        lua_insert(L, way);
        lua_concat(L, 2);
        if (number < roots)
            break;
    }
    td_lua_nip(L);
    return number;
}

// The file of the script whose `self` or timer this table is.
static const char *file_of_root(const Writer *writer, uint32_t number) {
    const TdLua *lua = writer->lua;
    const uint32_t scripts = writer->slots.count;
    const uint32_t slot =
        number <= scripts
            ? writer->slots.items[number - 1]
            : td_lua_dereference(
                  lua, lua->timers.items[writer->timers.items[number - scripts - 1]].script);
    return lua->kinds.items[lua->scripts.items[slot].kind].file;
}

void td_lua_refuse(const Writer *writer, const char *what, const char *way_out) {
    lua_State *L = writer->L;
    td_lua_reserve(L, LUA_MINSTACK);
    lua_Debug defined = {0};
    if (lua_isfunction(L, -1) && !lua_iscfunction(L, -1)) {
        lua_pushvalue(L, -1);
        lua_getinfo(L, ">S", &defined);
    }
    const uint32_t number = push_way(writer);
    const char *root = "state", *file = NULL;
    if (number) {
        root = number <= writer->slots.count ? "self" : "the arguments of self:after";
        file = file_of_root(writer, number);
    }
    TdError error;
    td_fail_at(&error, defined.source ? defined.source + 1 : file, defined.linedefined, "%s%s",
               root, lua_tostring(L, -1));
    if (file && defined.source)
        td_error_append(&error, " of %s", file);
    td_error_append(&error, " is %s, which cannot be forked or saved: %s", what, way_out);
    td_lua_raise(L, &error);
}
