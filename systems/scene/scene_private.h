// What the files of the scene system share.
#pragma once

#include "runtime/base/map.h"
#include "systems/scene/scene.h"

typedef struct TdIdentity {
    TdName name;
    TdEntity scope; // the root of the prefab copy that the id is local to
} TdIdentity;

// Only entities with a parent or children have this.
typedef struct TdLinks {
    TdEntity parent, first_child, last_child, previous, next;
} TdLinks;

// On the root of a copy; once for each prefab that its root went through.
typedef struct TdCopy {
    TdAssetId file;
    TdName inner_name;
} TdCopy;

typedef struct TdPersistent {
    bool enabled;
} TdPersistent;

typedef struct TdDormant {
    TdAssetId scene;
} TdDormant;

typedef TD_ARRAY_OF(TdMatrix) TdMatrices;

enum {
    TD_SCENE_MOVES_KEPT = 64
};

struct TdScene {
    TdAssetId file, next_file;
    TD_ARRAY_OF(TdAssetId) kept; // the scenes whose entities are dormant
    bool keeps;                  // this one, when it is left for `next_file`

    TdGameContext *context;
    TdWorld *world;
    TdColumn *transforms, *identities, *links, *copies, *persistents;

    struct TdEntitySource *entity_sources;

    TdMap ids; // by td_scene_id_key; built at the first search
    bool ids_built;

    TdEntity moves[TD_SCENE_MOVES_KEPT]; // the latest, in a ring
    uint64_t move_count;

    // For drawing, in the presentation heap.
    TdMatrices current, previous;
    TD_ARRAY_OF(uint32_t) posed; // each entity's generation in the tick that was last derived
    uint64_t posed_tick;
    bool has_previous;
};

// functions.c, which fails to compile when the count is wrong.
enum {
    TD_SCENE_FUNCTION_COUNT = 31
};
extern const TdFunction td_scene_functions[];

// hierarchy.c
bool td_scene_link(TdScene *scene, TdEntity child, TdEntity parent, TdError *error);
void td_scene_unlink(const TdScene *scene, TdEntity child);
bool td_scene_links_removing(TdGameContext *context, TdEntity entity, void *row, TdError *error);
bool td_scene_links_are_sound(const TdScene *scene);

// ids.c
TdEntity td_scene_find_in(TdScene *scene, TdEntity scope, TdName name);
void td_scene_set_identity(TdScene *scene, TdEntity entity, TdIdentity identity);
bool td_scene_identity_removing(TdGameContext *context, TdEntity entity, void *row, TdError *error);

// spawn.c: adds a component from its fields, shaped as in a scene file.
bool td_scene_add_component(TdScene *scene, TdEntity entity, TdColumn *column,
                            const TdValue *fields, TdError *error);

// spawn.c: gives the new entities of the nodes that are not skipped their ids, parents and
// components. `top` is the root of the copy that they join, or none.
struct TdSceneAsset;
bool td_scene_fill(TdScene *scene, const struct TdSceneAsset *asset, const TdEntity *entities,
                   const bool *skipped, TdEntity top, TdError *error);

// edits.c
bool td_scene_reloaded(TdGameContext *context, const TdGameContext *before, TdError *error);

// changes.c: carries out the change that was asked for.
bool td_scene_replace(TdScene *scene, TdError *error);

// changes.c: keeps the current scene and brings back one that is kept, at once.
bool td_scene_swap(TdScene *scene, TdAssetId kept, TdError *error);

// poses.c
bool td_scene_derive(TdGameContext *context, TdError *error);
