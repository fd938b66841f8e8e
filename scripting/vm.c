// The life of a VM, and the limits on its time and memory.
#include "resources/project.h"
#include "scripting/chunk.h"
#include "scripting/internal.h"

#include "runtime/base/text.h"

void *td_lua_resize(TdHeap *heap, void *block, size_t old_size, size_t new_size) {
    if (!block)
        return new_size ? td_alloc(heap, new_size) : NULL;
    if (new_size)
        return td_resize(heap, block, old_size, new_size);
    td_free(heap, block, old_size);
    return NULL;
}

// Lua calls no message handler when memory runs out, so the place has to be noted here. From 5.4.5
// on the stack is unreadable while it moves; but never for a new block or a second request.
static void note_refusal(TdLua *lua, const void *block, size_t size) {
    bool again = block == lua->refused_block && size == lua->refused_size;
    lua->refused_block = block;
    lua->refused_size = size;
    if ((!block || again || LUA_VERSION_RELEASE_NUM < 50405) && lua->depth && !lua->stopped)
        td_lua_locate(td_lua_running(lua), &lua->stop_error);
}

static void *allocate(void *user, void *block, size_t old_size, size_t new_size) {
    TdLua *lua = user;
    // Setting a hook walks the VM's call frames, and this block may be one.
    if (td_watch_expired(&lua->watch))
        td_watch_wait(&lua->watch);
    void *result = td_lua_resize(lua->heap, block, old_size, new_size);
    if (!result && new_size)
        note_refusal(lua, block, new_size);
    return result;
}

static void hook(lua_State *L, lua_Debug *debug) {
    (void)debug;
    td_lua_poll(L);
    lua_sethook(L, NULL, 0, 0); // left on a coroutine by an earlier run
}

// Calls are hooked too, for loops in Lua's own C code that call only C functions.
static void interrupt(void *thread) {
    lua_sethook(thread, hook, LUA_MASKCOUNT | LUA_MASKCALL, 1);
}

static void blame_time(const TdLua *lua, TdError *error) {
    (void)td_error_set(error, NULL, 0,
                       "scripts ran past their time budget of %d ms "
                       "(an endless loop? script.budget_ms sets the limit)",
                       lua->def.budget_ms);
}

// Keeps the place that is already in `stop_error`.
static void blame_memory(TdLua *lua) {
    if (lua->stopped)
        return;
    lua->stopped = true;
    lua->stop_error.message[0] = 0;
    td_error_append(&lua->stop_error, TD_OUT_OF_MEMORY);
    if (lua->def.memory_mb)
        td_error_append(&lua->stop_error,
                        ": an instance may hold %d MiB (script.memory_mb sets the limit)",
                        lua->def.memory_mb);
}

void td_lua_stop(lua_State *L) {
    TdLua *lua = td_lua(L);
    if (!lua->stopped) {
        lua->stopped = true;
        blame_time(lua, &lua->stop_error);
        td_lua_locate(L, &lua->stop_error);
    }
    interrupt(L); // for the __close methods that run on the way out
    lua_pushnil(L);
    lua_error(L);
    __builtin_unreachable();
}

void td_lua_out_of_memory(lua_State *L) {
    TdLua *lua = td_lua(L);
    if (!lua->stopped)
        td_lua_locate(L, &lua->stop_error);
    blame_memory(lua);
    td_lua_stop(L);
}

static bool past_deadline(const TdLua *lua) {
    return lua->deadline && td_watch_now(&lua->watch) >= lua->deadline;
}

// Whether time or memory runs out is not repeatable, so no script may go on after it. The clock is
// read because the error may come from an instance that shares this deadline.
void td_lua_check_caught(lua_State *L, int status) {
    TdLua *lua = td_lua(L);
    if (status == LUA_ERRMEM)
        blame_memory(lua);
    if (lua->stopped || past_deadline(lua))
        td_lua_stop(L);
}

bool td_lua_has_time(TdLua *lua, TdError *error) {
    if (!past_deadline(lua))
        return true;
    blame_time(lua, error);
    return false;
}

