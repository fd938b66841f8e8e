// What the files of scripting/ share. A function that takes a lua_State runs under td_lua_run and
// reports trouble by raising a Lua error, so it holds nothing that the VM or TdLua does not own.
#pragma once

#include "resources/assets.h"
#include "runtime/base/map.h"
#include "scripting/layout.h"
#include "scripting/vm.h"

#include <lauxlib.h>
#include <lua.h>

// Where a VM's own tables are in its registry.
typedef enum TdLuaTable {
    TD_LUA_GLOBALS = 4, // the real ones; scripts get an empty table that reads through to these
    TD_LUA_STATE,
    TD_LUA_CACHE,
    TD_LUA_SELVES,    // by slot
    TD_LUA_KINDS,     // by kind and TdKindPart
    TD_LUA_TIMERS,    // {method, arguments...} by the timer's order
    TD_LUA_MODULES,   // what each file returned, by its path
    TD_LUA_CLASSES,   // by file, then by name
    TD_LUA_PATHS,     // each exported table or function's path
    TD_LUA_TYPES,     // the metatable of each table of methods, by name
    TD_LUA_HANDLES,   // those that are not yet released, in the order made
    TD_LUA_CURSORS,   // the walks of `next` in progress, by table
    TD_LUA_PROPERTY,  // the metatable of what property.* return
    TD_LUA_READ_ONLY, // the metatable of libraries
    TD_LUA_TABLES_END,
} TdLuaTable;

// A key of a table, in canonical order of its kind.
typedef struct TdLuaKey {
    enum {
        TD_KEY_INTEGER,
        TD_KEY_FLOAT,
        TD_KEY_STRING,
        TD_KEY_BOOLEAN,
        TD_KEY_ENTITY,
    } kind;
    size_t length;
    union {
        lua_Integer integer; // also a boolean
        lua_Number number;
        const char *text;
        TdEntity entity;
    };
} TdLuaKey;

// A file in use as a script.
typedef struct TdScriptKind {
    const char *file;
    uint32_t callbacks; // a bit for each TdKindPart that it defines
    uint32_t property_count;
    uint32_t number; // in the snapshot being written, from 1
} TdScriptKind;

typedef struct TdScript {
    TdEntity entity;
    uint32_t serial; // tells the users of a slot apart; 0 in a free one
    uint32_t kind;
    uint32_t number; // in the snapshot being written; in a free slot, the next free one
    bool started;
    bool leaving; // its `on_destroy` has begun
} TdScript;

typedef struct TdTimer {
    uint64_t due, order;
    lua_Integer script; // a td_lua_reference
    uint32_t argument_count;
} TdTimer;

typedef struct TdLoading {
    const char *file;
    const struct TdLoading *outer;
} TdLoading;

struct TdLua {
    TdLuaDef def;
    TdHeap *heap;
    TdWorld *world;
    lua_State *main; // NULL until needed
    TdWatch watch;   // its target is the running coroutine

    TdGraphTracer tracer;

    int depth;                // of td_lua_run
    TdError *error;           // the innermost run's
    const TdLoading *loading; // the module whose top level is running
    bool may_fork, restoring, has_cursors;
    bool stopped;             // out of time or memory: nothing may catch the error
    uint64_t spent, deadline; // microseconds; no deadline is 0
    uint32_t handle_count;
    TdArena arena; // for the arguments and results of one call

    TD_ARRAY_OF(TdScript) scripts; // by slot
    uint32_t free_slot, last_serial, waiting;
    TD_ARRAY_OF(TdScriptKind) kinds;
    TdMap kind_of_file;
    uint32_t callbacks;          // those of all kinds
    TD_ARRAY_OF(TdTimer) timers; // a binary heap, soonest first
    uint64_t last_timer;

    TD_ARRAY_OF(TdAsset *) chunks; // held, so that forks get the same code
    TD_ARRAY_OF(TdLuaKey) keys;
    TD_ARRAY_OF(uint32_t) key_order;
    const void *refused_block; // the last allocation that failed
    size_t refused_size;
    TdError stop_error;
    TdError raised; // the last that td_lua_raise made a string of, to be had back whole
};

struct TdLuaNative {
    lua_CFunction function;
};

