// What the importer's parts share. The first failure sticks, so most steps return nothing and their
// callers look at `failed` only where they need a result.
#pragma once

#include "resources/model_import.h"
#include "runtime/base/map.h"

typedef struct Import {
    TdAssetLoad *load; // NULL in the reader's process
    TdModelDraft draft;
    TdMap clip_names;
    TdError *error;
    bool failed;
} Import;

// Checks and optimises the draft, appends its cooked form, and frees it whatever has happened.
bool import_finish(Import *import, TdBuffer *out);

// Each returns false. The first takes over a failure that a call left in `cause`.
bool import_fail_with(Import *import, const TdError *cause);
bool import_fail(Import *import, const char *format, ...) TD_PRINTF(2, 3);

// Zeroed items in the draft's arena, or NULL.
void *import_alloc(Import *import, size_t count, size_t item_size);
char *import_text(Import *import, const char *format, ...) TD_PRINTF(2, 3);

// Fails unless `allocated`, and returns it.
bool import_allocated(Import *import, bool allocated);

#define IMPORT_APPEND(import, list, ...)                                                           \
    import_allocated(import, TD_APPEND(&(import)->draft.list, NULL, __VA_ARGS__))

// Says the same thing only once.
void import_remark(Import *import, TdLogLevel level, const char *format, ...) TD_PRINTF(3, 4);

// Takes over the count of a mesh, if there is one, and gives its index.
uint32_t import_add_mesh(Import *import, TdMesh *mesh);
TdMesh *import_new_mesh(Import *import, TdMeshDef def);

// Gives the last node one more morph target.
void import_add_weight(Import *import, const char *name, float weight);

// Measures the clip, and gives it a name of its own.
void import_add_clip(Import *import, TdModelClip clip);
TdModelMaterial import_material(Import *import, const char *name);

// Warns if a material's map needs one of the two sets of UVs that its mesh lacks.
void import_check_uvs(Import *import, uint32_t material, const bool has_set[2]);

// As td_vertex, but where the normal has no direction, import_optimize takes a triangle's.
TdVertex import_vertex(TdVec3 position, TdVec3 normal, TdVec2 uv);

// Splits a matrix, and warns if it is skewed.
TdNodePose import_pose(Import *import, const TdMatrix *matrix, const char *node);

// A vertex's joints, heaviest first, as they are offered one by one.
typedef struct Influences {
    uint32_t joints[4];
    float weights[4], total;
} Influences;

void influences_add(Influences *influences, uint32_t joint, float weight);
TdVertexSkin import_skin(Import *import, const Influences *influences);

// What follows the last slash or backslash.
const char *import_last_name(const char *path);

// The formats. `folder` holds the reader's program.
void import_gltf(Import *import);
bool import_remotely(TdAssetLoad *load, const char *folder, TdBuffer *out, TdError *error);

// These replace the mesh, whose indices must be in range. The first gives each triangle its own
// normal. The second mends, merges and orders vertices, and adds levels of detail.
void import_flatten(Import *import, TdMesh **mesh);
void import_optimize(Import *import, TdMesh **mesh);