void td_lua_renew_budget(TdLua *lua) {
    if (!lua->depth)
        lua->spent = 0;
}

bool td_lua_may_fork(const TdLua *lua, TdError *error) {
    return !lua->depth || lua->may_fork ||
           td_fail(error, "the game is in the middle of a change: only plan(), --eval and the "
                          "console may fork it");
}

TdLua *td_lua_create(const TdLuaDef *def) {
    TdLua *lua = TD_NEW(def->context->heap, TdLua);
    if (!lua)
        return NULL;
    lua->def = *def;
    lua->heap = lua->arena.heap = def->context->heap;
    lua->world = def->context->world;
    lua->watch.interrupt = interrupt;
    lua->watch.assets = td_resource_assets(def->context->resource);
    return lua;
}

static void release_chunks(TdLua *lua) {
    while (lua->chunks.count)
        td_asset_release(lua->chunks.items[--lua->chunks.count]);
}

// The VM is not closed: it has no finalisers, and its memory goes with the heap.
void td_lua_destroy(TdLua *lua) {
    td_watch_leave(&lua->watch);
    release_chunks(lua);
}

void td_lua_reset(TdLua *lua) {
    if (lua->main)
        lua_close(lua->main);
    lua->main = NULL;
    release_chunks(lua);
    td_map_clear(&lua->kind_of_file);
    lua->scripts.count = lua->kinds.count = lua->timers.count = 0;
    lua->free_slot = lua->waiting = lua->callbacks = 0;
    for (uint32_t row = 0; row < lua->def.column->count; row++)
        ((TdScriptRow *)lua->def.column->rows)[row].slot = 0;
}

static int open_sandbox(lua_State *L) {
    td_lua_open_sandbox(L);
    lua_pushboolean(L, td_lua_layout_holds(L));
    return 1;
}

static bool open_vm(TdLua *lua, TdError *error) {
    if (lua->def.budget_ms && !lua->watch.watchdog &&
        !td_watch_join(&lua->watch, lua->def.watchdog, error))
        return false;
    lua_State *L = lua_newstate(allocate, lua);
    if (!L)
        return td_fail_memory(error);
    *(TdLua **)lua_getextraspace(L) = lua;
    lua_gc(L, LUA_GCSTOP);
    lua_pushcfunction(L, open_sandbox);
    const bool opened = lua_pcall(L, 0, 1, 0) == LUA_OK;
    if (!opened || !lua_toboolean(L, -1)) {
        lua_close(L);
        return opened
                   ? td_fail(error, "the engine was built with a " LUA_RELEASE " whose tables are "
                                    "not laid out as usual: build it with an unaltered Lua 5.4")
                   : td_fail_memory(error);
    }
    lua_pop(L, 1);
    lua_gc(L, LUA_GCRESTART);
    atomic_store(&lua->watch.target, L);
    lua->main = L;
    return true;
}

typedef struct Job {
    TdLuaBody *body;
    void *user;
} Job;

static int do_job(lua_State *L) {
    const Job *job = lua_touserdata(L, 1);
    lua_settop(L, 0);
    job->body(L, job->user);
    return 0;
}

static bool protect(TdLua *lua, Job *job, TdError *error) {
    lua_State *L = td_lua_running(lua);
    if (!lua_checkstack(L, 4))
        return td_fail(error, "stack overflow");
    // A call that is still in progress has its arguments in the arena.
    const TdArena outer_arena = lua->arena;
    TdError *outer_error = lua->error;
    const bool outer_may_fork = lua->may_fork;
    if (lua->depth++)
        lua->arena = (TdArena){.heap = lua->heap};
    lua->error = error;
    lua->may_fork = false;

    const int top = lua_gettop(L);
    lua_pushcfunction(L, td_lua_report);
    lua_pushcfunction(L, do_job);
    lua_pushlightuserdata(L, job);
    const int status = lua_pcall(L, 1, 0, top + 1);
    lua_settop(L, top);
    if (status == LUA_ERRMEM)
        blame_memory(lua);
    if (lua->stopped)
        *error = lua->stop_error;
    else if (status == LUA_ERRERR)
        (void)td_error_set(error, NULL, 0, "stack overflow while reporting an error");

    lua->may_fork = outer_may_fork;
    lua->error = outer_error;
    if (--lua->depth) {
        td_arena_free(&lua->arena);
        lua->arena = outer_arena;
    }
    return status == LUA_OK && !lua->stopped;
}

