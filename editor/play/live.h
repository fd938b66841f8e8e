// Widgets for looking into any instance, whether it runs, is a save or was never started.
// For the main thread.
#pragma once

#include "editor/play/comparison.h"
#include "editor/widgets/fields.h"
#include "editor/widgets/viewport.h"

typedef struct EntityRow {
    TdEntity entity;
    uint32_t depth;
} EntityRow;

// Start one zeroed.
typedef struct EntityList {
    char filter[96];
    TdMap unfolded; // by entity
    TD_ARRAY_OF(EntityRow) rows;
    TdEntity shown; // the selection that it last scrolled to
} EntityList;

// A searchable tree that fills the room. True when a row is double-clicked.
bool entity_list_draw(TdEditor *editor, EntityList *list, TdGameInstance *instance,
                      TdEntity *selected);
void entity_list_free(EntityList *list);

// Its id, or else what it is, such as "bat 12"; for this turn of the loop.
const char *entity_title(TdEditor *editor, TdGameInstance *instance, TdEntity entity);

// What systems keep outside their components, such as Lua's tables. Start one zeroed.
typedef struct LiveState {
    TdArena arena;
    TdValue systems;
    uint64_t version;
    double next_refresh;
} LiveState;

// Shows an entity, or with none the game's own state. `version` must differ whenever the instance
// does. True when the user asked for `change`.
bool live_inspect(const TdInspection *inspection, LiveState *state, uint64_t version,
                  TdChange *change);
void live_state_free(LiveState *state);

// A table that fills the room. Gives the entity of a row that was clicked, or NULL.
const char *differences_draw(TdEditor *editor, const Differences *differences, const char *a,
                             const char *b);

void problem_draw(const TdError *error);

// Width over height of the game's window.
float game_aspect(const TdGameInstance *instance);

// "1:02.35" and "12.5 MiB", for this turn of the loop.
const char *time_text(TdEditor *editor, uint64_t ticks);
const char *bytes_text(TdEditor *editor, double bytes);
