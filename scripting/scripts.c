// The scripts on entities: their kinds, their selves, and messages between them.
#include "scripting/internal.h"

static const char callback_names[][12] = {
    [TD_PART_START] = "start",     [TD_PART_UPDATE] = "update",
    [TD_PART_PLAN] = "plan",       [TD_PART_ON_DESTROY] = "on_destroy",
    [TD_PART_ON_LOAD] = "on_load", [TD_PART_MIGRATE] = "migrate",
};

void td_lua_push_part(lua_State *L, uint32_t kind, TdKindPart part) {
    td_lua_push_table(L, TD_LUA_KINDS);
    lua_rawgeti(L, -1, td_lua_part_index(kind, part));
    td_lua_nip(L);
}

void td_lua_push_self(lua_State *L, uint32_t slot) {
    td_lua_push_table(L, TD_LUA_SELVES);
    lua_rawgeti(L, -1, slot);
    td_lua_nip(L);
}

static _Noreturn void fail_file(lua_State *L, const char *file, const char *message) {
    TdError error;
    (void)td_error_set(&error, file, 1, "%s", message);
    td_lua_raise(L, &error);
}

// Gives a script's table the methods that are declared for `self`, where it has none of its own.
static void add_self_methods(lua_State *L, int module) {
    td_lua_push_type(L, "self");
    lua_getfield(L, -1, "__index");
    const int methods = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, methods); lua_settop(L, methods + 1)) {
        lua_pushvalue(L, -2);
        if (lua_gettable(L, module) == LUA_TNIL) {
            lua_copy(L, -3, -1);
            lua_insert(L, -2);
            lua_rawset(L, module);
        }
    }
    lua_pop(L, 2);
}

// A class is its own metatable, so that its metamethods hold for its selves.
static void push_self_metatable(lua_State *L, int module, const char *file) {
    td_lua_raw_field(L, module, "__index");
    if (lua_rawequal(L, -1, module))
        return;
    lua_createtable(L, 0, 1);
    td_lua_nip(L);
    lua_pushvalue(L, module);
    lua_setfield(L, -2, "__index");
    td_lua_name_self_metatable(L, file);
}

// Other engines spell it `Update`, which here would never be called and never be missed.
static void warn_of_capital(lua_State *L, int module, const char *callback) {
    const TdLua *lua = td_lua(L);
    const char *capital = lua_pushfstring(L, "%c%s", *callback - 'a' + 'A', callback + 1);
    if (lua_getfield(L, module, capital) == LUA_TFUNCTION && !lua->restoring) {
        lua_Debug defined;
        lua_pushvalue(L, -1);
        lua_getinfo(L, ">S", &defined);
        TdError warning;
        td_fail_at(&warning, defined.source + 1, defined.linedefined,
                   "the engine never calls \"%s\" (did you mean \"%s\"?)", capital, callback);
        td_log_error(lua->def.context->log, TD_LOG_WARNING, &warning);
    }
    lua_pop(L, 2);
}

// Pushes every part of a kind, in order.
static TdScriptKind push_parts(lua_State *L, const char *file) {
    TdScriptKind kind = {file};
    td_lua_reserve(L, TD_PART_COUNT + LUA_MINSTACK);
    td_lua_push_module(L, file);
    const int module = lua_gettop(L);
    if (!lua_istable(L, module))
        fail_file(L, file,
                  "a script must return its table of callbacks: begin it with `local Name = {}` "
                  "and end it with `return Name`");
    add_self_methods(L, module);
    for (size_t part = 0; part < TD_COUNT(callback_names); part++) {
        const int type = lua_getfield(L, module, callback_names[part]);
        if (type != LUA_TNIL && type != LUA_TFUNCTION)
            fail_file(L, file,
                      lua_pushfstring(L, "\"%s\" is a callback, so it must be a function, not a %s",
                                      callback_names[part], lua_typename(L, type)));
        if (type == LUA_TNIL && part <= TD_PART_UPDATE)
            warn_of_capital(L, module, callback_names[part]);
        kind.callbacks |= (uint32_t)(type == LUA_TFUNCTION) << part;
    }
    lua_pushvalue(L, module);
    push_self_metatable(L, module, file);
    td_lua_push_properties(L, module, file);
    kind.property_count = (uint32_t)lua_rawlen(L, -1);
    lua_remove(L, module);
    return kind;
}

static void add_kind(lua_State *L, void *file) {
    TdLua *lua = td_lua(L);
    td_lua_push_table(L, TD_LUA_KINDS);
    const TdScriptKind made = push_parts(L, file);
    const uint32_t kind = lua->kinds.count;
    for (int part = TD_PART_COUNT - 1; part >= 0; part--)
        lua_rawseti(L, 1, td_lua_part_index(kind, part));
    TdMapEntry *entry = TD_APPEND(&lua->kinds, lua->heap, made)
                            ? td_map_put(&lua->kind_of_file, lua->heap, td_name(file))
                            : NULL;
    if (!entry)
        td_lua_out_of_memory(L);
    entry->value = kind;
    lua->callbacks |= made.callbacks;
}

