// From an instance to a save: its canonical snapshot, cut into sections that describe themselves.
#include "runtime/game/instance_private.h"
#include "runtime/game/save_section.h"

enum {
    LEFT_OUT_OF_SLOTS = TD_FIELD_TRANSIENT | TD_FIELD_OUTSIDE,
    ROOM_FOR_SCHEMAS = 64 << 10
};

typedef struct Spellings {
    TD_ARRAY_OF(TdName) wanted;
    TdHeap *heap;
    TdName last; // rows mostly repeat the name of the row before
    bool failed;
} Spellings;

static inline void spell(void *user, void *value) {
    Spellings *spellings = user;
    TdName name = *(const TdName *)value;
    if (!name || name == spellings->last)
        return;
    spellings->last = name;
    spellings->failed |= !TD_APPEND(&spellings->wanted, spellings->heap, name);
}

// Goes field by field, so that the many fields without names cost nothing for each row.
static void spell_rows(Spellings *spellings, const TdType *type, void *rows, size_t count) {
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        TdKind kind =
            field->kind == TD_FIXED || field->kind == TD_ARRAY ? field->element : field->kind;
        if (kind != TD_NAME && kind != TD_ASSET && kind != TD_STRUCT)
            continue;
        TdType one_field = {type->name, type->size, {field, 1}};
        char *object = rows;
        if (field->kind == TD_NAME || field->kind == TD_ASSET) {
            Spellings local = *spellings; // which the compiler keeps in registers
            for (size_t row = 0; row < count; row++, object += one_field.size)
                spell(&local, object + field->offset);
            *spellings = local;
            continue;
        }
        for (size_t row = 0; row < count; row++, object += one_field.size) {
            td_type_visit(&one_field, object, TD_NAME, spell, spellings);
            td_type_visit(&one_field, object, TD_ASSET, spell, spellings);
        }
    }
}

static void write_spellings(const TdGameContext *context, TdBuffer *out) {
    const TdGameSystemDecl *system = context->decl;
    Spellings spellings = {.heap = out->heap};
    size_t start = out->size;
    td_buffer_u32(out, 0);
    spell_rows(&spellings, &system->state, context->system, 1);
    for (size_t i = 0; i < system->components.count; i++) {
        const TdColumn *column = td_world_column(context->world, &system->components.items[i]);
        for (; column; column = column->shelf)
            spell_rows(&spellings, &column->decl->type, column->rows, column->count);
    }
    out->failed |= spellings.failed;
    td_names_spell(context->names, spellings.wanted.items, spellings.wanted.count, out);
    TD_FREE_ARRAY(&spellings.wanted, spellings.heap);
    uint32_t size = (uint32_t)(out->size - start - sizeof size);
    if (!out->failed)
        memcpy(out->bytes + start, &size, sizeof size);
}

static void reset_left_out(const TdType *type, void *objects, size_t count, TdHeap *heap) {
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        bool inside = field->type && td_type_has_flags(field->type, LEFT_OUT_OF_SLOTS);
        for (size_t row = 0; row < count && (inside || field->flags & LEFT_OUT_OF_SLOTS); row++) {
            char *object = (char *)objects + row * type->size, *member = object + field->offset;
            if (field->flags & LEFT_OUT_OF_SLOTS) {
                td_field_release(field, object, heap);
                td_field_init(field, object);
            } else if (field->kind == TD_ARRAY) {
                const TdArray *array = (const TdArray *)member;
                reset_left_out(field->type, array->items, array->count, heap);
            } else {
                reset_left_out(field->type, member, field->size / field->type->size, heap);
            }
        }
    }
}

static bool leaves_something_out(const TdGameSystemDecl *system) {
    for (size_t i = 0; i < system->components.count; i++)
        if (td_type_has_flags(&system->components.items[i].type, LEFT_OUT_OF_SLOTS))
            return true;
    return td_type_has_flags(&system->state, LEFT_OUT_OF_SLOTS);
}

// Copies a system's data with defaults in the fields that a slot leaves out.
static bool write_slot_data(const TdGameSystemDecl *system, const TdSavedWorld *world,
                            TdReader data, TdBuffer *out, TdError *error) {
    TdHeap *heap = td_heap_create(&(TdHeapDef){0});
    if (!heap)
        return td_fail_memory(error);
    TdSavedRows rows;
    bool ok = td_saved_state_read(&data, &system->state, heap, &rows, error);
    if (ok) {
        reset_left_out(rows.type, rows.rows, 1, heap);
        td_type_pack(rows.type, rows.rows, 1, out);
    }
    for (size_t i = 0; ok && i < system->components.count; i++) {
        ok = td_saved_rows_read(&data, &system->components.items[i], world, heap, &rows, error);
        if (ok) {
            reset_left_out(rows.type, rows.rows, rows.count, heap);
            td_saved_rows_write(&rows, out);
        }
    }
    td_buffer_write(out, data.at, data.left);
    td_heap_destroy(heap);
    return ok;
}

