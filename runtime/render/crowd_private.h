// What a crowd holds. Private to the renderer.
#pragma once

#include "runtime/render/crowd.h"

// A member as shaders read it. Those that fill up the last chunk have a scale of 0.
typedef struct TdSeat {
    TdVec3 position;
    float scale;
    float yaw, phase;
    uint8_t first_tint[3], group;
    uint8_t second_tint[3], keenness; // the share at which it takes up its group's other motion
} TdSeat;

typedef struct TdCrowdChunk {
    TdMeshBounds bounds; // of its members' positions
    float scale;         // the largest
} TdCrowdChunk;

struct TdCrowd {
    uint32_t member_count, chunk_count;
    TdCrowdChunk whole;
    TdCrowdChunk *chunks;
    TdSeat seats[]; // TD_CROWD_CHUNK for each chunk
};

// Where a vertex of a figure's part is, given that part's joints in some frame.
static inline TdVec3 td_figure_position(const TdMesh *mesh, uint32_t vertex,
                                        const TdMatrix *joints) {
    return mesh->skin ? td_mesh_posed_position(mesh, vertex, joints, NULL)
                      : td_matrix_point(joints, mesh->vertices[vertex].position);
}

static inline uint32_t td_crowd_chunk_members(const TdCrowd *crowd, uint32_t chunk) {
    return chunk + 1 < crowd->chunk_count ? TD_CROWD_CHUNK
                                          : crowd->member_count - chunk * TD_CROWD_CHUNK;
}

// The upright cylinder that holds a figure however it turns.
typedef struct TdFigureFrame {
    float middle, half_height, radius;
} TdFigureFrame;

static inline TdFigureFrame td_figure_frame(const TdFigure *figure) {
    TdMeshBounds bounds = figure->bounds;
    return (TdFigureFrame){(bounds.low.y + bounds.high.y) / 2, (bounds.high.y - bounds.low.y) / 2,
                           figure->radius};
}

// How far from the cylinder's middle an impostor's corner can be, margins included.
static inline float td_figure_reach(TdFigureFrame frame) {
    return 1.15f * sqrtf(2 * frame.radius * frame.radius + frame.half_height * frame.half_height);
}
