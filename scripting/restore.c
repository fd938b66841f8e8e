// Reads the form of format.h into a new VM, whose scripts may be newer than those that wrote it.
#include "resources/project.h"
#include "runtime/game/instance.h"
#include "scripting/format.h"
#include "scripting/internal.h"

#include <math.h>

// What the reader keeps on the Lua stack. The lists count from 1.
enum {
    TABLES = 1,
    STRINGS,
    EXPORTS,
    KINDS,  // the VM's own number for each
    GAINED, // by the VM's number: a list of the properties that a kind did not have then
    TABLE,  // the one being filled
};

enum {
    MODEL_COUNT = 64,
    ONE_BYTE_NUMBERS = 0x80
};

// The collector is stopped while tables are filled, so all but `state` are fresh, as layout.h
// means.
typedef struct Restorer {
    lua_State *L;
    TdLuaInput input;
    const void *last_metatable;
    // Tables that have been filled, by their first key and their count of keys.
    const TdLuaRawTable *models[MODEL_COUNT];
    TdLuaString *first_strings[ONE_BYTE_NUMBERS]; // those that are short; the rest are NULL
    bool any_gained;
} Restorer;

static void check(const Restorer *restorer, bool sound) {
    if (!sound || restorer->input.body.failed)
        td_lua_fail(restorer->L, TD_LUA_DAMAGED);
}

// A module's top level may make any amount of garbage. Most make little, and forks should not pay
// for a collection, so it begins only once a third of the cap is in use.
static void before_module(lua_State *L) {
    enum {
        LEAST_KIB = 64,
        MOST_KIB = 64 << 10
    };
    const TdHeap *heap = td_lua(L)->heap;
    const size_t third = td_heap_limit(heap) / 3 >> 10, used = td_heap_bytes(heap) >> 10;
    const size_t spare = !third ? MOST_KIB : third > used + LEAST_KIB ? third - used : LEAST_KIB;
    lua_gc(L, LUA_GCRESTART);
    lua_gc(L, LUA_GCSTEP, -(int)(spare < MOST_KIB ? spare : MOST_KIB)); // a step back is credit
}

static void after_module(lua_State *L) {
    if (td_lua_is_collecting(L))
        lua_gc(L, LUA_GCCOLLECT);
    lua_gc(L, LUA_GCSTOP);
}

// Scripts that run from a file need a stand-in file, so their metatables are not given up.
static bool file_is_gone(lua_State *L, const TdLuaItem *item) {
    const char *file = item->text, *step = file + strlen(file) + 1;
    TdAssets *assets = td_resource_assets(td_lua(L)->def.context->resource);
    TdError error;
    return *file && !(step < file + item->number && *step == TD_STEP_SELVES) &&
           !td_assets_check_path(assets, file, NULL, &error) &&
           !strstr(error.message, TD_OUT_OF_MEMORY);
}

// Only a game that migrates is ready to meet a stand-in for what it no longer has.
static void push_new_export(lua_State *L, const TdLuaItem *item) {
    const bool migrating = td_instance_migrating(td_lua(L)->def.context->instance);
    if (migrating && file_is_gone(L, item))
        lua_pushnil(L);
    else
        td_lua_push_export(L, item->text, item->number);
    if (lua_istable(L, -1) || lua_isfunction(L, -1)) {
        // What two modules both hold is named after the first to load, which may differ here.
        td_lua_push_table(L, TD_LUA_PATHS);
        lua_pushvalue(L, -2);
        lua_pushlstring(L, item->text, item->number);
        lua_rawset(L, -3);
        lua_pop(L, 1);
        return;
    }
    char text[TD_PATH_TEXT_SIZE];
    td_lua_path_text(item->text, item->number, text);
    if (!migrating)
        td_lua_fail(L,
                    "the stored state refers to %s, which is no longer a table or a function "
                    "there: keep it under that name, or raise saves.version and have `migrate` "
                    "replace the table {removed = path} that then stands in for it",
                    text);
    lua_pop(L, 1);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, text);
    lua_setfield(L, -2, "removed");
}

// Notes the value on top as the next of a list, and pops it.
static TdLuaCell list_new(lua_State *L, int list, uint32_t number) {
    const TdLuaCell cell = td_lua_top_cell(L);
    lua_rawseti(L, list, number);
    return cell;
}

