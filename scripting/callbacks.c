// Running scripts: the callbacks of a tick, events, loaded saves, and chunks.
#include "scripting/internal.h"

// Scripts wait at the end of the column, where they were added, and start in its order.
static void start_waiting(lua_State *L) {
    TdLua *lua = td_lua(L);
    td_lua_end_callback(lua, L);
    uint32_t row = lua->def.column->count;
    for (uint32_t found = 0; found < lua->waiting && row;) {
        const uint32_t slot = td_lua_slot_at(lua, --row);
        found += slot && !lua->scripts.items[slot].started;
    }
    for (; lua->waiting && row < lua->def.column->count; row++) {
        const uint32_t slot = td_lua_slot_at(lua, row);
        if (slot)
            td_lua_start_script(L, slot);
        td_lua_end_callback(lua, L);
    }
}

static void start_scripts(lua_State *L, void *user) {
    (void)user;
    start_waiting(L);
}

bool td_lua_start_scripts(TdLua *lua, TdError *error) {
    return !lua->waiting || td_lua_run(lua, start_scripts, NULL, error);
}

// The engine's hottest loop. Scripts that it makes itself wait for the next tick.
static void update_each(lua_State *L) {
    enum {
        KINDS = 1,
        SELVES
    };
    TdLua *lua = td_lua(L);
    td_lua_push_table(L, TD_LUA_KINDS);
    td_lua_push_table(L, TD_LUA_SELVES);
    for (uint32_t row = 0, count = lua->def.column->count; row < count; row++) {
        const uint32_t slot = td_lua_slot_at(lua, row);
        const TdScript *script = slot ? &lua->scripts.items[slot] : NULL;
        if (!script || !script->started || td_entity_paused(lua->world, script->entity.index) ||
            !(lua->kinds.items[script->kind].callbacks & 1U << TD_PART_UPDATE))
            continue;
        td_lua_push_cell(L, td_lua_item(L, KINDS, td_lua_part_index(script->kind, TD_PART_UPDATE)));
        td_lua_push_cell(L, td_lua_item(L, SELVES, slot));
        td_lua_push_cell(L, (TdLuaCell){{.number = TD_TICK_SECONDS}, TD_CELL_FLOAT});
        lua_call(L, 2, 0);
        td_lua_end_callback(lua, L);
    }
}

static void update(lua_State *L, void *user) {
    (void)user;
    start_waiting(L);
    td_lua_fire_timers(L);
    start_waiting(L);
    update_each(L);
    start_waiting(L);
}

bool td_lua_update(TdLua *lua, TdError *error) {
    const bool idle =
        !lua->waiting && !lua->timers.count && !(lua->callbacks & 1U << TD_PART_UPDATE);
    return idle || td_lua_run(lua, update, NULL, error);
}

// Calls one callback of every script, with the top `count` values. The scripts are listed first,
// because a fork closes the gaps in their column.
static void call_each(lua_State *L, TdKindPart part, int count) {
    TdLua *lua = td_lua(L);
    lua_newtable(L);
    lua_insert(L, -1 - count);
    const int list = lua_gettop(L) - count;
    lua_Integer listed = 0;
    for (uint32_t row = 0; row < lua->def.column->count; row++) {
        const uint32_t slot = td_lua_slot_at(lua, row);
        if (part == TD_PART_PLAN && td_entity_paused(lua->world, lua->def.column->slots[row]))
            continue;
        if (slot && lua->kinds.items[lua->scripts.items[slot].kind].callbacks & 1U << part) {
            lua_pushinteger(L, td_lua_reference(lua, slot));
            lua_rawseti(L, list, ++listed);
        }
    }
    for (lua_Integer i = 1; i <= listed; i++) {
        lua_rawgeti(L, list, i);
        const uint32_t slot = td_lua_dereference(lua, lua_tointeger(L, -1));
        lua_pop(L, 1);
        lua->may_fork = part == TD_PART_PLAN;
        if (slot)
            td_lua_call_part(L, slot, part, count);
        lua->may_fork = false;
        start_waiting(L);
    }
    lua_settop(L, list - 1);
}

static void plan(lua_State *L, void *user) {
    (void)user;
    start_waiting(L);
    call_each(L, TD_PART_PLAN, 0);
}

bool td_lua_plan(TdLua *lua, TdError *error) {
    return !(lua->callbacks & 1U << TD_PART_PLAN) || td_lua_run(lua, plan, NULL, error);
}

