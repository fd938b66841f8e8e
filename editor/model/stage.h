// A stage: the instance that shows a scene document. It is derived from the document and never
// started. A component that does not load is left out of it, so the rest can still be edited.
// For one thread.
#pragma once

#include "editor/model/workspace.h"
#include "runtime/game/instance.h"
#include "systems/scene/scene.h"

// What is selected: an entry's key in the low half, and above it 0 for that entity or the place of
// one inside its copy of a prefab.
typedef uint64_t TdItem;

static inline uint32_t td_item_key(TdItem item) {
    return (uint32_t)item;
}

// Links are 1 + the place of another node, or 0. That is also the index of the node's entity.
typedef struct TdStageNode {
    TdItem item;
    const char *id; // "" without one
    uint32_t parent, first_child, next_sibling;
    uint32_t scope; // the root of the prefab copy that it is part of
    bool is_copy;   // it is such a root
    bool has_problem;
    const TdValue *components; // with the prefab's, as of the last rebuild
} TdStageNode;

typedef struct TdStageProblem {
    uint32_t key;       // of the entry
    char component[64]; // what was left out: a component, or "" for all but the entry's id
    TdError error;
} TdStageProblem;

// Start one as {workspace, document}. Everything in it is valid until the next td_stage_sync.
typedef struct TdStage {
    TdWorkspace *workspace;
    TdDocument *document;
    TdGameInstance *instance; // NULL when nothing can be shown; `error` says why
    TdScene *scene;
    TdError error;
    TdError warning; // of the last edit, if it has a message; clear it once it is shown
    TD_ARRAY_OF(TdStageNode) nodes;
    uint32_t first_root;
    TD_ARRAY_OF(TdStageProblem) problems;
    uint64_t builds; // how often it has been made anew

    uint64_t serial; // the stage's own from here on
    bool patched;    // a field has been set in the instance, whose files still have the old value
    TdAsset *asset;
    TdMap links; // by entry key
} TdStage;

// Makes the instance anew if anything that it depends on has changed.
void td_stage_sync(TdStage *stage);

// For when no drag is going on. If something that is cooked from the scene, such as a navigation
// mesh, lacks the fields that were set since, the next sync makes the instance anew.
void td_stage_rest(TdStage *stage);
void td_stage_free(TdStage *stage);

// NULL for an item or an entity that is not there. An entity that a component made, such as an
// object of a tile map, gives that component's node.
const TdStageNode *td_stage_node(const TdStage *stage, TdItem item);
const TdStageNode *td_stage_node_of(const TdStage *stage, TdEntity entity);
TdEntity td_stage_entity(const TdStage *stage, const TdStageNode *node);

// Why that part of an entry was left out, or NULL.
const TdError *td_stage_problem(const TdStage *stage, uint32_t key, const char *component);

// The ids that lead to a node from the scene, or with `within` from its outermost copy:
// "cart/wheel" or "wheel". NULL if one of them is missing.
const char *td_stage_path(const TdStage *stage, const TdStageNode *node, bool within,
                          TdArena *arena);

// A never-started instance of any scene file, for looking at. The caller destroys it.
TdGameInstance *td_stage_instance_create(const TdGameResource *resource, const char *path,
                                         TdError *error);