static TdLuaCell make_string(Restorer *restorer, const TdLuaItem *item) {
    const uint32_t count = restorer->input.string_count;
    lua_pushlstring(restorer->L, item->text, item->number);
    const TdLuaCell cell = list_new(restorer->L, STRINGS, count);
    if (count <= ONE_BYTE_NUMBERS && cell.tag == TD_CELL_SHORT_STRING)
        restorer->first_strings[count - 1] = cell.as.string;
    return cell;
}

static TdLuaCell read_any_value(Restorer *restorer) {
    lua_State *L = restorer->L;
    TdLuaItem item;
    td_lua_input_item(&restorer->input, &item);
    switch (item.tag) {
    case TD_TAG_NIL:
        break;
    case TD_TAG_FALSE:
        return (TdLuaCell){.tag = TD_CELL_FALSE};
    case TD_TAG_TRUE:
        return (TdLuaCell){.tag = TD_CELL_TRUE};
    case TD_TAG_INTEGER:
        return (TdLuaCell){{.integer = item.integer}, TD_CELL_INTEGER};
    case TD_TAG_FLOAT:
        return (TdLuaCell){{.number = item.real}, TD_CELL_FLOAT};
    case TD_TAG_ENTITY:
        return td_lua_entity_cell(item.entity);
    case TD_TAG_TABLE:
        return td_lua_item(L, TABLES, (lua_Integer)item.number + 1);
    case TD_TAG_STRING:
        return td_lua_item(L, STRINGS, (lua_Integer)item.number + 1);
    case TD_TAG_EXPORT:
        return td_lua_item(L, EXPORTS, (lua_Integer)item.number + 1);
    case TD_TAG_NEW_STRING:
        return make_string(restorer, &item);
    case TD_TAG_NEW_EXPORT:
        before_module(L);
        push_new_export(L, &item);
        after_module(L);
        return list_new(L, EXPORTS, restorer->input.export_count);
    }
    return (TdLuaCell){.tag = LUA_TNIL};
}

// One of the lists keeps the value alive. Floats and the first strings, which are most keys, take a
// short cut.
__attribute__((always_inline)) static inline TdLuaCell read_value(Restorer *restorer) {
    TdReader *body = &restorer->input.body;
    const uint8_t *at = body->at;
    lua_Number number = 0;
    if (body->left <= sizeof number)
        return read_any_value(restorer);
    if (at[0] == TD_TAG_FLOAT) {
        memcpy(&number, at + 1, sizeof number);
        td_reader_take(body, 1 + sizeof number);
        return (TdLuaCell){{.number = number}, TD_CELL_FLOAT};
    }
    if (at[0] == TD_TAG_STRING && at[1] < ONE_BYTE_NUMBERS && restorer->first_strings[at[1]]) {
        td_reader_take(body, 2);
        return (TdLuaCell){{.string = restorer->first_strings[at[1]]}, TD_CELL_SHORT_STRING};
    }
    return read_any_value(restorer);
}

static const char *push_string(Restorer *restorer) {
    td_lua_push_cell(restorer->L, read_any_value(restorer));
    check(restorer, lua_type(restorer->L, -1) == LUA_TSTRING);
    return lua_tostring(restorer->L, -1);
}

static void make_tables(Restorer *restorer) {
    lua_State *L = restorer->L;
    TdLuaInput sizes = restorer->input;
    lua_createtable(L, (int)sizes.table_count, 0);
    TdLuaRawTable *tables = td_lua_top_cell(L).as.table;
    for (uint32_t number = 0; number < sizes.table_count; number++) {
        uint32_t items = 0, keys = 0;
        td_lua_input_sizes(&sizes, &items, &keys);
        if (number)
            lua_createtable(L, (int)items, (int)keys);
        else
            td_lua_push_table(L, TD_LUA_STATE);
        td_lua_set_fresh_item(tables, (size_t)number + 1, td_lua_pop_cell(L));
    }
}

// A property that a script has set to nil is missing from its `self` too, so the names say which
// are new.
static void read_kind(Restorer *restorer, uint32_t index) {
    lua_State *L = restorer->L;
    const char *file = push_string(restorer);
    before_module(L);
    const uint32_t kind = td_lua_kind(L, file);
    after_module(L);
    lua_pushinteger(L, kind);
    lua_rawseti(L, KINDS, (lua_Integer)index + 1);
    lua_newtable(L);
    const int had = lua_gettop(L), properties = had + 1, gained = had + 2;
    for (uint32_t left = td_lua_input_length(&restorer->input); left; left--) {
        push_string(restorer);
        lua_pushboolean(L, true);
        lua_rawset(L, had);
    }
    td_lua_push_part(L, kind, TD_PART_PROPERTIES);
    lua_newtable(L);
    lua_Integer count = 0;
    for (lua_Integer i = 1; lua_rawgeti(L, properties, i) != LUA_TNIL; i++) {
        lua_pushvalue(L, -1);
        const bool is_new = lua_rawget(L, had) == LUA_TNIL;
        lua_pop(L, 1);
        if (is_new)
            lua_rawseti(L, gained, ++count);
        lua_settop(L, gained);
    }
    lua_settop(L, gained);
    lua_rawseti(L, GAINED, kind);
    restorer->any_gained |= count > 0;
    lua_settop(L, GAINED);
}