static inline TdLua *td_lua(lua_State *L) {
    return *(TdLua **)lua_getextraspace(L);
}

static inline lua_State *td_lua_running(TdLua *lua) {
    return atomic_load_explicit(&lua->watch.target, memory_order_relaxed);
}

static inline void td_lua_push_table(lua_State *L, TdLuaTable table) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, table);
}

// Pushes table[name] without asking its metatable, and returns its type.
static inline int td_lua_raw_field(lua_State *L, int table, const char *name) {
    table = lua_absindex(L, table);
    lua_pushstring(L, name);
    return lua_rawget(L, table);
}

// Removes the value under the top one.
static inline void td_lua_nip(lua_State *L) {
    lua_replace(L, -2);
}

// An entity is a light userdata that holds its handle. The low bit tells it from any address.
_Static_assert(sizeof(void *) == sizeof(uint64_t), "an entity must fit in a light userdata");

static inline TdLuaCell td_lua_entity_cell(TdEntity entity) {
    const uint64_t bits = (uint64_t)entity.generation << 32 | entity.index << 1 | 1;
    return (TdLuaCell){{.integer = (lua_Integer)bits}, TD_CELL_POINTER};
}

static inline void td_lua_push_entity(lua_State *L, TdEntity entity) {
    td_lua_push_cell(L, td_lua_entity_cell(entity));
}

// These give no entity for any other value.
static inline TdEntity td_lua_pointer_entity(const void *pointer) {
    const uint64_t bits = (uintptr_t)pointer;
    return bits & 1 ? (TdEntity){(uint32_t)bits >> 1, (uint32_t)(bits >> 32)} : (TdEntity){0};
}

static inline TdEntity td_lua_to_entity(lua_State *L, int index) {
    return td_lua_pointer_entity(lua_touserdata(L, index));
}

// vm.c ------------------------------------------------------------------------------------------

typedef void TdLuaBody(lua_State *L, void *user);

// Runs `body` on an empty stack: protected, timed, and in the C locale.
bool td_lua_run(TdLua *lua, TdLuaBody *body, void *user, TdError *error);

// The same against no budget of its own, for work that runs no script.
bool td_lua_run_untimed(TdLua *lua, TdLuaBody *body, void *user, TdError *error);

// Drops the VM and all that was in it.
void td_lua_reset(TdLua *lua);

// A lua_Alloc's job.
void *td_lua_resize(TdHeap *heap, void *block, size_t old_size, size_t new_size);

// These raise the error that no script can catch.
_Noreturn void td_lua_stop(lua_State *L);
_Noreturn void td_lua_out_of_memory(lua_State *L);

// luaL_checkstack, but for calling a full heap a stack overflow.
void td_lua_reserve(lua_State *L, int slots);

// Stops the script if it must: for each turn of a loop in C, where no hook fires.
static inline void td_lua_poll(lua_State *L) {
    TdLua *lua = td_lua(L);
    if (lua->stopped || td_watch_expired(&lua->watch))
        td_lua_stop(L);
}

// After catching an error of this status: raises it again if scripts may not have it.
void td_lua_check_caught(lua_State *L, int status);

// trace.c: the hook for lines and returns, while there is a tracer.
void td_lua_trace_hook(lua_State *L, lua_Debug *frame);

// errors.c --------------------------------------------------------------------------------------

// Raises an error at the calling script's line; the first takes the formats of lua_pushfstring.
_Noreturn void td_lua_fail(lua_State *L, const char *format, ...);
_Noreturn void td_lua_raise(lua_State *L, const TdError *error);

// The message handler: fills the run's TdError.
int td_lua_report(lua_State *L);

// Gives `error` the file and line that are running. Allocates nothing.
void td_lua_locate(lua_State *L, TdError *error);

// Pushes the function that this text compiles to. Needs no protection.
bool td_lua_parse(lua_State *L, const char *source, size_t size, const char *file, TdError *error);

// sandbox.c, library.c, strings.c, coroutines.c ---------------------------------------------------

void td_lua_open_sandbox(lua_State *L);
bool td_lua_is_library(lua_State *L, int index);

// Sets the globals `state` and `cache`; or hides the first, as it is while a module loads.
void td_lua_show_state(lua_State *L, bool shown);

