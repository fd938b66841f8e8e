// The "model" asset type: a tree of nodes with meshes, materials, skins and clips, in metres with Y
// up. It never changes, and any thread may call these. Posing gives the same bits on every system,
// so simulation may ask where a bone is.
//
// Every index in a loaded model is in range, and every number finite.
#pragma once

#include "resources/assets.h"
#include "runtime/render/mesh.h"

#define TD_ASSET_MODEL "model"

enum {
    TD_MODEL_NONE = -1,
    TD_MODEL_MOST_NODES = 1 << 16,
};

extern const TdAssetTypeDecl td_model_asset_type;

// A node's place in its parent.
typedef struct TdNodePose {
    TdVec3 position;
    TdQuat rotation;
    TdVec3 scale;
} TdNodePose;

typedef struct TdModelNode {
    const char *name; // may be empty, or another node's too
    int32_t parent;   // an earlier node, or TD_MODEL_NONE
    TdNodePose rest;
    TdMatrix rest_world;                 // in the model's space
    uint32_t first_weight, weight_count; // its morph targets, among the model's weights
} TdModelNode;

// One mesh with one material on one node. With a skin, the palette alone places it in the model's
// space; without, the node's world matrix does. The mesh has as many joints as the skin, and as
// many morph targets as the node has weights.
typedef struct TdModelPart {
    uint32_t node, mesh, material;
    int32_t skin; // or TD_MODEL_NONE
} TdModelPart;

typedef struct TdModelJoint {
    uint32_t node;
    TdMatrix inverse_bind;
} TdModelJoint;

typedef struct TdModelSkin {
    TD_LIST_OF(TdModelJoint) joints;
} TdModelSkin;

// A PNG or JPEG that is not decoded yet: a file of the project, or else bytes of the model's own.
typedef struct TdModelImage {
    const char *path; // or ""
    TD_LIST_OF(uint8_t) bytes;
} TdModelImage;

typedef struct TdModelMaterial {
    const char *name;
    TdMaterial values;            // without images: draw with td_model_materials
    int32_t images[TD_MAP_COUNT]; // or TD_MODEL_NONE
} TdModelMaterial;

typedef enum TdTrackTarget {
    TD_TRACK_POSITION,
    TD_TRACK_ROTATION,
    TD_TRACK_SCALE,
    TD_TRACK_WEIGHTS,
} TdTrackTarget;

typedef enum TdInterpolation {
    TD_INTERPOLATION_STEP,
    TD_INTERPOLATION_LINEAR,
    TD_INTERPOLATION_CUBIC, // each key has three values: tangent in, value, tangent out
} TdInterpolation;

typedef struct TdModelTrack {
    uint32_t node;
    TdTrackTarget target;
    TdInterpolation interpolation;
    TD_LIST_OF(float) times; // seconds, never falling; at least one
    TD_LIST_OF(float) values;
} TdModelTrack;

typedef struct TdModelClip {
    const char *name; // unique and not empty
    float duration;   // seconds; 0 for a single pose
    TD_LIST_OF(TdModelTrack) tracks;
} TdModelClip;

typedef struct TdModel {
    TD_LIST_OF(TdModelNode) nodes;
    TD_LIST_OF(TdModelPart) parts;
    TD_LIST_OF(TdMesh *) meshes; // with their levels of detail
    TD_LIST_OF(TdModelMaterial) materials;
    TD_LIST_OF(TdModelImage) images;
    TD_LIST_OF(TdModelSkin) skins;
    TD_LIST_OF(TdModelClip) clips;
    TD_LIST_OF(float) weights;       // of all nodes' morph targets, at rest
    TD_LIST_OF(char *) weight_names; // as many; some may be empty
    TdMeshBounds bounds;             // at rest
    uint64_t triangles;              // of all parts
} TdModel;

// The first of that name, or TD_MODEL_NONE.
TD_API int32_t td_model_find_node(const TdModel *model, const char *name);
TD_API int32_t td_model_find_clip(const TdModel *model, const char *name);
TD_API int32_t td_model_find_material(const TdModel *model, const char *name);

// For drawing only: each material with its images, for as long as the model lives. The first call
// decodes them, and logs any that is missing or damaged. `assets` is a library that has the model.
TD_API const TdMaterial *td_model_materials(const TdModel *model, TdAssets *assets);

// Posing. `pose` and `world` have an item for each node. `weights` has one for each of the model's,
// or is NULL when they are not wanted.

TD_API void td_model_rest(const TdModel *model, TdNodePose *pose, float *weights);

// Sets what the clip moves, and leaves the rest. Beyond its first or last key a track holds still.
TD_API void td_model_sample(const TdModel *model, uint32_t clip, float seconds, TdNodePose *pose,
                            float *weights);

// Each node's matrix in the model's space.
TD_API void td_model_compose(const TdModel *model, const TdNodePose *pose, TdMatrix *world);

// A matrix for each joint of the skin, which takes its meshes' vertices into the model's space.
TD_API void td_model_palette(const TdModel *model, uint32_t skin, const TdMatrix *world,
                             TdMatrix *palette);