// Slots are given out from 1, so a script's slot is also the number of its `self`.
static uint32_t read_scripts(Restorer *restorer) {
    lua_State *L = restorer->L;
    TdLua *lua = td_lua(L);
    TdLuaInput *input = &restorer->input;
    const TdColumn *column = lua->def.column;
    const uint32_t kind_count = td_lua_input_length(input);
    for (uint32_t i = 0; i < kind_count; i++)
        read_kind(restorer, i);

    const uint32_t count = td_lua_input_length(input);
    check(restorer, count <= column->count && count < input->table_count);
    lua_createtable(L, (int)count, 0);
    TdLuaRawTable *selves = td_lua_top_cell(L).as.table;
    lua_rawseti(L, LUA_REGISTRYINDEX, TD_LUA_SELVES);
    if (!TD_RESIZE(&lua->scripts, lua->heap, (size_t)count + 1))
        td_lua_out_of_memory(L);
    for (uint32_t slot = 1, row = 0; slot <= count; slot++, row++) {
        row += td_lua_input_below(input, column->count - row);
        check(restorer, true);
        const TdEntity entity = td_lua_input_entity(input);
        const uint32_t packed = td_lua_input_below(input, (uint64_t)kind_count * 2);
        check(restorer, entity.index == column->slots[row] && td_entity_alive(lua->world, entity));
        const uint32_t kind = (uint32_t)td_lua_item(L, KINDS, packed / 2 + 1).as.integer;
        td_lua_set_fresh_item(selves, slot, td_lua_item(L, TABLES, (lua_Integer)slot + 1));
        td_lua_occupy_slot(lua, slot, entity, kind, packed & 1);
        ((TdScriptRow *)column->rows)[row].slot = slot;
    }
    return count;
}

static void read_timers(Restorer *restorer, uint32_t script_count) {
    TdLuaInput *input = &restorer->input;
    const uint32_t count = td_lua_input_below(input, input->table_count - script_count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t script = td_lua_input_below(input, script_count);
        const uint64_t due = td_lua_input_count(&input->body);
        const uint32_t argument_count = td_lua_input_below(input, LUAI_MAXSTACK);
        check(restorer, true);
        lua_rawgeti(restorer->L, TABLES, (lua_Integer)script_count + i + 2);
        td_lua_add_timer(restorer->L, script + 1, due, argument_count);
    }
}

static void add_entry(const Restorer *restorer, TdLuaCell key, TdLuaCell value) {
    lua_State *L = restorer->L;
    check(restorer, key.tag != LUA_TNIL && !(key.tag == TD_CELL_FLOAT && isnan(key.as.number)));
    td_lua_push_cell(L, key);
    td_lua_push_cell(L, value);
    lua_rawset(L, TABLE);
}

// Most tables have the keys of an earlier one, and it is far quicker to copy that one's nodes than
// to add each key. A wrong guess does no harm: keys that get no value are not in the table.
static void read_keys(Restorer *restorer, TdLuaRawTable *table, uint32_t count, bool fresh) {
    const TdLuaRawTable **model = NULL;
    bool copied = false;
    for (uint32_t i = 0; i < count; i++) {
        const TdLuaCell key = read_value(restorer), value = read_value(restorer);
        const bool named = key.tag == TD_CELL_SHORT_STRING;
        if (!model) {
            model = &restorer->models[((named ? key.as.string->hash : 0) + count) % MODEL_COUNT];
            copied = fresh && named && *model && td_lua_copy_keys(table, *model);
        }
        TdLuaNode *node = copied && named ? td_lua_find_node(table, key.as.string) : NULL;
        if (node && value.tag != LUA_TNIL) {
            node->value = value.as;
            node->value_tag = value.tag;
        } else {
            add_entry(restorer, key, value);
            *model = table;
        }
    }
}