uint32_t td_lua_kind(lua_State *L, const char *file) {
    TdLua *lua = td_lua(L);
    TdNames *names = lua->def.context->names;
    file = td_lua_real_file(L, file);
    TdName name = td_name(file);
    const TdMapEntry *known = name ? td_map_find(&lua->kind_of_file, name) : NULL;
    if (known)
        return (uint32_t)known->value;
    TdError error;
    if (!td_names_add(names, file, &name, &error))
        td_lua_raise(L, &error);

    td_lua_push_module(L, file);
    lua_pop(L, 1);
    // Looking for callbacks can run the table's __index, and a fork looks again.
    td_lua_run_as_loading(L, td_names_text(names, name), add_kind);
    return lua->kinds.count - 1;
}

// Takes the table on top as a new script's `self`, and returns its slot.
static uint32_t adopt_self(lua_State *L, TdEntity entity, uint32_t kind) {
    TdLua *lua = td_lua(L);
    if (!lua->free_slot) {
        const uint32_t added = lua->scripts.count ? lua->scripts.count : 1;
        if (!TD_RESIZE(&lua->scripts, lua->heap, (size_t)added + 1))
            td_lua_out_of_memory(L);
        lua->free_slot = added;
    }
    const uint32_t slot = lua->free_slot;
    td_lua_push_table(L, TD_LUA_SELVES);
    lua_insert(L, -2);
    lua_rawseti(L, -2, slot);
    lua_pop(L, 1);
    lua->free_slot = lua->scripts.items[slot].number;
    td_lua_occupy_slot(lua, slot, entity, kind, false);
    return slot;
}

typedef struct Addition {
    TdEntity entity;
    TdAssetId file;
    const TdValue *properties;
    uint32_t slot;
} Addition;

static void add_script(lua_State *L, void *user) {
    enum {
        SELF = 1,
        PROPERTIES
    };
    TdLua *lua = td_lua(L);
    Addition *addition = user;
    const TdMapEntry *known = td_map_find(&lua->kind_of_file, addition->file);
    const uint32_t kind =
        known ? (uint32_t)known->value
              : td_lua_kind(L, td_names_text(lua->def.context->names, addition->file));
    const uint32_t count = lua->kinds.items[kind].property_count;
    lua_createtable(L, 0, (int)count + 1);
    td_lua_push_entity(L, addition->entity);
    lua_setfield(L, SELF, "entity");
    td_lua_push_part(L, kind, TD_PART_PROPERTIES);
    for (uint32_t i = 1; i <= count; i++) {
        lua_rawgeti(L, PROPERTIES, i);
        td_lua_set_default(L, SELF, PROPERTIES);
    }
    td_lua_apply_properties(L, SELF, kind, addition->entity, addition->properties);
    td_lua_push_part(L, kind, TD_PART_METATABLE);
    td_lua_check_metatable(L, -1);
    lua_setmetatable(L, SELF);
    lua_settop(L, SELF);
    addition->slot = adopt_self(L, addition->entity, kind);
}

static void load_script(lua_State *L, void *file) {
    td_lua_kind(L, td_names_text(td_lua(L)->def.context->names, *(const TdAssetId *)file));
}

bool td_lua_load_script(TdLua *lua, TdAssetId file, TdError *error) {
    return td_lua_run(lua, load_script, &file, error);
}

bool td_lua_add_script(TdLua *lua, TdEntity entity, TdScriptRow *row, const TdValue *properties,
                       TdError *error) {
    Addition addition = {entity, row->file, properties};
    const bool ok = td_lua_run(lua, add_script, &addition, error);
    row->slot = addition.slot; // loading a module cannot have moved the row
    return ok;
}

static void set_properties(lua_State *L, void *user) {
    const Addition *change = user;
    const TdScript script = td_lua(L)->scripts.items[change->slot];
    td_lua_push_self(L, change->slot);
    td_lua_apply_properties(L, 1, script.kind, script.entity, change->properties);
}

bool td_lua_set_properties(TdLua *lua, const TdScriptRow *row, const TdValue *properties,
                           TdError *error) {
    Addition change = {.properties = properties, .slot = row->slot};
    return !row->slot || td_lua_run(lua, set_properties, &change, error);
}

static void say_farewell(lua_State *L, void *user) {
    const uint32_t slot = *(const uint32_t *)user;
    if (td_lua_start_script(L, slot))
        td_lua_call_part(L, slot, TD_PART_ON_DESTROY, 0);
}

