// Orders that do not depend on a table's history or on addresses: for pairs, next and table.sort.
// Keys go numbers ascending, strings by their bytes, false, true, then entities by index.
#include "scripting/internal.h"

#include <limits.h>

enum {
    SHORT_RUN = 6
};

static void insertion_sort(uint32_t *order, uint32_t count, TdLuaBefore *before, void *user) {
    for (uint32_t next = 1; next < count; next++) {
        const uint32_t item = order[next];
        uint32_t at = next;
        for (; at && before(user, item, order[at - 1]); at--)
            order[at] = order[at - 1];
        order[at] = item;
    }
}

static void merge_sort(uint32_t *order, uint32_t *spare, uint32_t count, TdLuaBefore *before,
                       void *user) {
    if (count <= SHORT_RUN) {
        insertion_sort(order, count, before, user);
        return;
    }
    const uint32_t half = count / 2;
    merge_sort(order, spare, half, before, user);
    merge_sort(order + half, spare, count - half, before, user);
    if (!before(user, order[half], order[half - 1]))
        return;
    memcpy(spare, order, half * sizeof *order);
    for (uint32_t left = 0, right = half, out = 0; left < half; out++) {
        const bool take_right = right < count && before(user, order[right], spare[left]);
        order[out] = take_right ? order[right++] : spare[left++];
    }
}

void td_lua_sort(uint32_t *order, uint32_t count, TdLuaBefore *before, void *user) {
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    if (count > 1)
        merge_sort(order, order + count, count, before, user);
}

// False for a value that has no order.
static bool read_key(lua_State *L, int index, TdLuaKey *key) {
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        *key = lua_isinteger(L, index)
                   ? (TdLuaKey){TD_KEY_INTEGER, .integer = lua_tointeger(L, index)}
                   : (TdLuaKey){TD_KEY_FLOAT, .number = lua_tonumber(L, index)};
        return true;
    case LUA_TSTRING:
        key->kind = TD_KEY_STRING;
        key->text = lua_tolstring(L, index, &key->length);
        return true;
    case LUA_TBOOLEAN:
        *key = (TdLuaKey){TD_KEY_BOOLEAN, .integer = lua_toboolean(L, index)};
        return true;
    case LUA_TLIGHTUSERDATA:
        *key = (TdLuaKey){TD_KEY_ENTITY, .entity = td_lua_to_entity(L, index)};
        return true;
    default:
        return false;
    }
}

void td_lua_push_key(lua_State *L, const TdLuaKey *key) {
    switch (key->kind) {
    case TD_KEY_INTEGER:
        lua_pushinteger(L, key->integer);
        break;
    case TD_KEY_FLOAT:
        lua_pushnumber(L, key->number);
        break;
    case TD_KEY_STRING:
        lua_pushlstring(L, key->text, key->length);
        break;
    case TD_KEY_BOOLEAN:
        lua_pushboolean(L, (int)key->integer);
        break;
    case TD_KEY_ENTITY:
        td_lua_push_entity(L, key->entity);
        break;
    }
}

// A float key is never a whole number that fits an integer, so the only tie is with 2^63.
static bool integer_before_float(lua_Integer integer, lua_Number number) {
    return (lua_Number)integer <= number;
}

static bool key_before(const TdLuaKey *a, const TdLuaKey *b) {
    if (a->kind == TD_KEY_INTEGER && b->kind == TD_KEY_FLOAT)
        return integer_before_float(a->integer, b->number);
    if (a->kind == TD_KEY_FLOAT && b->kind == TD_KEY_INTEGER)
        return !integer_before_float(b->integer, a->number);
    if (a->kind != b->kind)
        return a->kind < b->kind;
    switch (a->kind) {
    case TD_KEY_FLOAT:
        return a->number < b->number;
    case TD_KEY_STRING: {
        const int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        return order ? order < 0 : a->length < b->length;
    }
    case TD_KEY_ENTITY:
        return a->entity.index != b->entity.index ? a->entity.index < b->entity.index
                                                  : a->entity.generation < b->entity.generation;
    default:
        return a->integer < b->integer;
    }
}

