// The meshes of a shot. A TdMeshes collects them on one thread, culling as it goes.
#pragma once

#include "runtime/render/crowd.h"
#include "runtime/render/lighting.h"

typedef enum TdMeshFlags {
    TD_MESH_NO_SHADOW = 1,  // casts none
    TD_MESH_UNSHADOWED = 2, // receives none
    // May hide others from the renderer whatever its number of triangles. Simple meshes that are
    // large in the picture do so unasked. Only rigid, opaque ones can.
    TD_MESH_OCCLUDER = 4,
} TdMeshFlags;

// One mesh in one picture. Instances of a mesh become one draw when their materials have the same
// maps and modes, so to override a colour, change a copy of the material.
typedef struct TdMeshInstance {
    const TdMesh *mesh;         // it and the material's images must live until `draw` returns
    const TdMaterial *material; // NULL for td_material_default
    TdMatrix matrix;            // may mirror
    const TdColor *tint;        // optional: multiplies the material's colour, and blends if faint
    // Optional, and copied. `mesh->joint_count` matrices from the mesh's space to the one that
    // `matrix` places (a joint's pose times its inverse bind matrix), and `target_count` weights.
    const TdMatrix *joints;
    const float *weights;
    uint32_t flags; // TdMeshFlags
} TdMeshInstance;

typedef struct TdMeshes TdMeshes;

// Adds the meshes of items `first` up to `end`. May run on several threads at once.
typedef void TdMeshSource(const void *user, size_t first, size_t end, TdMeshes *meshes);

// Whether anything within a sphere could show, itself or by its shadow. Ask before computing a
// pose.
TD_API bool td_meshes_wanted(const TdMeshes *meshes, TdVec3 center, float radius, uint32_t flags);

// Room of the source's own for `count` matrices, such as a pose, until it next asks. NULL when
// memory runs out, which fails the picture.
TD_API TdMatrix *td_meshes_scratch(TdMeshes *meshes, size_t count);

// Copies the instance, unless it cannot show.
TD_API void td_meshes_add(TdMeshes *meshes, const TdMeshInstance *instance);
