// Lua functions made from what the instance's systems declare. Nothing here knows one by name.
#include "scripting/internal.h"

#include <float.h>
#include <math.h>

enum {
    MOST_QUICK_NUMBERS = 3
};

// All that a call needs, in one cache line.
typedef struct Binding {
    bool (*call)(TdCall *call);
    TdGameContext *context;
    const TdSignature *signature;
    int parameter_count;
    int handle_result; // its index, or -1
    bool takes_handle, last_is_optional;
    uint8_t types[TD_MOST_ARGUMENTS]; // TdParameterType
} Binding;

// Goes through the functions of all the game's systems. Start one as {lua}.
typedef struct Walk {
    const TdLua *lua;
    size_t next_system, next_context, left;
    TdGameContext *context; // NULL for a system that this instance was made without
    const TdSignature *next;
} Walk;

static const TdSignature *next_signature(Walk *walk) {
    const TdGameContext *own = walk->lua->def.context;
    while (!walk->left) {
        const TdGameSystemDecl *system = td_resource_system(own->resource, walk->next_system++);
        if (!system)
            return NULL;
        TdGameContext *context = td_instance_context_at(own->instance, walk->next_context);
        walk->context = context && context->decl == system ? context : NULL;
        walk->next_context += walk->context != NULL;
        walk->left = system->functions.count;
        walk->next = td_registry_signatures(td_resource_registry(own->resource), system);
    }
    walk->left--;
    return walk->next++;
}

// Most differ in their first letter, and a new VM asks this of every function.
static bool is_in_table(const TdSignature *signature, const char *table) {
    return *signature->table == *table && strcmp(signature->table, table) == 0;
}

static bool is_plain_global(const TdSignature *signature) {
    return is_in_table(signature, "_G");
}

void td_lua_check_not_loading(lua_State *L, const char *what) {
    const TdLoading *loading = td_lua(L)->loading;
    if (loading)
        td_lua_fail(L,
                    "%s cannot be used while %s loads, since every fork and every loaded save "
                    "runs that code again: move it into start() or another function",
                    what, loading->file);
}

static const char *push_name(lua_State *L, const TdSignature *signature) {
    return lua_pushfstring(L, "%s%s%s", signature->table, signature->is_method ? ":" : ".",
                           signature->name);
}

__attribute__((noinline)) static _Noreturn void
fail_call(lua_State *L, const TdSignature *signature, TdError *error) {
    if (!error->line)
        td_error_prefix(error, "%s", push_name(L, signature));
    td_lua_raise(L, error);
}

static _Noreturn void fail_receiver(lua_State *L, const char *type, const char *method) {
    td_lua_fail(L, "%s:%s is a method of an %s, not of %s (call it with \":\", not \".\")", type,
                method, type, lua_isnone(L, 1) ? "nothing" : td_lua_push_text(L, 1, NULL));
}

TdEntity td_lua_check_receiver(lua_State *L, const char *method) {
    const TdEntity entity = td_lua_to_entity(L, 1);
    if (!entity.index)
        fail_receiver(L, "entity", method);
    if (!td_entity_alive(td_lua(L)->world, entity))
        td_lua_fail(L, "entity:%s: the entity has been destroyed (ask entity:alive() first)",
                    method);
    return entity;
}

static TdHandle *check_handle(lua_State *L, const TdSignature *signature) {
    const int top = lua_gettop(L);
    bool fits = lua_type(L, 1) == LUA_TUSERDATA && lua_getmetatable(L, 1);
    if (fits) {
        td_lua_push_type(L, signature->table);
        fits = lua_rawequal(L, -1, -2);
    }
    lua_settop(L, top);
    if (!fits)
        fail_receiver(L, signature->table, signature->name);
    TdHandle *handle = lua_touserdata(L, 1);
    if (!handle->object)
        td_lua_fail(L,
                    "%s: this %s is gone: it was destroyed, or the callback that made it has "
                    "returned",
                    push_name(L, signature), signature->table);
    return handle;
}

