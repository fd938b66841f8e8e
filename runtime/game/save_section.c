#include "runtime/game/save_section.h"

static const uint8_t *take_u32s(TdReader *reader, uint32_t *count) {
    *count = td_reader_u32(reader);
    return td_reader_take(reader, (size_t)*count * sizeof(uint32_t));
}

// Advances the reader, and borrows from it. False when it holds no world.
static bool read_world(TdReader *reader, TdSavedWorld *world) {
    world->tick = td_reader_u64(reader);
    world->seed = td_reader_u64(reader);
    td_reader_read(reader, &world->random, sizeof world->random);
    world->generations = take_u32s(reader, &world->slot_count);
    world->free_slots = take_u32s(reader, &world->free_count);
    return !reader->failed && world->slot_count <= TD_MOST_ENTITIES + 1;
}

bool td_save_world(const TdSave *save, TdBuffer *scratch, TdSavedWorld *world, TdReader *bytes,
                   TdError *error) {
    const TdSaveSection *section = td_save_section(save, TD_WORLD_SECTION);
    if (!section)
        return td_fail_damaged(error, save, "it has no world");
    if (!td_save_section_read(save, section, scratch, bytes, error))
        return false;
    TdReader reader = *bytes;
    return (read_world(&reader, world) && !reader.left) ||
           td_fail_damaged(error, save, "its world is malformed");
}

static TdReader take_sized(TdReader *reader) {
    uint32_t size = td_reader_u32(reader);
    const uint8_t *bytes = td_reader_take(reader, size);
    return (TdReader){bytes, bytes ? size : 0};
}

bool td_save_system(const TdSave *save, const TdSaveSection *section, TdNames *names,
                    TdBuffer *scratch, TdSavedSystem *system, TdError *error) {
    TdReader reader;
    if (!td_save_section_read(save, section, scratch, &reader, error))
        return false;
    system->schema = take_sized(&reader);
    TdReader spellings = take_sized(&reader);
    system->data = reader;
    if (reader.failed || (spellings.left && spellings.at[spellings.left - 1]))
        return td_fail_damaged(error, save, "section \"%s\" is malformed", section->name);
    while (spellings.left) {
        const char *text = (const char *)spellings.at;
        TdName name;
        if (!td_names_add(names, text, &name, error)) {
            td_error_locate(error, save->file, 0);
            return false;
        }
        td_reader_take(&spellings, strlen(text) + 1);
    }
    return true;
}

static bool unpack(TdReader *reader, TdHeap *heap, TdSavedRows *rows, TdError *error) {
    size_t size = (size_t)rows->count * rows->type->size;
    if (!reader->failed && size <= reader->left) {
        rows->rows = td_alloc_zeroed(heap, size + 1);
        if (rows->rows && td_type_unpack(rows->type, rows->rows, rows->count, reader, heap)) {
            rows->bytes.left -= reader->left;
            return true;
        }
        if (!reader->failed)
            return td_fail_memory(error);
    }
    return td_fail(error, "its data is damaged");
}

bool td_saved_state_read(TdReader *reader, const TdType *type, TdHeap *heap, TdSavedRows *rows,
                         TdError *error) {
    *rows = (TdSavedRows){.type = type, .count = 1, .bytes = *reader};
    return unpack(reader, heap, rows, error);
}

bool td_saved_rows_read(TdReader *reader, const TdComponentDecl *component,
                        const TdSavedWorld *world, TdHeap *heap, TdSavedRows *rows,
                        TdError *error) {
    *rows = (TdSavedRows){.type = &component->type, .bytes = *reader};
    if (component->on_every_entity) {
        rows->count = td_reader_u32(reader);
        reader->failed |= rows->count != world->slot_count;
    } else {
        rows->slots = take_u32s(reader, &rows->count);
        for (uint32_t i = 0; !reader->failed && i < rows->count; i++)
            reader->failed = !td_saved_row_entity(rows, world, i).index;
    }
    return unpack(reader, heap, rows, error);
}

void td_saved_rows_write(const TdSavedRows *rows, TdBuffer *out) {
    td_buffer_u32(out, rows->count);
    if (rows->slots)
        td_buffer_write(out, rows->slots, rows->count * sizeof(uint32_t));
    td_type_pack(rows->type, rows->rows, rows->count, out);
}

TdEntity td_saved_row_entity(const TdSavedRows *rows, const TdSavedWorld *world, uint32_t index) {
    uint32_t slot = rows->slots ? td_saved_u32(rows->slots, index) : index;
    uint32_t generation = slot < world->slot_count ? td_saved_u32(world->generations, slot) : 0;
    return generation & 1 ? (TdEntity){slot, generation} : (TdEntity){0};
}

bool td_type_has_flags(const TdType *type, uint32_t flags) {
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        if (field->flags & flags || (field->type && td_type_has_flags(field->type, flags)))
            return true;
    }
    return false;
}