static void read_metatable(Restorer *restorer, TdLuaRawTable *table, bool fresh) {
    lua_State *L = restorer->L;
    // One that is itself being restored may have gained fields since it was last checked.
    const bool restored = restorer->input.body.left && *restorer->input.body.at == TD_TAG_TABLE;
    const TdLuaCell metatable = read_any_value(restorer);
    check(restorer, metatable.tag == LUA_TNIL || metatable.tag == TD_CELL_TABLE);
    if (metatable.tag == LUA_TNIL)
        return;
    if (fresh && !restored && metatable.as.table == restorer->last_metatable) {
        table->metatable = metatable.as.table;
        return;
    }
    td_lua_push_cell(L, metatable);
    td_lua_check_metatable(L, -1);
    lua_setmetatable(L, TABLE);
    restorer->last_metatable = metatable.as.table;
}

static void read_table(Restorer *restorer, uint32_t number) {
    lua_State *L = restorer->L;
    uint32_t items = 0, keys = 0;
    td_lua_input_sizes(&restorer->input, &items, &keys);
    const TdLuaCell table = td_lua_item(L, TABLES, (lua_Integer)number + 1);
    td_lua_push_cell(L, table);
    read_metatable(restorer, table.as.table, number != 0);
    for (uint32_t i = 0; i < items; i++) {
        td_lua_push_cell(L, read_value(restorer));
        lua_rawseti(L, TABLE, (lua_Integer)i + 1);
    }
    read_keys(restorer, table.as.table, keys, number != 0);
    td_lua_pop_cell(L);
}

static void read_tables(Restorer *restorer) {
    TdLuaInput *input = &restorer->input;
    uint32_t filled = 0, link_count = 0;
    do {
        uint32_t count = td_reader_u32(&input->body);
        check(restorer, count <= input->table_count - filled);
        while (count--)
            read_table(restorer, filled++);
        link_count = td_lua_input_length(input);
        for (uint32_t i = 0; i < link_count; i++) {
            lua_rawgeti(restorer->L, TABLES,
                        (lua_Integer)td_lua_input_below(input, input->table_count) + 1);
            const TdLuaCell key = read_any_value(restorer);
            add_entry(restorer, key, read_any_value(restorer));
            lua_settop(restorer->L, GAINED);
        }
    } while (link_count);
    check(restorer, filled == input->table_count && !input->body.left);
}

static void add_gained_properties(lua_State *L, uint32_t slot) {
    const uint32_t kind = td_lua(L)->scripts.items[slot].kind;
    const int self = TABLE, properties = self + 1, gained = self + 2;
    td_lua_push_self(L, slot);
    td_lua_push_part(L, kind, TD_PART_PROPERTIES);
    lua_rawgeti(L, GAINED, kind);
    for (lua_Integer i = 1; lua_rawgeti(L, gained, i) != LUA_TNIL; i++, lua_settop(L, gained)) {
        lua_pushvalue(L, -1);
        const bool lacking = lua_rawget(L, self) == LUA_TNIL;
        lua_pop(L, 1);
        if (lacking)
            td_lua_set_default(L, self, properties);
    }
    lua_settop(L, GAINED);
}

static void read_state(lua_State *L, void *user) {
    Restorer *restorer = user;
    restorer->L = L;
    td_lua_reserve(L, TABLE + LUA_MINSTACK);
    lua_gc(L, LUA_GCSTOP); // next to nothing made here is garbage
    make_tables(restorer);
    while (lua_gettop(L) < GAINED)
        lua_newtable(L);
    const uint32_t script_count = read_scripts(restorer);
    read_timers(restorer, script_count);
    read_tables(restorer);
    for (uint32_t slot = 1; restorer->any_gained && slot <= script_count; slot++)
        add_gained_properties(L, slot);
    lua_gc(L, LUA_GCRESTART);
}

bool td_lua_restore(TdLua *lua, TdReader *reader, TdError *error) {
    if (lua->depth)
        return td_fail(error, "an instance cannot be restored while one of its scripts is running");
    // Starting afresh leaves nothing in a module, an upvalue or `cache` that a fork would not have.
    td_lua_reset(lua);
    if (!reader->left)
        return true;
    Restorer restorer = {0};
    lua->restoring = true;
    const bool ok = td_lua_input_open(&restorer.input, reader, error) &&
                    td_lua_run(lua, read_state, &restorer, error);
    lua->restoring = false;
    if (!ok)
        td_lua_reset(lua);
    return ok;
}
