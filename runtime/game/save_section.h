// What a save's sections hold. For runtime/game alone.
//
// A system's section is its schema, the spellings of its names, and its part of a canonical
// snapshot. The schema reads back as a TdGameSystemDecl without callbacks, so the reflection that
// reads today's state also reads any older save.
#pragma once

#include "runtime/game/save_file.h"

// Holds what a snapshot has before its systems. No system can have this name.
#define TD_WORLD_SECTION "@world"

// The key under which a row, as a value, has its entity.
#define TD_ROW_ENTITY "@entity"

typedef struct TdSavedWorld {
    uint64_t tick, seed;
    TdRandom random;
    uint32_t slot_count, free_count;
    const uint8_t *generations, *free_slots; // 32-bit items, not aligned
} TdSavedWorld;

static inline uint32_t td_saved_u32(const uint8_t *items, uint32_t index) {
    uint32_t item;
    memcpy(&item, items + (size_t)index * sizeof item, sizeof item);
    return item;
}

// The world of a save, which may borrow from `scratch`; `bytes` becomes the whole section.
bool td_save_world(const TdSave *save, TdBuffer *scratch, TdSavedWorld *world, TdReader *bytes,
                   TdError *error);

// What td_schema_write gave when the system was registered.
TdReader td_registry_schema(const TdRegistry *registry, const TdGameSystemDecl *system);

bool td_schema_write(const TdGameSystemDecl *system, TdBuffer *out, TdError *error);

// Fills in `state` and `components`, checked and in the arena.
bool td_schema_read(TdReader schema, TdArena *arena, TdGameSystemDecl *system, TdError *error);

typedef struct TdSavedSystem {
    TdReader schema; // without its size
    TdReader data;
} TdSavedSystem;

// Reads a system's section, which may borrow from `scratch`, and teaches `names` its spellings.
bool td_save_system(const TdSave *save, const TdSaveSection *section, TdNames *names,
                    TdBuffer *scratch, TdSavedSystem *system, TdError *error);

// A system's state (one row, no slots) or one of its components, unpacked.
typedef struct TdSavedRows {
    const TdType *type;
    uint32_t count;
    const uint8_t *slots; // NULL where the row is the entity's index
    void *rows;
    TdReader bytes; // all of it, as a snapshot has it
} TdSavedRows;

// These advance the reader and unpack into a heap, which the caller destroys to free the rows.
bool td_saved_state_read(TdReader *reader, const TdType *type, TdHeap *heap, TdSavedRows *rows,
                         TdError *error);
bool td_saved_rows_read(TdReader *reader, const TdComponentDecl *component,
                        const TdSavedWorld *world, TdHeap *heap, TdSavedRows *rows, TdError *error);

// Appends a component's rows as a snapshot has them.
void td_saved_rows_write(const TdSavedRows *rows, TdBuffer *out);

static inline void *td_saved_row(const TdSavedRows *rows, uint32_t index) {
    return (char *)rows->rows + (size_t)index * rows->type->size;
}

// The entity of a component's row; none for the row of a dead one.
TdEntity td_saved_row_entity(const TdSavedRows *rows, const TdSavedWorld *world, uint32_t index);

// Whether any field, however deep, has one of these TdFieldFlags.
bool td_type_has_flags(const TdType *type, uint32_t flags);

typedef struct TdConversion {
    const TdGameSystemDecl *system; // as it is declared today
    uint32_t version;               // in the save
    TdSavedSystem saved;
    const TdSavedWorld *world;
    TdNames *names;
    const void *running; // optional: the state whose TD_FIELD_OUTSIDE fields are kept
} TdConversion;

// Appends the saved data in today's layout.
bool td_save_convert(const TdConversion *conversion, TdBuffer *out, TdError *error);
