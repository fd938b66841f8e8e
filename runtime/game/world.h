// Entities and their components. A world belongs to one instance, and to its thread.
//
// Each component is a packed column whose rows keep the order in which they were added. Removing a
// row only empties it (its slot becomes 0); the gaps close after the running callback returns. So a
// loop over a column may destroy anything, and skips the rows that it emptied itself.
#pragma once

#include "runtime/game/system.h"

enum {
    TD_MOST_ENTITIES = 1 << 24
};

// Read the members up to `slots` freely, and write the rows. The later ones are the engine's own.
typedef struct TdColumn {
    const TdComponentDecl *decl;
    TdGameContext *owner;
    uint32_t count, capacity;
    uint32_t stride;
    uint32_t gaps;
    void *rows;
    // A component on every entity has none of these three: its row is the entity's index, and the
    // rows of dead entities hold defaults.
    uint32_t *slots;                // the index of each row's entity
    uint32_t *next;                 // if repeatable: 1 + the entity's next row, or 0
    TD_ARRAY_OF(uint32_t) first_of; // by entity index: 1 + its first row, or 0
    const void *initial;            // a row of defaults
    struct TdColumn *shelf;         // the rows of dormant entities, once there have been any
    uint32_t returned_from; // of a shelf: where the rows that last left it begin in the column
    bool owns_memory;
} TdColumn;

// Its members are the engine's own, but for `heap`, `names`, `entity_count` and the columns.
typedef struct TdWorld {
    TdHeap *heap;
    TdNames *names;
    TD_ARRAY_OF(uint32_t) generations; // by entity index; odd while alive. Index 0 is never used.
    TD_ARRAY_OF(uint32_t) free_slots;
    struct TdRemoval *removals; // whose `removing` hooks are running, innermost first
    uint32_t entity_count;
    uint32_t column_count;
    TdColumn *columns; // in the order of their systems; they never move
    // The column that marks paused entities, set by the system that declares it; or NULL.
    const TdColumn *paused;
    TdColumn *dormant; // the same for dormant entities
    // What td_component_set asks about a path, as in TdFromValue; set by the scene system.
    bool (*check_asset)(void *assets, const TdField *field, const TdValue *path, TdError *error);
    void *assets;
    bool has_gaps;
} TdWorld;

static inline bool td_entity_alive(const TdWorld *world, TdEntity entity) {
    return entity.index < world->generations.count && (entity.generation & 1) &&
           world->generations.items[entity.index] == entity.generation;
}

// The entity that now has this index, such as a column's slot. It may not be alive.
static inline TdEntity td_entity_at(const TdWorld *world, uint32_t index) {
    return (TdEntity){index, world->generations.items[index]};
}

static inline bool td_column_holds(const TdColumn *column, uint32_t index) {
    return column && index < column->first_of.count && column->first_of.items[index];
}

// A dormant entity is in a scene that was left and kept. It is alive and all its state is saved,
// but its rows wait outside their columns, so systems meet nothing of it.
static inline bool td_entity_dormant(const TdWorld *world, uint32_t index) {
    return td_column_holds(world->dormant, index);
}

// Time stands still for a paused entity. Whatever moves, animates or counts down on an entity's
// behalf skips it, and goes on from the same state afterwards. It is still drawn and hears events.
// A dormant entity counts as paused.
static inline bool td_entity_paused(const TdWorld *world, uint32_t index) {
    return td_column_holds(world->paused, index) || td_entity_dormant(world, index);
}

// False means that no entity is, so that a hot loop need not ask for each.
static inline bool td_world_has_paused(const TdWorld *world) {
    return (world->paused && world->paused->count) || (world->dormant && world->dormant->count);
}

// Moves the rows of entities to the shelf and marks them with a row of `world->dormant`; or brings
// them back. Rows keep their order. Entities that are dead, or are so already, are passed over.
bool td_entities_shelve(TdWorld *world, const TdEntity *entities, size_t count, const void *mark,
                        TdError *error);
bool td_entities_unshelve(TdWorld *world, const TdEntity *entities, size_t count, TdError *error);

// Makes `count` entities, with defaults in the components that every entity has.
TD_API bool td_entities_create(TdWorld *world, size_t count, TdEntity *entities, TdError *error);

// Runs the `removing` hooks, then frees the entity. Does nothing to one that is dead or dying.
// A hook that fails gives the error, but the rest still run and the entity still goes.
TD_API bool td_entity_destroy(TdWorld *world, TdEntity entity, TdError *error);

// Whether its `removing` hooks are running.
TD_API bool td_entity_dying(const TdWorld *world, TdEntity entity);

// A component's column, or NULL when its system is not in this game. Look it up once, in init.
TD_API TdColumn *td_world_column(const TdWorld *world, const TdComponentDecl *component);

// The same by name, for components that scripts and files can see; the error suggests the nearest.
TD_API TdColumn *td_world_find_column(const TdWorld *world, const char *name, TdError *error);

static inline void *td_column_row(const TdColumn *column, uint32_t row) {
    return (char *)column->rows + (size_t)row * column->stride;
}

// The first row of a live entity, or NULL. Valid until the column grows or its gaps close.
static inline void *td_component(const TdColumn *column, TdEntity entity) {
    if (column->decl->on_every_entity)
        return td_column_row(column, entity.index);
    uint32_t first =
        entity.index < column->first_of.count ? column->first_of.items[entity.index] : 0;
    return first ? td_column_row(column, first - 1) : NULL;
}

// The same entity's next row of a repeatable component, or NULL.
TD_API void *td_component_next(const TdColumn *column, const void *row);

// Adds a copy of `row` (NULL for defaults) to a live entity, checks it, and runs the hook. A row
// that the hook refuses is removed again.
TD_API bool td_component_add(TdWorld *world, TdColumn *column, TdEntity entity, const void *row,
                             TdError *error);

// Removes all the entity's rows of that component, even if a hook fails.
TD_API bool td_component_remove(TdWorld *world, TdColumn *column, TdEntity entity, TdError *error);

// After an addition has failed: removes the rows that the entity has gained since the column's
// count was `first`.
void td_component_take_back(TdWorld *world, TdColumn *column, TdEntity entity, uint32_t first);

// Removes the entity's rows of a repeatable component that `goes` picks, even if a hook fails.
bool td_component_remove_some(TdWorld *world, TdColumn *column, TdEntity entity,
                              bool (*goes)(void *user, const void *row), void *user,
                              TdError *error);

// Sets one field of a row from a value, with all checks and the hook. A refusal changes nothing.
TD_API bool td_component_set(TdWorld *world, TdColumn *column, TdEntity entity, void *row,
                             const TdField *field, const TdValue *value, TdError *error);

// Adds copies of `count` rows, row i to the entity `entities[owners[i]]`, with no check or hook.
// They become the column's last rows, or replace the rows of a component on every entity.
TD_API bool td_column_append(TdWorld *world, TdColumn *column, const void *rows, size_t count,
                             const TdEntity *entities, const uint32_t *owners, TdError *error);