static bool listed_key_before(void *user, uint32_t a, uint32_t b) {
    const TdLuaKey *keys = user;
    return key_before(&keys[a], &keys[b]);
}

bool td_lua_sort_keys(lua_State *L, int table, lua_Integer skipped) {
    TdLua *lua = td_lua(L);
    table = lua_absindex(L, table);
    bool whole = true;
    lua->keys.count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        TdLuaKey key;
        if (!read_key(L, -2, &key))
            whole = false;
        else if (key.kind == TD_KEY_INTEGER && key.integer >= 1 && key.integer <= skipped)
            continue;
        else if (!TD_APPEND(&lua->keys, lua->heap, key))
            td_lua_out_of_memory(L);
    }
    if (!TD_RESERVE(&lua->key_order, lua->heap, (size_t)lua->keys.count * 2))
        td_lua_out_of_memory(L);
    td_lua_sort(lua->key_order.items, lua->keys.count, listed_key_before, lua->keys.items);
    return whole;
}

lua_Integer td_lua_push_keys(lua_State *L, int table, bool *whole) {
    const TdLua *lua = td_lua(L);
    *whole = td_lua_sort_keys(L, table, 0);
    lua_createtable(L, (int)lua->keys.count, 0);
    for (uint32_t i = 0; i < lua->keys.count; i++) {
        td_lua_push_key(L, &lua->keys.items[lua->key_order.items[i]]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return lua->keys.count;
}

lua_Integer td_lua_list_length(lua_State *L, int table) {
    table = lua_absindex(L, table);
    lua_Integer count = 0, highest = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        const lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (key < 1) {
            lua_pop(L, 2);
            return -1;
        }
        highest = key > highest ? key : highest;
        count++;
    }
    return count == highest ? count : -1;
}

static _Noreturn void refuse_keys(lua_State *L) {
    td_lua_fail(L, "cannot iterate over keys that are tables or functions, whose order is not "
                   "repeatable: key by an entity, a name or a number, or keep a list beside");
}

// Its upvalues are the length, and nothing else: the loop's own variable holds the place.
static int step_list(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    const lua_Integer length = lua_tointeger(L, lua_upvalueindex(1));
    for (lua_Integer at = lua_tointeger(L, 2); at < length; lua_pop(L, 2)) {
        lua_pushinteger(L, ++at);
        if (lua_rawgeti(L, 1, at) != LUA_TNIL)
            return 2;
    }
    lua_pushnil(L);
    return 1;
}

// Pushes the next key in a list of them that table 1 still has, and its value. Returns its place,
// or 0 after pushing nil.
static lua_Integer advance(lua_State *L, int keys, lua_Integer place) {
    for (; lua_rawgeti(L, keys, ++place) != LUA_TNIL; lua_pop(L, 2)) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL)
            return place;
    }
    return 0;
}

// Its upvalues are the keys and the place among them.
static int step_keys(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    const lua_Integer last = lua_isnoneornil(L, 2) ? 0 : lua_tointeger(L, lua_upvalueindex(2));
    const lua_Integer place = advance(L, lua_upvalueindex(1), last);
    if (!place)
        return 1;
    lua_pushinteger(L, place);
    lua_replace(L, lua_upvalueindex(2));
    return 2;
}

static lua_Integer push_all_keys(lua_State *L) {
    bool whole = true;
    const lua_Integer count = td_lua_push_keys(L, 1, &whole);
    if (!whole)
        refuse_keys(L);
    return count;
}

int td_lua_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    const lua_Integer length = td_lua_list_length(L, 1);
    if (length >= 0) {
        lua_pushinteger(L, length);
        lua_pushcclosure(L, step_list, 1);
    } else {
        push_all_keys(L);
        lua_pushinteger(L, 0);
        lua_pushcclosure(L, step_keys, 2);
    }
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

