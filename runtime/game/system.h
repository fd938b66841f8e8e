// Declaring a GameSystem: plain constant data from which the engine makes its scene format,
// snapshots, hashes, saves and script bindings.
//
// Callbacks run on whichever thread steps the instance. One that returns false faults that instance
// and no other. Simulation code uses no mutable global, clock, malloc or C-library trigonometry.
#pragma once

#include "runtime/base/reflect.h"
#include "runtime/game/function.h"

enum {
    TD_TICKS_PER_SECOND = 60
};
#define TD_TICK_SECONDS (1.0 / TD_TICKS_PER_SECOND)

typedef struct TdDraw TdDraw;           // runtime/game/draw.h
typedef struct TdSoundList TdSoundList; // runtime/game/sound.h
typedef struct TdMigration TdMigration; // runtime/game/save.h

// A tick applies its inputs, runs these in order, and ends with each system's `plan`.
// Within a phase a system runs after those it needs, and otherwise in the order of names.
typedef enum TdPhase {
    TD_PHASE_INPUT = -1, // before game logic
    TD_PHASE_UPDATE,     // game logic and scripts; the default
    TD_PHASE_PHYSICS,    // movement and collision
    TD_PHASE_LATE,       // what follows moved things, such as cameras
    TD_PHASE_END,        // changes of scene
} TdPhase;

typedef struct TdComponentDecl {
    TdType type; // its name is the component's
    const char *doc;
    bool on_every_entity;         // cannot be added or removed, and its row is the entity's index
    bool repeatable;              // an entity may have several, written as a list
    bool stays_when_dormant;      // its rows remain in the column, and its system passes over them
    bool internal;                // state that scripts and scene files never see
    const char *const *old_names; // what older saves call this component

    // Refuses a row whose fields do not fit together, as read from a file or set by a script.
    bool (*check)(const void *row, TdError *error);

    // The hooks get the declaring system's context, and are not called by a restore or when the
    // instance is destroyed. `row` is valid until its column next grows.
    //
    // `added` runs once all entities made together exist. `source` is what the row was read from,
    // with its file and line, or NULL.
    bool (*added)(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                  TdError *error);
    // A field was set through reflection, and not in a row that is being removed. C code that
    // writes a row directly triggers nothing. When the hook fails the row gets its old fields back,
    // so refuse before changing anything else, or any other field that owns memory.
    bool (*changed)(TdGameContext *context, TdEntity entity, void *row, const TdField *field,
                    TdError *error);
    // The entity is still alive. When it is being destroyed, it still has all its components, and
    // the systems that need others hear first.
    bool (*removing)(TdGameContext *context, TdEntity entity, void *row, TdError *error);
    // The row is about to leave its column because the entity becomes dormant, or is back in it.
    // For a system that keeps something of its own for each row. They must make and destroy
    // nothing.
    bool (*leaving)(TdGameContext *context, TdEntity entity, void *row, TdError *error);
    bool (*returned)(TdGameContext *context, TdEntity entity, void *row, TdError *error);
} TdComponentDecl;

// Something that a system tells the others. Scripts get it as `on_NAME`, a field to an argument.
typedef struct TdEventDecl {
    TdType type; // its name is the event's
    const char *doc;
} TdEventDecl;

typedef struct TdEvent {
    const TdEventDecl *decl;
    TdEntity target; // none for an event that concerns everyone; may have died since
    const void *data;
} TdEvent;

// Something from outside that enters a tick: one kind of line in an input log. A line is of this
// kind when it has a key with the type's name. Its key "tick" is passed over.
typedef struct TdInputDecl {
    TdType type;
    const char *doc;
    bool (*apply)(TdGameContext *context, const void *data, TdError *error);
} TdInputDecl;

// The game's own save version (the setting saves.version): in a save that was loaded, and now.
typedef struct TdLoaded {
    uint32_t version, current_version;
} TdLoaded;

