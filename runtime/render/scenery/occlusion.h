// A coarse depth buffer, drawn on the processor, that tells what is certainly hidden.
//
// It errs only toward "seen". A cell takes an occluder's depth only if the occluder's triangles
// touch it and its outline does not, so that all of the cell is covered; and it takes the farthest
// depth that any of them has there.
#pragma once

#include "runtime/base/array.h"
#include "runtime/base/map.h"
#include "runtime/render/scenery/sight.h"

enum {
    TD_OCCLUSION_COLUMNS = 128,
    TD_OCCLUSION_ROWS = 72,
};

// Zeroed, it is ready to start.
typedef struct TdOcclusion {
    const TdVantage *lens;
    bool any;                                              // cell has a depth
    float depths[TD_OCCLUSION_ROWS][TD_OCCLUSION_COLUMNS]; // 0 is far
    // Of the occluder that is being drawn:
    float draft[TD_OCCLUSION_ROWS][TD_OCCLUSION_COLUMNS];
    TD_ARRAY_OF(struct TdOutlineEdge) edges;
    TdMap open_edges;
} TdOcclusion;

void td_occlusion_start(TdOcclusion *occlusion, const TdVantage *lens);
void td_occlusion_free(TdOcclusion *occlusion);

// False when memory runs out.
bool td_occlusion_draw(TdOcclusion *occlusion, const TdMesh *mesh, uint32_t level,
                       const TdMatrix *matrix, bool double_sided);
bool td_occlusion_hides(const TdOcclusion *occlusion, TdMeshBounds bounds);