// Finds the first key without sorting, since `next(t) == nil` is how scripts test for emptiness.
static int first_entry(lua_State *L) {
    TdLuaKey first, key;
    bool any = false;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (!read_key(L, -2, &key))
            refuse_keys(L);
        if (!any || key_before(&key, &first))
            first = key;
        any = true;
    }
    if (!any) {
        lua_pushnil(L);
        return 1;
    }
    td_lua_push_key(L, &first);
    lua_pushvalue(L, -1);
    lua_rawget(L, 1);
    return 2;
}

// Pushes the keys of table 1, and returns how many of them do not come after key 2.
static lua_Integer begin_walk(lua_State *L) {
    const TdLua *lua = td_lua(L);
    TdLuaKey given;
    if (!read_key(L, 2, &given))
        refuse_keys(L);
    const lua_Integer count = push_all_keys(L);
    lua_Integer place = 0;
    while (place < count && !key_before(&given, &lua->keys.items[lua->key_order.items[place]]))
        place++;
    return place;
}

// So that a loop over `next` sorts once, a walk keeps its keys, with its place at index 0, until it
// ends or the run does. That is never across a fork.
int td_lua_next(lua_State *L) {
    enum {
        CURSORS = 3,
        KEYS
    };
    TdLua *lua = td_lua(L);
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    const bool first = lua_isnil(L, 2);
    if (first && !lua->has_cursors)
        return first_entry(L);
    if (!lua->has_cursors) {
        lua_newtable(L);
        lua_rawseti(L, LUA_REGISTRYINDEX, TD_LUA_CURSORS);
        lua->has_cursors = true;
    }
    td_lua_push_table(L, TD_LUA_CURSORS);
    lua_Integer place = 0;
    if (!first) {
        lua_pushvalue(L, 1);
        if (lua_rawget(L, CURSORS) == LUA_TTABLE) {
            lua_rawgeti(L, KEYS, 0);
            place = lua_tointeger(L, -1);
            lua_rawgeti(L, KEYS, place);
            place = lua_rawequal(L, -1, 2) ? place : 0;
        }
        lua_settop(L, place ? KEYS : CURSORS);
        place = advance(L, KEYS, place ? place : begin_walk(L));
    }
    lua_pushvalue(L, 1);
    if (place) {
        lua_pushinteger(L, place);
        lua_rawseti(L, KEYS, 0);
        lua_pushvalue(L, KEYS);
    } else {
        lua_pushnil(L);
    }
    lua_rawset(L, CURSORS);
    if (first)
        return first_entry(L);
    return place ? 2 : 1;
}

enum {
    SORT_TABLE = 1,
    SORT_FUNCTION,
    SORT_ITEMS
};

static bool item_before(void *user, uint32_t a, uint32_t b) {
    lua_State *L = user;
    td_lua_poll(L);
    const bool custom = !lua_isnil(L, SORT_FUNCTION);
    lua_pushvalue(L, SORT_FUNCTION);
    lua_rawgeti(L, SORT_ITEMS, (lua_Integer)a + 1);
    lua_rawgeti(L, SORT_ITEMS, (lua_Integer)b + 1);
    if (custom)
        lua_call(L, 2, 1);
    const bool before = custom ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_pop(L, custom ? 1 : 3);
    return before;
}

int td_lua_table_sort(lua_State *L) {
    luaL_checktype(L, SORT_TABLE, LUA_TTABLE);
    const lua_Integer count = luaL_len(L, SORT_TABLE);
    luaL_argcheck(L, count < INT_MAX, SORT_TABLE, "array too big");
    if (!lua_isnoneornil(L, SORT_FUNCTION))
        luaL_checktype(L, SORT_FUNCTION, LUA_TFUNCTION);
    if (count < 2)
        return 0;
    lua_settop(L, SORT_FUNCTION);
    lua_createtable(L, (int)count, 0);
    uint32_t *order = lua_newuserdatauv(L, (size_t)count * 2 * sizeof *order, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, SORT_TABLE, i);
        lua_rawseti(L, SORT_ITEMS, i);
    }
    td_lua_sort(order, (uint32_t)count, item_before, L);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, SORT_ITEMS, (lua_Integer)order[i - 1] + 1);
        lua_seti(L, SORT_TABLE, i);
    }
    return 0;
}