typedef struct TdGameSystemDecl {
    const char *name;
    const char *doc;
    uint32_t version;             // of its state, from 1
    const char *const *old_names; // what older saves call this system
    const char *const *needs;
    TdPhase phase;

    // Each instance allocates `size` zeroed bytes for the system: `context->system`. The struct
    // begins with its state, which `state` describes (see td_type_pack); the members after that are
    // the system's own, for what it can derive. A `size` of 0 means the state alone.
    size_t size;
    TdType state;

    TD_LIST_OF(TdComponentDecl) components;
    TD_LIST_OF(TdFunction) functions;
    TD_LIST_OF(TdEventDecl) events;
    TD_LIST_OF(TdInputDecl) inputs;

    // Runs in every new instance, forks included, after the systems it needs. Makes no entities.
    bool (*init)(TdGameContext *context, TdError *error);
    // Runs once in a game's life, in the same order; not in a fork or after a load.
    bool (*start)(TdGameContext *context, TdError *error);
    // Runs before anything else in each tick, ahead of its inputs.
    bool (*begin_tick)(TdGameContext *context, TdError *error);
    bool (*update)(TdGameContext *context, TdError *error);
    // The tick's state is whole by now, so this may fork. Skipped in detached instances.
    bool (*plan)(TdGameContext *context, TdError *error);
    // Runs after every `plan`, as between ticks, so this may snapshot and even restore. It also
    // follows `start`, `loaded` and td_instance_settle, so that no request waits for a tick.
    bool (*end_tick)(TdGameContext *context, TdError *error);
    // Hears every event, in the order raised, as soon as the callback that raised it returns.
    // Columns may hold gaps here.
    bool (*on_event)(TdGameContext *context, const TdEvent *event, TdError *error);
    // Only for what is not in the instance's heaps, which are freed whole. Runs if init was tried.
    void (*destroy)(TdGameContext *context);

    // For state that reflection cannot describe. With `canonical`, equal states must give equal
    // bytes, and those must stay readable in later versions; without, only this build reads them.
    bool (*snapshot)(TdGameContext *context, bool canonical, TdBuffer *out, TdError *error);
    // Runs after all entities and declared state are restored, in the order of init: reads what
    // `snapshot` wrote, if anything, and drops or rebuilds what was derived. The bytes may be from
    // a file, so check them and the restored state before trusting an index.
    bool (*restore)(TdGameContext *context, TdReader *reader, TdError *error);
    // Turns the canonical bytes of `snapshot` into an object, for people and diffs. It needs no
    // game, so it can show any save. What belongs to an entity goes in a member "entities", under
    // the key "entity:INDEX.GENERATION".
    bool (*describe)(TdReader *reader, TdArena *arena, TdValue *value, TdError *error);
    // Rewrites the data of a save that has an older `version`, before it is restored. Fields that
    // were only added, removed or renamed need no step.
    bool (*migrate)(TdMigration *migration, TdError *error);
    // Runs after a save is loaded, in the order of init; not in a fork or after a rewind.
    bool (*loaded)(TdGameContext *context, const TdLoaded *loaded, TdError *error);
    // Runs after a hot reload, in the order of init, to let changed files show in what was made
    // from them. `before` is this system in the instance on the old revision, whose state must stay
    // as it is. Not called if the system's own code was reloaded.
    bool (*reloaded)(TdGameContext *context, const TdGameContext *before, TdError *error);

    // Brings what drawing reads up to date, in `context->presentation`. Never changes state.
    bool (*derive)(TdGameContext *context, TdError *error);
    // A view that has no camera of its own asks every system for some, then calls each `draw` once
    // for each camera. Several views and cameras may do so at once, on different threads.
    bool (*cameras)(const TdGameContext *context, TdDraw *draw, TdError *error);
    bool (*draw)(const TdGameContext *context, TdDraw *draw, TdError *error);
    // Runs for each camera ahead of every `draw`, which must know the lights to cull for shadows.
    bool (*lights)(const TdGameContext *context, TdDraw *draw, TdError *error);
    // Draws once over all the cameras, in the view's pixels; see td_pen_for_overlay.
    bool (*overlay)(const TdGameContext *context, TdDraw *draw, TdError *error);
    // Lists what is playing. Only the instance that the host has picked to be heard is asked.
    bool (*sound)(const TdGameContext *context, TdSoundList *list, TdError *error);
} TdGameSystemDecl;