// Pushes the callback's name and the fields that scripts see, and counts those.
static int push_event(lua_State *L, const TdEvent *event) {
    TdLua *lua = td_lua(L);
    const TdType *type = &event->decl->type;
    const TdToValue how = {&lua->arena, lua->def.context->names};
    td_lua_reserve(L, (int)type->fields.count + LUA_MINSTACK);
    lua_pushfstring(L, "on_%s", type->name);
    td_arena_reset(&lua->arena);
    for (size_t i = 0; i < type->fields.count; i++) {
        if (type->fields.items[i].flags & TD_FIELD_INTERNAL)
            continue;
        const TdValue value = td_field_to_value(&type->fields.items[i], event->data, &how);
        if (lua->arena.failed)
            td_lua_out_of_memory(L);
        td_lua_push_value(L, &value);
    }
    return lua_gettop(L) - 1;
}

static void hear(lua_State *L, void *user) {
    TdLua *lua = td_lua(L);
    const TdEvent *event = user;
    start_waiting(L);
    const int count = push_event(L, event);
    if (!event->target.index) {
        for (uint32_t row = 0, rows = lua->def.column->count; row < rows; row++) {
            const uint32_t slot = td_lua_slot_at(lua, row);
            if (slot && !td_entity_dormant(lua->world, lua->def.column->slots[row]))
                td_lua_call_method(L, slot, 1, count, 0);
            td_lua_end_callback(lua, L);
        }
    } else if (td_entity_alive(lua->world, event->target)) {
        td_lua_send(L, event->target, 1, count);
    }
    lua_settop(L, 0);
    start_waiting(L);
}

bool td_lua_hear(TdLua *lua, const TdEvent *event, TdError *error) {
    const TdColumn *column = lua->def.column;
    const bool heard = event->target.index ? td_entity_alive(lua->world, event->target) &&
                                                 td_component(column, event->target)
                                           : column->count > 0;
    return heard ? td_lua_run(lua, hear, (void *)event, error) : td_lua_start_scripts(lua, error);
}

typedef struct Load {
    const TdLoaded *versions;
    const char *migration;
} Load;

static void finish_load(lua_State *L, void *user) {
    const Load *load = user;
    if (load->versions->version < load->versions->current_version) {
        if (*load->migration) {
            td_lua_push_module(L, load->migration);
            if (!lua_isfunction(L, -1))
                td_lua_fail(L, "%s:1: script.migrate must return a function(from, to)",
                            load->migration);
            lua_pushinteger(L, load->versions->version);
            lua_pushinteger(L, load->versions->current_version);
            lua_call(L, 2, 0);
        }
        lua_pushinteger(L, load->versions->version);
        call_each(L, TD_PART_MIGRATE, 1);
    }
    call_each(L, TD_PART_ON_LOAD, 0);
    start_waiting(L);
}

bool td_lua_loaded(TdLua *lua, const TdLoaded *loaded, TdAssetId migration, TdError *error) {
    Load load = {loaded, td_names_text(lua->def.context->names, migration)};
    return (!lua->main && !migration) || td_lua_run(lua, finish_load, &load, error);
}

static void load_module(lua_State *L, void *file) {
    td_lua_push_module(L, file);
}

bool td_lua_load_module(TdLua *lua, const char *file, TdError *error) {
    return td_lua_run(lua, load_module, (void *)file, error);
}

typedef struct Chunk {
    const char *source, *name;
    TdArena *arena;
    TdValue *results;
    bool parsed;
} Chunk;

static void evaluate(lua_State *L, void *user) {
    TdLua *lua = td_lua(L);
    Chunk *chunk = user;
    chunk->parsed = td_lua_parse(L, chunk->source, strlen(chunk->source), chunk->name, lua->error);
    if (!chunk->parsed)
        return;
    lua->may_fork = lua->depth == 1;
    lua_call(L, 0, LUA_MULTRET);
    td_lua_reserve(L, LUA_MINSTACK);
    for (int i = 1; i <= lua_gettop(L); i++)
        td_value_add(chunk->arena, chunk->results, NULL, td_lua_show_value(L, i, chunk->arena));
}

bool td_lua_eval(TdLua *lua, const char *source, const char *chunk_name, TdArena *arena,
                 TdValue *results, TdError *error) {
    *results = td_list();
    Chunk chunk = {source, chunk_name, arena, results};
    if (td_lua_run(lua, evaluate, &chunk, error) && chunk.parsed)
        return !arena->failed || td_fail_memory(error);
    td_error_locate(error, chunk_name, 0);
    return false;
}
