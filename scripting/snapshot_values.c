// Writes the values that are not plain: strings, tables and exports, each in full only once.
#include "scripting/snapshot.h"

Mention td_lua_remember(Writer *writer, const void *address, TdLuaTag tag, uint64_t number) {
    TdMapEntry *entry = td_map_put(&writer->mentions, writer->heap, (uintptr_t)address);
    need(writer, entry);
    return entry->value = number << 8 | tag;
}

// Finds an equal string with another address, or notes this one as the first with its contents.
static Mention find_equal_string(Writer *writer, Text text) {
    TdMapEntry *entry =
        td_map_put(&writer->contents, writer->heap, td_hash(text.text, text.length) | 1);
    need(writer, entry);
    if (!entry->value) {
        entry->value = (uint64_t)writer->strings.count + 1;
        return 0;
    }
    const Text *first = &writer->strings.items[entry->value - 1];
    const bool equal =
        first->length == text.length && memcmp(first->text, text.text, text.length) == 0;
    return equal ? (entry->value - 1) << 8 | TD_TAG_STRING : 0;
}

void td_lua_write_string(Writer *writer, const char *text, size_t length) {
    Mention mention = find_mention(writer, text);
    if (!mention && writer->canonical &&
        (mention = find_equal_string(writer, (Text){text, length})))
        td_lua_remember(writer, text, TD_TAG_STRING, mention >> 8);
    if (mention) {
        put_mention(writer, mention);
        return;
    }
    td_lua_remember(writer, text, TD_TAG_STRING, writer->strings.count);
    need(writer, TD_APPEND(&writer->strings, writer->heap, (Text){text, length}));
    put(writer, TD_TAG_NEW_STRING, length);
    td_buffer_write(writer->out, text, length);
}

void td_lua_list_selves(Writer *writer) {
    for (uint32_t number = 1; !writer->selves_listed && number <= writer->slots.count; number++)
        td_lua_remember(writer, numbered(writer, number).as.table, TD_TAG_TABLE, number);
    writer->selves_listed = true;
}

Mention td_lua_enqueue(Writer *writer) {
    const uint32_t number = writer->tables.count;
    need(writer, TD_APPEND(&writer->tables, writer->heap, (Sizes){.parent = writer->current}));
    const Mention mention =
        td_lua_remember(writer, lua_topointer(writer->L, -1), TD_TAG_TABLE, number);
    lua_rawseti(writer->L, QUEUE, number - writer->slots.count);
    return mention;
}

// The table or the function on top, which has no mention yet, as far as is known.
static void write_new_object(Writer *writer) {
    lua_State *L = writer->L;
    const void *address = lua_topointer(L, -1);
    if (td_lua_push_path(L, -1)) {
        size_t length = 0;
        const char *path = lua_tolstring(L, -1, &length);
        td_lua_remember(writer, address, TD_TAG_EXPORT, writer->export_count++);
        put(writer, TD_TAG_NEW_EXPORT, length);
        td_buffer_write(writer->out, path, length);
        lua_pop(L, 1);
        return;
    }
    td_lua_list_selves(writer);
    const Mention self = find_mention(writer, address);
    if (self) {
        put_mention(writer, self);
        return;
    }
    lua_pushvalue(L, -1);
    if (lua_isfunction(L, -1))
        td_lua_refuse(
            writer, "a function that no module exports",
            "keep a method's name instead, make it a field of a module's table or of a class "
            "made as a file loads, or put it in `cache`");
    td_lua_push_table(L, TD_LUA_CACHE);
    const bool is_cache = lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
    if (is_cache)
        td_lua_refuse(writer, "the table `cache`", "name it as a global wherever you need it");
    put_mention(writer, td_lua_enqueue(writer));
}

void td_lua_write_top(Writer *writer) {
    lua_State *L = writer->L;
    switch (lua_type(L, -1)) {
    case LUA_TSTRING: {
        size_t length = 0;
        const char *text = lua_tolstring(L, -1, &length);
        td_lua_write_string(writer, text, length);
        break;
    }
    case LUA_TTABLE:
    case LUA_TFUNCTION:
        write_new_object(writer);
        break;
    case LUA_TTHREAD:
        td_lua_refuse(writer, "a coroutine",
                      "wait with self:after, and keep how far it got in `self`");
    default:
        td_lua_refuse(writer, "a handle", "keep it in a local, since it lasts for one callback");
    }
    lua_pop(L, 1);
}
