// The scene system: transforms, ids, the hierarchy, prefabs and changes of scene.
// Get it with td_context_system(context, "scene"), and use it on the instance's thread.
#pragma once

#include "runtime/base/maths.h"
#include "runtime/game/context.h"

typedef struct TdScene TdScene;

// Relative to the parent, if there is one.
typedef struct TdTransform {
    TdVec3 position;
    TdQuat rotation;
    TdVec3 scale;
} TdTransform;

// Every entity's transform, by entity index. Valid until the next entity is made.
TD_API TdTransform *td_scene_transforms(const TdScene *scene);

// After writing one of those, lets queries in the same tick find the entity and its children in
// their new place. With no entity, any may have moved. The other setters do this themselves.
TD_API void td_scene_note_move(TdScene *scene, TdEntity entity);

// For a system that keeps up with moves, which are numbered from 0: how many have been noted, and
// the entity of one, which may have died. That is none if any may have moved, or if it is long ago.
TD_API uint64_t td_scene_move_count(const TdScene *scene);
TD_API TdEntity td_scene_moved(const TdScene *scene, uint64_t number);

// Where an entity is now, through its parents: as a matrix, or with any shear left out.
TD_API TdMatrix td_scene_world_matrix(const TdScene *scene, TdEntity entity);
TD_API TdTransform td_scene_world_transform(const TdScene *scene, TdEntity entity);

// Sets the transform that puts an entity at this place in the world.
TD_API void td_scene_set_world_pose(TdScene *scene, TdEntity entity, TdVec3 position,
                                    TdQuat rotation);

// Says that the entity has jumped, so it and its children are not drawn sliding there.
TD_API void td_scene_mark_jump(TdScene *scene, TdEntity entity);

// Hierarchy. Each gives no entity where there is none. Destroying an entity destroys its children.
TD_API TdEntity td_scene_parent(const TdScene *scene, TdEntity entity);
TD_API TdEntity td_scene_first_child(const TdScene *scene, TdEntity entity);
TD_API TdEntity td_scene_next_sibling(const TdScene *scene, TdEntity entity);

// The entity after `at` in a walk of `root` and all below it, parents first.
TD_API TdEntity td_scene_walk(const TdScene *scene, TdEntity root, TdEntity at);

// Keeps the child's own transform. A parent of none detaches it. Refuses a cycle.
TD_API bool td_scene_set_parent(TdScene *scene, TdEntity child, TdEntity parent, TdError *error);

// Finds an id as seen from an entity: in its own copy of a prefab first, then outward to the scene.
// From no entity it starts at the scene. "cart/wheel" goes into the copy whose root is "cart".
TD_API TdEntity td_scene_find(TdScene *scene, TdEntity from, const char *id);

// The id that its scene file gave an entity, or 0.
TD_API TdName td_scene_id(const TdScene *scene, TdEntity entity);

// Appends the nearest id that there is to an error about one that was not found.
TD_API void td_scene_suggest_id(const TdScene *scene, const char *id, TdError *error);

enum {
    TD_ENTITY_LABEL_SIZE = 160
};

// How messages name an entity: `entity "cart/wheel"`, or `entity 12` without an id.
TD_API const char *td_scene_label(const TdScene *scene, TdEntity entity,
                                  char label[TD_ENTITY_LABEL_SIZE]);

typedef struct TdSpawnDef {
    TdAssetId prefab;          // optional
    const TdValue *components; // shaped as in a scene file, laid over the prefab's; optional
    TdEntity parent;           // optional
} TdSpawnDef;

// Makes an entity, or a copy of a prefab, and gives its root.
TD_API bool td_scene_spawn(TdScene *scene, const TdSpawnDef *def, TdEntity *root, TdError *error);

// Makes the entities of a scene file, beside any that there are. An entity that is already there
// takes the place of the file's entity with its id.
TD_API bool td_scene_load(TdScene *scene, TdAssetId file, TdError *error);

// When the tick ends, replaces every entity that is not persistent with those of another scene.
// With `keep` they become dormant and are not destroyed, and a later change to their scene brings
// them back as they were.
TD_API bool td_scene_change(TdScene *scene, TdAssetId file, bool keep, TdError *error);

// Destroys the entities that are kept of a scene, or with 0 of every scene.
TD_API bool td_scene_forget(TdScene *scene, TdAssetId file, TdError *error);

// Loads the files that its entities were made from. A game that came from a save has not, and a
// hot reload can neither notice nor apply an edit without the version before it.
TD_API void td_scene_open_sources(const TdScene *scene);

// The file of the running scene.
TD_API TdAssetId td_scene_current(const TdScene *scene);

// Raised, as "scene_changed", when the new scene's entities are all there.
typedef struct TdSceneChanged {
    TdAssetId file;
} TdSceneChanged;

// To compare with a TdEvent's `decl`.
TD_API const TdEventDecl *td_scene_changed_event(void);

// An entity of any scene, by its id. As a TD_STRUCT field of this type, tools offer a picker for
// it.
typedef struct TdSceneReference {
    TdAssetId scene; // 0 for the running one
    TdName entity;
} TdSceneReference;

TD_API const TdType td_scene_reference_type;

// For drawing, after td_instance_derive: world matrices by entity index.
typedef struct TdScenePoses {
    const TdMatrix *current;
    const TdMatrix *previous; // a tick earlier; the same array when that tick was not derived
} TdScenePoses;

TD_API TdScenePoses td_scene_poses(const TdScene *scene);

bool td_scene_register(TdRegistry *registry, TdError *error);