static void read_argument(lua_State *L, const Binding *binding, int index, TdValue *argument,
                          TdError *error) {
    TdLua *lua = td_lua(L);
    const TdSignature *signature = binding->signature;
    const bool declared = index < binding->parameter_count;
    const bool may_be_dead = signature->function->takes_dead_entities;
    if (!index && signature->is_method && (!may_be_dead || !lua_islightuserdata(L, 1)))
        td_lua_check_receiver(L, signature->name);
    bool ok = td_lua_to_value(L, index + 1, &lua->arena, argument, error);
    if (ok && !td_signature_check_argument(signature, index, argument, error)) {
        // A number that is not finite comes from the data of one entity, which the line cannot
        // tell.
        if (argument->kind == TD_VALUE_NUMBER && !isfinite((float)argument->number) &&
            signature->is_method && td_lua_to_entity(L, 1).index)
            lua->def.blame_entity(lua->def.user, td_lua_to_entity(L, 1), error);
        fail_call(L, signature, error);
    }
    if (ok && declared && binding->types[index] == TD_PARAMETER_STRING && argument->count &&
        memchr(argument->text, 0, argument->count))
        ok = td_fail(error, "the text has a zero byte in it");
    if (ok && declared && binding->types[index] == TD_PARAMETER_ENTITY && !may_be_dead &&
        argument->kind == TD_VALUE_ENTITY && !td_entity_alive(lua->world, argument->entity))
        ok = td_fail(error, "the entity has been destroyed (ask entity:alive() first)");
    if (ok)
        return;
    td_error_prefix(error, "argument \"%s\"", declared ? signature->parameters[index].name : "...");
    fail_call(L, signature, error);
}

// Returns how many arguments the function gets, and where they go.
static int allow_more_arguments(lua_State *L, const Binding *binding, TdValue **arguments,
                                TdError *error) {
    const TdSignature *signature = binding->signature;
    int given = lua_gettop(L);
    if (!signature->variadic) {
        while (given > binding->parameter_count && lua_isnil(L, given))
            given--;
        const int most = binding->parameter_count - signature->is_method;
        if (given == binding->parameter_count)
            return given;
        td_fail(error, "takes %d argument%s, not %d: %s", most, most == 1 ? "" : "s",
                given - signature->is_method, signature->function->signature);
        fail_call(L, signature, error);
    }
    if (given > TD_MOST_ARGUMENTS)
        *arguments = td_arena_alloc(&td_lua(L)->arena, (size_t)given * sizeof **arguments);
    if (!*arguments)
        td_lua_out_of_memory(L);
    return given;
}

// Pushes an empty handle that is already listed, so that nothing can fail between the making of an
// object and the keeping of it.
static TdHandle *push_handle(lua_State *L, const char *type) {
    TdLua *lua = td_lua(L);
    td_lua_push_table(L, TD_LUA_HANDLES);
    for (; lua->handle_count; lua->handle_count--) {
        lua_rawgeti(L, -1, lua->handle_count);
        const bool live = ((const TdHandle *)lua_touserdata(L, -1))->object != NULL;
        lua_pop(L, 1);
        if (live || lua->depth > 1) // an outer call may be about to fill it
            break;
        lua_pushnil(L);
        lua_rawseti(L, -2, lua->handle_count);
    }
    TdHandle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
    *handle = (TdHandle){0};
    td_lua_push_type(L, type);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, (lua_Integer)lua->handle_count + 1);
    lua->handle_count++;
    td_lua_nip(L);
    return handle;
}

void td_lua_release_handles(TdLua *lua, lua_State *L) {
    for (; lua->handle_count; lua->handle_count--) {
        td_lua_push_table(L, TD_LUA_HANDLES);
        lua_rawgeti(L, -1, lua->handle_count);
        td_handle_release(lua_touserdata(L, -1));
        lua_pushnil(L);
        lua_rawseti(L, -3, lua->handle_count);
        lua_pop(L, 2);
    }
}

// `handle` is the index of the handle that the call made, or 0.
static int push_results(lua_State *L, const Binding *binding, const TdCall *call, int handle) {
    if (call->arena->failed)
        td_lua_out_of_memory(L);
    for (int i = 0; i < call->result_count; i++) {
        if (i == binding->handle_result && call->handle.object)
            lua_pushvalue(L, handle);
        else
            td_lua_push_value(L, &call->results[i]);
    }
    return call->result_count;
}

// Takes any call.
static int call_slowly(lua_State *L) {
    const Binding *binding = lua_touserdata(L, lua_upvalueindex(1));
    TdLua *lua = td_lua(L);
    TdValue room[TD_MOST_ARGUMENTS], results[TD_MOST_RESULTS], *arguments = room;
    TdError error;
    if (lua->loading)
        td_lua_check_not_loading(L, push_name(L, binding->signature));
    td_arena_reset(&lua->arena);

    const int declared = binding->parameter_count;
    const int count =
        lua_gettop(L) > declared ? allow_more_arguments(L, binding, &arguments, &error) : declared;
    TdCall call = {binding->context, arguments, count, 0, results, &lua->arena, &error};
    if (binding->takes_handle) {
        call.receiver = check_handle(L, binding->signature);
        arguments[0] = (TdValue){0};
    }
    for (int i = binding->takes_handle; i < count; i++)
        read_argument(L, binding, i, &arguments[i], &error);

    TdHandle *made = binding->handle_result < 0
                         ? NULL
                         : push_handle(L, binding->signature->results[binding->handle_result].name);
    const bool ok = binding->call(&call);
    if (made)
        *made = call.handle;
    if (!ok)
        fail_call(L, binding->signature, &error);
    return push_results(L, binding, &call, lua_gettop(L));
}

