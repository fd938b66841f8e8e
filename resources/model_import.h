// Making models: what an importer fills in, and their cooked form. One thread uses a draft.
#pragma once

#include "resources/model.h"
#include "runtime/base/array.h"

// Raised when the cooked form changes, or an importer would make something else of the same file.
enum {
    TD_MODEL_COOK_VERSION = 1
};

// What an import could not keep. It is logged whenever the model loads.
typedef struct TdModelRemark {
    TdLogLevel level;
    const char *text;
} TdModelRemark;

// A model that is being made. Start one zeroed. What its items point to lives in `arena`, and it
// holds one count of each mesh.
typedef struct TdModelDraft {
    TdArena arena;
    TD_ARRAY_OF(TdModelNode) nodes;
    TD_ARRAY_OF(TdModelPart) parts;
    TD_ARRAY_OF(TdMesh *) meshes;
    TD_ARRAY_OF(TdModelMaterial) materials;
    TD_ARRAY_OF(TdModelImage) images;
    TD_ARRAY_OF(TdModelSkin) skins;
    TD_ARRAY_OF(TdModelClip) clips;
    TD_ARRAY_OF(float) weights;
    TD_ARRAY_OF(char *) weight_names;
    TD_ARRAY_OF(TdModelRemark) remarks;
} TdModelDraft;

TD_API void td_model_draft_free(TdModelDraft *draft);
TD_API void td_model_draft_write(TdModelDraft *draft, TdBuffer *out);

// Reads bytes from anywhere into an empty draft, checks it, and finishes its meshes. Free the draft
// either way.
bool td_model_draft_read(TdModelDraft *draft, TdReader reader, TdError *error);

// Whether the draft keeps the promises of resources/model.h, apart from what is inside a mesh.
TD_API bool td_model_draft_check(const TdModelDraft *draft, TdError *error);

// The importer is the engine's plugin of this name. It is loaded only to cook, and its function of
// this name appends a written draft.
#define TD_MODEL_IMPORTER "assimp"
#define TD_MODEL_IMPORT_FUNCTION "td_model_import_1"
typedef bool TdModelImport(TdAssetLoad *load, const char *plugin_folder, TdBuffer *out,
                           TdError *error);
