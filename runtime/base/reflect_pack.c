// Objects to and from their canonical bytes. Whole columns go through here at each fork, so the
// work is done a field at a time over all objects.
#include "runtime/base/reflect_private.h"

// Objects that lie `stride` bytes apart.
typedef struct Run {
    uint8_t *first;
    size_t count, stride;
} Run;

static Run shifted(Run run, size_t offset) {
    run.first += offset;
    return run;
}

static void zero(Run run, size_t size) {
    for (size_t i = 0; i < run.count; i++) {
        uint8_t *bytes = run.first + i * run.stride;
        if (size == sizeof(TdArray)) { // a size that is known needs no call
            memset(bytes, 0, sizeof(TdArray));
        } else if (size > 3) {
            memset(bytes, 0, size);
        } else { // padding is mostly this short, and a call would cost more than the stores
            bytes[0] = 0;
            bytes[size / 2] = 0;
            bytes[size - 1] = 0;
        }
    }
}

static void zero_padding(const TdType *type, Run run) {
    for (uint32_t at = 0; at < type->size;) {
        const TdField *next = NULL;
        for (size_t i = 0; i < type->fields.count; i++) {
            const TdField *field = &type->fields.items[i];
            if (field->offset >= at && (!next || field->offset < next->offset))
                next = field;
        }
        uint32_t end = next ? next->offset : type->size;
        if (end > at)
            zero(shifted(run, at), end - at);
        at = next ? end + next->size : end;
    }
}

// Zeroes every byte of the field that is not state.
static void scrub(const TdField *field, Run run) {
    run = shifted(run, field->offset);
    if (kind_owns_memory(field->kind)) {
        zero(run, field->size);
    } else if (field->kind == TD_STRUCT) {
        zero_padding(field->type, run);
        for (size_t i = 0; i < field->type->fields.count; i++)
            scrub(&field->type->fields.items[i], run);
    } else if (field->kind == TD_FIXED && field->element >= TD_STRUCT) {
        TdField element = td_field_element(field);
        for (uint32_t at = 0; at < field->size; at += element.size)
            scrub(&element, shifted(run, at));
    }
}

// Whether each boolean and choice holds a value that it can.
static bool is_valid(const TdField *field, Run run) {
    run = shifted(run, field->offset);
    bool valid = true;
    if (field->kind == TD_BOOL) {
        for (size_t i = 0; i < run.count; i++)
            valid &= run.first[i * run.stride] <= 1;
    } else if (field->kind == TD_CHOICE) {
        uint32_t choices = 0;
        while (field->choices[choices])
            choices++;
        for (size_t i = 0; i < run.count; i++)
            valid &= *(const uint32_t *)(run.first + i * run.stride) < choices;
    } else if (field->kind == TD_STRUCT) {
        for (size_t i = 0; i < field->type->fields.count; i++)
            valid &= is_valid(&field->type->fields.items[i], run);
    } else if (field->kind == TD_FIXED) {
        TdField element = td_field_element(field);
        for (uint32_t at = 0; at < field->size; at += element.size)
            valid &= is_valid(&element, shifted(run, at));
    }
    return valid;
}

// The offset of the one array, text or data in a struct that owns nothing else, or -1. Where it is
// empty, as it is in most rows of a large column, the row then needs no walk through its fields.
static ptrdiff_t lone_array(const TdField *item) {
    const TdField *found = NULL;
    for (size_t i = 0; item->kind == TD_STRUCT && i < item->type->fields.count; i++) {
        const TdField *field = &item->type->fields.items[i];
        if (!td_field_owns_memory(field))
            continue;
        if (found || !kind_owns_memory(field->kind))
            return -1;
        found = field;
    }
    return found ? (ptrdiff_t)item->offset + found->offset : -1;
}

static void pack_items(const TdField *item, const void *items, size_t count, TdBuffer *out);

static void pack_owned(const TdField *field, const void *object, TdBuffer *out) {
    const uint8_t *value = field_at(field, object);
    if (kind_owns_memory(field->kind)) {
        const TdArray *array = (const TdArray *)value;
        td_buffer_u32(out, array->count);
        if (field->kind != TD_ARRAY) {
            td_buffer_write(out, array->items, array->count);
        } else if (array->count) {
            TdField element = td_field_element(field);
            pack_items(&element, array->items, array->count, out);
        }
    } else if (field->kind == TD_STRUCT) {
        for (size_t i = 0; i < field->type->fields.count; i++)
            if (field->type->fields.items[i].kind >= TD_STRUCT)
                pack_owned(&field->type->fields.items[i], value, out);
    } else if (field->kind == TD_FIXED && field->element >= TD_STRUCT) {
        TdField element = td_field_element(field);
        for (uint32_t at = 0; at < field->size; at += element.size)
            pack_owned(&element, value + at, out);
    }
}

