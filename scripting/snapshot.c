// Writes the Lua state in the form of format.h. The walk is breadth-first, so no depth of nesting
// can overflow a stack.
#include "scripting/snapshot.h"

static void write_kind(Writer *writer, uint32_t kind) {
    lua_State *L = writer->L;
    const TdScriptKind *described = &writer->lua->kinds.items[kind];
    td_lua_write_string(writer, described->file, strlen(described->file));
    put_count(writer, described->property_count);
    td_lua_push_part(L, kind, TD_PART_PROPERTIES);
    for (uint32_t i = 1; i <= described->property_count; i++)
        write_cell(writer, td_lua_item(L, lua_gettop(L), i));
    lua_pop(L, 1);
}

static void write_scripts(Writer *writer) {
    TdLua *lua = writer->lua;
    for (uint32_t kind = 0; kind < lua->kinds.count; kind++)
        lua->kinds.items[kind].number = 0;
    need(writer, TD_RESERVE(&writer->slots, writer->heap, lua->def.column->count) &&
                     TD_RESERVE(&writer->order, writer->heap, lua->kinds.count));
    uint32_t kind_count = 0;
    for (uint32_t row = 0; row < lua->def.column->count; row++) {
        const uint32_t slot = td_lua_slot_at(lua, row);
        if (!slot)
            continue;
        TdScript *script = &lua->scripts.items[slot];
        script->number = writer->slots.count;
        writer->slots.items[writer->slots.count++] = slot;
        if (!lua->kinds.items[script->kind].number) {
            writer->order.items[kind_count++] = script->kind;
            lua->kinds.items[script->kind].number = kind_count;
        }
    }
    put_count(writer, kind_count);
    for (uint32_t i = 0; i < kind_count; i++)
        write_kind(writer, writer->order.items[i]);
    put_count(writer, writer->slots.count);
    for (uint32_t row = 0, skipped = 0; row < lua->def.column->count; row++) {
        const uint32_t slot = td_lua_slot_at(lua, row);
        skipped += !slot && lua->def.column->slots[row];
        if (!slot)
            continue;
        const TdScript *script = &lua->scripts.items[slot];
        const uint64_t kind = lua->kinds.items[script->kind].number - 1;
        uint8_t *at = encode_count(make_room(writer, 4), skipped);
        commit(writer, encode_count(encode_entity(at, script->entity), kind * 2 + script->started));
        skipped = 0;
    }
    need(writer, TD_RESIZE(&writer->tables, writer->heap, (size_t)writer->slots.count + 1));
}

static bool set_before(void *user, uint32_t a, uint32_t b) {
    const TdTimer *timers = user;
    return timers[a].order < timers[b].order;
}

static void write_timers(Writer *writer) {
    const TdLua *lua = writer->lua;
    td_lua_tidy_timers(writer->L);
    need(writer, TD_RESERVE(&writer->timers, writer->heap, (size_t)lua->timers.count * 2));
    td_lua_sort(writer->timers.items, lua->timers.count, set_before, lua->timers.items);
    put_count(writer, lua->timers.count);
    for (uint32_t i = 0; i < lua->timers.count; i++) {
        const TdTimer *timer = &lua->timers.items[writer->timers.items[i]];
        put_count(writer, lua->scripts.items[(uint32_t)timer->script].number);
        put_count(writer, timer->due);
        put_count(writer, timer->argument_count);
        td_lua_push_timer(writer->L, timer);
        td_lua_enqueue(writer);
    }
}

static void patch(const Writer *writer, size_t at, const void *bytes, size_t size) {
    need(writer, !writer->out->failed);
    memcpy(writer->out->bytes + at, bytes, size);
}

static void write_state(lua_State *L, void *user) {
    Writer *writer = user;
    TdBuffer *out = writer->out;
    writer->L = L;
    td_lua_push_table(L, TD_LUA_SELVES);
    lua_newtable(L);
    lua_newtable(L);
    td_lua_push_table(L, TD_LUA_STATE);
    td_lua_remember(writer, lua_topointer(L, -1), TD_TAG_TABLE, 0);
    const bool has_metatable = lua_getmetatable(L, -1);
    lua_settop(L, LINKS);

    const size_t start = out->size;
    td_buffer_u8(out, TD_LUA_FORMAT);
    td_buffer_u64(out, 0);
    const size_t body = out->size;
    write_scripts(writer);
    write_timers(writer);
    uint32_t written = 0, rounds = 0;
    do {
        const size_t at = out->size;
        const uint32_t first = written;
        td_buffer_u32(out, 0);
        while (written < writer->tables.count)
            td_lua_write_table(writer, written++);
        patch(writer, at, &(uint32_t){written - first}, sizeof(uint32_t));
        rounds++;
    } while (td_lua_write_links(writer));

    patch(writer, start + 1, &(uint64_t){out->size - body}, sizeof(uint64_t));
    put_count(writer, written);
    for (uint32_t i = 0; i < written; i++) {
        const Sizes sizes = writer->tables.items[i];
        commit(writer, encode_count(encode_count(make_room(writer, 2), sizes.items), sizes.keys));
    }
    // Having a VM is not state.
    const Sizes *state = &writer->tables.items[0];
    if (written == 1 && rounds == 1 && !has_metatable && !state->items && !state->keys)
        out->size = start;
}

bool td_lua_snapshot(TdLua *lua, bool canonical, TdBuffer *out, TdError *error) {
    if (!td_lua_may_fork(lua, error))
        return false;
    if (!lua->main)
        return true;
    // Looking at a game must not bring it nearer to its cap.
    TdHeap *heap = lua->def.context->presentation;
    Writer writer = {.lua = lua, .heap = heap, .out = out, .canonical = canonical};
    const bool ok = td_lua_run_untimed(lua, write_state, &writer, error);
    td_map_free(&writer.mentions, heap);
    td_map_free(&writer.contents, heap);
    TD_FREE_ARRAY(&writer.strings, heap);
    TD_FREE_ARRAY(&writer.slots, heap);
    TD_FREE_ARRAY(&writer.timers, heap);
    TD_FREE_ARRAY(&writer.tables, heap);
    TD_FREE_ARRAY(&writer.links, heap);
    TD_FREE_ARRAY(&writer.order, heap);
    return ok;
}
