// Meshes: counted triangles that never change once shared. A mesh's address is its identity, under
// which a renderer keeps its buffers. Any thread may call these.
//
// Create one, fill its arrays, and finish it. Front faces run counter-clockwise.
#pragma once

#include "runtime/render/material.h"

enum {
    TD_MESH_MOST_VERTICES = 1 << 24,
    TD_MESH_MOST_INDICES = 1 << 26,
    TD_MESH_MOST_LEVELS = 8,
    TD_MESH_MOST_JOINTS = 1024,
    TD_MESH_MOST_TARGETS = 256,
};

// As shaders read it. Set all but the position and `uv` through the functions below.
typedef struct TdVertex {
    TdVec3 position;
    uint16_t normal[4];
    uint8_t tangent[4];
    uint8_t color[4];
    TdVec2 uv[2];
} TdVertex;

// White, with no tangent, and with `uv` in both sets. The normal need not have length 1.
TD_API TdVertex td_vertex(TdVec3 position, TdVec3 normal, TdVec2 uv);
// As in glTF: the bitangent is `cross(normal, tangent) * sign`.
TD_API void td_vertex_set_tangent(TdVertex *vertex, TdVec3 tangent, float sign);
TD_API void td_vertex_set_color(TdVertex *vertex, const float linear[4]);
TD_API TdVec3 td_vertex_normal(const TdVertex *vertex);
TD_API void td_vertex_color(const TdVertex *vertex, float linear[4]);

// The joints that move a vertex, as indices into an instance's palette.
typedef struct TdVertexSkin {
    uint16_t joints[4];
    uint16_t weights[4]; // td_mesh_finish scales them to a sum of 65535
} TdVertexSkin;

// What a morph target adds to a vertex at a weight of 1.
typedef struct TdVertexMorph {
    TdVec3 position, normal;
} TdVertexMorph;

// A level of detail: a range of the indices. All levels share the vertices.
typedef struct TdMeshLevel {
    uint32_t first, count;
    float error; // how far it strays from the first level, in the mesh's own units
} TdMeshLevel;

// A box along the axes. It is empty when `low` is above `high`.
typedef struct TdMeshBounds {
    TdVec3 low, high;
} TdMeshBounds;

typedef struct TdMeshDef {
    uint32_t vertex_count;
    uint32_t index_count;  // of all levels together
    uint32_t joint_count;  // in a palette; 0 for a mesh without a skin
    uint32_t target_count; // of morph targets
} TdMeshDef;

typedef struct TdMesh {
    uint32_t vertex_count, index_count, joint_count, target_count;
    TdVertex *vertices;
    uint32_t *indices;
    TdVertexSkin *skin;                      // for each vertex, or NULL
    TdVertexMorph *morphs;                   // [target * vertex_count + vertex], or NULL
    uint32_t level_count;                    // at first 1, with all the indices
    TdMeshLevel levels[TD_MESH_MOST_LEVELS]; // ever coarser

    // From td_mesh_finish:
    TdMeshBounds bounds;        // of the vertices as they stand
    TdMeshBounds *joint_bounds; // of those that each joint moves
    float *target_reach;        // the farthest that each target moves one
    bool has_colors;            // some vertex is not white
} TdMesh;

// The caller holds one count of the result, whose arrays are zeroed.
TD_API TdMesh *td_mesh_create(const TdMeshDef *def, TdError *error);

// Call it once the mesh is filled, and before anything else sees it. Refuses an index, a joint or a
// level that is out of range and a number that is not finite, so the data may come from a file.
// Measures the mesh, and makes the tangents that are missing from the first set of UVs.
TD_API bool td_mesh_finish(TdMesh *mesh, TdError *error);

TD_API const TdMesh *td_mesh_retain(const TdMesh *mesh);
TD_API void td_mesh_release(const TdMesh *mesh); // takes NULL

// Where a vertex is once morphed and skinned, as the GPU computes it. Either array may be NULL.
TD_API TdVec3 td_mesh_posed_position(const TdMesh *mesh, uint32_t vertex, const TdMatrix *joints,
                                     const float *weights);
// A box that holds all of those.
TD_API TdMeshBounds td_mesh_posed_bounds(const TdMesh *mesh, const TdMatrix *joints,
                                         const float *weights);

// The box around a box that has been moved, and around two boxes.
TD_API TdMeshBounds td_mesh_bounds_moved(TdMeshBounds bounds, const TdMatrix *matrix);
TD_API TdMeshBounds td_mesh_bounds_joined(TdMeshBounds a, TdMeshBounds b);

#define TD_MESH_BOUNDS_EMPTY ((TdMeshBounds){{3e38f, 3e38f, 3e38f}, {-3e38f, -3e38f, -3e38f}})