// Whether a metatable asks for nothing that depends on garbage collection; the second raises.
bool td_lua_metatable_allowed(lua_State *L, int index);
void td_lua_check_metatable(lua_State *L, int index);

// Pushes a value's text as `tostring` gives it, which never shows an address.
const char *td_lua_push_text(lua_State *L, int index, size_t *length);

// Replaces the function `name` in the table on top with a closure that has it as its upvalue.
void td_lua_wrap(lua_State *L, const char *name, lua_CFunction wrapper);
int td_lua_call_wrapped(lua_State *L);

// Each pushes a standard library.
int td_lua_open_string(lua_State *L);
int td_lua_open_table(lua_State *L);
int td_lua_open_math(lua_State *L);
int td_lua_open_coroutine(lua_State *L);

// order.c ---------------------------------------------------------------------------------------

// Sorts the numbers below `count`, stably. `order` has room for twice as many.
typedef bool TdLuaBefore(void *user, uint32_t a, uint32_t b);
void td_lua_sort(uint32_t *order, uint32_t count, TdLuaBefore *before, void *user);

// Fills `keys` and `key_order` from a table, leaving out the integers from 1 to `skipped`. False if
// it also left out keys that have no order, such as tables.
bool td_lua_sort_keys(lua_State *L, int table, lua_Integer skipped);
void td_lua_push_key(lua_State *L, const TdLuaKey *key);

// Pushes a list of the table's keys that have an order, in it. `whole` tells if that was all.
lua_Integer td_lua_push_keys(lua_State *L, int table, bool *whole);

// The length of a table whose keys are exactly 1 to that; otherwise -1.
lua_Integer td_lua_list_length(lua_State *L, int table);

int td_lua_pairs(lua_State *L);
int td_lua_next(lua_State *L);
int td_lua_table_sort(lua_State *L);

// values.c --------------------------------------------------------------------------------------

void td_lua_push_value(lua_State *L, const TdValue *value);

// For a function of the engine: refuses what is not data. Strings are borrowed from the VM.
bool td_lua_to_value(lua_State *L, int index, TdArena *arena, TdValue *value, TdError *error);

// A value that is no table or function, its text borrowed; null for the rest.
TdValue td_lua_plain_value(lua_State *L, int index);

// How a value is written as the key of an object: a string as it is, the rest as in JSON.
const char *td_lua_key_text(const TdValue *key, TdArena *arena);

// For people: a copy, with a string in place of what is not data.
TdValue td_lua_show_value(lua_State *L, int index, TdArena *arena);

// bindings.c ------------------------------------------------------------------------------------

// Pushes the table of functions, or the plain function, that systems declare under this global
// name. Pushes nothing and returns false if there is none.
bool td_lua_push_declared(lua_State *L, const char *name);

// Pushes the metatable whose __index holds the methods declared as "type:name".
void td_lua_push_type(lua_State *L, const char *type);

// Offers every declared function or table of this name's sort to a suggestion.
void td_lua_offer_declared(const TdLua *lua, bool globals, TdSuggestion *suggestion);

void td_lua_release_handles(TdLua *lua, lua_State *L);

// Raises an error if a module is loading. `what` names the thing that it may not use.
void td_lua_check_not_loading(lua_State *L, const char *what);

// The live entity that a method was called on.
TdEntity td_lua_check_receiver(lua_State *L, const char *method);

// modules.c -------------------------------------------------------------------------------------

// The file that a path stands for. A module runs once, whichever of its names asks for it.
const char *td_lua_real_file(lua_State *L, const char *file);

// Pushes what a file of the project returns, running it if this VM has not.
void td_lua_push_module(lua_State *L, const char *file);

// Runs `body` under the rules of a file's top level: it can reach neither `state` nor the engine.
void td_lua_run_as_loading(lua_State *L, const char *file, TdLuaBody *body);
// Gives the table on top the path of the metatable of a script's selves, unless it has a path.
void td_lua_name_self_metatable(lua_State *L, const char *file);

// Pushes the path of an exported value and returns true, or pushes nothing.
bool td_lua_push_path(lua_State *L, int index);