// Returns the time now.
static uint64_t set_deadline(TdLua *lua) {
    const uint64_t now = td_watch_now(&lua->watch), budget = (uint64_t)lua->def.budget_ms * 1000;
    const uint64_t inherited = lua->def.owner ? lua->def.owner->deadline : 0;
    lua->deadline = now + (budget > lua->spent ? budget - lua->spent : 0);
    if (inherited && inherited < lua->deadline)
        lua->deadline = inherited;
    const bool late = lua->deadline <= now;
    atomic_store_explicit(&lua->watch.deadline, late ? TD_WATCH_EXPIRED : lua->deadline,
                          memory_order_release);
    // Not at once for calls, so that the error names a line of the script that comes next.
    if (late)
        lua_sethook(lua->main, hook, LUA_MASKCOUNT, 1);
    return now;
}

// Lua lets garbage grow as large as its live data. The heap keeps what its pools have once held, so
// near the cap that would leave nothing for large blocks or for other systems.
static void pace_collector(TdLua *lua) {
    enum {
        EAGER_PAUSE = 110
    };
    const size_t limit = td_heap_limit(lua->heap);
    if (limit && td_heap_bytes(lua->heap) > limit / 3)
        lua_gc(lua->main, LUA_GCINC, EAGER_PAUSE, 0, 0);
}

static bool run_outermost(TdLua *lua, Job *job, bool timed, TdError *error) {
    if (!lua->main && !open_vm(lua, error))
        return false;
    lua_State *L = lua->main;
    void *locale = td_locale_enter_c();
    lua->stop_error.file[0] = 0;
    lua->stop_error.line = 0;
    if (lua->tracer.node)
        lua_sethook(L, td_lua_trace_hook, LUA_MASKLINE | LUA_MASKRET, 0);
    const uint64_t began = timed ? set_deadline(lua) : 0;

    const bool ok = protect(lua, job, error);

    for (uint32_t i = 0; !ok && i < lua->chunks.count; i++)
        td_chunk_blame_nodes(td_asset_data(lua->chunks.items[i]),
                             td_asset_path(lua->chunks.items[i]), error);
    if (timed) {
        const uint64_t now = td_watch_now(&lua->watch);
        lua->spent += now > began ? now - began : 0;
        lua->deadline = 0;
    }
    if ((timed && td_watch_rest(&lua->watch)) || lua->stopped || lua->tracer.node)
        lua_sethook(L, NULL, 0, 0);
    if (lua->stopped && td_heap_hit_limit(lua->heap))
        lua_gc(L, LUA_GCCOLLECT); // whoever goes on needs the memory that a runaway left behind
    lua->stopped = false;
    td_lua_release_handles(lua, L);
    if (lua->has_cursors) {
        lua_pushboolean(L, false);
        lua_rawseti(L, LUA_REGISTRYINDEX, TD_LUA_CURSORS);
        lua->has_cursors = false;
    }
    pace_collector(lua);
    td_locale_leave(locale);
    return ok;
}

bool td_lua_run(TdLua *lua, TdLuaBody *body, void *user, TdError *error) {
    Job job = {body, user};
    return lua->depth ? protect(lua, &job, error)
                      : run_outermost(lua, &job, lua->def.budget_ms > 0, error);
}

bool td_lua_run_untimed(TdLua *lua, TdLuaBody *body, void *user, TdError *error) {
    Job job = {body, user};
    return lua->depth ? protect(lua, &job, error) : run_outermost(lua, &job, false, error);
}
