// Lua values to and from TdValue.
#include "scripting/internal.h"

#include "runtime/base/text.h"

#include <inttypes.h>

enum {
    // Tables that share parts can stand for far more values than they hold.
    MOST_VALUES = 1 << 22,
    // Leaves room for whatever wraps the value.
    MOST_DEPTH = TD_VALUE_MOST_DEPTH - 8
};

static void push_container(lua_State *L, const TdValue *value) {
    const bool is_list = value->kind == TD_VALUE_LIST;
    td_lua_reserve(L, 3);
    lua_createtable(L, is_list ? (int)value->count : 0, is_list ? 0 : (int)value->count);
    for (uint32_t i = 0; i < value->count; i++) {
        td_lua_push_value(L, &value->items[i]);
        if (is_list)
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        else
            lua_setfield(L, -2, value->items[i].key);
    }
}

void td_lua_push_value(lua_State *L, const TdValue *value) {
    switch (value->kind) {
    case TD_VALUE_NULL:
        lua_pushnil(L);
        break;
    case TD_VALUE_BOOLEAN:
        lua_pushboolean(L, value->boolean);
        break;
    case TD_VALUE_INTEGER:
        lua_pushinteger(L, value->integer);
        break;
    case TD_VALUE_NUMBER:
        lua_pushnumber(L, value->number);
        break;
    case TD_VALUE_STRING:
        lua_pushlstring(L, value->text, value->count);
        break;
    case TD_VALUE_ENTITY:
        td_lua_push_entity(L, value->entity);
        break;
    case TD_VALUE_LIST:
    case TD_VALUE_OBJECT:
        push_container(L, value);
        break;
    }
}

TdValue td_lua_plain_value(lua_State *L, int index) {
    size_t length = 0;
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN:
        return td_boolean(lua_toboolean(L, index));
    case LUA_TNUMBER:
        return lua_isinteger(L, index) ? td_integer(lua_tointeger(L, index))
                                       : td_number(lua_tonumber(L, index));
    case LUA_TSTRING: {
        const char *text = lua_tolstring(L, index, &length);
        return (TdValue){.kind = TD_VALUE_STRING, .count = (uint32_t)length, .text = text};
    }
    case LUA_TLIGHTUSERDATA:
        return td_entity_value(td_lua_to_entity(L, index));
    default:
        return (TdValue){0};
    }
}

const char *td_lua_key_text(const TdValue *key, TdArena *arena) {
    const char *text = NULL;
    char number[TD_NUMBER_TEXT_SIZE];
    if (key->kind == TD_VALUE_STRING)
        text = td_arena_text(arena, key->text, key->count);
    else if (key->kind == TD_VALUE_INTEGER)
        text = td_arena_format(arena, "%" PRId64, key->integer);
    else if (key->kind == TD_VALUE_NUMBER)
        text = td_arena_format(arena, "%s", td_number_text(key->number, number));
    else if (key->kind == TD_VALUE_ENTITY)
        text = td_arena_format(arena, "entity:%u.%u", key->entity.index, key->entity.generation);
    else
        text = key->boolean ? "true" : "false";
    return text ? text : "";
}

typedef struct Converter {
    lua_State *L;
    TdArena *arena;
    TdError *error; // NULL to show what is not data, instead of refusing it
    uint32_t value_count;
} Converter;

typedef struct Outer {
    const void *table;
    const struct Outer *outer;
    int depth;
} Outer;

static bool refuse(const Converter *converter, TdValue *value, const char *shown,
                   const char *reason) {
    *value = td_string(shown);
    return !converter->error || td_fail(converter->error, "%s", reason);
}

static bool convert(Converter *converter, const Outer *outer, TdValue *value);

static TdValue *make_items(Converter *converter, TdValueKind kind, lua_Integer count,
                           TdValue *value) {
    lua_State *L = converter->L;
    td_lua_poll(L);
    if (count > MOST_VALUES - (lua_Integer)converter->value_count)
        td_lua_fail(L, "a table of more than %d values cannot leave the script", MOST_VALUES);
    converter->value_count += (uint32_t)count;
    *value = (TdValue){.kind = kind, .count = (uint32_t)count};
    value->items = td_arena_alloc(converter->arena, (size_t)count * sizeof(TdValue));
    if (converter->arena->failed)
        td_lua_out_of_memory(L);
    return value->items;
}