// These read an argument that is plainly of their type, or give up.
static inline bool read_plain_number(const TdLuaCell *cell, TdValue *argument) {
    if (__builtin_expect(cell->tag != TD_CELL_FLOAT && cell->tag != TD_CELL_INTEGER, false))
        return false;
    const double number = cell->tag == TD_CELL_FLOAT ? cell->as.number : (double)cell->as.integer;
    // Not by td_number, whose result GCC builds elsewhere and stalls to copy.
    *argument = (TdValue){.kind = TD_VALUE_NUMBER, .number = number};
    return fabs(number) <= FLT_MAX;
}

static inline bool read_plain_entity(const TdLua *lua, const TdLuaCell *cell, TdValue *argument) {
    if (cell->tag != TD_CELL_POINTER)
        return false;
    const TdEntity entity = td_lua_pointer_entity(cell->as.pointer);
    *argument = (TdValue){.kind = TD_VALUE_ENTITY, .entity = entity};
    return td_entity_alive(lua->world, entity);
}

static inline bool read_plain_argument(lua_State *L, TdParameterType type, int index,
                                       TdValue *argument) {
    const TdLuaCell *cell = &td_lua_frame(L)[index];
    if (type == TD_PARAMETER_NUMBER)
        return read_plain_number(cell, argument);
    if (type == TD_PARAMETER_ENTITY)
        return read_plain_entity(td_lua(L), cell, argument);
    if (type != TD_PARAMETER_STRING || (cell->tag & TD_CELL_TYPE) != LUA_TSTRING)
        return false;
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    *argument = (TdValue){.kind = TD_VALUE_STRING, .count = (uint32_t)length, .text = text};
    return strlen(text) == length;
}

static inline int push_plain_results(lua_State *L, const TdValue *results, int count) {
    for (const TdValue *result = results; result < results + count; result++) {
        if (__builtin_expect(result->kind == TD_VALUE_NUMBER, true))
            td_lua_push_cell(L, (TdLuaCell){{.number = result->number}, TD_CELL_FLOAT});
        else
            td_lua_push_value(L, result);
    }
    return count;
}

__attribute__((always_inline)) static inline int
call_with(lua_State *L, const Binding *binding, TdValue *arguments, int count, TdError *error) {
    TdLua *lua = td_lua(L);
    TdValue results[TD_MOST_RESULTS];
    TdCall call = {binding->context, arguments, count, 0, results, &lua->arena, error};
    if (!binding->call(&call))
        fail_call(L, binding->signature, error);
    if (lua->arena.failed)
        td_lua_out_of_memory(L);
    return push_plain_results(L, results, call.result_count);
}

// A call without handles that has no argument too many.
static int call_quickly(lua_State *L) {
    const Binding *binding = td_lua_frame(L)->as.closure->upvalues[0].as.pointer;
    TdLua *lua = td_lua(L);
    const int given = td_lua_height(L), count = binding->parameter_count;
    if (given > count || lua->loading)
        return call_slowly(L);
    if (lua->arena.used || lua->arena.failed)
        td_arena_reset(&lua->arena);

    TdValue arguments[TD_MOST_ARGUMENTS];
    TdError error;
    for (int i = 0; i < count; i++) {
        if (i >= given && binding->signature->parameters[i].optional)
            arguments[i] = binding->signature->parameters[i].initial;
        else if (i >= given || !read_plain_argument(L, binding->types[i], i + 1, &arguments[i]))
            read_argument(L, binding, i, &arguments[i], &error);
    }
    return call_with(L, binding, arguments, count, &error);
}

// What scripts spend their time in: a function of an entity and then numbers. `count` is constant
// in each copy below, which leaves no loop.
__attribute__((always_inline)) static inline int call_with_numbers(lua_State *L, int count) {
    const TdLuaCell *frame = td_lua_frame(L);
    const Binding *binding = frame->as.closure->upvalues[0].as.pointer;
    const TdLua *lua = td_lua(L);
    TdValue arguments[1 + MOST_QUICK_NUMBERS];
    const bool whole = td_lua_stack_ends_at(L, &frame[count + 1]);
    if (!whole && !(count && td_lua_stack_ends_at(L, &frame[count]) && binding->last_is_optional))
        return call_quickly(L);
    if (lua->loading || lua->arena.used || lua->arena.failed ||
        !read_plain_entity(lua, &frame[1], &arguments[0]))
        return call_quickly(L);
#pragma GCC unroll 4
    for (int i = 1; i <= count; i++) {
        if (i == count && !whole)
            arguments[i] = binding->signature->parameters[i].initial;
        else if (!read_plain_number(&frame[i + 1], &arguments[i]))
            return call_quickly(L);
    }
    TdError error;
    return call_with(L, binding, arguments, count + 1, &error);
}

