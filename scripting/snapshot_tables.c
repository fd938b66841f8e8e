// Writes what tables hold: as it lies in memory for a fork, or in canonical order with its links.
#include "scripting/snapshot.h"

static void write_metatable(Writer *writer, TdLuaRawTable *metatable) {
    lua_State *L = writer->L;
    if (!metatable) {
        td_buffer_u8(writer->out, TD_TAG_NIL);
        return;
    }
    const TdLuaCell cell = {{.table = metatable}, TD_CELL_TABLE};
    if (metatable != writer->last_metatable) {
        td_lua_push_cell(L, cell);
        if (!td_lua_metatable_allowed(L, -1))
            td_lua_refuse(writer, "a metatable with __mode or __gc", "remove entries yourself");
        lua_pop(L, 1);
        writer->last_metatable = metatable;
    }
    write_cell(writer, cell);
}

// All of a table that has no list part, as most selves are.
static uint32_t write_nodes(Writer *writer, const TdLuaRawTable *table) {
    uint32_t count = 0;
    for (const TdLuaNode *node = table->nodes, *end = node + td_lua_node_count(table); node < end;
         node++) {
        if ((node->value_tag & TD_CELL_TYPE) == LUA_TNIL)
            continue;
        write_cell(writer, (TdLuaCell){node->key, node->key_tag});
        write_cell(writer, (TdLuaCell){node->value, node->value_tag});
        count++;
    }
    return count;
}

static uint32_t write_keys_as_they_come(Writer *writer, uint32_t items) {
    lua_State *L = writer->L;
    uint32_t count = 0;
    for (lua_pushnil(L); lua_next(L, TABLE);) {
        const TdLuaCell value = td_lua_pop_cell(L), key = td_lua_top_cell(L);
        if (key.tag == TD_CELL_INTEGER && (uint64_t)key.as.integer - 1 < items)
            continue;
        write_cell(writer, key);
        write_cell(writer, value);
        count++;
    }
    return count;
}

static void note_links(Writer *writer) {
    lua_State *L = writer->L;
    for (lua_pushnil(L); lua_next(L, TABLE); lua_settop(L, TABLE + 1)) {
        if (lua_type(L, TABLE + 1) < LUA_TTABLE)
            continue;
        Link link = {writer->current, writer->links.count * 2 + 1, lua_topointer(L, TABLE + 1)};
        lua_rawseti(L, LINKS, (lua_Integer)link.index + 1);
        if (td_lua_push_path(L, TABLE + 1))
            link.path = lua_tolstring(L, -1, &link.length);
        else if (!lua_istable(L, TABLE + 1))
            write_cell(writer, td_lua_top_cell(L)); // to be refused
        lua_pushvalue(L, TABLE + 1);
        lua_rawseti(L, LINKS, link.index);
        need(writer, TD_APPEND(&writer->links, writer->heap, link));
    }
}

static uint32_t write_keys_in_order(Writer *writer, uint32_t items) {
    lua_State *L = writer->L;
    const TdLua *lua = writer->lua;
    if (!td_lua_sort_keys(L, TABLE, items))
        note_links(writer);
    for (uint32_t i = 0; i < lua->keys.count; i++) {
        const TdLuaKey *key = &lua->keys.items[lua->key_order.items[i]];
        td_lua_push_key(L, key);
        // Pushing a long string copies it, and only the table's own will keep its address.
        if (key->kind == TD_KEY_STRING)
            td_lua_write_string(writer, key->text, key->length);
        else
            write_cell(writer, td_lua_top_cell(L));
        lua_rawget(L, TABLE);
        write_cell(writer, td_lua_pop_cell(L));
    }
    return lua->keys.count;
}

void td_lua_write_table(Writer *writer, uint32_t number) {
    lua_State *L = writer->L;
    const TdLuaCell table = numbered(writer, number);
    writer->current = number;
    write_metatable(writer, table.as.table->metatable);
    uint32_t items = 0, keys = 0;
    if (!writer->canonical && !table.as.table->items) {
        keys = write_nodes(writer, table.as.table);
    } else {
        td_lua_push_cell(L, table);
        for (; lua_rawgeti(L, TABLE, (lua_Integer)items + 1) != LUA_TNIL; items++)
            write_cell(writer, td_lua_pop_cell(L));
        lua_pop(L, 1);
        keys = writer->canonical ? write_keys_in_order(writer, items)
                                 : write_keys_as_they_come(writer, items);
        lua_settop(L, TABLE - 1);
    }
    writer->tables.items[number].items = items;
    writer->tables.items[number].keys = keys;
}

static bool link_before(void *user, uint32_t first, uint32_t second) {
    const Link *a = (const Link *)user + first, *b = (const Link *)user + second;
    if (a->table != b->table)
        return a->table < b->table;
    if (!a->path != !b->path)
        return a->path != NULL;
    if (a->length != b->length || !a->path)
        return a->length < b->length;
    return memcmp(a->path, b->path, a->length) < 0;
}

// Moves the links whose keys have a path or a number to the end of the list, and counts them.
static uint32_t gather_ready_links(Writer *writer, uint32_t waiting) {
    uint32_t ready = 0;
    if (waiting)
        td_lua_list_selves(writer);
    for (uint32_t i = waiting; i-- > 0;) {
        Link link = writer->links.items[i];
        const Mention mention = link.path ? 0 : find_mention(writer, link.key);
        if (!link.path && !mention)
            continue;
        link.length = link.path ? link.length : mention >> 8;
        ready++;
        writer->links.items[i] = writer->links.items[waiting - ready];
        writer->links.items[waiting - ready] = link;
    }
    return ready;
}

bool td_lua_write_links(Writer *writer) {
    lua_State *L = writer->L;
    const uint32_t count = gather_ready_links(writer, writer->links.count);
    put_count(writer, count);
    if (!count)
        return false;
    writer->links.count -= count;
    Link *ready = writer->links.items + writer->links.count;
    need(writer, TD_RESERVE(&writer->order, writer->heap, (size_t)count * 2));
    td_lua_sort(writer->order.items, count, link_before, ready);
    for (uint32_t i = 0; i < count; i++) {
        const Link *link = &ready[writer->order.items[i]];
        writer->current = link->table;
        put_count(writer, link->table);
        write_cell(writer, td_lua_item(L, LINKS, link->index));
        write_cell(writer, td_lua_item(L, LINKS, (lua_Integer)link->index + 1));
    }
    return true;
}