bool td_lua_remove_script(TdLua *lua, TdScriptRow *row, bool notify, TdError *error) {
    uint32_t slot = row->slot;
    if (!slot)
        return true;
    const TdColumn *column = lua->def.column;
    const uint32_t index = (uint32_t)(row - (TdScriptRow *)column->rows);
    const TdScript before = lua->scripts.items[slot];
    const uint32_t due = 1U << TD_PART_ON_DESTROY | (uint32_t)!before.started << TD_PART_START;
    lua->scripts.items[slot].leaving = true;
    const bool ok = !notify || before.leaving || !(lua->kinds.items[before.kind].callbacks & due) ||
                    td_lua_run(lua, say_farewell, &slot, error);
    TdScript *script = &lua->scripts.items[slot];
    if (script->serial != before.serial)
        return ok;
    ((TdScriptRow *)td_column_row(column, index))->slot = 0;
    lua->waiting -= !script->started;
    *script = (TdScript){.number = lua->free_slot};
    lua->free_slot = slot;

    // Setting a key that is there allocates nothing, so this needs no protection.
    lua_State *L = td_lua_running(lua);
    if (lua_checkstack(L, 2)) {
        td_lua_push_table(L, TD_LUA_SELVES);
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, slot);
        lua_pop(L, 1);
    }
    return ok;
}

uint32_t td_lua_waiting_scripts(const TdLua *lua) {
    return lua->waiting;
}

void td_lua_call_part(lua_State *L, uint32_t slot, TdKindPart part, int count) {
    const TdLua *lua = td_lua(L);
    const uint32_t kind = lua->scripts.items[slot].kind;
    if (!(lua->kinds.items[kind].callbacks & 1U << part))
        return;
    td_lua_push_part(L, kind, part);
    td_lua_push_self(L, slot);
    for (int i = 0; i < count; i++)
        lua_pushvalue(L, -2 - count);
    lua_call(L, 1 + count, 0);
}

bool td_lua_start_script(lua_State *L, uint32_t slot) {
    TdLua *lua = td_lua(L);
    TdScript *script = &lua->scripts.items[slot];
    if (script->started)
        return true;
    const uint32_t serial = script->serial;
    script->started = true;
    lua->waiting--;
    td_lua_call_part(L, slot, TD_PART_START, 0);
    return lua->scripts.items[slot].serial == serial;
}

bool td_lua_push_method(lua_State *L, uint32_t slot, int name) {
    name = lua_absindex(L, name);
    td_lua_push_part(L, td_lua(L)->scripts.items[slot].kind, TD_PART_MODULE);
    lua_pushvalue(L, name);
    // The table's __index may be a function, which may destroy the script.
    const lua_Integer script = td_lua_reference(td_lua(L), slot);
    const bool found =
        lua_gettable(L, -2) == LUA_TFUNCTION && td_lua_dereference(td_lua(L), script);
    td_lua_nip(L);
    lua_pop(L, !found);
    return found;
}

bool td_lua_call_method(lua_State *L, uint32_t slot, int name, int count, int results) {
    td_lua_reserve(L, count + LUA_MINSTACK);
    if (!td_lua_push_method(L, slot, name))
        return false;
    if (!td_lua_start_script(L, slot)) {
        lua_pop(L, 1);
        return false;
    }
    td_lua_push_self(L, slot);
    for (int i = 1; i <= count; i++)
        lua_pushvalue(L, name + i);
    lua_call(L, 1 + count, results);
    return true;
}

// The receivers are listed first, since each may add or remove others.
int td_lua_send(lua_State *L, TdEntity entity, int name, int count) {
    const TdLua *lua = td_lua(L);
    const TdColumn *column = lua->def.column;
    const int first = lua_gettop(L) + 1;
    for (const TdScriptRow *row = td_component(column, entity); row;
         row = td_component_next(column, row)) {
        td_lua_reserve(L, 1);
        if (row->slot)
            lua_pushinteger(L, td_lua_reference(lua, row->slot));
    }
    const int last = lua_gettop(L);
    bool answered = false;
    for (int receiver = first; receiver <= last; receiver++) {
        const uint32_t slot = td_lua_dereference(lua, lua_tointeger(L, receiver));
        if (slot)
            answered |= td_lua_call_method(L, slot, name, count, answered ? 0 : LUA_MULTRET);
    }
    return lua_gettop(L) - last;
}

static int send(lua_State *L) {
    td_lua_check_not_loading(L, "entity:send");
    const TdEntity entity = td_lua_check_receiver(L, "send");
    luaL_checktype(L, 2, LUA_TSTRING);
    return td_lua_send(L, entity, 2, lua_gettop(L) - 2);
}

const TdLuaNative td_lua_native_send = {send};

static bool runs_file(lua_State *L, const TdScriptRow *row, const char *file) {
    const TdLua *lua = td_lua(L);
    const char *own = lua->kinds.items[lua->scripts.items[row->slot].kind].file;
    return strcmp(own, file) == 0 || strcmp(own, td_lua_real_file(L, file)) == 0;
}

static int script_of(lua_State *L) {
    td_lua_check_not_loading(L, "entity:script");
    const TdColumn *column = td_lua(L)->def.column;
    const TdScriptRow *row = td_component(column, td_lua_check_receiver(L, "script"));
    const char *file = luaL_optstring(L, 2, NULL);
    while (row && !(row->slot && (!file || runs_file(L, row, file))))
        row = td_component_next(column, row);
    if (row)
        td_lua_push_self(L, row->slot);
    else
        lua_pushnil(L);
    return 1;
}

const TdLuaNative td_lua_native_script = {script_of};