static int call_with_no_number(lua_State *L) {
    return call_with_numbers(L, 0);
}

static int call_with_one_number(lua_State *L) {
    return call_with_numbers(L, 1);
}

static int call_with_two_numbers(lua_State *L) {
    return call_with_numbers(L, 2);
}

static int call_with_three_numbers(lua_State *L) {
    return call_with_numbers(L, 3);
}

static lua_CFunction quickest_for(const Binding *binding) {
    static const lua_CFunction by_numbers[1 + MOST_QUICK_NUMBERS] = {
        call_with_no_number, call_with_one_number, call_with_two_numbers, call_with_three_numbers};
    if (binding->takes_handle || binding->handle_result >= 0)
        return call_slowly;
    const int count = binding->parameter_count;
    bool fits = count && count <= 1 + MOST_QUICK_NUMBERS;
    for (int i = 0; fits && i < count; i++)
        fits = binding->types[i] == (i ? TD_PARAMETER_NUMBER : TD_PARAMETER_ENTITY);
    return fits ? by_numbers[count - 1] : call_quickly;
}

// So that a game's own files and on_load still run where a save is opened in part.
static int call_left_out(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

static void push_function(lua_State *L, TdGameContext *context, const TdSignature *signature) {
    const TdLuaNative *native = signature->function->native;
    if (native || !context) {
        lua_pushcfunction(L, context ? native->function : call_left_out);
        return;
    }
    Binding *binding = lua_newuserdatauv(L, sizeof *binding, 0);
    *binding = (Binding){signature->function->call, context, signature, signature->parameter_count,
                         .handle_result = -1};
    for (int i = 0; i < signature->parameter_count; i++)
        binding->types[i] = (uint8_t)signature->parameters[i].type;
    for (int i = 0; i < signature->result_count; i++)
        if (signature->results[i].type == TD_PARAMETER_HANDLE)
            binding->handle_result = i;
    binding->takes_handle = signature->is_method && binding->types[0] != TD_PARAMETER_ENTITY;
    binding->last_is_optional = signature->parameter_count &&
                                signature->parameters[signature->parameter_count - 1].optional;
    // The first upvalue is the quicker to read, and the second keeps the binding alive.
    lua_pushlightuserdata(L, binding);
    lua_insert(L, -2);
    lua_pushcclosure(L, quickest_for(binding), 2);
}

// Pushes a table of the functions or the methods declared in `table`, and counts them.
static int push_functions(lua_State *L, const char *table, bool methods) {
    int count = 0;
    const TdSignature *signature = NULL;
    for (Walk walk = {td_lua(L)}; (signature = next_signature(&walk));)
        count += signature->is_method == methods && is_in_table(signature, table);
    lua_createtable(L, 0, count);
    for (Walk walk = {td_lua(L)}; count && (signature = next_signature(&walk));) {
        if (signature->is_method == methods && is_in_table(signature, table)) {
            push_function(L, walk.context, signature);
            lua_setfield(L, -2, signature->name);
        }
    }
    return count;
}

bool td_lua_push_declared(lua_State *L, const char *name) {
    const TdSignature *signature = NULL;
    for (Walk walk = {td_lua(L)}; (signature = next_signature(&walk));) {
        if (is_plain_global(signature) && strcmp(signature->name, name) == 0) {
            push_function(L, walk.context, signature);
            return true;
        }
        if (!signature->is_method && is_in_table(signature, name))
            return push_functions(L, name, false) > 0;
    }
    return false;
}

void td_lua_push_type(lua_State *L, const char *type) {
    td_lua_push_table(L, TD_LUA_TYPES);
    if (lua_getfield(L, -1, type) == LUA_TNIL) {
        lua_createtable(L, 0, 3);
        td_lua_nip(L);
        push_functions(L, type, true);
        lua_setfield(L, -2, "__index");
        lua_pushstring(L, type);
        lua_setfield(L, -2, "__name");
        lua_pushboolean(L, false);
        lua_setfield(L, -2, "__metatable");
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, type);
    }
    td_lua_nip(L);
}

void td_lua_offer_declared(const TdLua *lua, bool globals, TdSuggestion *suggestion) {
    const char *const *own = TD_NAMES("state", "cache", "math", "string", "table", "print", "pairs",
                                      "ipairs", "tostring", "tonumber", "setmetatable");
    for (; globals && *own; own++)
        td_suggestion_offer(suggestion, *own);
    const TdSignature *signature = NULL;
    for (Walk walk = {lua}; (signature = next_signature(&walk));) {
        if (!globals || is_plain_global(signature))
            td_suggestion_offer(suggestion, signature->name);
        else if (!signature->is_method)
            td_suggestion_offer(suggestion, signature->table);
    }
}