static bool convert_list(Converter *converter, const Outer *here, lua_Integer length,
                         TdValue *value) {
    TdValue *items = make_items(converter, TD_VALUE_LIST, length, value);
    for (lua_Integer i = 0; i < length; i++) {
        lua_rawgeti(converter->L, -1, i + 1);
        if (!convert(converter, here, &items[i]))
            return false;
    }
    return true;
}

static bool convert_object(Converter *converter, const Outer *here, TdValue *value) {
    lua_State *L = converter->L;
    bool whole = true;
    const lua_Integer count = td_lua_push_keys(L, -1, &whole);
    TdValue *items = make_items(converter, TD_VALUE_OBJECT, count, value);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, -1, i + 1);
        const TdValue key = td_lua_plain_value(L, -1);
        const char *name = td_lua_key_text(&key, converter->arena);
        whole = whole && key.kind == TD_VALUE_STRING && strlen(name) == key.count;
        lua_rawget(L, -3);
        if (!convert(converter, here, &items[i]))
            return td_fail_within(converter->error, "\"%s\"", name);
        items[i].key = name;
    }
    lua_pop(L, 1);
    return whole || !converter->error ||
           td_fail(converter->error,
                   "a table must be a list without holes, or have only names as its keys");
}

static bool convert_table(Converter *converter, const Outer *outer, TdValue *value) {
    lua_State *L = converter->L;
    const Outer here = {lua_topointer(L, -1), outer, outer ? outer->depth + 1 : 1};
    for (; outer; outer = outer->outer)
        if (outer->table == here.table)
            return refuse(converter, value, "<cycle>", "the table contains itself");
    if (here.depth > MOST_DEPTH) {
        *value = td_string("<too deep>");
        return !converter->error ||
               td_fail(converter->error, "the table nests more than %d deep", MOST_DEPTH);
    }
    td_lua_reserve(L, 6);
    const lua_Integer length = td_lua_list_length(L, -1);
    return length >= 0 ? convert_list(converter, &here, length, value)
                       : convert_object(converter, &here, value);
}

// Pops the value that it converts, unless it fails.
static bool convert(Converter *converter, const Outer *outer, TdValue *value) {
    lua_State *L = converter->L;
    bool ok = true;
    switch (lua_type(L, -1)) {
    case LUA_TTABLE:
        ok = convert_table(converter, outer, value);
        break;
    case LUA_TFUNCTION:
        ok = refuse(converter, value, "<function>", "a function cannot leave the script");
        break;
    case LUA_TTHREAD:
        ok = refuse(converter, value, "<coroutine>", "a coroutine cannot leave the script");
        break;
    case LUA_TUSERDATA:
        ok = refuse(converter, value, "<handle>", "a handle cannot leave the script");
        break;
    default:
        *value = td_lua_plain_value(L, -1);
        // A script that runs while the value is in use could drop the string.
        if (value->kind == TD_VALUE_STRING)
            value->text = td_arena_text(converter->arena, value->text, value->count);
    }
    if (converter->arena->failed)
        td_lua_out_of_memory(L);
    lua_pop(L, ok);
    return ok;
}

bool td_lua_to_value(lua_State *L, int index, TdArena *arena, TdValue *value, TdError *error) {
    if (lua_type(L, index) <= LUA_TSTRING) {
        *value = td_lua_plain_value(L, index);
        return true;
    }
    const int top = lua_gettop(L);
    lua_pushvalue(L, index);
    const bool ok = convert(&(Converter){L, arena, error}, NULL, value);
    lua_settop(L, top);
    return ok;
}

TdValue td_lua_show_value(lua_State *L, int index, TdArena *arena) {
    TdValue value = {0};
    lua_pushvalue(L, index);
    (void)convert(&(Converter){L, arena}, NULL, &value);
    return value;
}