// Packed items lie at any offset. For a large block glibc uses the processor's string copy, which
// on AMD's is several times slower unless both sides are aligned alike; pieces are copied in
// vectors.
static void copy_in_pieces(uint8_t *to, const uint8_t *from, size_t size) {
    enum {
        PIECE = 128
    };
    for (; size > PIECE; to += PIECE, from += PIECE, size -= PIECE)
        memcpy(to, from, PIECE);
    memmove(to, from, size);
}

static void pack_items(const TdField *item, const void *items, size_t count, TdBuffer *out) {
    size_t size = count * item->size;
    uint8_t *block = size ? td_buffer_extend(out, size) : NULL;
    if (!block)
        return;
    copy_in_pieces(block, items, size);
    scrub(item, (Run){block, count, item->size});
    if (!td_field_owns_memory(item))
        return;
    const ptrdiff_t lone = count > 1 ? lone_array(item) : -1;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *object = (const uint8_t *)items + i * item->size;
        if (lone >= 0 && !((const TdArray *)(object + lone))->count)
            td_buffer_u32(out, 0);
        else
            pack_owned(item, object, out);
    }
}

static bool unpack_items(const TdField *item, void *items, size_t count, TdReader *reader,
                         TdHeap *heap);

static bool unpack_array(const TdField *field, TdArray *array, TdReader *reader, TdHeap *heap) {
    uint32_t count = td_reader_u32(reader);
    if (!count)
        return !reader->failed;
    TdField element = field->kind == TD_ARRAY ? td_field_element(field) : (TdField){.size = 1};
    reader->failed |= count > reader->left / element.size;
    if (reader->failed || !td_array_reserve(array, heap, element.size, count) ||
        !unpack_items(&element, array->items, count, reader, heap))
        return false;
    array->count = count;
    reader->failed |= field->kind == TD_TEXT && ((const char *)array->items)[count - 1];
    return !reader->failed;
}

static bool unpack_owned(const TdField *field, void *object, TdReader *reader, TdHeap *heap) {
    uint8_t *value = field_at(field, object);
    bool ok = true;
    if (kind_owns_memory(field->kind)) {
        ok = unpack_array(field, (TdArray *)value, reader, heap);
    } else if (field->kind == TD_STRUCT) {
        for (size_t i = 0; ok && i < field->type->fields.count; i++)
            if (field->type->fields.items[i].kind >= TD_STRUCT)
                ok = unpack_owned(&field->type->fields.items[i], value, reader, heap);
    } else if (field->kind == TD_FIXED && field->element >= TD_STRUCT) {
        TdField element = td_field_element(field);
        for (uint32_t at = 0; ok && at < field->size; at += element.size)
            ok = unpack_owned(&element, value + at, reader, heap);
    }
    return ok;
}

static bool unpack_items(const TdField *item, void *items, size_t count, TdReader *reader,
                         TdHeap *heap) {
    if (!count || !item->size)
        return true;
    Run run = {items, count, item->size};
    const uint8_t *packed = td_reader_take(reader, count * item->size);
    if (packed)
        copy_in_pieces(items, packed, count * item->size);
    else
        memset(items, 0, count * item->size);
    bool owns = td_field_owns_memory(item);
    if (owns) // stored bytes are never trusted as pointers
        scrub(item, run);
    if (!is_valid(item, run)) {
        memset(items, 0, count * item->size);
        reader->failed = true;
    }
    bool ok = !reader->failed;
    const bool lone = owns && count > 1 && lone_array(item) >= 0;
    for (size_t i = 0; ok && owns && i < count; i++) {
        TdReader ahead = *reader;
        if (lone && !td_reader_u32(&ahead) && !ahead.failed)
            td_reader_take(reader, sizeof(uint32_t));
        else
            ok = unpack_owned(item, run.first + i * run.stride, reader, heap);
    }
    for (size_t i = 0; !ok && owns && i < count; i++)
        td_field_release(item, run.first + i * run.stride, heap);
    return ok;
}

void td_type_pack(const TdType *type, const void *objects, size_t count, TdBuffer *out) {
    pack_items(&(TdField){.kind = TD_STRUCT, .type = type, .size = type->size}, objects, count,
               out);
}

bool td_type_unpack(const TdType *type, void *objects, size_t count, TdReader *reader,
                    TdHeap *heap) {
    TdField item = {.kind = TD_STRUCT, .type = type, .size = type->size};
    return unpack_items(&item, objects, count, reader, heap);
}
