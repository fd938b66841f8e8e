// The model system: draws model files and simple shapes, with each entity's own materials.
// Get it with td_context_system(context, "model"). docs/animation.md is its manual.
#pragma once

#include "resources/asset_set.h"
#include "resources/model.h"
#include "systems/scene/scene.h"

typedef enum TdModelShape {
    TD_MODEL_BOX,
    TD_MODEL_SPHERE,
    TD_MODEL_CAPSULE,
    TD_MODEL_CYLINDER,
    TD_MODEL_CONE,
    TD_MODEL_PLANE,
} TdModelShape;

typedef struct TdMorph {
    TdName name;
    float weight;
} TdMorph;

// The components. Each member is described where it is declared.
typedef struct TdModelComponent {
    TdAssetId file;
    TdModelShape shape;
    TdVec3 size;
    TdColor color;
    bool visible, cast_shadows, receive_shadows;
    TD_ARRAY_OF(TdName) hide;
    TD_ARRAY_OF(TdMorph) morphs;
} TdModelComponent;

typedef struct TdMaterialComponent {
    TdName name;
    TdAssetId texture, normal_map;
    TdColor color, emissive;
    TdVec2 tiling, offset;
    float metallic, roughness, emissive_strength;
    bool unlit, double_sided, visible;
} TdMaterialComponent;

// What moves the nodes of models: the animator, which depends on this system.
typedef struct TdPoser {
    const TdGameContext *context;
    const TdColumn *column; // the entities that it poses
    // Changes a pose that is at rest, and its weights unless they are NULL. `spare` has room for
    // two more of each. On any thread, and the same for the same state.
    void (*pose)(const TdGameContext *context, const void *row, const TdModel *model,
                 TdNodePose *pose, float *weights, TdNodePose *spare, float *spare_weights);
} TdPoser;

// Read these freely.
typedef struct TdModels {
    const TdGameContext *context;
    TdColumn *column, *materials;
    TdScene *scene;
    TdAssetSet assets;
    TdPoser poser;

    struct TdShapeMeshes *shapes;
    struct TdPoseCache *poses;   // once something animated has been drawn
    TD_ARRAY_OF(TdMatrix) spare; // for td_models_pose
} TdModels;

// The entity's model file, loaded; or NULL in `*model` if it has none. This and the next are for
// the instance's thread.
bool td_models_file(TdModels *models, TdEntity entity, const TdModel **model, TdError *error);

// Where each node of the entity's model now is in its parent, until the next call.
const TdNodePose *td_models_pose(TdModels *models, TdEntity entity, const TdModel *model,
                                 TdError *error);

// What a model has names for.
typedef enum TdModelList {
    TD_MODEL_NODES,
    TD_MODEL_MATERIALS,
    TD_MODEL_CLIPS,
    TD_MODEL_MORPHS,
} TdModelList;

// The first of that name, or TD_MODEL_NONE; the second then suggests the nearest.
int32_t td_model_index(const TdModel *model, TdModelList list, TdName name);
int32_t td_model_require(const TdModel *model, TdModelList list, const char *name, TdError *error);

// Adds each name that there is to a list of strings.
void td_model_list_names(const TdModel *model, TdModelList list, TdArena *arena, TdValue *names);
// The same for the model of an entity, if it has one that loads.
void td_models_list_names(TdModels *models, TdEntity entity, TdModelList list, TdArena *arena,
                          TdValue *names);

bool td_model_register(TdRegistry *registry, TdError *error);
