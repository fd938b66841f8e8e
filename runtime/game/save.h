// Saves: an instance's state with the names and versions that let other builds read it.
//
// A TdSave is immutable data that belongs to no instance, game or registry, so it also carries a
// game across a reload of its plugins. Any thread may read one. docs/saves.md gives the format.
#pragma once

#include "runtime/game/snapshot.h"

typedef struct TdSave TdSave;

// The `saves` extension.
typedef struct TdSaveSettings {
    TdText id;               // tells this game's saves from others; empty for the project's name
    uint32_t version;        // of the game's own data
    uint32_t keyframe_ticks; // for the timeline of a run whose host asks for none
} TdSaveSettings;

typedef struct TdSaveDef {
    bool slot;             // leave out TD_FIELD_TRANSIENT and TD_FIELD_OUTSIDE
    const TdValue *fields; // an object for the header, such as the level's name; copied
    uint64_t run_tick;     // where an input log continues; 0 for the instance's tick
} TdSaveDef;

// Copies the state; call it between ticks or from `plan`. `def` may be NULL.
TD_API TdSave *td_save_capture(TdGameInstance *instance, const TdSaveDef *def, TdError *error);
TD_API void td_save_destroy(TdSave *save);

// Appends the compressed file. This stamps it with `time`, in seconds since 1970.
TD_API bool td_save_encode(const TdSave *save, int64_t time, TdBuffer *out, TdError *error);

// Checks a file's size, checksums and header, and copies it. Errors name `file`, which may be
// NULL. A section is decompressed only when it is needed.
TD_API TdSave *td_save_decode(const void *bytes, size_t size, const char *file, TdError *error);

// An object with kind, game, game_version, engine, simulation, time, tick, run_tick, play_time and
// fields. It lives as long as the save.
TD_API const TdValue *td_save_header(const TdSave *save);

// Puts an instance, new or used, in the saved state, migrating what has changed since. No `loaded`
// hook runs. Refuses another game's save and a newer one; any failure leaves the instance as it
// was.
TD_API bool td_save_restore(const TdSave *save, TdGameInstance *instance, TdError *error);

// The same, and then runs the `loaded` hooks, whose failure is a fault.
TD_API bool td_save_load(const TdSave *save, TdGameInstance *instance, TdError *error);

// A new instance with the save loaded. With `def->systems` only those sections are read.
TD_API TdGameInstance *td_save_open(const TdSave *save, const TdGameResource *resource,
                                    const TdInstanceDef *def, TdError *error);

// The whole save as an object, which may borrow from the save. The registry is optional, and is
// used only for `describe` hooks.
TD_API bool td_save_describe(const TdSave *save, const TdRegistry *registry, TdArena *arena,
                             TdValue *value, TdError *error);

// What a system's `migrate` works on: its data as values, under the names that the save has.
// Afterwards they are matched to today's fields by name, and those left over are dropped.
struct TdMigration {
    uint32_t from;      // the system's version in the save
    TdArena *arena;     // for td_value_set
    TdValue state;      // an object
    TdValue components; // an object of lists: each row is an object, with its entity at "@entity"
    TdReader extra;     // what `snapshot` wrote; may be pointed at other bytes in the arena
};

// The saved rows of a component, to be changed in place; an empty list is added if there are none.
TD_API TdValue *td_migration_rows(TdMigration *migration, const char *component);