static bool write_data(TdGameInstance *instance, TdSystemSlot *system, bool slot, TdBuffer *out,
                       TdError *error) {
    const TdGameSystemDecl *decl = system->context.decl;
    if (!slot || !leaves_something_out(decl))
        return td_snapshot_system(system, true, out, error);
    TdSavedWorld world = {.slot_count = instance->world.generations.count,
                          .generations = (const uint8_t *)instance->world.generations.items};
    TdBuffer whole = {.heap = instance->presentation};
    bool ok = td_snapshot_system(system, true, &whole, error) &&
              (write_slot_data(decl, &world, (TdReader){whole.bytes, whole.size}, out, error) ||
               td_fail_within(error, "system \"%s\"", decl->name));
    td_buffer_free(&whole);
    return ok;
}

static bool add_sections(TdSave *save, TdGameInstance *instance, bool slot, TdError *error) {
    // Touching new memory costs more than the copy does, so a save reuses the block of the last.
    save->cache = td_block_cache_retain(td_resource_block_cache(instance->resource));
    TdBuffer *body = &save->body;
    if (!(body->heap = td_heap_create(&(TdHeapDef){.cache = save->cache})))
        return td_fail_memory(error);
    size_t expected = td_snapshot_expected_size(instance);
    (void)td_buffer_reserve(body, expected + expected / 4 + ROOM_FOR_SCHEMAS);
    td_snapshot_world(instance, body);
    if (!td_save_add_section(save, TD_WORLD_SECTION, 1, 0, error))
        return false;
    for (uint32_t i = 0; i < instance->system_count; i++) {
        TdSystemSlot *system = &instance->systems[i];
        const TdGameSystemDecl *decl = system->context.decl;
        size_t offset = body->size;
        TdReader schema = td_registry_schema(td_resource_registry(instance->resource), decl);
        td_buffer_u32(body, (uint32_t)schema.left);
        td_buffer_write(body, schema.at, schema.left);
        write_spellings(&system->context, body);
        if (!write_data(instance, system, slot, body, error) ||
            !td_save_add_section(save, decl->name, decl->version, offset, error))
            return false;
    }
    return true;
}

bool td_save_check_fields(const TdValue *fields, TdError *error) {
    if (!fields || fields->kind == TD_VALUE_NULL)
        return true;
    if (!td_value_is_object(fields))
        return td_fail_expected(error, fields, "named fields for the save's header");
    TdBuffer packed = {0};
    td_value_pack(fields, &packed);
    bool ok =
        packed.failed
            ? td_fail_memory(error)
            : packed.size <= TD_SAVE_MOST_FIELD_BYTES ||
                  td_fail(error,
                          "a save's header fields take at most %d KiB; keep the rest in state",
                          TD_SAVE_MOST_FIELD_BYTES >> 10);
    td_buffer_free(&packed);
    return ok;
}

static void fill_header(TdSave *save, const TdGameInstance *instance, const TdSaveDef *def) {
    TdArena *arena = &save->arena;
    TdValue *header = &save->header;
    int64_t tick = (int64_t)td_instance_tick(instance);
    td_value_set(arena, header, "game_version",
                 td_integer(td_save_game_version(td_instance_resource(instance))));
    td_value_set(arena, header, "tick", td_integer(tick));
    td_value_set(arena, header, "run_tick",
                 td_integer(def->run_tick ? (int64_t)def->run_tick : tick));
    td_value_set(arena, header, "play_time", td_number((double)tick / TD_TICKS_PER_SECOND));
    if (def->fields && def->fields->kind == TD_VALUE_OBJECT)
        td_value_set(arena, header, "fields", td_value_copy(arena, def->fields));
}

const char *td_save_game_id(const TdGameResource *resource) {
    const TdSaveSettings *settings = td_resource_extension(resource, "saves");
    const char *id = settings ? td_text(&settings->id) : "";
    return *id ? id : td_resource_name(resource);
}

TdSave *td_save_capture(TdGameInstance *instance, const TdSaveDef *def, TdError *error) {
    const TdSaveDef defaults = {0};
    def = def ? def : &defaults;
    TdSave *save = td_save_create(def->slot ? TD_SAVE_KIND_SLOT : TD_SAVE_KIND_WHOLE,
                                  td_save_game_id(td_instance_resource(instance)), error);
    if (!save)
        return NULL;
    fill_header(save, instance, def);
    if (td_save_check_fields(def->fields, error) &&
        (!save->arena.failed || td_fail_memory(error)) &&
        add_sections(save, instance, def->slot, error))
        return save;
    td_save_destroy(save);
    return NULL;
}
