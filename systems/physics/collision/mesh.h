// Triangle meshes with a tree of bounds. A built mesh is immutable, and any thread may read it.
#pragma once

#include "runtime/base/error.h"
#include "runtime/base/memory.h"
#include "systems/physics/collision/algebra.h"

#define TD_NO_WING UINT32_MAX

typedef struct TdSoupTriangle {
    uint32_t corners[3];
    // Across the edge that starts at each corner: the neighbour's far vertex, or TD_NO_WING.
    uint32_t wings[3];
} TdSoupTriangle;

// Nodes lie in the order of a walk, so that the walk needs no stack.
typedef struct TdSoupNode {
    TdBounds bounds;
    uint32_t first; // a leaf's first triangle; otherwise the node that follows all below this one
    uint32_t count; // of a leaf's triangles; otherwise 0
} TdSoupNode;

typedef struct TdSoup {
    size_t size; // of the one block that holds it all
    uint32_t triangle_count, node_count;
    TdVec3 *vertices;
    TdSoupTriangle *triangles;
    TdSoupNode *nodes;
} TdSoup;

// Checks that the indices come in threes, name points, and make at least one true triangle.
bool td_soup_check(const TdVec3 *points, size_t point_count, const uint32_t *indices,
                   size_t index_count, TdError *error);

// Joins equal points and leaves out triangles that have no area.
TdSoup *td_soup_create(TdHeap *heap, const TdVec3 *points, size_t point_count,
                       const uint32_t *indices, size_t index_count, TdError *error);

// A wall from Z = -1 to 1 along the line through the points' X and Y.
TdSoup *td_soup_create_chain(TdHeap *heap, const TdVec3 *points, size_t count, TdError *error);
void td_soup_destroy(TdSoup *mesh, TdHeap *heap);