// Pushes what a path leads to, loading its module; nil if it leads nowhere.
void td_lua_push_export(lua_State *L, const char *path, size_t length);

// scripts.c, callbacks.c, timers.c, properties.c ------------------------------------------------

// What the VM holds for each kind of script.
typedef enum TdKindPart {
    TD_PART_START,
    TD_PART_UPDATE,
    TD_PART_PLAN,
    TD_PART_ON_DESTROY,
    TD_PART_ON_LOAD,
    TD_PART_MIGRATE,
    TD_PART_MODULE,
    TD_PART_METATABLE,  // of each `self`
    TD_PART_PROPERTIES, // their declarations by name, and a list of the names in order
    TD_PART_COUNT,
} TdKindPart;

static inline lua_Integer td_lua_part_index(uint32_t kind, TdKindPart part) {
    return (lua_Integer)kind * TD_PART_COUNT + part + 1;
}

// The kind of a file, made if it is new.
uint32_t td_lua_kind(lua_State *L, const char *file);
void td_lua_push_part(lua_State *L, uint32_t kind, TdKindPart part);
void td_lua_push_self(lua_State *L, uint32_t slot);

// Makes a script of the `self` that TD_LUA_SELVES holds for a slot that is in no use.
static inline void td_lua_occupy_slot(TdLua *lua, uint32_t slot, TdEntity entity, uint32_t kind,
                                      bool started) {
    lua->last_serial = lua->last_serial == UINT32_MAX ? 1 : lua->last_serial + 1;
    lua->scripts.items[slot] = (TdScript){entity, lua->last_serial, kind, .started = started};
    lua->waiting += !started;
}

// The slot of the script in a row of the column, or 0.
static inline uint32_t td_lua_slot_at(const TdLua *lua, uint32_t row) {
    const TdColumn *column = lua->def.column;
    return column->slots[row] ? ((const TdScriptRow *)column->rows)[row].slot : 0;
}

// A reference stands for a script across calls that may remove it, and then gives slot 0.
static inline lua_Integer td_lua_reference(const TdLua *lua, uint32_t slot) {
    return (lua_Integer)((uint64_t)lua->scripts.items[slot].serial << 32 | slot);
}

static inline uint32_t td_lua_dereference(const TdLua *lua, lua_Integer reference) {
    const uint32_t slot = (uint32_t)reference;
    return td_lua_reference(lua, slot) == reference ? slot : 0;
}

// Runs a script's `start` if it has not begun. False if the script is gone afterwards.
bool td_lua_start_script(lua_State *L, uint32_t slot);

// Calls a script's function, if it has it, with `self` and the top `count` values, which stay.
void td_lua_call_part(lua_State *L, uint32_t slot, TdKindPart part, int count);

// Pushes the script's function whose name is at the index `name`; or nothing, and returns false.
bool td_lua_push_method(lua_State *L, uint32_t slot, int name);

// Calls that function, if there is one, with `self` and the `count` values after the name.
bool td_lua_call_method(lua_State *L, uint32_t slot, int name, int count, int results);

// The same for each script of a live entity. Returns how many results of the first are on top.
int td_lua_send(lua_State *L, TdEntity entity, int name, int count);

// Call between the callbacks of one run: ends what lasts for only the outermost callback.
static inline void td_lua_end_callback(TdLua *lua, lua_State *L) {
    if (lua->handle_count && lua->depth == 1)
        td_lua_release_handles(lua, L);
}

// Takes the table on top, {method, arguments...}, as a new timer's.
void td_lua_add_timer(lua_State *L, uint32_t slot, uint64_t due, uint32_t argument_count);
void td_lua_push_timer(lua_State *L, const TdTimer *timer);
void td_lua_fire_timers(lua_State *L);

// Drops the timers of scripts that are gone.
void td_lua_tidy_timers(lua_State *L);

// Pushes the TD_PART_PROPERTIES of a module.
void td_lua_push_properties(lua_State *L, int module, const char *file);

// Sets in `self` the default of the property whose name is on top, and pops the name.
void td_lua_set_default(lua_State *L, int self, int properties);

// Checks authored values and sets them in a script's `self`.
void td_lua_apply_properties(lua_State *L, int self, uint32_t kind, TdEntity entity,
                             const TdValue *values);
